//! Host code that a header keeps beside its kernels. It is made to compile, so that it is an error
//! only if the program uses it.

use gpuc_proto::symbols::LAUNCH;

use super::edits::Edits;
use super::tokens::{Token, closing};

/// `kernel<<<grid>>>(arguments)` becomes `kernel(arguments), LAUNCH(grid)`.
pub fn rewrite_launches(text: &[u8], tokens: &[Token], edits: &mut Edits) {
    for (at, [before, opening @ ..]) in tokens.array_windows::<4>().enumerate() {
        if before.is("operator") || !opening.iter().all(|token| token.is("<")) {
            continue;
        }
        let Some(close) = end_of_grid(tokens, at + 4) else {
            continue;
        };
        let grid = &text[opening[2].end()..tokens[close].start];
        let launch = [b", ", LAUNCH.as_bytes(), b"(", grid, b")"].concat();
        let chevrons = opening[0].start..tokens[close + 2].end();
        let call = Some(close + 3).filter(|&open| tokens.get(open).is_some_and(|it| it.is("(")));
        match call.and_then(|open| closing(tokens, open)) {
            Some(end) => {
                edits.replace(chevrons, "");
                edits.insert(tokens[end].end(), launch);
            }
            // The arguments come after the macro that this is in.
            None => edits.replace(chevrons, launch),
        }
    }
}

/// The first token of `>>>`. A template's own `>` may come just before it.
fn end_of_grid(tokens: &[Token], start: usize) -> Option<usize> {
    let is_closer = |at: usize| tokens.get(at).is_some_and(|token| token.is(">"));
    let mut at = start;
    while !tokens.get(at)?.is(";") {
        if (at..at + 3).all(is_closer) && !is_closer(at + 3) {
            return Some(at);
        }
        at = 1 + if tokens[at].is("(") {
            closing(tokens, at)?
        } else {
            at
        };
    }
    None
}
