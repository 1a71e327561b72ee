//! Long options, which may be cut short.

use super::{Call, Found, Name, Problem, Text};

const NO_VALUE: i32 = 0;
const REQUIRED_VALUE: i32 = 1;

/// C's `struct option`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LongOption {
    pub name: Option<Text>,
    pub has_value: i32,
    pub flag: *mut i32,
    pub code: i32,
}

#[derive(Clone, Copy)]
pub struct LongOptions<'a> {
    pub list: &'a [LongOption],
    /// For `getopt_long_only`.
    pub allow_one_dash: bool,
}

fn name_in(text: Text) -> impl Iterator<Item = u8> {
    text.take_while(|&byte| byte != b'=')
}

impl LongOption {
    fn meaning(&self) -> (i32, *mut i32, i32) {
        (self.has_value, self.flag, self.code)
    }

    #[inline(never)]
    fn starts_with(&self, text: Text) -> bool {
        let starts = |mut own: Text| name_in(text).all(|byte| own.next() == Some(byte));
        self.name.is_some_and(starts)
    }
}

impl LongOptions<'_> {
    /// # Safety
    /// The list ends with an option that has no name, and outlives the result.
    pub unsafe fn new(start: *const LongOption, allow_one_dash: bool) -> Self {
        // SAFETY: the caller's promise.
        let list = unsafe {
            let len = (0..).take_while(|&at| (*start.add(at)).name.is_some());
            core::slice::from_raw_parts(start, len.count())
        };
        Self {
            list,
            allow_one_dash,
        }
    }

    pub(super) fn has_match(self, text: Text) -> bool {
        self.list.iter().any(|option| option.starts_with(text))
    }

    /// The first option that `text` may stand for, and then those that mean something else.
    pub fn candidates(self, prefix: Text, text: Text) -> impl Iterator<Item = (usize, LongOption)> {
        let are_all_different = self.allow_one_dash && !prefix.eq(*b"-W ");
        let options = self.list.iter().copied().enumerate();
        let mut first = None;
        options.filter(move |(_, option)| {
            option.starts_with(text)
                && match first {
                    None => first.replace(option.meaning()).is_none(),
                    Some(first) => are_all_different || first != option.meaning(),
                }
        })
    }

    /// Reads the call's current argument, of which `text` is the part after `prefix`.
    #[inline(never)]
    pub(super) fn read(self, call: &mut Call, prefix: Text, text: Text) -> Result<Found, Problem> {
        call.index += 1;
        let is_exact = |own: &LongOption| own.name.is_some_and(|own| own.eq(name_in(text)));
        let (index, option) = match self.list.iter().enumerate().find(|it| is_exact(it.1)) {
            Some((index, &option)) => (index, option),
            None => {
                let mut candidates = self.candidates(prefix, text);
                let first = candidates.next().ok_or(Problem::Unknown(prefix, text))?;
                if candidates.next().is_some() {
                    return Err(Problem::Ambiguous(prefix, text));
                }
                first
            }
        };
        let name = Name::Long(index, prefix);
        let mut attached = text.rest_from(|byte| byte == b'=');
        let value = match (attached.next(), option.has_value) {
            (Some(_), NO_VALUE) => return Err(Problem::TakesNoValue(name)),
            (Some(_), _) => Some(attached),
            (None, REQUIRED_VALUE) => Some(call.take().ok_or(Problem::NeedsValue(name))?),
            (None, _) => None,
        };
        Ok(Found { name, value })
    }
}
