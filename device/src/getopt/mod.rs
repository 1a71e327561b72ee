//! The parser behind `getopt` and `getopt_long`, with GNU's rules.

#![allow(unsafe_code)]

mod long;

pub use long::{LongOption, LongOptions};

use crate::string::Str;

type Text = Str<'static>;

/// What happens at an argument that is no option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    /// It is moved behind the options.
    Move,
    /// The options end there.
    Stop,
    /// It is the value of an option with the code 1.
    Return,
}

/// An option that has been read.
pub struct Found {
    pub name: Name,
    pub value: Option<Text>,
}

#[derive(Clone, Copy)]
pub enum Name {
    Short(u8),
    /// Its index, and what stood before it, such as `--`.
    Long(usize, Text),
}

pub enum Problem {
    UnknownLetter(u8),
    /// What stood before a long name, and the name.
    Unknown(Text, Text),
    Ambiguous(Text, Text),
    NeedsValue(Name),
    TakesNoValue(Name),
}

/// What one call is given.
pub struct Call<'a> {
    pub arguments: &'a mut [Text],
    /// The option string, without a first `+` or `-`.
    pub letters: Text,
    pub long: Option<LongOptions<'a>>,
    /// C's `optind`.
    pub index: usize,
}

/// What lasts from call to call.
pub struct Parser {
    operands: Operands,
    /// The letters of an argument such as `-abc` that are still to come.
    rest: Option<Text>,
    /// The operands that have been passed over, and are still to be moved.
    skipped: (usize, usize),
}

fn is_operand(mut argument: Text) -> bool {
    argument.next() != Some(b'-') || argument.first() == 0
}

fn after(mut text: Text, count: usize) -> Text {
    (0..count).for_each(|_| _ = text.next());
    text
}

impl Call<'_> {
    fn current(&self) -> Option<Text> {
        self.arguments.get(self.index).copied()
    }

    fn take(&mut self) -> Option<Text> {
        self.current().inspect(|_| self.index += 1)
    }

    /// What follows a letter in the option string, if it is there.
    fn rules_of(&self, letter: u8) -> Option<Text> {
        let mut rest = self.letters.rest_from(|own| own == letter);
        rest.next().map(|_| rest)
    }
}

impl Parser {
    pub fn new(operands: Operands, index: usize) -> Self {
        Self {
            operands,
            rest: None,
            skipped: (index, index),
        }
    }

    /// `None` once the options have ended.
    pub fn next(&mut self, call: &mut Call) -> Option<Result<Found, Problem>> {
        if let Some(letters) = self.rest.take() {
            return Some(self.short(call, letters));
        }
        let argument = self.advance(call)?;
        if is_operand(argument) {
            let name = Name::Short(1);
            let operand = || {
                Ok(Found {
                    name,
                    value: call.take(),
                })
            };
            return (self.operands == Operands::Return).then(operand);
        }
        let letters = after(argument, 1);
        if let Some(long) = call.long {
            let is_letter = call.rules_of(letters.first()).is_some();
            if letters.first() == b'-' {
                return Some(long.read(call, c"--".into(), after(letters, 1)));
            }
            let is_longer = after(letters, 1).first() != 0;
            if long.allow_one_dash && (!is_letter || is_longer && long.has_match(letters)) {
                return Some(long.read(call, c"-".into(), letters));
            }
        }
        Some(self.short(call, letters))
    }

    /// Goes to the next argument that counts. At the end, the index is that of the first operand.
    fn advance(&mut self, call: &mut Call) -> Option<Text> {
        // The program may have gone back.
        self.skipped = (
            self.skipped.0.min(call.index),
            self.skipped.1.min(call.index),
        );
        if self.operands == Operands::Move {
            self.move_skipped(call);
            while call.current().is_some_and(is_operand) {
                call.index += 1;
            }
            self.skipped.1 = call.index;
        }
        if call.current().is_some_and(|it| it.eq(*b"--")) {
            call.index += 1;
            self.move_skipped(call);
            call.index = call.arguments.len();
            self.skipped.1 = call.index;
        }
        let argument = call.current();
        if argument.is_none() && self.skipped.0 != self.skipped.1 {
            call.index = self.skipped.0;
        }
        argument
    }

    /// Moves the skipped operands behind the options that have been read since.
    #[inline(never)]
    fn move_skipped(&mut self, call: &mut Call) {
        let (start, end) = self.skipped;
        if start != end && end != call.index {
            for part in [start..end, end..call.index, start..call.index] {
                call.arguments.get_mut(part).unwrap_or_default().reverse();
            }
        }
        self.skipped = (call.index - (end - start), call.index);
    }

    fn short(&mut self, call: &mut Call, letters: Text) -> Result<Found, Problem> {
        let (letter, rest) = (letters.first(), after(letters, 1));
        let name = Name::Short(letter);
        self.rest = Some(rest).filter(|rest| rest.first() != 0);
        call.index += usize::from(self.rest.is_none());
        let rules = call
            .rules_of(letter)
            .filter(|_| !matches!(letter, b':' | b';'));
        let rules = rules.ok_or(Problem::UnknownLetter(letter))?;
        // With `W;`, `-W name` stands for `--name`.
        let long = call
            .long
            .filter(|_| letter == b'W' && rules.first() == b';');
        if rules.first() != b':' && long.is_none() {
            return Ok(Found { name, value: None });
        }
        let mut value = self.rest.take().inspect(|_| call.index += 1);
        if value.is_none() && (long.is_some() || after(rules, 1).first() != b':') {
            value = Some(call.take().ok_or(Problem::NeedsValue(name))?);
        }
        let Some((long, text)) = long.zip(value) else {
            return Ok(Found { name, value });
        };
        call.index -= 1;
        long.read(call, c"-W ".into(), text)
    }
}
