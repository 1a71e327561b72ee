//! The dates of `<time.h>`.

use core::ptr::null_mut;
use core::slice;

use crate::errno::{self, EOVERFLOW};
use crate::locale::Locale;
use crate::string::{Str, Unit};
use crate::thread_state;
use crate::time::asctime::asctime as format_date;
use crate::time::calendar::Tm;
use crate::time::strftime::strftime as format_time;
use crate::time::zone;

/// The room that POSIX gives `asctime_r`.
const DATE_BYTES: usize = 26;

unsafe fn store(tm: Result<Tm, i32>, result: *mut Tm) -> *mut Tm {
    errno::report(tm).map_or(null_mut(), |tm| {
        // SAFETY: the caller passes a place for the result.
        unsafe { result.write(tm) };
        result
    })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn gmtime_r(seconds: &i64, result: *mut Tm) -> *mut Tm {
    // SAFETY: C's contract.
    unsafe { store(Tm::at(*seconds, c"GMT"), result) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn localtime_r(seconds: &i64, result: *mut Tm) -> *mut Tm {
    // SAFETY: C's contract.
    unsafe { store(zone::local_time(*seconds), result) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn gmtime(seconds: &i64) -> *mut Tm {
    // SAFETY: the entry is this thread's own.
    unsafe { gmtime_r(seconds, thread_state::gmtime()) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn localtime(seconds: &i64) -> *mut Tm {
    // SAFETY: the entry is this thread's own.
    unsafe { localtime_r(seconds, thread_state::gmtime()) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn timegm(tm: &mut Tm) -> i64 {
    let seconds = tm.seconds();
    errno::report(Tm::at(seconds, c"GMT").map(|normal| *tm = normal)).map_or(-1, |()| seconds)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn mktime(tm: &mut Tm) -> i64 {
    let seconds = zone::seconds_of(tm).and_then(|seconds| {
        *tm = zone::local_time(seconds)?;
        Ok(seconds)
    });
    errno::report(seconds).unwrap_or(-1)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn difftime(later: i64, earlier: i64) -> f64 {
    let distance = later.abs_diff(earlier) as f64;
    if later < earlier { -distance } else { distance }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn tzset() {
    errno::report(zone::set());
}

/// # Safety
/// `to` has room for `size` units.
unsafe fn write_time<U: Unit>(to: *mut U, size: usize, format: Str<U>, tm: &Tm) -> usize {
    if size == 0 {
        return 0;
    }
    // SAFETY: the caller's promise. Only what has been written is read.
    let buffer = unsafe { slice::from_raw_parts_mut(to, size.min(i32::MAX as usize)) };
    format_time(buffer, format, tm).unwrap_or(0)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strftime(to: *mut u8, size: usize, format: Str, tm: &Tm) -> usize {
    // SAFETY: C's contract.
    unsafe { write_time(to, size, format, tm) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strftime_l(
    to: *mut u8,
    size: usize,
    format: Str,
    tm: &Tm,
    _: Locale,
) -> usize {
    // SAFETY: C's contract.
    unsafe { write_time(to, size, format, tm) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcsftime(to: *mut i32, size: usize, format: Str<i32>, tm: &Tm) -> usize {
    // SAFETY: C's contract.
    unsafe { write_time(to, size, format, tm) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strptime<'a>(text: Str<'a>, format: Str, tm: &mut Tm) -> Option<Str<'a>> {
    crate::time::strptime::strptime(text, format, tm)
}

fn write_date(buffer: &mut [u8], tm: &Tm) -> *mut u8 {
    errno::report(format_date(buffer, tm).ok_or(EOVERFLOW))
        .map_or(null_mut(), |()| buffer.as_mut_ptr())
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn asctime_r(tm: &Tm, to: *mut u8) -> *mut u8 {
    // SAFETY: POSIX asks for that much room.
    write_date(unsafe { slice::from_raw_parts_mut(to, DATE_BYTES) }, tm)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn ctime_r(seconds: &i64, to: *mut u8) -> *mut u8 {
    // SAFETY: C's contract.
    errno::report(zone::local_time(*seconds)).map_or(null_mut(), |tm| unsafe { asctime_r(&tm, to) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn asctime(tm: &Tm) -> *mut u8 {
    // SAFETY: the entry is this thread's own.
    write_date(unsafe { &mut *thread_state::asctime() }, tm)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn ctime(seconds: &i64) -> *mut u8 {
    errno::report(zone::local_time(*seconds)).map_or(null_mut(), |tm| asctime(&tm))
}
