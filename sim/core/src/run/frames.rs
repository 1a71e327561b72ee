//! A call stack in the user's terms: with inlined calls, and without the toolchain's own.

use std::path::Path;

use crate::excerpt::{excerpt, printable};
use crate::module::Module;
use crate::sources::Position;
use crate::symbols::{demangle, is_internal, public_name};

const MAX_FRAMES: usize = 24;
/// With no server the library cannot print, so this function's name is its whole message.
const TRAP_THAT_SAYS_WHY: &str = "__gpuc_no_server_is_attached";

#[derive(Clone, Copy, PartialEq)]
struct Frame<'a> {
    symbol: &'a str,
    position: Option<&'a Position>,
    /// In the module's own code, if there is no position.
    line: u32,
}

impl Frame<'_> {
    fn is_users(&self) -> bool {
        let by_name = || !is_internal(self.symbol);
        // gpuc's macros define some functions in the user's files.
        !demangle(self.symbol).starts_with("__gpuc_")
            && (self.position).map_or_else(by_name, Position::is_in_users_code)
    }

    /// For a library's frame that the user's code has called.
    fn library_name(&self) -> Option<String> {
        // Without lines, the function that was called has been inlined, and this is the best clue.
        let inner = || self.position.is_none().then(|| demangle(self.symbol));
        public_name(self.symbol).or_else(inner)
    }

    fn describe(&self, module: &Module) -> String {
        let name = match self.symbol {
            "" => "inlined code".to_owned(),
            symbol => demangle(symbol),
        };
        let Some(position) = self.position else {
            return match module.waves {
                Some(_) => format!("{name} ({} {:#x})", module.terms.line, self.line),
                None => format!("{name} ({} {})", module.terms.line, self.line),
            };
        };
        let (path, here) = (Path::new(&*position.file), std::env::current_dir().ok());
        let below_here = here.filter(|it| it.parent().is_some());
        let below_here = below_here.and_then(|it| path.strip_prefix(it).ok());
        let file = below_here.unwrap_or(path).display();
        match (position.line, position.column) {
            (0, _) => format!("{name} ({file})"),
            (line, 0) => format!("{name} ({file}:{line})"),
            (line, column) => format!("{name} ({file}:{line}:{column})"),
        }
    }
}

/// The function of an op, after those that were inlined into it there.
fn frames_at(module: &Module, address: u32) -> Vec<Frame<'_>> {
    let origin = module.code[address as usize].origin;
    let symbol = &*module.function_at(address).symbol;
    let Some(source) = origin.source else {
        let (position, line) = (None, origin.line);
        return vec![Frame {
            symbol,
            position,
            line,
        }];
    };
    let positions = module.sources.with_calls(source);
    Vec::from_iter(positions.map(|position| Frame {
        symbol: position.inlined.as_ref().map_or(symbol, |it| &it.symbol),
        position: Some(position),
        line: 0,
    }))
}

/// A line for each frame, from the addresses of an op and of the calls that led to it.
///
/// Of a library's frames, only the function that the user's code has called is named. The user's
/// innermost frame is followed by the text of its line.
pub fn frames(module: &Module, stack: &[u32]) -> String {
    let all = Vec::from_iter(stack.iter().flat_map(|&address| frames_at(module, address)));
    let runs = Vec::from_iter(all.chunk_by(|a, b| a == b));
    let is_users = Vec::from_iter(runs.iter().map(|run| run[0].is_users()));
    // Without lines, the user's code may have vanished into the start-up code.
    let first = is_users.iter().position(|&it| it);
    let (mut text, mut shown, mut omitted) = (String::new(), 0, 0);
    for (index, run) in runs.iter().enumerate() {
        let frame = match is_users[index..] {
            _ if first.is_none() => Some(run[0].describe(module)),
            [true, ..] => Some(run[0].describe(module)),
            _ if run[0].symbol.contains(TRAP_THAT_SAYS_WHY) => Some(run[0].describe(module)),
            [false, true, ..] => run[0].library_name().map(|it| format!("{it} (library)")),
            _ => None,
        };
        let Some(frame) = frame else { continue };
        if shown == MAX_FRAMES {
            omitted += run.len();
            continue;
        }
        shown += 1;
        text += &format!("\n    at {}", printable(&frame));
        if run.len() > 1 {
            text += &format!(", {} times", run.len());
        }
        let position = run[0].position.filter(|_| first == Some(index));
        if let Some(line) = position.and_then(|it| excerpt(&module.sources, it)) {
            text += &format!("\n      {line}");
        }
    }
    match omitted {
        0 => text,
        1 => text + "\n    and 1 more call",
        _ => format!("{text}\n    and {omitted} more calls"),
    }
}
