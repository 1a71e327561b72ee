//! Makes a stack overflow end the kernel on AMD, where it would overwrite another wave's stack.
//!
//! A kernel's fixed size covers what the call graph bounds. So only a function that reaches a cycle or a
//! call through a pointer has a check. It makes sure of room for its own frame, and for the deepest
//! of its callees that have no check.

use std::collections::HashSet;

use gpuc_llvm::{Block, Builder, Module, Opcode, Target, Value};
use gpuc_proto::symbols::{MAILBOX, STACK_OVERFLOW};

/// The offset of `private_segment_size` in HSA's dispatch packet, where the runtime asks for the stack.
const SIZE_IN_PACKET: u64 = 24;
const PRIVATE_SPACE: u32 = 5;
/// An assembler symbol: the most stack that a function with no check needs, among those behind pointers.
const BEHIND_POINTERS: &str = ".Lgpuc.stack_behind_pointers";

/// Whether there will be checks, and a server for their report. A module that needs none traps instead.
pub fn can_report(module: &Module, is_module: bool) -> bool {
    let bounded = HashSet::<_>::from_iter(module.bounded_functions());
    let is_checked = |it: &Value| !it.is_kernel() && !bounded.contains(it);
    let has_server = !is_module || module.variable(MAILBOX).is_some_and(Value::is_used);
    has_server && module.defined_functions().iter().any(is_checked)
}

/// It must come after the last inlining.
pub fn add(module: &Module, target: &Target) {
    module.stop_keeping(&HashSet::from_iter(module.function(STACK_OVERFLOW)));
    let bounded = HashSet::<_>::from_iter(module.bounded_functions());
    let (below, unbounded): (Vec<_>, Vec<_>) =
        (module.defined_functions().into_iter()).partition(|it| bounded.contains(it));
    if unbounded.iter().all(|it| it.is_kernel()) {
        return;
    }
    let targets = (below.into_iter()).filter(|it| it.is_address_taken() && !it.is_kernel());
    define_as_largest(module, BEHIND_POINTERS, targets.map(stack_symbol));
    let overflow = (module.function(STACK_OVERFLOW)).unwrap_or_else(|| define_trap(module));
    for (index, &function) in unbounded.iter().enumerate() {
        pass_all_inputs(function);
        if !function.is_kernel() {
            let callees = (function.callees().into_iter()).filter(|it| bounded.contains(it));
            let indirect = (function.calls_indirectly()).then(|| BEHIND_POINTERS.into());
            let reserve = format!(".Lgpuc.stack_reserve.{index}");
            define_as_largest(module, &reserve, callees.map(stack_symbol).chain(indirect));
            add_check(module, target, function, &reserve, overflow);
        }
    }
}

/// The symbol that LLVM's back end sets to the stack that a function and its callees need.
fn stack_symbol(function: Value) -> String {
    let quoted = function
        .local_symbol()
        .replace('\\', r"\\")
        .replace('"', "\\\"");
    format!("\".L{quoted}.private_seg_size\"")
}

fn define_as_largest(module: &Module, name: &str, symbols: impl Iterator<Item = String>) {
    let operands = String::from_iter(symbols.map(|it| format!(", {it}")));
    module.add_assembly(&format!(".set {name}, max(0{operands})"));
}

/// The optimiser has noted which of a kernel's inputs each function can do without. The check needs
/// the dispatch packet, and the report needs the thread's place in the grid.
fn pass_all_inputs(function: Value) {
    let keys = function.text_attributes().into_iter();
    (keys.filter(|it| it.starts_with("amdgpu-no-"))).for_each(|it| function.remove_attribute(&it));
}

fn add_check<'c>(
    module: &Module<'c>,
    target: &Target,
    function: Value<'c>,
    reserve: &str,
    overflow: Value<'c>,
) {
    let first = Builder::gather_variables(function);
    let (body, failure) = (Block::holding(first), Block::append_to(function));
    let builder = Builder::at_end(Block::split_off_before(first));
    let word = module.context().integer(32);
    // This is past the function's frame. LLVM 22's `stacksave` would scale it on every chip.
    let pointer = builder.pure_assembly(word, "", "={s32}");
    let shift = word.constant(target.stack_scale().ilog2().into());
    let used = builder.binary(Opcode::ShiftRight, pointer, shift);
    // A bare symbol whose value is not known yet would count from the instruction's address.
    let reserve = builder.pure_assembly(word, &format!("s_mov_b32 $0, max({reserve})"), "=s");
    let packet = builder.call(module.intrinsic("llvm.amdgcn.dispatch.ptr", &[]), &[]);
    let size = builder.load(word, builder.offset(packet, SIZE_IN_PACKET), 4);
    let needed = builder.binary(Opcode::Add, used, reserve);
    builder.branch(builder.is_above(needed, size), [failure, body]);

    // The wave never returns, so the report can have its stack from the start.
    let (builder, private) = (
        Builder::at_end(failure),
        module.context().pointer_in(PRIVATE_SPACE),
    );
    let start = builder.cast(Opcode::IntToPtr, word.zero(), private);
    builder.call(module.intrinsic("llvm.stackrestore", &[private]), &[start]);
    builder.call(overflow, &[]).ensure_location();
    builder.unreachable();
}

fn define_trap<'c>(module: &Module<'c>) -> Value<'c> {
    let signature = module.context().void().function(&[], false);
    let function = module.declare_function(STACK_OVERFLOW, signature);
    let builder = Builder::define(function);
    builder.call(module.intrinsic("llvm.trap", &[]), &[]);
    builder.unreachable();
    function.internalise();
    function
}
