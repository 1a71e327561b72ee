//! `<pthread.h>` and `<sched.h>`. All but a few return 0 or an `errno`.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::clock::{Time, has_passed, wait};
use crate::errno::{EBUSY, EDEADLK, EINVAL, ESRCH, ETIMEDOUT};
use crate::exit::Handler;
use crate::lock::mutex::{__gpuc_lock_mutex, __gpuc_unlock_mutex, ERROR_CHECKING, Mutex, NORMAL};
use crate::lock::{Word, once};
use crate::thread_state::identity;
use crate::{arch, keys, link_time};

/// How long a wait with a deadline sleeps between its tries, each of which asks the host the time.
const NANOSECONDS_BETWEEN_TRIES: u64 = 100_000;

/// The start of C's `pthread_mutex_t`.
#[repr(C)]
pub struct KindedMutex {
    mutex: Mutex,
    kind: i32,
}

#[inline]
fn code(result: Result<(), i32>) -> i32 {
    result.err().unwrap_or(0)
}

#[inline(always)]
fn lock(mutex: &KindedMutex, waits: bool) -> i32 {
    link_time::locks::mark();
    __gpuc_lock_mutex(&mutex.mutex, mutex.kind, waits)
}

#[unsafe(no_mangle)]
pub extern "C" fn pthread_mutex_init(to: &mut MaybeUninit<KindedMutex>, kind: Option<&i32>) -> i32 {
    to.write(KindedMutex {
        mutex: Mutex::unlocked(),
        kind: kind.copied().unwrap_or(NORMAL),
    });
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn pthread_mutex_timedlock(mutex: &KindedMutex, deadline: &Time) -> i32 {
    if mutex.kind == ERROR_CHECKING && mutex.mutex.word.is_mine() {
        return EDEADLK;
    }
    while lock(mutex, false) != 0 {
        match has_passed(deadline) {
            Ok(false) => wait(NANOSECONDS_BETWEEN_TRIES),
            Ok(true) => return ETIMEDOUT,
            Err(error) => return error,
        }
    }
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn pthread_mutexattr_settype(to: &mut MaybeUninit<i32>, kind: i32) -> i32 {
    if !(NORMAL..=ERROR_CHECKING).contains(&kind) {
        return EINVAL;
    }
    to.write(kind);
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn pthread_once(flag: &Word, function: unsafe extern "C" fn()) -> i32 {
    link_time::locks::mark();
    // SAFETY: POSIX's contract.
    once::run(flag, || unsafe { function() });
    0
}

/// For `std::call_once`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __gpuc_call_once(flag: &Word, function: Handler, argument: *mut c_void) {
    link_time::locks::mark();
    // SAFETY: the function takes that argument.
    once::run(flag, || unsafe { function(argument) });
}

#[unsafe(no_mangle)]
pub extern "C" fn pthread_key_create(
    to: &mut MaybeUninit<u32>,
    destructor: Option<Handler>,
) -> i32 {
    code(keys::create(destructor).map(|key| _ = to.write(key)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sched_yield() -> i32 {
    arch::sleep(1);
    0
}

export! {
    pthread_self() -> u64 = identity();
    pthread_equal(left: u64, right: u64) -> i32 = (left == right).into();
    pthread_join(thread: u64, _: *mut c_void) -> i32 = if thread == identity() { EDEADLK } else { ESRCH };
    pthread_detach(_: u64) -> i32 = ESRCH;

    pthread_mutexattr_init(to: &mut MaybeUninit<i32>) -> i32 = pthread_mutexattr_settype(to, NORMAL);
    pthread_mutexattr_gettype(kind: &i32, to: &mut MaybeUninit<i32>) -> i32 = pthread_mutexattr_settype(to, *kind);
    pthread_mutexattr_destroy(_: *mut i32) -> i32 = 0;

    pthread_mutex_lock(mutex: &KindedMutex) -> i32 = lock(mutex, true);
    pthread_mutex_trylock(mutex: &KindedMutex) -> i32 = lock(mutex, false);
    pthread_mutex_unlock(mutex: &KindedMutex) -> i32 = __gpuc_unlock_mutex(&mutex.mutex, mutex.kind);
    pthread_mutex_destroy(mutex: &KindedMutex) -> i32 = if mutex.mutex.word.value() == 0 { 0 } else { EBUSY };

    pthread_key_delete(key: u32) -> i32 = code(keys::delete(key));
    pthread_getspecific(key: u32) -> *mut c_void = keys::get(key);
    pthread_setspecific(key: u32, value: *mut c_void) -> i32 = code(keys::set(key, value));
}

// A program that waits on a condition variable does not link, so none ever has a thread to wake.
export! {
    pthread_cond_init(_: *mut c_void, _: *const c_void) -> i32 = 0;
    pthread_cond_destroy(_: *mut c_void) -> i32 = 0;
    pthread_cond_signal(_: *mut c_void) -> i32 = 0;
    pthread_cond_broadcast(_: *mut c_void) -> i32 = 0;
}
