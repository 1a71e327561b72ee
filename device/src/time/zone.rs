//! Local time. The host knows the zone's rules, and the device asks it about each moment.

#![allow(unsafe_code)]

use gpuc_proto::system::Request;
use gpuc_proto::zone::{LocalTime, MAX_NAMES, NAME_WORDS, SHIFT_BIAS, Zone};

use super::calendar::Tm;
use crate::arch::{self, Atomic32, Atomic64};
use crate::environment;
use crate::errno::EOVERFLOW;
use crate::rpc::system::{request, request_with};
use crate::string::Str;

/// The abbreviations that have been fetched, by the host's numbers. `tm_zone` points here.
static NAMES: [[Atomic64; NAME_WORDS]; MAX_NAMES] = [const { [const { Atomic64::new(0) }; _] }; _];
static IS_SET: Atomic32 = Atomic32::new(0);

// ISO C leaves the plain names to the program, so `<time.h>` maps them to these.
#[cfg_attr(gpu, unsafe(export_name = "__tzname"))]
static mut TZNAME: [*const u8; 2] = [c"GMT".as_ptr().cast(); 2];
#[cfg_attr(gpu, unsafe(export_name = "__timezone"))]
static TIMEZONE: Atomic64 = Atomic64::new(0);
#[cfg_attr(gpu, unsafe(export_name = "__daylight"))]
static DAYLIGHT: Atomic32 = Atomic32::new(0);

/// Other threads may be reading `word` with plain loads, so only a change is written.
#[inline]
fn update(word: &Atomic64, value: u64) {
    let old = word.load();
    if old != value {
        word.compare_swap(old, value);
    }
}

#[inline(never)]
fn name(number: u8) -> Result<Str<'static>, i32> {
    let words = &NAMES[usize::from(number)];
    let fetch = |index: usize| request(Request::ZoneName, [number.into(), index as u64, 0]);
    // Acquires from the fence below. Threads that find nothing all fetch, so that none waits.
    if words[0].load_acquire() == 0 {
        let first = fetch(0)?;
        let mut last = first;
        for (index, word) in words.iter().enumerate().skip(1) {
            last = if last >> 56 == 0 { 0 } else { fetch(index)? };
            update(word, last);
        }
        arch::fence_device();
        update(&words[0], first);
        // Acquires from whichever thread came first.
        arch::fence_device();
    }
    // SAFETY: the host's names end with a NUL, and a name never changes.
    Ok(unsafe { Str::new(words.as_ptr().cast()) })
}

fn tzname(index: usize) -> &'static Atomic64 {
    // SAFETY: the library uses the two pointers only atomically.
    unsafe { Atomic64::at((&raw const TZNAME).cast::<u64>().add(index % 2) as u64) }
}

fn set_names([standard, daylight]: [u8; 2]) -> Result<(), i32> {
    let (standard, daylight) = (name(standard)?, name(daylight)?);
    // Releases the names to a thread that finds them through `tzname`.
    arch::fence_device();
    update(tzname(0), standard.pointer() as u64);
    update(tzname(1), daylight.pointer() as u64);
    Ok(())
}

/// Tells the host of a `TZ` that the program has set. Its string can change at any time.
#[inline(always)]
fn send_own_zone() -> Result<(), i32> {
    if environment::has_own_zone() {
        request_with(
            Request::SetZone,
            [0; 3],
            [environment::get(c"TZ".into()), None],
        )?;
    }
    Ok(())
}

/// `tzset`. The error is an `errno`.
#[inline(never)]
pub fn set() -> Result<(), i32> {
    send_own_zone()?;
    let zone = Zone::from_word(request(Request::Zone, [0; 3])?);
    set_names(zone.names)?;
    update(&TIMEZONE, i64::from(zone.seconds_west) as u64);
    let has_daylight = u32::from(zone.has_daylight);
    DAYLIGHT.compare_swap(has_daylight ^ 1, has_daylight);
    // Releases the variables to `set_once`, and acquires them from whichever thread came first.
    arch::fence_device();
    IS_SET.store(1);
    Ok(())
}

fn set_once() -> Result<(), i32> {
    if IS_SET.load_acquire() == 0 || environment::has_own_zone() {
        set()
    } else {
        Ok(())
    }
}

/// `tzname[is_daylight]`, after `tzset`.
pub fn current_name(is_daylight: bool) -> Result<Str<'static>, i32> {
    set_once()?;
    let name = tzname(is_daylight.into()).load_acquire();
    // SAFETY: `tzname` holds C strings.
    Ok(unsafe { Str::new(name as *const u8) })
}

/// `localtime`. The error is an `errno`.
#[inline(never)]
pub fn local_time(seconds: i64) -> Result<Tm, i32> {
    set_once()?;
    let local = LocalTime::from_word(request(Request::LocalTime, [seconds as u64, 0, 0])?);
    set_names(local.names)?;
    let shift = i64::from(local.seconds_east) - i64::from(local.leap_seconds);
    let mut tm = Tm::at(seconds.checked_add(shift).ok_or(EOVERFLOW)?, c"")?;
    tm.second += i32::from(local.is_leap_second);
    tm.daylight = local.is_daylight.into();
    tm.offset = local.seconds_east.into();
    tm.zone = Some(name(local.name)?);
    Ok(tm)
}

/// What `mktime` returns. The error is an `errno`.
#[inline(never)]
pub fn seconds_of(tm: &Tm) -> Result<i64, i32> {
    send_own_zone()?;
    // Seconds beyond their range count real time, also across a change of the clock.
    let minute = tm.seconds() - i64::from(tm.second);
    let numbers = [minute as u64, tm.second as u64, tm.daylight as u64];
    Ok(request(Request::MakeTime, numbers)? as i64 - SHIFT_BIAS + minute)
}
