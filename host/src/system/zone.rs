//! Local time, from this process's C library, so that `TZ` and `/etc/localtime` mean what they do
//! to any other program.

#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, c_char, c_int, c_long};
use std::mem::zeroed;
use std::os::unix::ffi::OsStrExt;
use std::sync::{Mutex, MutexGuard};
use std::{env, io};

use gpuc_proto::zone::{LocalTime, MAX_NAMES, NAME_WORDS, SHIFT_BIAS, Zone};
use rustix::io::Errno;

unsafe extern "C" {
    safe fn tzset();
    static mut tzname: [*const c_char; 2];
    static mut timezone: c_long;
    static mut daylight: c_int;
}

type Name = [u8; 8 * NAME_WORDS];

/// The abbreviations so far. A module may outlive its server, so the numbers are the process's.
/// The lock also keeps our own calls from changing `tzname` while it is read.
static NAMES: Mutex<Names> = Mutex::new(Names(Vec::new()));

struct Names(Vec<Name>);

fn lock() -> MutexGuard<'static, Names> {
    NAMES.lock().expect("no holder of the names panics")
}

impl Names {
    /// # Safety
    /// `text` is null or a C string.
    unsafe fn number(&mut self, text: *const c_char) -> io::Result<u8> {
        // SAFETY: the caller's promise.
        let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
        let text = text.unwrap_or_default().to_bytes_with_nul();
        let mut name: Name = [0; _];
        let room = name.get_mut(..text.len()).filter(|_| text.is_ascii());
        room.ok_or(Errno::OVERFLOW)?.copy_from_slice(text);
        if !self.0.contains(&name) && self.0.len() < MAX_NAMES {
            self.0.push(name);
        }
        let number = self.0.iter().position(|known| *known == name);
        Ok(number.ok_or(Errno::OVERFLOW)? as u8)
    }

    fn of_tzname(&mut self) -> io::Result<[u8; 2]> {
        // SAFETY: the C library keeps C strings there.
        unsafe { Ok([self.number(tzname[0])?, self.number(tzname[1])?]) }
    }
}

pub(super) fn zone() -> io::Result<u64> {
    let mut names = lock();
    tzset();
    // SAFETY: `tzset` has set them.
    let (seconds_west, has_daylight) = unsafe { (timezone as i32, daylight != 0) };
    let zone = Zone {
        seconds_west,
        names: names.of_tzname()?,
        has_daylight,
    };
    Ok(zone.to_word())
}

/// Whether a value of `TZ` can name a file outside the system's time zones.
pub(super) fn names_any_file(value: &OsStr) -> bool {
    let path = value
        .as_bytes()
        .strip_prefix(b":")
        .unwrap_or(value.as_bytes());
    path.starts_with(b"/") || path.windows(2).any(|pair| pair == b"..")
}

/// The C library has no other way to choose a zone than this process's own variable.
pub(super) fn choose(value: Option<&OsStr>) {
    let _names = lock();
    // SAFETY: our own reads hold that lock or the standard library's. Towards a host program's
    // threads, this is the `setenv` that its kernel has asked for.
    unsafe {
        match value {
            _ if env::var_os("TZ").as_deref() == value => {}
            Some(value) => env::set_var("TZ", value),
            None => env::remove_var("TZ"),
        }
    }
}

pub(super) fn local_time(seconds: i64) -> io::Result<u64> {
    let mut names = lock();
    tzset();
    // SAFETY: a `tm` may be all zeros, and each call gets one to fill in, with a name or null.
    let local = unsafe {
        let mut tm: libc::tm = zeroed();
        if libc::localtime_r(&seconds, &mut tm).is_null() {
            return Err(Errno::OVERFLOW.into());
        }
        let is_leap_second = tm.tm_sec == 60;
        // `timegm` would count leap seconds too, so the time of day has to show how many there are.
        let shown = i64::from(tm.tm_min * 60 + tm.tm_sec) - i64::from(is_leap_second);
        let behind = (seconds + tm.tm_gmtoff - shown + 1800).rem_euclid(3600) - 1800;
        LocalTime {
            seconds_east: tm.tm_gmtoff as i32,
            names: names.of_tzname()?,
            name: names.number(tm.tm_zone)?,
            leap_seconds: behind as i8,
            is_leap_second,
            is_daylight: tm.tm_isdst > 0,
        }
    };
    Ok(local.to_word())
}

/// `minute` counts seconds on the local clock, without leap seconds.
pub(super) fn make_time(minute: i64, second: i32, is_daylight: i32) -> io::Result<u64> {
    /// The calendar repeats after 400 years.
    const ERA_SECONDS: i64 = 146_097 * 86_400;

    let _names = lock();
    // SAFETY: a `tm` may be all zeros.
    let mut tm: libc::tm = unsafe { zeroed() };
    // `mktime` carries the days and the minutes over itself.
    let (eras, rest) = (minute / ERA_SECONDS, minute % ERA_SECONDS);
    tm.tm_year = (70 + 400 * eras).try_into().map_err(|_| Errno::OVERFLOW)?;
    tm.tm_mday = 1 + (rest / 86_400) as i32;
    tm.tm_min = (rest % 86_400 / 60) as i32;
    // -1 is a valid result, so only an untouched weekday shows a failure.
    (tm.tm_sec, tm.tm_isdst, tm.tm_wday) = (second, is_daylight, -1);
    // SAFETY: it gets a valid `tm`.
    let seconds = unsafe { libc::mktime(&mut tm) };
    if tm.tm_wday < 0 {
        return Err(Errno::OVERFLOW.into());
    }
    Ok((seconds - minute + SHIFT_BIAS) as u64)
}

pub(super) fn name_word(number: u64, index: u64) -> io::Result<u64> {
    let names = lock();
    let name = names.0.get(number as usize).ok_or(Errno::INVAL)?;
    let word = name.as_chunks().0.get(index as usize).ok_or(Errno::INVAL)?;
    Ok(u64::from_le_bytes(*word))
}
