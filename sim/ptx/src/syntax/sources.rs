//! What PTX says about its sources: `.file`, `.loc`, `.debug_str` and gpuc's hints.

use gpuc_sim_sources::{Note, unescape};
use rustc_hash::FxHashMap;

use super::lexer::{Lexer, ParseError, Parsed};

#[derive(Default)]
pub struct Sources<'a> {
    /// The number and path of each `.file`.
    pub files: FxHashMap<u64, String>,
    /// The bytes from each label of `.debug_str` up to the next.
    pub strings: FxHashMap<&'a str, Vec<u8>>,
    /// From `sim.inlined`, with each call after the one that it lies in.
    pub inlined_calls: Vec<InlinedCall>,
    pub notes: Vec<Note>,
}

pub struct InlinedCall {
    pub number: u64,
    pub callee: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The number of the inlined call that it lies in, or 0.
    pub outer: u64,
}

/// A file's number, a line and a column.
pub type Place = (u64, u32, u32);

/// A `.loc` directive.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub place: Place,
    pub inlining: Option<Inlining<'a>>,
}

/// How each compiler says that code was inlined.
#[derive(Clone, Copy)]
pub enum Inlining<'a> {
    /// PTX's own way: a label and an offset for the function's symbol, and an earlier `.loc`.
    Directive { name: (&'a str, u64), at: Place },
    /// gpuc's linker gives the number of a `sim.inlined`.
    Numbered(u64),
    /// LLVM's comment has only the calls: `a.c:10:5 @[ a.c:20:3 ] ]`.
    Comment(&'a str),
}

/// The rest of a `.loc` line.
pub fn location(line: &str) -> Option<Location<'_>> {
    let lexer = &mut Lexer::new(line);
    let place = place(lexer)?;
    let numbered = || line.rsplit_once(" inlined=")?.1.trim().parse().ok();
    let inlining = (inlining_directive(lexer).or_else(|| numbered().map(Inlining::Numbered)))
        .or_else(|| Some(Inlining::Comment(line.split_once("@[")?.1)));
    Some(Location { place, inlining })
}

fn place(lexer: &mut Lexer) -> Option<Place> {
    let mut field = || lexer.integer().ok();
    Some((field()?, field()? as u32, field()? as u32))
}

fn inlining_directive<'a>(lexer: &mut Lexer<'a>) -> Option<Inlining<'a>> {
    (lexer.eat(",") && lexer.eat("function_name")).then_some(())?;
    let name = (lexer.advance(), lexer.offset().ok()?);
    (lexer.eat(",") && lexer.eat("inlined_at")).then_some(())?;
    let at = place(lexer)?;
    Some(Inlining::Directive { name, at })
}

impl<'a> Sources<'a> {
    /// Reads the directive or the hint that comes next, if it is one about sources.
    pub(super) fn read(&mut self, lexer: &mut Lexer<'a>) -> Parsed<bool> {
        match lexer.token {
            ".file" => self.files.extend([file(lexer.raw_until('\n'), lexer)?]),
            ".section" => self.section(lexer.raw_until('}')),
            "sim.inlined" => self.inlined_calls.push(InlinedCall {
                number: integer(lexer, "sim.inlined")?,
                callee: string(lexer, ",")?,
                file: string(lexer, ",")?,
                line: integer(lexer, ",")? as u32,
                column: integer(lexer, ",")? as u32,
                outer: integer(lexer, ",")?,
            }),
            name if Note::NAMES.contains(&name) => {
                let line = lexer.line;
                let note = Note::parse(name, lexer.raw_until('\n'));
                (self.notes).push(note.map_err(|why| ParseError::new(line, why.into()))?);
            }
            _ => return Ok(false),
        }
        lexer.eat(";");
        Ok(true)
    }

    fn section(&mut self, text: &'a str) {
        let mut lexer = Lexer::new(text);
        let (is_strings, mut label) = (lexer.eat(".debug_str"), ".debug_str");
        while is_strings && !lexer.token.is_empty() {
            if lexer.at_name() {
                label = lexer.advance();
            } else if let Ok(byte) = lexer.advance().parse() {
                self.strings.entry(label).or_default().push(byte);
            }
        }
    }
}

fn integer(lexer: &mut Lexer, after: &str) -> Parsed<u64> {
    lexer.expect(after)?;
    lexer.integer()
}

fn string(lexer: &mut Lexer, after: &str) -> Parsed<String> {
    lexer.expect(after)?;
    if !lexer.token.starts_with('"') {
        return lexer.expected("a string");
    }
    Ok(unescape(lexer.advance()))
}

/// The rest of a `.file` line: a number, and a path that may come as a folder and a name.
fn file(line: &str, outer: &Lexer) -> Parsed<(u64, String)> {
    let mut lexer = Lexer::new(line);
    let Ok(number) = lexer.integer() else {
        return outer.error("the `.file` above has no number");
    };
    let mut path = std::path::PathBuf::new();
    while lexer.token.starts_with('"') {
        path.push(unescape(lexer.advance()));
    }
    Ok((number, path.display().to_string()))
}
