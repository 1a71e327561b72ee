//! Answers the questions that the library asks in `link_time.rs`.

use anyhow::Result;
use gpuc_proto::shape::Shape;
use gpuc_proto::symbols::FORMAT_SHAPE;

use super::Program;
use crate::llvm::{Module, Value};

const MARK: &str = "__gpuc_mark_";
const USES: &str = "__gpuc_uses_";

/// The program must have been pruned, so that a feature's mark is there only if it is reached.
pub(super) fn answer(program: &mut Program) -> Result<()> {
    answer_features(&program.module);

    // A variadic function cannot be inlined until its arguments have become a pointer.
    program.run("expand-variadics")?;
    for call in shape_questions(&program.module) {
        if let Some(function) = call.parent_function()
            && call.operands()[0].is_parameter()
            && !function.has_attribute("noinline")
        {
            function.add_attribute("alwaysinline");
        }
    }
    program.run("always-inline")?;
    for call in shape_questions(&program.module) {
        let format = call.operands()[0].constant_string();
        call.fold_to(format.map_or(0, |format| Shape::of(&format).0));
    }
    Ok(())
}

fn shape_questions<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    module
        .function(FORMAT_SHAPE)
        .map(Value::calls)
        .unwrap_or_default()
}

fn answer_features(module: &Module) {
    for function in module.functions() {
        let name = function.name();
        if let Some(feature) = name.strip_prefix(USES) {
            let used = module.function(&format!("{MARK}{feature}")).is_some();
            function
                .calls()
                .into_iter()
                .for_each(|call| call.fold_to(used.into()));
        } else if name.starts_with(MARK) {
            function
                .calls()
                .into_iter()
                .for_each(Value::erase_instruction);
        }
    }
}
