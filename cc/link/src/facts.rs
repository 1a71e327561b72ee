//! Replaces the calls in the library's `link_time.rs` by facts about the whole program.

use anyhow::Result;
use gpuc_llvm::{Module, Value};
use gpuc_proto::format::Conversions;
use gpuc_proto::shape::Shape;
use gpuc_proto::symbols::{CONVERSIONS, FORMAT_SHAPE, MARK, SCAN_FORMAT, USES, USES_ERRNO};

use crate::program::Program;

/// Removes the code that an answer has made unreachable.
const SIMPLIFY: &str = "function(instsimplify,simplifycfg),globaldce";

/// The program must have been pruned, so that a feature's mark is there only if it is reached.
pub fn answer(program: &mut Program) -> Result<()> {
    // A `%m` reads `errno` without the program naming it, so the formats come first.
    let prints_errno = answer_formats(program)?;
    // Code that is there only for an absent feature may hold the marks of others.
    while deny_absent_features(&program.module, prints_errno) {
        program.run(SIMPLIFY)?;
    }
    grant_features(&program.module);
    Ok(())
}

/// Returns whether any format may hold a `%m`.
fn answer_formats(program: &mut Program) -> Result<bool> {
    // A variadic function cannot be inlined until its arguments have become a pointer.
    program.run("expand-variadics")?;
    let calls = [FORMAT_SHAPE, SCAN_FORMAT].map(|name| program.module.calls_of(name));
    for call in calls.concat() {
        let function = call.function();
        if call.operand(0).is_parameter() && !function.has_attribute("noinline") {
            function.add_attribute("alwaysinline");
        }
    }
    program.run("always-inline,globaldce")?;
    let (mut prints_errno, mut conversions) = (false, Conversions::NONE);
    for call in program.module.calls_of(FORMAT_SHAPE) {
        let format = call.operand(0).constant_string();
        conversions = conversions.with(Conversions::printed_by(format.as_deref()));
        let shape = format.map_or(Shape(0), |format| Shape::of(&format));
        prints_errno |= shape.may_print_errno();
        fold(call, shape.0);
    }
    for call in program.module.calls_of(SCAN_FORMAT) {
        let format = call.operand(0).constant_string();
        conversions = conversions.with(Conversions::scanned_by(format.as_deref()));
        call.erase_instruction();
    }
    if fold_calls(&program.module, CONVERSIONS, conversions.0.into()) {
        program.run(SIMPLIFY)?;
    }
    Ok(prints_errno)
}

/// Gives the library the answers for a linker that is not ours. There the host refuses `%n`,
/// since it would put the whole formatter into each kernel that prints.
pub fn assume_any_program(library: &Module) {
    grant_features(library);
    fold_calls(library, FORMAT_SHAPE, Shape::UNLISTED.0);
    fold_calls(library, CONVERSIONS, Conversions::ALL.0.into());
    (library.calls_of(SCAN_FORMAT).into_iter()).for_each(Value::erase_instruction);
}

fn fold(call: Value, answer: u64) {
    call.replace_uses(call.ty().constant(answer));
    call.erase_instruction();
}

/// Returns whether there were any.
fn fold_calls(module: &Module, name: &str, answer: u64) -> bool {
    let calls = module.calls_of(name);
    calls.iter().for_each(|&call| fold(call, answer));
    !calls.is_empty()
}

/// Returns whether there was any question left to answer with no.
fn deny_absent_features(module: &Module, prints_errno: bool) -> bool {
    let is_absent = |feature: &str| module.function(&format!("{MARK}{feature}")).is_none();
    let mut questions = module.functions();
    questions.retain(|function| function.name().strip_prefix(USES).is_some_and(is_absent));
    questions.retain(|function| !prints_errno || function.name() != USES_ERRNO);
    let calls: Vec<_> = questions.into_iter().flat_map(Value::calls).collect();
    calls.iter().for_each(|&call| fold(call, 0));
    !calls.is_empty()
}

fn grant_features(module: &Module) {
    for function in module.functions() {
        let (name, calls) = (function.name(), function.calls().into_iter());
        if name.starts_with(USES) {
            calls.for_each(|call| fold(call, 1));
        } else if name.starts_with(MARK) {
            calls.for_each(Value::erase_instruction);
        }
    }
}
