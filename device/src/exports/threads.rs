//! `<threads.h>`, over `<pthread.h>`.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::{null, null_mut};

use super::clock::{Time, nanosleep};
use super::pthread::*;
use crate::errno::{EBUSY, ENOMEM, ETIMEDOUT};
use crate::exit::Handler;
use crate::lock::Word;
use crate::lock::mutex::RECURSIVE;

/// One of `thrd_success` and its kin.
#[inline]
fn status(error: i32) -> i32 {
    match error {
        0 => 0,
        EBUSY => 1,
        ENOMEM => 3,
        ETIMEDOUT => 4,
        _ => 2,
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn call_once(flag: &Word, function: unsafe extern "C" fn()) {
    // SAFETY: C's contract.
    unsafe { pthread_once(flag, function) };
}

export! {
    thrd_current() -> u64 = pthread_self();
    thrd_equal(left: u64, right: u64) -> i32 = pthread_equal(left, right);
    thrd_join(thread: u64, _: *mut i32) -> i32 = status(pthread_join(thread, null_mut()));
    thrd_detach(thread: u64) -> i32 = status(pthread_detach(thread));
    thrd_sleep(span: &Time, left: *mut Time) -> i32 = 2 * nanosleep(span, left);
    thrd_yield() = _ = sched_yield();

    mtx_init(to: &mut MaybeUninit<KindedMutex>, kind: i32) -> i32 = pthread_mutex_init(to, Some(&(kind & RECURSIVE)));
    mtx_destroy(_: *mut KindedMutex) = ();
    mtx_lock(mutex: &KindedMutex) -> i32 = status(pthread_mutex_lock(mutex));
    mtx_trylock(mutex: &KindedMutex) -> i32 = status(pthread_mutex_trylock(mutex));
    mtx_timedlock(mutex: &KindedMutex, deadline: &Time) -> i32 = status(pthread_mutex_timedlock(mutex, deadline));
    mtx_unlock(mutex: &KindedMutex) -> i32 = status(pthread_mutex_unlock(mutex));

    tss_create(to: &mut MaybeUninit<u32>, destructor: Option<Handler>) -> i32 = status(pthread_key_create(to, destructor));
    tss_delete(key: u32) = _ = pthread_key_delete(key);
    tss_get(key: u32) -> *mut c_void = pthread_getspecific(key);
    tss_set(key: u32, value: *mut c_void) -> i32 = status(pthread_setspecific(key, value));

    cnd_init(condition: *mut c_void) -> i32 = pthread_cond_init(condition, null());
    cnd_destroy(_: *mut c_void) = ();
    cnd_signal(condition: *mut c_void) -> i32 = pthread_cond_signal(condition);
    cnd_broadcast(condition: *mut c_void) -> i32 = pthread_cond_broadcast(condition);
}
