//! `getopt` and its long forms. Each thread has their variables, and its `argv`, to itself.

use core::ffi::CStr;
use core::ptr::{null, null_mut};
use core::slice;

use super::environment::getenv;
use super::printf::vfprintf;
use super::stream::STDERR;
use crate::getopt::{Call, Found, LongOption, LongOptions, Name, Operands, Parser, Problem};
use crate::link_time;
use crate::string::Str;
use crate::thread_state::thread_variable;
use crate::varargs::VaList;

type Text = Str<'static>;

thread_variable!(optind as "optind": i32 = 1);
thread_variable!(opterr as "opterr": i32 = 1);
thread_variable!(optopt as "optopt": i32 = b'?' as i32);
thread_variable!(optarg as "optarg": Option<Text> = None);
thread_variable!(parser: Option<Parser> = None);
// What `optopt` becomes after each call.
thread_variable!(last_wrong: i32 = 0);

/// The longest list of the options that an ambiguous name may stand for.
const LIST_BYTES: usize = 256;

/// C's `char` is signed.
fn code(name: Name, long: &[LongOption]) -> i32 {
    match name {
        Name::Short(letter) => letter.cast_signed().into(),
        Name::Long(index, _) => long.get(index).map_or(0, |option| option.code),
    }
}

/// Prints glibc's message.
#[cold]
#[inline(never)]
fn complain(problem: &Problem, call: &Call) {
    let (mut list, mut letter, empty) = ([0; LIST_BYTES], [0; 2], Text::from(c""));
    let mut short = |given: u8| {
        letter[0] = given;
        // SAFETY: its second byte is a NUL, and it outlives the message.
        unsafe { Str::new(letter.as_ptr()) }
    };
    let name = |index: usize| call.long.and_then(|long| long.list.get(index)?.name);
    let option = c"option '";
    let (start, prefix, name, end): (&CStr, _, _, &CStr) = match *problem {
        Problem::UnknownLetter(given) => (c"invalid option -- '", empty, Some(short(given)), c""),
        Problem::Unknown(prefix, text) => (c"unrecognized option '", prefix, Some(text), c""),
        Problem::NeedsValue(Name::Short(given)) | Problem::TakesNoValue(Name::Short(given)) => {
            let start = c"option requires an argument -- '";
            (start, empty, Some(short(given)), c"")
        }
        Problem::NeedsValue(Name::Long(index, prefix)) => {
            (option, prefix, name(index), c" requires an argument")
        }
        Problem::TakesNoValue(Name::Long(index, prefix)) => {
            (option, prefix, name(index), c" doesn't allow an argument")
        }
        Problem::Ambiguous(prefix, text) => {
            let mut room = list.iter_mut().take(LIST_BYTES - 1);
            for (_, found) in call.long.iter().flat_map(|it| it.candidates(prefix, text)) {
                for part in [
                    c" '".into(),
                    prefix,
                    found.name.unwrap_or(empty),
                    c"'".into(),
                ] {
                    part.zip(&mut room).for_each(|(byte, to)| *to = byte);
                }
            }
            (option, prefix, Some(text), c" is ambiguous; possibilities:")
        }
    };
    let program = call.arguments.first().copied().unwrap_or(empty);
    // SAFETY: the list ends with a NUL, and a list of pointers is laid out as an array of them.
    unsafe {
        let (name, list) = (name.unwrap_or(empty), Str::new(list.as_ptr()));
        let texts = [program, start.into(), prefix, name, end.into(), list];
        let format = c"%s: %s%s%s'%s%s\n".as_ptr().cast();
        vfprintf(STDERR, format, VaList::new(texts.as_ptr().cast()));
    }
}

/// # Safety
/// The arguments are those of `getopt_long`.
#[inline(never)]
unsafe fn next(
    (count, arguments): (i32, *mut Text),
    mut letters: Text,
    long: Option<LongOptions>,
    long_index: *mut i32,
    usual: Operands,
) -> i32 {
    link_time::moving_arguments::mark();
    let Ok(count @ 1..) = usize::try_from(count) else {
        return -1;
    };
    let chosen = match letters.first() {
        b'-' => letters.next().map(|_| Operands::Return),
        b'+' => letters.next().map(|_| Operands::Stop),
        _ => None,
    };
    // SAFETY: the caller's promise, and the variables are this thread's own.
    unsafe {
        let index = (*optind()).max(1) as usize;
        let parser = &mut *parser();
        parser.take_if(|_| *optind() == 0);
        let parser = parser.get_or_insert_with(|| {
            let is_strict = || !getenv(c"POSIXLY_CORRECT".into()).is_null();
            let usual = || if is_strict() { Operands::Stop } else { usual };
            Parser::new(chosen.unwrap_or_else(usual), index)
        });
        let arguments = slice::from_raw_parts_mut(arguments, count);
        let mut call = Call {
            arguments,
            letters,
            long,
            index,
        };
        let (outcome, options) = (parser.next(&mut call), long.map_or(&[][..], |it| it.list));
        (*optind(), *optarg()) = (call.index as i32, None);
        let result = match outcome {
            None => -1,
            Some(Ok(Found { name, value })) => {
                *optarg() = value;
                accept(name, options, long_index)
            }
            Some(Err(problem)) => {
                let is_quiet = letters.first() == b':';
                if *opterr() != 0 && !is_quiet {
                    complain(&problem, &call);
                }
                *last_wrong() = match problem {
                    Problem::UnknownLetter(letter) => code(Name::Short(letter), options),
                    Problem::NeedsValue(name) | Problem::TakesNoValue(name) => code(name, options),
                    Problem::Unknown(..) | Problem::Ambiguous(..) => 0,
                };
                let is_missing = is_quiet && matches!(problem, Problem::NeedsValue(_));
                if is_missing { b':' } else { b'?' }.into()
            }
        };
        *optopt() = *last_wrong();
        result
    }
}

/// What the call returns for an option.
///
/// # Safety
/// `long_index` and the option's flag are null or writable.
unsafe fn accept(name: Name, options: &[LongOption], long_index: *mut i32) -> i32 {
    let Name::Long(index, _) = name else {
        return code(name, options);
    };
    // SAFETY: the caller's promise.
    unsafe {
        if !long_index.is_null() {
            long_index.write(index as i32);
        }
        match options.get(index).filter(|option| !option.flag.is_null()) {
            Some(option) => option.flag.write(option.code),
            None => return code(name, options),
        }
    }
    0
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn getopt(count: i32, arguments: *mut Text, letters: Text) -> i32 {
    // SAFETY: POSIX's contract.
    unsafe { getopt_long(count, arguments, letters, null(), null_mut()) }
}

/// What `<unistd.h>` calls `getopt` in a program that asks for POSIX alone.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn __posix_getopt(count: i32, arguments: *mut Text, letters: Text) -> i32 {
    let no_index = null_mut();
    // SAFETY: POSIX's contract.
    unsafe { next((count, arguments), letters, None, no_index, Operands::Stop) }
}

/// Defines a function that takes long options.
macro_rules! with_long_options {
    ($name:ident, $allow_one_dash:literal) => {
        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub unsafe extern "C" fn $name(
            count: i32,
            arguments: *mut Text,
            letters: Text,
            long: *const LongOption,
            long_index: *mut i32,
        ) -> i32 {
            // SAFETY: GNU's contract.
            unsafe {
                let long = (!long.is_null()).then(|| LongOptions::new(long, $allow_one_dash));
                next(
                    (count, arguments),
                    letters,
                    long,
                    long_index,
                    Operands::Move,
                )
            }
        }
    };
}

with_long_options!(getopt_long, false);
with_long_options!(getopt_long_only, true);
