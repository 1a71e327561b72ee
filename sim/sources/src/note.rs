//! The hints `sim.source` and `sim.counters`, and the strings in them.

pub enum Note {
    /// A file, and its CRC-32 when it was compiled.
    Source(String, u32),
    Counters {
        id: u64,
        symbol: String,
        /// Each file, with the lines of the next counters.
        lines: Vec<(String, Vec<u32>)>,
    },
}

enum Operand {
    Number(u64),
    Text(String),
}

impl Note {
    pub const NAMES: [&str; 2] = ["sim.source", "sim.counters"];

    /// `name` is one of [`Self::NAMES`]. The error says what its operands should be.
    pub fn parse(name: &str, operands: &str) -> Result<Self, &'static str> {
        let operands = split(operands).unwrap_or_default();
        match (name, &operands[..]) {
            ("sim.source", [Operand::Text(path), Operand::Number(sum)]) => {
                Ok(Self::Source(path.clone(), *sum as u32))
            }
            ("sim.source", _) => Err("`sim.source` takes a file's name and a checksum"),
            _ => counters(operands)
                .ok_or("`sim.counters` takes a number, a symbol, and files with their lines"),
        }
    }
}

fn counters(operands: Vec<Operand>) -> Option<Note> {
    let mut operands = operands.into_iter();
    let (Operand::Number(id), Operand::Text(symbol)) = (operands.next()?, operands.next()?) else {
        return None;
    };
    let mut lines: Vec<(String, Vec<u32>)> = Vec::new();
    for operand in operands {
        match operand {
            Operand::Text(file) => lines.push((file, Vec::new())),
            Operand::Number(line) => lines.last_mut()?.1.push(line as u32),
        }
    }
    Some(Note::Counters { id, symbol, lines })
}

fn split(text: &str) -> Option<Vec<Operand>> {
    let (mut operands, mut rest) = (Vec::new(), text.trim().trim_end_matches(';'));
    loop {
        let length = match rest.starts_with('"') {
            true => string_length(rest.as_bytes()),
            false => rest.find([',', ' ']).unwrap_or(rest.len()),
        };
        let (token, after) = rest.split_at(length);
        operands.push(match token.strip_prefix("0x") {
            _ if token.starts_with('"') => Operand::Text(unescape(token)),
            Some(digits) => Operand::Number(u64::from_str_radix(digits, 16).ok()?),
            None => Operand::Number(token.parse().ok()?),
        });
        match after.trim() {
            "" => return Some(operands),
            after => rest = after.strip_prefix(',')?.trim(),
        }
    }
}

/// That of the string with which the bytes start, with its quotes.
pub fn string_length(bytes: &[u8]) -> usize {
    let mut escaped = false;
    for (index, &byte) in bytes.iter().enumerate().skip(1) {
        if byte == b'"' && !escaped {
            return index + 1;
        }
        escaped = byte == b'\\' && !escaped;
    }
    bytes.len()
}

/// The text of a string. LLVM writes bytes outside ASCII as three octal digits.
pub fn unescape(token: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = &token.as_bytes()[1..];
    loop {
        let (byte, length) = match *rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4)
            }
            [b'\\', byte, ..] => (byte, 2),
            [] | [b'"'] => return String::from_utf8_lossy(&bytes).into_owned(),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
