//! Variables whose initial values hold addresses in shared memory.
//!
//! Such an address is known only inside a kernel, so neither vendor's loader can fill it in. Yet
//! clang makes a constant of a local array of them, and the optimiser one of a `switch`.

use std::collections::HashMap;

use anyhow::{Result, bail};
use gpuc_chip::Vendor;
use gpuc_llvm::names::readable;
use gpuc_llvm::{
    Builder, GLOBAL_SPACE, Machine, Module, Opcode, SHARED_SPACE, Temporary, Value, alignment_at,
    reachable,
};
use gpuc_proto::symbols::MAIN_KERNEL;
use gpuc_proto::testing::KERNEL as TEST_KERNEL;

/// What each such address starts as, so that a use of it in a constructor faults.
const NOT_YET: u64 = 0xdead_0000_dead_0000;

const FILL: &str = "__gpuc_table_fill";
const ONCE: &str = "__gpuc_table_once";
/// One thread fills a variable in, and the others wait for it. The barrier comes between the two, so no
/// lane waits for one of its own wave.
const ONCE_SOURCE: &str = "
@state = internal addrspace(1) global i32 0
declare void @FILL()
define void @ONCE() convergent nounwind {
entry:
  %first = load atomic i32, ptr addrspace(1) @state monotonic, align 4
  %is_new = icmp eq i32 %first, 0
  br i1 %is_new, label %claim, label %meet
claim:
  %claimed = cmpxchg ptr addrspace(1) @state, i32 0, i32 1 monotonic monotonic
  %won = extractvalue {i32, i1} %claimed, 1
  br i1 %won, label %fill, label %meet
fill:
  call void @FILL()
  store atomic i32 2, ptr addrspace(1) @state release, align 4
  br label %meet
meet:
  call void @MEET
  br label %wait
wait:
  %now = load atomic i32, ptr addrspace(1) @state acquire, align 4
  %is_filled = icmp eq i32 %now, 2
  br i1 %is_filled, label %done, label %wait
done:
  ret void
}";

/// An address, and where it is in its variable.
type Entry<'c> = (Value<'c>, u64);

/// On AMD a `const` variable is in an address space that no kernel can write.
pub fn keep_in_global_memory(module: &Module) {
    for variable in module.symbols_where(Value::is_variable) {
        if variable.address_space() != GLOBAL_SPACE
            && variable.initialiser().is_some_and(holds_shared_address)
        {
            module.move_to_global_memory(variable);
        }
    }
}

pub fn initialise_at_run_time(
    module: &mut Module,
    machine: &Machine,
    vendor: Vendor,
) -> Result<()> {
    for variable in module.symbols_where(Value::is_variable) {
        let value = variable.initialiser();
        let Some(value) = value.filter(|&it| holds_shared_address(it)) else {
            continue;
        };
        let mut entries = Vec::new();
        variable.set_initialiser(take_entries(module, value, 0, &mut entries));
        match reads_of(variable).filter(|_| variable.is_constant()) {
            Some(reads) => read_from_copies(module, variable, &entries, &reads),
            None => fill_once(module, machine, vendor, variable, &entries)?,
        }
    }
    Ok(())
}

fn holds_shared_address(constant: Value) -> bool {
    let mut symbols = constant.symbols_in().into_iter();
    symbols.any(|symbol| symbol.address_space() == SHARED_SPACE)
}

/// The same constant, with [`NOT_YET`] in place of each entry.
fn take_entries<'c>(
    module: &Module<'c>,
    constant: Value<'c>,
    offset: u64,
    entries: &mut Vec<Entry<'c>>,
) -> Value<'c> {
    let ty = constant.ty();
    if !holds_shared_address(constant) {
        return constant;
    }
    if !ty.is_aggregate() {
        entries.push((constant, offset));
        return ty.constant(NOT_YET >> (64 - 8 * module.layout().size(ty).min(8)));
    }
    let take = |(index, member)| {
        let offset = offset + module.layout().offset(ty, index);
        take_entries(module, member, offset, entries)
    };
    ty.aggregate(&(0..).zip(constant.members()).map(take).collect::<Vec<_>>())
}

/// Each instruction that reads through a pointer, with the pointer's index among its operands.
/// `None` if anything else is done with the pointer.
fn reads_of(pointer: Value) -> Option<Vec<(Value, usize)>> {
    let mut reads = Vec::new();
    for user in pointer.users() {
        if user.has_opcode(Opcode::Load) {
            reads.push((user, 0));
        } else if user.is_intrinsic("llvm.memcpy") && user.operand(0) != pointer {
            reads.push((user, 1));
        } else if user.has_opcode(Opcode::GetElementPtr) || user.has_opcode(Opcode::AddrSpaceCast) {
            reads.extend(reads_of(user)?);
        } else if !user.is_constant_value() || user.is_used() {
            return None;
        }
    }
    Some(reads)
}

/// Each function that reads the table makes its own.
fn read_from_copies<'c>(
    module: &Module<'c>,
    table: Value<'c>,
    entries: &[Entry<'c>],
    reads: &[(Value<'c>, usize)],
) {
    let (context, alignment) = (module.context(), table.alignment());
    let mut copies = HashMap::new();
    for &(read, at) in reads {
        let copy = *copies.entry(read.function()).or_insert_with(|| {
            let (builder, ty) = (Builder::at_entry(read.function()), table.content_type());
            let copy = Temporary::new(module, read.function(), ty, alignment).address;
            builder.copy((copy, alignment), (table, alignment), module.size_of(table));
            store_entries(&builder, entries, copy, alignment);
            copy
        });
        let builder = Builder::before(read);
        let number = |pointer| {
            let generic = builder.cast(Opcode::AddrSpaceCast, pointer, context.pointer());
            builder.cast(Opcode::PtrToInt, generic, context.integer(64))
        };
        let offset = builder.subtract(number(read.operand(at)), number(table));
        let moved = builder.index(context.integer(8), copy, &[offset]);
        if read.has_opcode(Opcode::Load) {
            read.set_operand(at, moved);
        } else {
            module.change_pointer(read, "llvm.memcpy", at, moved);
        }
    }
}

fn store_entries<'c>(builder: &Builder<'c>, entries: &[Entry<'c>], to: Value<'c>, alignment: u64) {
    for &(address, offset) in entries {
        let place = builder.offset(to, offset);
        builder.store(address, place, alignment_at(alignment, offset));
    }
}

/// The first thread to start stores each address. Every kernel places shared variables in its own
/// way, so only one can do this.
fn fill_once<'c>(
    module: &mut Module<'c>,
    machine: &Machine,
    vendor: Vendor,
    variable: Value<'c>,
    entries: &[Entry<'c>],
) -> Result<()> {
    let of_program = module.function(TEST_KERNEL);
    let kernels = match of_program.or(module.function(MAIN_KERNEL)) {
        Some(kernel) => vec![kernel],
        None => {
            let users = reachable(variable, Value::referrers);
            module.symbols_where(|it| it.is_kernel() && users.contains(&it))
        }
    };
    if let [first, second, ..] = kernels[..] {
        bail!(
            "`{}` starts with the address of a __shared__ variable, which differs between the kernels \
             `{}` and `{}`; make it a local variable",
            readable(variable),
            readable(first),
            readable(second)
        );
    }
    variable.set_constant(false);
    let barrier = match vendor {
        Vendor::Cuda => "llvm.nvvm.barrier.cta.sync.all(i32 0)",
        Vendor::Hip => "llvm.amdgcn.s.barrier()",
    };
    let source = ONCE_SOURCE.replace("FILL", FILL).replace("ONCE", ONCE);
    machine.link_text(module, &source.replace("MEET", barrier))?;
    let [fill, once] = [FILL, ONCE].map(|name| module.function(name).expect("it is linked"));
    let builder = Builder::define(fill);
    store_entries(&builder, entries, variable, variable.alignment());
    builder.finish(None);
    for function in [fill, once] {
        function.internalise();
        function.rename("fill_shared_addresses");
    }
    for kernel in kernels {
        Builder::after_variables(kernel).call(once, &[]);
    }
    Ok(())
}
