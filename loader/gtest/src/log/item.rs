//! One failure or declaration, put together from its messages.

use gpuc_host::ThreadId;
use gpuc_proto::format::Sink;
use gpuc_proto::testing::{Field, Format, Kind, print, separator};

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: Kind,
    pub thread: ThreadId,
    pub file: String,
    pub line: u32,
    pub heading: Vec<String>,
    pub numbers: Vec<u64>,
    /// The location and the message of each `SCOPED_TRACE`. The innermost comes first.
    pub traces: Vec<String>,
    /// An upper bound on the bytes of memory that it holds.
    pub(super) weight: usize,
    // These two stay bytes until they are whole, because a character may come in pieces.
    operands: Vec<Vec<u8>>,
    note: Vec<u8>,
}

impl Item {
    pub(super) fn new(kind: Kind, thread: ThreadId, file: &[u8], line: u32) -> Self {
        Self {
            kind,
            thread,
            file: text(file),
            line,
            heading: Vec::new(),
            numbers: Vec::new(),
            traces: Vec::new(),
            weight: 0,
            operands: Vec::new(),
            note: Vec::new(),
        }
    }

    /// `None` if the message is invalid here.
    pub(super) fn extend(&mut self, field: Field, how: u8, word: u64, bytes: &[u8]) -> Option<()> {
        let how = Format::from_repr(how)?;
        if field == Field::Operand {
            self.operands.push(Vec::new());
        }
        match field {
            Field::Heading => {
                self.heading = text(bytes).split(separator!()).map(Into::into).collect();
            }
            Field::Operand | Field::More => {
                print(how, word, bytes, &mut Bytes(self.operands.last_mut()?));
            }
            Field::Note => print(how, word, bytes, &mut Bytes(&mut self.note)),
            Field::Trace => (self.traces).push(format!("{}:{}: ", text(bytes), word as u32)),
            Field::TraceNote => *self.traces.last_mut()? += &text(bytes),
            Field::Number => self.numbers.push(word),
            Field::Open | Field::Close => return None,
        }
        Some(())
    }

    /// A part of the heading. This and the next two give nothing for what was not sent.
    pub fn part(&self, index: usize) -> &str {
        self.heading.get(index).map_or("", String::as_str)
    }

    pub fn number(&self, index: usize) -> u64 {
        self.numbers.get(index).copied().unwrap_or(0)
    }

    pub fn operand(&self, index: usize) -> String {
        text(self.operand_bytes(index))
    }

    pub fn operand_bytes(&self, index: usize) -> &[u8] {
        self.operands.get(index).map_or(&[], Vec::as_slice)
    }

    pub fn operand_count(&self) -> usize {
        self.operands.len()
    }

    pub fn note(&self) -> String {
        text(&self.note)
    }

    pub fn location(&self) -> String {
        let file = Some(&*self.file).filter(|file| !file.is_empty());
        let file = file.unwrap_or("unknown file");
        match self.line.cast_signed() {
            ..0 => file.to_owned(),
            line => format!("{file}:{line}"),
        }
    }

    /// Sorts threads by their index in the grid.
    pub(super) fn grid_order(&self) -> [u32; 6] {
        let ([a, b, c], [x, y, z]) = (self.thread.block, self.thread.thread);
        [c, b, a, z, y, x]
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

struct Bytes<'a>(&'a mut Vec<u8>);

impl Sink for Bytes<'_> {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn fill(&mut self, byte: u8, count: usize) {
        self.0.resize(self.0.len() + count, byte);
    }
}
