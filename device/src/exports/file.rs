//! Opening, closing and positioning streams, and files by name.

use core::ptr::null_mut;

use gpuc_proto::message::STDOUT;
use gpuc_proto::system::{HAS_STREAM, Request, TEMPORARY_PREFIX, open};

use super::sprintf::vsprintf;
use super::status::{EOF, status};
use super::stream::fflush;
use crate::allocator::free;
use crate::errno::{self, EBADF, EINVAL, ENOMEM};
use crate::file::mode::Mode;
use crate::file::{Buffering, File, SEEK_SET, STANDARD_ERROR, STANDARD_OUTPUT, Stream, table};
use crate::file::{memory, owner};
use crate::rpc::system::{request, request_with};
use crate::stdio::closed;
use crate::string::Str;
use crate::varargs::VaList;
use crate::{environment, link_time, thread_state};

/// The permissions of a new file, before the host's `umask`.
const PERMISSIONS: u64 = 0o666;

#[inline(never)]
pub(super) fn install(opened: u64, mode: Mode) -> &'static File {
    link_time::files::mark();
    closed::note_opened(opened as u32);
    table::install(opened, mode)
}

fn open_path(path: Option<Str>, mode: Str) -> Option<(u64, Mode)> {
    let mode = errno::report(Mode::parse(mode))?;
    let opened = request_with(Request::Open, [mode.0.into(), PERMISSIONS, 0], [path, None]);
    Some((errno::report(opened)?, mode))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fopen(path: Option<Str>, mode: Str) -> Option<&'static File> {
    open_path(path, mode).map(|(opened, mode)| install(opened, mode))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn tmpfile() -> Option<&'static File> {
    let opened = errno::report(request(Request::OpenTemporary, [0; 3]))?;
    Some(install(opened, Mode(open::READ_WRITE)))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fdopen(handle: u32, mode: Str) -> Option<&'static File> {
    let mode = errno::report(Mode::parse(mode))?;
    if closed::is_original_output(handle) {
        let file = if handle == STDOUT {
            &STANDARD_OUTPUT
        } else {
            &STANDARD_ERROR
        };
        return errno::report(mode.writes().then_some(file).ok_or(EINVAL));
    }
    let opened = errno::report(request(
        Request::OpenStream,
        [handle.into(), mode.0.into(), 0],
    ))?;
    if opened & HAS_STREAM == 0 {
        return Some(install(opened, mode));
    }
    // A handle has one stream, and a new one would lose what this one has buffered.
    link_time::files::mark();
    table::with(handle, |stream| stream.mode = stream.mode.joined(mode));
    Some(table::file(handle))
}

/// What `freopen` does without a path.
fn open_again(file: &File, mode: Str) -> Option<(u64, Mode)> {
    let mode = errno::report(Mode::parse(mode))?;
    let opened = request(Request::OpenAgain, [file.number.into(), mode.0.into(), 0]);
    Some((errno::report(opened)?, mode))
}

/// A pipe or a standard stream stays as it is, which is right for a mode that asks for nothing new.
fn keep<'a>(file: &'a File, mode: Str) -> Option<&'a File> {
    let wanted = errno::report(Mode::parse(mode))?;
    let own = if file.is_posted() {
        Mode(open::WRITE_ONLY)
    } else {
        Mode(table::with(file.number, |stream| stream.mode.0))
    };
    let allowed = (own.reads() || !wanted.reads()) && (own.writes() || !wanted.writes());
    clearerr(file);
    errno::report(allowed.then_some(file).ok_or(EBADF))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn freopen<'a>(path: Option<Str>, mode: Str, file: &'a File) -> Option<&'a File> {
    fflush(Some(file));
    let opened = if memory::is_behind(file.number) {
        errno::report(Err(EBADF))
    } else if path.is_some() {
        open_path(path, mode)
    } else if !file.is_posted() && table::with(file.number, |stream| stream.regular) {
        open_again(file, mode)
    } else {
        return keep(file, mode);
    };
    let Some((opened, mode)) = opened else {
        errno::preserve(|| fclose(file));
        return None;
    };
    let (old, new) = (u64::from(file.number), u64::from(opened as u32));
    errno::report(request(Request::Replace, [old, new, 0]))?;
    if file.is_posted() {
        closed::note_reopened(file.number);
    }
    // A posted stream reads and seeks through the table too.
    install(opened - new + old, mode);
    Some(file)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fclose(file: &File) -> i32 {
    // Once the host has closed the handle, another thread may be given it.
    let (handle, is_posted) = (file.number, file.is_posted());
    let flushed = if is_posted {
        closed::check(handle).filter(|()| fflush(Some(file)) == 0)
    } else {
        table::with(handle, Stream::close)
    };
    owner::forget(handle);
    if memory::is_behind(handle) {
        // SAFETY: C's contract, by which the stream was open.
        unsafe { memory::close(handle) };
        return status(flushed);
    }
    // The number of a stream that has ended may be another file's by now.
    if is_posted && closed::has_ended(handle) {
        return EOF;
    }
    status(flushed.and(closed::close(handle, is_posted)))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fileno(file: &File) -> i32 {
    if memory::is_behind(file.number) {
        errno::set(EBADF);
        return -1;
    }
    file.number.cast_signed()
}

/// The caller's buffer is not used: it may be on a stack that no other thread can reach.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn setvbuf(file: &File, _buffer: *mut u8, mode: i32, size: usize) -> i32 {
    let buffering = match mode {
        0 => Buffering::Full,
        1 => Buffering::Line,
        2 => Buffering::None,
        _ => return status::<()>(errno::report(Err(EINVAL))),
    };
    if file.is_posted() {
        return 0;
    }
    status(table::with(file.number, |stream| {
        stream.set_buffering(buffering, size)
    }))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn setbuf(file: &File, buffer: *mut u8) {
    setvbuf(file, buffer, if buffer.is_null() { 2 } else { 0 }, 0);
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fseek(file: &File, offset: i64, whence: i32) -> i32 {
    status(table::with(file.number, |stream| {
        stream.seek(offset, whence)
    }))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn ftell(file: &File) -> i64 {
    table::with(file.number, |stream| stream.tell()).unwrap_or(-1)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn fgetpos(file: &File, position: *mut i64) -> i32 {
    let offset = Some(ftell(file)).filter(|&offset| offset >= 0);
    // SAFETY: C's contract.
    status(offset.map(|offset| unsafe { position.write(offset) }))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fsetpos(file: &File, position: &i64) -> i32 {
    fseek(file, *position, SEEK_SET)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn rewind(file: &File) {
    fseek(file, 0, SEEK_SET);
    clearerr(file);
}

/// Whether the table may hold indicators for `file`. A posted one has them only once it is read.
#[inline]
fn has_indicators(file: &File) -> bool {
    !file.is_posted() || link_time::files::is_used()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn feof(file: &File) -> i32 {
    (has_indicators(file) && table::with(file.number, |stream| stream.at_end)).into()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn ferror(file: &File) -> i32 {
    let refused = file.is_posted() && closed::has_failed(file.number);
    (refused || (has_indicators(file) && table::with(file.number, |stream| stream.failed))).into()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn clearerr(file: &File) {
    if file.is_posted() {
        closed::clear_failure(file.number);
    }
    if has_indicators(file) {
        table::with(file.number, |stream| {
            (stream.at_end, stream.failed) = (false, false)
        });
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn remove(path: Option<Str>) -> i32 {
    status(errno::report(request_with(
        Request::Remove,
        [0; 3],
        [path, None],
    )))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn rename(from: Option<Str>, to: Option<Str>) -> i32 {
    status(errno::report(request_with(
        Request::Rename,
        [0; 3],
        [from, to],
    )))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn tmpnam(to: *mut u8) -> *mut u8 {
    let Some(number) = errno::report(request(Request::TemporaryName, [0; 3])) else {
        return null_mut();
    };
    let to = if to.is_null() {
        thread_state::tmpnam().cast()
    } else {
        to
    };
    let arguments = [TEMPORARY_PREFIX.as_ptr() as u64, number];
    const { assert!(TEMPORARY_PREFIX.len() == 10) };
    // SAFETY: the name is shorter than `L_tmpnam`.
    unsafe {
        vsprintf(
            to,
            c"%.10s%016lx".into(),
            VaList::new(arguments.as_ptr().cast()),
        )
    };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn system(command: Option<Str>) -> i32 {
    let status = if environment::may_change() {
        run_in_own_environment(command)
    } else {
        request_with(Request::Run, [0; 3], [command, None])
    };
    errno::report(status).map_or(-1, |status| status as i32)
}

#[inline(always)]
fn run_in_own_environment(command: Option<Str>) -> Result<u64, i32> {
    let variables = Some(environment::packed()).filter(|it| !it.is_null());
    let variables = variables.ok_or(ENOMEM)?;
    // An offload program has only the variables that it has set.
    let numbers = [(!link_time::offload::is_used()).into(), 0, 0];
    // SAFETY: the block is a string, and is this call's own.
    unsafe {
        let status = request_with(Request::Run, numbers, [command, Some(Str::new(variables))]);
        free(variables.cast());
        status
    }
}

export! {
    fseeko(file: &File, offset: i64, whence: i32) -> i32 = fseek(file, offset, whence);
    ftello(file: &File) -> i64 = ftell(file);
}
