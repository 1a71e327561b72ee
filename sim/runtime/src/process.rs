//! Living inside another's process: its threads, its `stdout`, its forks and its exit.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fs, mem, ptr, thread};

/// Starts the name of each thread of ours, and so of each that those start.
const THREAD_NAME: &str = "gpuc-sim";
/// As much as a program's own threads get, since its callbacks run on ours.
const STACK_BYTES: usize = 8 << 20;
/// `FE_DFL_ENV`.
const DEFAULT_ENVIRONMENT: *const c_void = ptr::without_provenance(usize::MAX);

#[link(name = "m")]
unsafe extern "C" {
    fn fesetenv(environment: *const c_void) -> c_int;
    static stdout: *mut libc::FILE;
    static stderr: *mut libc::FILE;
}

static IS_FORKED: AtomicBool = AtomicBool::new(false);

/// Whether this process was forked from one that had started a device. It lacks our threads.
pub fn is_forked() -> bool {
    IS_FORKED.load(Relaxed)
}

pub(crate) fn watch_for_forks() {
    static ONCE: Once = Once::new();
    extern "C" fn in_child() {
        IS_FORKED.store(true, Relaxed);
    }
    // SAFETY: the handler only stores to an atomic.
    ONCE.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
}

pub(crate) fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the library is never unloaded.
    unsafe { libc::atexit(handler) };
}

/// Starts a thread that takes none of the program's signals. A panic in it ends the process.
pub(crate) fn spawn(body: impl FnOnce() + Send + 'static) {
    let run = || {
        // SAFETY: a set of zeros is valid, and these change only the calling thread.
        unsafe {
            let mut signals = mem::zeroed();
            libc::sigfillset(&mut signals);
            for fault in [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL] {
                libc::sigdelset(&mut signals, fault);
            }
            libc::pthread_sigmask(libc::SIG_BLOCK, &signals, ptr::null_mut());
            // A program that is linked with -ffast-math flushes subnormals, and so would its kernels.
            fesetenv(DEFAULT_ENVIRONMENT);
        }
        if catch_unwind(AssertUnwindSafe(body)).is_err() {
            std::process::abort();
        }
    };
    let builder = thread::Builder::new().name(THREAD_NAME.into());
    (builder.stack_size(STACK_BYTES).spawn(run)).expect("the simulator needs another thread");
}

/// How many threads are not ours, if that can be found out.
pub(crate) fn program_threads() -> Option<usize> {
    let tasks = fs::read_dir("/proc/self/task").ok()?.flatten();
    let names = tasks.filter_map(|task| fs::read_to_string(task.path().join("comm")).ok());
    Some(names.filter(|name| !name.starts_with(THREAD_NAME)).count())
}

/// Writes through C's `stdout`, so that the text keeps its order with the program's own.
pub fn print(text: &[u8]) {
    write(text, false);
}

/// The same through `stderr`.
pub fn print_error(text: &[u8]) {
    write(text, true);
}

fn write(text: &[u8], is_error: bool) {
    // SAFETY: the stream is C's own, and the pointer and the length are those of a slice.
    unsafe {
        let stream = if is_error { stderr } else { stdout };
        libc::fwrite(text.as_ptr().cast(), 1, text.len(), stream);
        libc::fflush(stream);
    }
}
