//! Answers the questions that the library asks in `link_time.rs`.

use anyhow::Result;
use gpuc_proto::format::Conversions;
use gpuc_proto::shape::Shape;
use gpuc_proto::symbols::{CONVERSIONS, FORMAT_SHAPE, SCAN_FORMAT};

use super::Program;
use crate::llvm::{Module, Value};

const MARK: &str = "__gpuc_mark_";
const USES: &str = "__gpuc_uses_";
/// Removes the code that an answer has made unreachable.
const SIMPLIFY: &str = "function(instsimplify,simplifycfg),globaldce";

/// The program must have been pruned, so that a feature's mark is there only if it is reached.
pub(super) fn answer(program: &mut Program) -> Result<()> {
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
    for call in [FORMAT_SHAPE, SCAN_FORMAT]
        .iter()
        .flat_map(|name| calls(&program.module, name))
    {
        if let Some(function) = call.parent_function()
            && call.operands()[0].is_parameter()
            && !function.has_attribute("noinline")
        {
            function.add_attribute("alwaysinline");
        }
    }
    program.run("always-inline,globaldce")?;
    let (mut prints_errno, mut conversions) = (false, Conversions::NONE);
    for call in calls(&program.module, FORMAT_SHAPE) {
        let format = call.operands()[0].constant_string();
        conversions = conversions.with(Conversions::printed_by(format.as_deref()));
        let shape = format.map_or(Shape(0), |format| Shape::of(&format));
        prints_errno |= shape.may_print_errno();
        call.fold_to(shape.0);
    }
    for call in calls(&program.module, SCAN_FORMAT) {
        let format = call.operands()[0].constant_string();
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
pub(crate) fn assume_any_program(library: &Module) {
    grant_features(library);
    fold_calls(library, FORMAT_SHAPE, Shape::UNLISTED.0);
    fold_calls(library, CONVERSIONS, Conversions::ALL.0.into());
    (calls(library, SCAN_FORMAT).into_iter()).for_each(Value::erase_instruction);
}

fn calls<'c>(module: &Module<'c>, name: &str) -> Vec<Value<'c>> {
    module.function(name).map(Value::calls).unwrap_or_default()
}

/// Returns whether there were any.
fn fold_calls(module: &Module, name: &str, answer: u64) -> bool {
    let calls = calls(module, name);
    calls.iter().for_each(|call| call.fold_to(answer));
    !calls.is_empty()
}

/// Returns whether there was any question left to answer with no.
fn deny_absent_features(module: &Module, prints_errno: bool) -> bool {
    let is_absent = |feature: &str| {
        !(feature == "errno" && prints_errno)
            && module.function(&format!("{MARK}{feature}")).is_none()
    };
    let mut questions = module.functions();
    questions.retain(|function| function.name().strip_prefix(USES).is_some_and(is_absent));
    let calls: Vec<_> = questions.into_iter().flat_map(Value::calls).collect();
    calls.iter().for_each(|call| call.fold_to(0));
    !calls.is_empty()
}

fn grant_features(module: &Module) {
    for function in module.functions() {
        let (name, calls) = (function.name(), function.calls().into_iter());
        if name.starts_with(USES) {
            calls.for_each(|call| call.fold_to(1));
        } else if name.starts_with(MARK) {
            calls.for_each(Value::erase_instruction);
        }
    }
}
