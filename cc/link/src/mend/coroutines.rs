//! Coroutines on AMD, where a stack has an address space of its own, which neither clang nor
//! LLVM's passes for coroutines expect.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};
use gpuc_llvm::{
    Builder, GENERIC_SPACE, GLOBAL_SPACE, Machine, Module, Opcode, PRIVATE_SPACE, Value,
};
use gpuc_toolchain::{Llvm, Prefix, files, output_of};

use super::private_pointers::replace_pointer;

/// At the end of a coroutine, clang's front end hands `llvm::PromoteMemToReg` a cast in place of a
/// variable, and crashes. It has no other use for that function, so it is given one that does
/// nothing, and [`split`] promotes the variable.
const PRELOAD_SOURCE: &str = "void _ZN4llvm15PromoteMemToRegENS_8ArrayRefIPNS_10AllocaInstEEERNS_13\
    DominatorTreeEPNS_15AssumptionCacheE(void) {}\n";
const PRELOAD: &str = "libgpuc_coroutines.so";

const LIFETIME_MARKERS: [&str; 2] = ["llvm.lifetime.start", "llvm.lifetime.end"];

fn preload_folder(prefix: &Prefix) -> PathBuf {
    prefix.root().join("lib/gpuc/preload")
}

pub fn install_preload(llvm: &Llvm, prefix: &Prefix) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join("preload.c"), PRELOAD_SOURCE)?;
    let mut clang = Command::new(llvm.clang());
    clang.current_dir(&scratch).stderr(Stdio::inherit());
    clang.args(["--no-default-config", "-shared", "-nostdlib", "preload.c"]);
    clang.arg(format!("--ld-path={}", llvm.tool("ld.lld").display()));
    output_of(clang.args(["-o", PRELOAD])).with_context(|| format!("{PRELOAD} does not build"))?;
    let built = scratch.path().join(PRELOAD);
    files::copy(&built, &preload_folder(prefix).join(PRELOAD))
}

/// Only for a clang that runs no pass. `LD_PRELOAD` cannot hold a space, so it gets only the name.
pub fn preload_into(front_end: &mut Command, prefix: &Prefix) {
    for (name, mut value) in [
        ("LD_LIBRARY_PATH", preload_folder(prefix).into_os_string()),
        ("LD_PRELOAD", PRELOAD.into()),
    ] {
        if let Some(old) = env::var_os(name).filter(|old| !old.is_empty()) {
            value.extend([":".into(), old]);
        }
        front_end.env(name, value);
    }
}

/// Splits each coroutine into its parts while its variables have generic addresses, since those
/// that outlive a suspension move to the heap.
pub fn split(module: &mut Module, machine: &Machine) -> Result<()> {
    let mut coroutines = module.functions();
    coroutines.retain(|function| function.has_attribute("presplitcoroutine"));
    if coroutines.is_empty() {
        return Ok(());
    }
    let layout = module.layout_text();
    let spaces = format!("-A{PRIVATE_SPACE}-G{GLOBAL_SPACE}");
    module.set_layout_text(&layout.replace(&spaces, ""));
    for coroutine in coroutines {
        for variable in coroutine.instructions_with(Opcode::Alloca) {
            replace_pointer(module, variable, reallocate(module, variable));
            variable.erase_instruction();
        }
        coroutine.remove_attribute("optnone");
        machine.run_on(coroutine, "mem2reg")?;
    }
    machine.run(module, "coro-early,cgscc(coro-split),coro-cleanup")?;
    module.set_layout_text(&layout);
    for variable in module.symbols_where(Value::is_variable) {
        if variable.address_space() == GENERIC_SPACE && !variable.is_declaration() {
            module.move_to_global_memory(variable);
        }
    }
    let is_misplaced = |it: Value| it.is_alloca() && it.address_space() == GENERIC_SPACE;
    for variable in module.instructions_where(is_misplaced) {
        let private = reallocate(module, variable);
        let generic = Builder::before(variable).cast(Opcode::AddrSpaceCast, private, variable.ty());
        variable.replace_instruction(generic);
    }
    Ok(())
}

/// The same variable, with its lifetime, in the address space that the module's layout now names.
fn reallocate<'c>(module: &Module<'c>, old: Value<'c>) -> Value<'c> {
    let new = Builder::before(old).allocate(old.allocated_type());
    new.set_operand(0, old.operand(0));
    new.align_to(old.alignment());
    for user in old.users() {
        if let Some(marker) = LIFETIME_MARKERS.iter().find(|name| user.is_intrinsic(name)) {
            Builder::before(user).call(module.intrinsic(marker, &[new.ty()]), &[new]);
            user.erase_instruction();
        }
    }
    new
}
