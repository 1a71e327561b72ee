//! Unformatted output.

use gpuc_proto::format::error_text::describe;

use super::memory::range;
use super::printf::vfprintf;
use super::status::{EOF, status};
use crate::arch::hints;
use crate::errno;
use crate::file::output::{self, buffered};
use crate::file::owner::Owner;
use crate::file::{File, STANDARD_ERROR, STANDARD_OUTPUT, Stream, table};
use crate::link_time;
use crate::rpc::{Client, system};
use crate::stdio::arguments::CText;
use crate::stdio::{closed, stream};
use crate::string::Str;
use crate::varargs::VaList;

#[inline]
pub(super) fn write(file: &File, bytes: &[u8]) -> usize {
    if file.is_posted() {
        if closed::check(file.number).is_none() {
            return 0;
        }
        let _owner = Owner::of(file.number);
        stream::write(Client::attached(), file.number, bytes, false);
        return bytes.len();
    }
    buffered(|| Some(output::write(file.number, bytes))).unwrap_or(0)
}

#[cfg_attr(gpu, unsafe(export_name = "stdout"))]
pub static STDOUT: &File = &STANDARD_OUTPUT;
#[cfg_attr(gpu, unsafe(export_name = "stderr"))]
pub static STDERR: &File = &STANDARD_ERROR;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn puts(text: *const u8) -> i32 {
    if closed::check(STDOUT.number).is_none() {
        return EOF;
    }
    // SAFETY: C requires a string.
    let text = unsafe { CText::new(text) }.prefix(usize::MAX);
    let _owner = Owner::of(STDOUT.number);
    stream::write(Client::attached(), STDOUT.number, text, true);
    i32::try_from(text.len() + 1).unwrap_or(i32::MAX)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fputc(character: i32, file: &File) -> i32 {
    let byte = hints::output_word((character as u8).into()) as u8;
    if file.is_posted() {
        return if write(file, &[byte]) == 0 {
            EOF
        } else {
            byte.into()
        };
    }
    buffered(|| table::with(file.number, |stream| stream.put(byte))).map_or(EOF, |()| byte.into())
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn putc_unlocked(character: i32, file: &File) -> i32 {
    if file.is_posted() {
        return fputc(character, file);
    }
    let byte = hints::output_word((character as u8).into()) as u8;
    let put = || {
        // SAFETY: the caller keeps other threads away from the stream.
        let stream = unsafe { table::unlocked(file.number) };
        stream.put(byte).inspect(|()| stream.end_call())
    };
    buffered(put).map_or(EOF, |()| byte.into())
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fputs(text: Str, file: &File) -> i32 {
    let text = text.units();
    if write(file, text) == text.len() {
        1
    } else {
        EOF
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn fwrite(from: *const u8, size: usize, count: usize, file: &File) -> usize {
    // SAFETY: C's contract.
    let bytes = unsafe { range(from, size.saturating_mul(count)) };
    hints::output(bytes);
    match write(file, bytes) {
        0 => 0,
        all if all == bytes.len() => count,
        some => some / size.max(1),
    }
}

/// For `std::cout` and its kin: writes a part of a line, or with no bytes flushes. Returns whether it could.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn __gpuc_write_part(file: &File, from: *const u8, length: usize) -> bool {
    // SAFETY: the caller has that many bytes.
    let bytes = unsafe { range(from, length) };
    hints::output(bytes);
    if file.is_posted() {
        let post = |()| stream::write_part(Client::attached(), file.number, bytes);
        return closed::check(file.number).map(post).is_some();
    }
    match length {
        0 => buffered(|| table::with(file.number, Stream::sync)).is_some(),
        _ => write(file, bytes) == length,
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fflush(file: Option<&File>) -> i32 {
    let posted = || {
        errno::report(system::flush(Client::attached()))?;
        match file {
            Some(file) if file.number != STDOUT.number => Some(()),
            _ => closed::check_dropped(),
        }
    };
    status(match file {
        _ if !link_time::files::is_used() => posted(),
        None => table::flush_all(false).and(posted()),
        Some(file) if file.is_posted() => posted(),
        Some(file) => table::with(file.number, Stream::sync),
    })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn perror(context: Option<Str>) {
    let mut spare = [0; _];
    // SAFETY: it is the calling thread's own.
    let message = describe(unsafe { errno::location().read() }, &mut spare);
    let context = context.unwrap_or(c"".into());
    let separator = if context.first() == 0 { c"" } else { c": " };
    let texts = [context, separator.into(), message.into()];
    // SAFETY: a list of pointers is laid out as an array of them.
    unsafe {
        vfprintf(
            STDERR,
            c"%s%s%s\n".as_ptr().cast(),
            VaList::new(texts.as_ptr().cast()),
        )
    };
}

export! {
    putc(character: i32, file: &File) -> i32 = fputc(character, file);
    putchar(character: i32) -> i32 = fputc(character, STDOUT);
    putchar_unlocked(character: i32) -> i32 = putchar(character);
}
