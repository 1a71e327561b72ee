//! Clocks and sleeping. Only the time of day comes from the host.

use core::mem::MaybeUninit;

use gpuc_proto::system::Request;

use crate::arch::{self, Atomic64, HostVisible};
use crate::errno::{self, EINVAL};
use crate::rpc::system::request;

const SECOND: u64 = 1_000_000_000;
const MICROSECOND: u64 = 1_000;

const CLOCK_REALTIME: i32 = 0;
const CLOCK_MONOTONIC: i32 = 1;
const CLOCK_PROCESS_CPUTIME_ID: i32 = 2;
const CLOCK_THREAD_CPUTIME_ID: i32 = 3;
const TIME_UTC: i32 = 1;

/// Ticks of [`arch::steady_clock`] in a second. The host sets it where only its runtime knows.
#[cfg_attr(gpu, unsafe(export_name = "__gpuc_clock_rate"))]
static RATE: HostVisible<u64> = HostVisible::new(arch::USUAL_CLOCK_RATE);

/// `struct timespec`, and `struct timeval`, whose fraction counts microseconds.
#[repr(C)]
pub struct Time {
    pub seconds: i64,
    pub fraction: i64,
}

type Out<'a, T = Time> = Option<&'a mut MaybeUninit<T>>;

fn store(out: Out, nanoseconds: Result<u64, i32>, unit: u64) -> i32 {
    let Some(nanoseconds) = errno::report(nanoseconds) else {
        return -1;
    };
    if let Some(out) = out {
        out.write(Time {
            seconds: (nanoseconds / SECOND) as i64,
            fraction: (nanoseconds % SECOND / unit) as i64,
        });
    }
    0
}

#[inline]
fn steady() -> u64 {
    let (ticks, rate) = (arch::steady_clock(), (*RATE.get()).max(1));
    if rate == SECOND {
        ticks
    } else {
        ticks / rate * SECOND + ticks % rate * SECOND / rate
    }
}

/// Nanoseconds since any thread first asked. A GPU has no count of a program's own time.
fn running() -> u64 {
    static START: Atomic64 = Atomic64::new(0);
    let now = steady();
    let start = if START.load() == 0 {
        START.compare_swap(0, now)
    } else {
        START.load()
    };
    if start == 0 {
        0
    } else {
        now.saturating_sub(start)
    }
}

fn time_of_day() -> Result<u64, i32> {
    request(Request::Now, [0; 3])
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn clock() -> i64 {
    (running() / MICROSECOND) as i64
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn clock_gettime(clock: i32, out: Out) -> i32 {
    let now = match clock {
        CLOCK_REALTIME => time_of_day(),
        CLOCK_MONOTONIC => Ok(steady()),
        CLOCK_PROCESS_CPUTIME_ID | CLOCK_THREAD_CPUTIME_ID => Ok(running()),
        _ => Err(EINVAL),
    };
    store(out, now, 1)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn timespec_get(out: Out, base: i32) -> i32 {
    if base == TIME_UTC && store(out, time_of_day(), 1) == 0 {
        base
    } else {
        0
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn gettimeofday(out: Out, _zone: *mut u8) -> i32 {
    store(out, time_of_day(), MICROSECOND)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn time(out: Out<i64>) -> i64 {
    let seconds = errno::report(time_of_day()).map_or(-1, |now| (now / SECOND) as i64);
    out.map_or(seconds, |out| *out.write(seconds))
}

/// Whether the time of day has reached `deadline`. The error is an `errno`.
pub fn has_passed(deadline: &Time) -> Result<bool, i32> {
    let fraction = u64::try_from(deadline.fraction)
        .ok()
        .filter(|&it| it < SECOND);
    let seconds = deadline.seconds.max(0).cast_unsigned();
    let end = seconds
        .saturating_mul(SECOND)
        .saturating_add(fraction.ok_or(EINVAL)?);
    Ok(time_of_day()? >= end)
}

pub fn wait(nanoseconds: u64) {
    /// The hardware may sleep twice as long as it is asked to, and for a millisecond at most.
    const LONGEST_SLEEP: u64 = 500 * MICROSECOND;
    let deadline = steady().saturating_add(nanoseconds);
    while let Some(left @ 1..) = deadline.checked_sub(steady()) {
        arch::sleep((left / 2).min(LONGEST_SLEEP) as u32);
    }
}

/// Nothing interrupts it, so there is never any time left.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn nanosleep(span: &Time, _left: *mut Time) -> i32 {
    let (Ok(seconds), Ok(fraction @ ..SECOND)) =
        (u64::try_from(span.seconds), u64::try_from(span.fraction))
    else {
        errno::set(EINVAL);
        return -1;
    };
    wait(seconds.saturating_mul(SECOND).saturating_add(fraction));
    0
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn usleep(microseconds: u32) -> i32 {
    wait(u64::from(microseconds) * MICROSECOND);
    0
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn sleep(seconds: u32) -> u32 {
    wait(u64::from(seconds) * SECOND);
    0
}
