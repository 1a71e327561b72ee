//! Runs the AMD bitcode of objects on the host, since no AMD GPU may be at hand.
//!
//! The bitcode has AMD's way of passing each argument written into it, so a fault in that shows on
//! any processor, once the address spaces and the target are taken out.

use std::fs;

use anyhow::{Context, Result, bail};
use gpuc_toolchain::Llvm;

use super::Language;
use super::folder::Folder;

const ADDRESS_SPACES: u32 = 10;

/// The output of the program that these objects of `gpuc-cc -c` make.
pub fn run(
    llvm: &Llvm,
    folder: &Folder,
    language: Language,
    objects: &[String],
) -> Result<Vec<u8>> {
    let mut link = folder.command(language.host_compiler());
    for object in objects {
        let [bitcode, text, native] =
            ["amd.bc", "host.ll", "host.o"].map(|extension| format!("{object}.{extension}"));
        let container = fs::read(folder.0.join(object))?;
        let entries = gpuc_image::read(&container)?;
        let entry = entries.iter().find(|it| it.triple.starts_with("amdgcn"));
        let entry = entry.context("the object has no AMD code")?;
        fs::write(folder.0.join(&bitcode), entry.code)?;

        let as_text = |passes: &[&str]| -> Result<String> {
            let mut opt = folder.command(llvm.tool("opt"));
            let text = folder.succeed(opt.args(["-S", &bitcode]).args(passes))?;
            Ok(String::from_utf8(text)?)
        };
        let mut ir = as_text(&[])?;
        refuse_casts_to_private(&ir)?;
        if ir.contains("...)") {
            // The host's back end would pass these arguments for its own kind of `va_list`.
            let lowering = "-expand-variadics-override=lowering";
            ir = with_unaligned_stores(&as_text(&["-passes=expand-variadics", lowering])?);
        }
        fs::write(folder.0.join(&text), for_host(&ir))?;
        let mut clang = folder.command(llvm.clang());
        folder.succeed(clang.args(["-c", "-w", "-fPIC", &text, "-o", &native]))?;
        link.arg(native);
    }
    folder.succeed(link.args(["-o", "amd-on-host"]))?;
    folder.succeed(&mut folder.command("./amd-on-host"))
}

/// Such a cast is wrong for an object in global memory, and the host, with its one address space,
/// would not show that.
fn refuse_casts_to_private(ir: &str) -> Result<()> {
    let is_cast = |line: &&str| line.contains("addrspacecast");
    let mut casts = ir.lines().filter(is_cast);
    match casts.find(|line| line.contains(" to ptr addrspace(5)")) {
        Some(line) => bail!(
            "a generic pointer is cast to a private one: {}",
            line.trim()
        ),
        None => Ok(()),
    }
}

/// LLVM packs variadic arguments at 4 bytes but marks their stores as naturally aligned, and the
/// host's vector stores fault on that.
fn with_unaligned_stores(ir: &str) -> String {
    let unaligned = |line: &str| match line.rsplit_once(", align ") {
        Some((store, _)) if store.starts_with("  store ") && !store.contains(" atomic ") => {
            format!("{store}, align 1\n")
        }
        _ => format!("{line}\n"),
    };
    ir.lines().map(unaligned).collect()
}

fn for_host(ir: &str) -> String {
    let lines = ir.lines().filter(|line| !line.starts_with("target "));
    let mut ir: String = lines.flat_map(|line| [line, "\n"]).collect();
    for space in 0..ADDRESS_SPACES {
        ir = ir.replace(&format!(", addrspace({space})"), "");
        ir = ir.replace(&format!(" addrspace({space})"), "");
    }
    // On the host, the C library is a shared one.
    ir = ir.replace("declare hidden ", "declare ");
    // The attributes are renamed, because removing them could leave an empty group, which is invalid.
    ir.replace("addrspacecast", "bitcast")
        .replace("\"target-", "\"amd-target-")
}
