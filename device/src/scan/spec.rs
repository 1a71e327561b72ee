//! The grammar of a `scanf` conversion: `%[n$][*][width][m][length]conversion`.

use gpuc_proto::format::{Conversions, Length};

use crate::convert::{Reader, Source};
use crate::link_time;
use crate::string::{Str, Unit};

pub struct Spec<'a, U> {
    /// Counts from 1; 0 means the next argument.
    pub position: u32,
    pub assigns: bool,
    pub width: Option<usize>,
    pub allocates: bool,
    pub length: Length,
    pub conversion: u8,
    /// What follows the `[` of a scan set.
    set: Str<'a, U>,
}

impl<'a, U: Unit> Spec<'a, U> {
    /// Parses what follows a `%`. `None` if the format ends inside it.
    #[inline(never)]
    pub fn parse(format: &mut Reader<'a, U>) -> Option<Self> {
        let (mut position, mut assigns) = (0, true);
        let mut width = format.count();
        if width == 0 || format.eat(b'$') {
            position = width;
            while let Some(flag) = format.take_if(|it| matches!(it, b'*' | b'\'' | b'I')) {
                assigns &= flag != b'*';
            }
            width = format.count();
        }
        let allocates = format.take_if(|it| it == b'm').is_some();
        let is_length = |it| matches!(it, b'h' | b'l' | b'L' | b'q' | b'j' | b'z' | b't');
        let length = format.take_if(is_length).map_or(Length::Int, |first| {
            let is_doubled =
                matches!(first, b'h' | b'l') && format.take_if(|it| it == first).is_some();
            match first {
                b'h' if is_doubled => Length::Char,
                b'h' => Length::Short,
                _ => Length::Long,
            }
        });
        let conversion = format.take(Some)?;
        let set = format.next;
        if link_time::conversions().has(Conversions::SCAN_TEXT) && conversion == b'[' {
            format.eat(b'^');
            format.eat(b']');
            format.next = format.next.rest_from(|unit| unit.symbol() == b']'.into());
            format.take(Some)?;
        }
        let width = (width != 0).then_some(width as usize);
        Some(Self {
            position,
            assigns,
            width,
            allocates,
            length,
            conversion,
            set,
        })
    }

    /// Whether the scan set takes `symbol`. Walking the format needs no table on the stack.
    pub fn set_has(&self, symbol: u32) -> bool {
        let [caret, dash, close] = [b'^', b'-', b']'].map(u32::from);
        let mut members = self.set.map(U::symbol).peekable();
        let negated = members.next_if_eq(&caret).is_some();
        let mut previous = None;
        while let Some(member) = members.next_if(|&member| member != close || previous.is_none()) {
            let found = match (previous, members.peek()) {
                (Some(low), Some(&high)) if member == dash && high != close && low <= high => {
                    (low..=high).contains(&symbol)
                }
                _ => member == symbol,
            };
            if found {
                return !negated;
            }
            previous = Some(member);
        }
        negated
    }
}
