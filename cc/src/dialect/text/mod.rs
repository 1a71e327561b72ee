//! Rewrites what no macro can express.
//!
//! The text has its included files in line. Its macros are not expanded, so that clang's messages
//! show the user's own lines, unless it compiles only once they are.

mod assembly;
mod edits;
mod host_code;
mod overloads;
mod qualifiers;
mod tokens;
mod user_code;

use edits::Edits;
use qualifiers::Qualifiers;

pub struct Rewritten {
    /// C++, in which lines keep their numbers.
    pub text: Vec<u8>,
    /// Whether a host's compiler could see other code.
    pub depends_on_side: bool,
}

pub fn rewrite(text: &[u8]) -> Rewritten {
    let tokens = tokens::split(text);
    let qualifiers = Qualifiers::with_macros_in(&tokens);
    let mut edits = Edits::default();
    qualifiers.mark_extern_shared(&tokens, &mut edits);
    qualifiers.remove_from_lambdas(&tokens, &mut edits);
    qualifiers.let_alignas_follow(&tokens, &mut edits);
    qualifiers::restore_definitions(&tokens, &mut edits);
    qualifiers::rename_noinline(&tokens, &mut edits);
    let mut depends_on_side = overloads::choose_by_side(&tokens, &qualifiers, &mut edits);
    host_code::rewrite_launches(text, &tokens, &mut edits);
    assembly::escape_registers(&tokens, &mut edits);
    for stretch in user_code::find(&tokens) {
        let end = tokens.get(stretch.end).map_or(text.len(), |it| it.start);
        depends_on_side |= user_code::names_a_device_macro(&tokens[stretch.clone()]);
        user_code::annotate(&tokens[stretch], end, &mut edits);
    }
    Rewritten {
        text: edits.apply(text),
        depends_on_side,
    }
}

#[cfg(test)]
mod tests;
