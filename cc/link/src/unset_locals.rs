//! Keeps it visible to the simulator that a variable has not been set.
//!
//! LLVM may give such a variable any value, so it folds `float sum; sum += x` into code that reads
//! nothing undefined. Here each starts with the result of a hint instead. That sets nothing, so
//! a GPU still finds whatever the register held, and it goes away wherever it is overwritten.

use std::collections::HashSet;

use anyhow::Result;
use gpuc_chip::Vendor;
use gpuc_llvm::{Builder, Machine, Module, Opcode, PRIVATE_SPACE, SHARED_SPACE, Type, Value};

const UNDEFINED: &str = "// sim.undefined";
/// A larger variable stays in memory, where the simulator knows by itself what has been written.
const MOST_BYTES: u64 = 1024;

/// For the front end's IR, before any pass has run on it. Its values must still have their names.
pub fn mark(module: &Module, vendor: Vendor) {
    for variable in module.instructions_where(Value::is_alloca) {
        let bytes = module.layout().size(variable.allocated_type());
        // The compiler's own temporaries have dots in their names.
        let is_declared =
            !variable.name().contains('.') && !["retval", ""].contains(&&*variable.name());
        if !is_declared
            || !(1..=MOST_BYTES).contains(&bytes)
            || variable.operand(0).integer() != Some(1)
        {
            continue;
        }
        // Without such a mark it is not optimised, or a jump passes its declaration.
        let starts = variable.users().into_iter();
        for start in starts.filter(|it| it.is_intrinsic("llvm.lifetime.start")) {
            if !is_set_at_once(module, variable, start) {
                undefine(module, vendor, variable, bytes, start);
            }
        }
    }
    // Otherwise a variable that gets only one value is taken to have had it all along.
    for variable in module.variables() {
        if variable.address_space() == SHARED_SPACE && !variable.is_declaration() {
            variable.let_host_initialise();
        }
    }
}

/// Whether the first instruction that uses a variable, in the same block, stores all of it.
fn is_set_at_once<'c>(module: &Module<'c>, variable: Value<'c>, start: Value<'c>) -> bool {
    let mut rest = std::iter::successors(start.next_instruction(), |it| it.next_instruction());
    let size = |ty| module.layout().size(ty);
    let is_variable = |it: Value<'c>| it.without_casts() == variable;
    rest.find(|it| it.operands().into_iter().any(is_variable))
        .is_some_and(|first| {
            first.has_opcode(Opcode::Store)
                && is_variable(first.operand(1))
                && size(first.operand(0).ty()) == size(variable.allocated_type())
        })
}

fn undefine<'c>(
    module: &Module<'c>,
    vendor: Vendor,
    variable: Value<'c>,
    bytes: u64,
    start: Value<'c>,
) {
    let (builder, ty) = (Builder::after(start), variable.allocated_type());
    builder.locate_at(start);
    let line = start.source_line().unwrap_or_default();
    let line = line.rsplit(':').next().unwrap_or_default();
    // LLVM numbers variables that share a name, so digits at the end may not be the program's.
    let name = variable.name();
    let is_plain = name
        .bytes()
        .all(|it| it.is_ascii_alphanumeric() || it == b'_')
        && !name.ends_with(|last: char| last.is_ascii_digit());
    let label = if is_plain {
        format!(".at_{line}.of_{name}")
    } else {
        format!(".at_{line}")
    };
    let value = |ty: Type<'c>, class| {
        let text = format!("{UNDEFINED}{label} $0;");
        // In a vector register, it would make a value that all lanes share differ between them.
        builder.pure_assembly(ty, &text, if vendor == Vendor::Hip { "=s" } else { class })
    };
    let [byte, short] = [8, 16].map(|bits| module.context().integer(bits));
    let class = match bytes {
        _ if ty.is_16_bit_float() || !(ty.is_float() || ty.bits().or(ty.space()).is_some()) => None,
        2 => Some("=h"),
        4 => Some(if ty.is_float() { "=f" } else { "=r" }),
        8 => Some(if ty.is_float() { "=d" } else { "=l" }),
        _ => None,
    };
    match class {
        Some(class) => builder.store(value(ty, class), variable, variable.alignment()),
        None => {
            let filling = builder.resize(value(short, "=h"), byte, false);
            builder.fill(variable, filling, bytes, variable.alignment());
        }
    }
}

/// Turns the fills that the optimiser has left into hints, so that a GPU does not run them.
pub fn remove_fills(module: &Module, machine: &Machine, vendor: Vendor) -> Result<()> {
    let fills = || {
        let all = module.intrinsic_calls("llvm.memset").into_iter();
        all.filter(|it| is_undefined(it.operand(1), 8))
    };
    // AMD's back end keeps small arrays in registers, but not one whose address a hint has.
    if vendor == Vendor::Hip {
        for function in HashSet::<_>::from_iter(fills().map(Value::function)) {
            machine.run_on(function, "amdgpu-promote-alloca-to-vector")?;
        }
    }
    for fill in fills() {
        let (builder, context) = (Builder::before(fill), module.context());
        let address = match fill.operand(0) {
            address if vendor == Vendor::Hip && address.address_space() == PRIVATE_SPACE => address,
            address => builder.cast(Opcode::AddrSpaceCast, address, context.pointer()),
        };
        let bytes = builder.resize(fill.operand(2), context.integer(64), false);
        let constraints = match (vendor, bytes.integer()) {
            (Vendor::Cuda, _) => "l,l,~{memory}",
            (Vendor::Hip, Some(_)) => "v,n,~{memory}",
            (Vendor::Hip, None) => "v,v,~{memory}",
        };
        (builder.assembly("// sim.undefine $0, $1;", constraints, &[address, bytes]))
            .spare_other_memory();
        fill.erase_instruction();
    }
    Ok(())
}

/// Whether it is made of nothing but hints, within so many steps.
fn is_undefined(value: Value, steps: u32) -> bool {
    let passes_on = [Opcode::Trunc, Opcode::Freeze, Opcode::Phi];
    match value.assembly_text() {
        Some(text) => text.starts_with(UNDEFINED),
        None => {
            steps > 0
                && passes_on.into_iter().any(|opcode| value.has_opcode(opcode))
                && (value.operands().into_iter()).all(|it| is_undefined(it, steps - 1))
        }
    }
}
