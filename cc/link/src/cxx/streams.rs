//! Gives each thread its own flags, state and buffer in `std::cout` and the other standard streams.
//!
//! Each is one object, so a reference to it is good on any thread. But libc++'s headers read a
//! stream's fields directly, so each such access first asks `device/cxx/standard_streams.cpp` for the
//! object that the calling thread uses. For any other stream, that is the stream itself.

use std::collections::HashMap;

use gpuc_llvm::{Block, Builder, Module, Opcode};

/// The classes with fields, each with the function that is asked.
const CLASSES: [(&str, &str); 3] = [
    ("ios_base", "__gpuc_cxx_own_ios"),
    ("basic_ios", "__gpuc_cxx_own_ios"),
    ("basic_istream", "__gpuc_cxx_own_istream"),
];
/// It sets the field that tells the two kinds of stream apart.
const FIRST_CONSTRUCTOR: &str = "_ZNSt3__18ios_baseC";

pub fn redirect_fields(module: &Module) {
    let mut functions = module.defined_functions();
    // Only the members of these classes can name their fields.
    functions.retain(|function| {
        let name = function.name();
        CLASSES.iter().any(|(class, _)| name.contains(class))
            && !name.starts_with(FIRST_CONSTRUCTOR)
    });
    for function in functions {
        let mut answers = HashMap::new();
        for address in function.instructions() {
            if address.has_opcode(Opcode::GetElementPtr)
                && let [object, _, _] = address.operands()[..]
                && let Some(name) = address.indexed_type().name().and_then(|it| asked_for(&it))
            {
                let ask = || {
                    let signature = object.ty().function(&[object.ty()], false);
                    let own = module.find_or_declare(name, signature);
                    own.add_attribute("nounwind");
                    Builder::before(address).call(own, &[object])
                };
                let answer = answers.entry((object, name, Block::holding(address)));
                address.set_operand(0, *answer.or_insert_with(ask));
            }
        }
    }
}

/// LLVM tells the types of a template's instances apart by a suffix, as in `.2`.
fn asked_for(type_name: &str) -> Option<&'static str> {
    let class = type_name
        .strip_prefix("class.std::__1::")?
        .split('.')
        .next()?;
    let row = CLASSES.iter().find(|(name, _)| *name == class);
    row.map(|&(_, function)| function)
}
