//! Tokens, with one of lookahead.

use gpuc_sim_sources::string_length;

use super::Literal;

/// Text that is not PTX.
#[derive(Clone, Debug, thiserror::Error, PartialEq, Eq)]
#[error("line {line} of the PTX: {message}")]
pub struct ParseError {
    pub line: u32,
    pub message: String,
}

impl ParseError {
    pub(crate) fn new(line: u32, message: String) -> Self {
        Self { line, message }
    }
}

pub type Parsed<T> = Result<T, ParseError>;

/// A comment that starts so is an instruction for the simulator alone.
const HINT: &str = "// sim.";

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    /// Where the text after `token` starts.
    position: usize,
    /// The next token, which is empty at the end of the text.
    pub token: &'a str,
    pub line: u32,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'%')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Self {
            text,
            position: 0,
            token: "",
            line: 1,
        };
        lexer.advance();
        lexer
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn skip(&mut self, bytes: usize) {
        let skipped = &self.rest().as_bytes()[..bytes];
        self.line += skipped.iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.position += bytes;
    }

    fn skip_blanks(&mut self) {
        loop {
            let rest = self.rest();
            let blank = match rest.as_bytes() {
                [byte, ..] if byte.is_ascii_whitespace() || *byte == 0 => 1,
                [b'/', b'/', ..] if rest.starts_with(HINT) => 2,
                [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                _ => return,
            };
            self.skip(blank);
        }
    }

    /// Returns the next token and moves past it.
    pub fn advance(&mut self) -> &'a str {
        self.skip_blanks();
        let rest = self.rest();
        let bytes = rest.as_bytes();
        let length = match bytes.first() {
            None => 0,
            Some(b'"') => string_length(bytes),
            Some(&first) if is_word(first) || first == b'.' => word_length(bytes),
            Some(_) => rest.ceil_char_boundary(1),
        };
        self.position += length;
        std::mem::replace(&mut self.token, &rest[..length])
    }

    /// Drops the next token, and returns the raw text from there up to `end`, which it drops too.
    pub fn raw_until(&mut self, end: char) -> &'a str {
        let rest = self.rest();
        let raw = rest.split(end).next().unwrap_or(rest);
        self.skip((raw.len() + 1).min(rest.len()));
        self.advance();
        raw
    }

    pub fn error<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(ParseError::new(self.line, message.into()))
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        match self.token {
            "" => self.error(format!("expected {what}, but the text ends")),
            token => self.error(format!("expected {what}, found `{}`", token.escape_debug())),
        }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            self.expected(&format!("`{token}`"))
        }
    }

    pub fn at_name(&self) -> bool {
        matches!(self.token.as_bytes(), [first, ..] if is_word(*first) && !first.is_ascii_digit())
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        if self.at_name() {
            Ok(self.advance())
        } else {
            self.expected("a name")
        }
    }

    pub fn literal(&mut self) -> Parsed<Literal> {
        let negative = self.eat("-");
        let Some(literal) = number(self.token) else {
            return self.expected("a number");
        };
        self.advance();
        Ok(match literal {
            Literal::Integer(value) if negative => Literal::Integer(value.wrapping_neg()),
            Literal::Single(value) if negative => Literal::Single(-value),
            Literal::Double(value) if negative => Literal::Double(-value),
            _ => literal,
        })
    }

    pub fn integer(&mut self) -> Parsed<u64> {
        match self.literal()? {
            Literal::Integer(value) => Ok(value),
            _ => self.error("expected an integer, found a floating-point number"),
        }
    }

    /// The sum of any `+ n` and `- n` that follow.
    pub fn offset(&mut self) -> Parsed<u64> {
        let mut sum = 0u64;
        while self.eat("+") || self.token == "-" {
            sum = sum.wrapping_add(self.integer()?);
        }
        Ok(sum)
    }

    /// Items between commas, up to and including `close`.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn skip_statement(&mut self) -> Parsed<()> {
        while !matches!(self.token, ";" | "") {
            self.advance();
        }
        self.expect(";")
    }
}

/// An opcode keeps its dotted modifiers, but each directive of `.reg.b32` stands alone.
fn word_length(bytes: &[u8]) -> usize {
    let mut end = 1;
    loop {
        end += match &bytes[end..] {
            [byte, ..] if is_word(*byte) => 1,
            [b'.', ..] if bytes[0] != b'.' => 1,
            [b':', b':', ..] => 2,
            [b'+' | b'-', ..] if is_decimal_up_to_exponent(&bytes[..end]) => 1,
            _ => return end,
        };
    }
}

fn is_decimal_up_to_exponent(word: &[u8]) -> bool {
    matches!(word, [digits @ .., b'e' | b'E']
        if !digits.is_empty() && digits.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.')))
}

fn number(token: &str) -> Option<Literal> {
    let digits = token.strip_suffix('U').unwrap_or(token);
    let integer = |digits, radix| u64::from_str_radix(digits, radix).ok();
    Some(match digits.as_bytes() {
        [b'0', b'f' | b'F', ..] => {
            Literal::Single(f32::from_bits(integer(&digits[2..], 16)?.try_into().ok()?))
        }
        [b'0', b'd' | b'D', ..] => Literal::Double(f64::from_bits(integer(&digits[2..], 16)?)),
        [b'0', b'x' | b'X', ..] => Literal::Integer(integer(&digits[2..], 16)?),
        [b'0', b'b' | b'B', ..] => Literal::Integer(integer(&digits[2..], 2)?),
        [b'0'..=b'9', ..] if digits.contains(['.', 'e', 'E']) => {
            Literal::Double(digits.parse().ok()?)
        }
        [b'0', ..] => Literal::Integer(integer(digits, 8)?),
        _ => Literal::Integer(integer(digits, 10)?),
    })
}
