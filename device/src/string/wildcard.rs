//! Matching a name against a pattern of the shell's, for `fnmatch`.
//!
//! A mismatch goes back only to the last `*`, so the time is at most the product of the two lengths.

use super::Str;

pub const PATHNAME: i32 = 1;
pub const NO_ESCAPE: i32 = 2;
pub const PERIOD: i32 = 4;
pub const LEADING_FOLDER: i32 = 8;
pub const CASE_FOLD: i32 = 16;

const SLASH: u32 = b'/' as u32;

/// What the locale knows about characters.
pub trait Alphabet {
    /// Reads one character, or gives `None` at the end.
    fn next(&self, text: &mut Str) -> Option<u32>;
    fn lower(&self, character: u32) -> u32;
    /// `None` if there is no such class.
    fn is_in_class(&self, character: u32, class: &[u8]) -> Option<bool>;
}

/// How a bracket expression can fail to be one.
enum Malformed {
    /// Its `[` is an ordinary character.
    Unclosed,
    /// It matches nothing.
    Invalid,
}

pub struct Matcher<A> {
    pub alphabet: A,
    pub flags: i32,
}

fn eat(text: &mut Str, wanted: u8) -> bool {
    text.first() == wanted && text.next().is_some()
}

fn second(mut text: Str) -> u8 {
    text.next();
    text.first()
}

/// Reads a `[:name:]`, or the like with another `mark`, and gives the name.
fn delimited<'a>(pattern: &mut Str<'a>, mark: u8) -> Option<Str<'a>> {
    let mut name = *pattern;
    (eat(&mut name, b'[') && eat(&mut name, mark)).then_some(())?;
    let mut rest = name;
    while rest.next()? != mark || !eat(&mut rest, b']') {}
    *pattern = rest;
    Some(name)
}

impl<A: Alphabet> Matcher<A> {
    fn has(&self, flag: i32) -> bool {
        self.flags & flag != 0
    }

    fn folded(&self, character: u32) -> u32 {
        if self.has(CASE_FOLD) {
            self.alphabet.lower(character)
        } else {
            character
        }
    }

    pub fn matches(&self, mut pattern: Str, mut name: Str) -> bool {
        // What follows the last `*`, and the part of the name that it has left.
        let mut star = None;
        let mut starts_name = true;
        loop {
            let is_hidden = self.has(PERIOD) && starts_name && name.first() == b'.';
            if !is_hidden && eat(&mut pattern, b'*') {
                star = Some((pattern, name));
                continue;
            }
            let character = self.alphabet.next(&mut name);
            if pattern.first() == 0 {
                if character.is_none_or(|it| it == SLASH && self.has(LEADING_FOLDER)) {
                    return true;
                }
            } else if let Some(character) = character {
                starts_name = character == SLASH && self.has(PATHNAME);
                if self.takes(&mut pattern, character, is_hidden || starts_name) {
                    star = star.filter(|_| !starts_name);
                    continue;
                }
            }
            let Some((after_star, rest)) = &mut star else {
                return false;
            };
            let taken = self.alphabet.next(rest);
            if taken.is_none_or(|it| it == SLASH && self.has(PATHNAME)) {
                return false;
            }
            (pattern, name, starts_name) = (*after_star, *rest, false);
        }
    }

    /// Reads one element of the pattern, and says whether it matches. No wildcard matches a
    /// character that `is_special`.
    fn takes(&self, pattern: &mut Str, character: u32, is_special: bool) -> bool {
        if eat(pattern, b'?') {
            return !is_special;
        }
        let mut set = *pattern;
        if eat(&mut set, b'[') {
            match self.is_in_set(&mut set, character) {
                Ok(is_in) => {
                    *pattern = set;
                    return is_in && !is_special;
                }
                Err(Malformed::Invalid) => return false,
                Err(Malformed::Unclosed) => {}
            }
        }
        self.literal(pattern) == Some(self.folded(character))
    }

    fn literal(&self, pattern: &mut Str) -> Option<u32> {
        if !self.has(NO_ESCAPE) {
            eat(pattern, b'\\');
        }
        self.alphabet.next(pattern).map(|it| self.folded(it))
    }

    /// Reads a bracket expression, from after its `[`.
    fn is_in_set(&self, set: &mut Str, character: u32) -> Result<bool, Malformed> {
        let is_negated = eat(set, b'!') || eat(set, b'^');
        let mut is_in = false;
        loop {
            if let Some(class) = delimited(set, b':') {
                let len = set.pointer().addr() - class.pointer().addr() - 2;
                let class = class.bounded(len).units();
                let found = self.alphabet.is_in_class(character, class);
                is_in |= found.or(is_in.then_some(true)).ok_or(Malformed::Invalid)?;
            } else {
                let low = self.member(set)?;
                let is_range = second(*set) != b']' && eat(set, b'-');
                let high = if is_range { self.member(set)? } else { low };
                is_in |= (low..=high).contains(&self.folded(character));
            }
            if eat(set, b']') {
                return Ok(is_in != is_negated);
            }
        }
    }

    /// Here a collating symbol or an equivalence class is one character, which stands for itself.
    fn member(&self, set: &mut Str) -> Result<u32, Malformed> {
        let Some(mut name) = delimited(set, b'.').or_else(|| delimited(set, b'=')) else {
            return self.literal(set).ok_or(Malformed::Unclosed);
        };
        let member = self.alphabet.next(&mut name);
        let is_single = name.pointer().wrapping_add(2) == set.pointer();
        let member = member.filter(|_| is_single).ok_or(Malformed::Invalid)?;
        Ok(self.folded(member))
    }
}
