//! Delivers what is left in the rings when the process exits or aborts.
//!
//! HIP calls `abort` when a kernel faults, and so do many programs.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::Duration;
use std::{mem, process, ptr, thread};

use super::served::Served;

/// How long an end may be held up where the thread that ends may be one that a flush waits for.
const PATIENCE: Duration = Duration::from_secs(2);

static SERVERS: Mutex<Vec<Weak<Served>>> = Mutex::new(Vec::new());
/// Our process, since a forked child has the handlers but none of the threads, and a line to the
/// thread that flushes for whoever cannot.
static DEPUTY: OnceLock<(u32, UnixStream)> = OnceLock::new();

/// Has `served` flushed at the end, if it is still there.
pub fn include(served: &Arc<Served>) -> io::Result<()> {
    let mut servers = SERVERS.lock().unwrap_or_else(PoisonError::into_inner);
    if DEPUTY.get().is_none() {
        install()?;
    }
    servers.retain(|server| server.strong_count() != 0);
    servers.push(Arc::downgrade(served));
    Ok(())
}

/// Keeps the shared library that holds `address` loaded, also after `dlclose`.
pub fn keep_loaded(address: usize) {
    let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
    // SAFETY: any address may be asked about, and no library is loaded that is not already.
    unsafe {
        let mut place = mem::zeroed();
        if libc::dladdr(address as _, &mut place) != 0
            && libc::dlopen(place.dli_fname, flags).is_null()
        {
            // It is the program itself, and the error is not for the program to find.
            libc::dlerror();
        }
    }
}

fn install() -> io::Result<()> {
    let (ours, mut theirs) = UnixStream::pair()?;
    ours.set_read_timeout(Some(PATIENCE))?;
    let deputy = thread::Builder::new().name("gpuc-last-words".into());
    deputy.spawn(move || {
        while theirs.read_exact(&mut [0]).is_ok() {
            flush_all();
            let _ = theirs.write_all(&[0]);
        }
    })?;
    let _ = DEPUTY.set((process::id(), ours));
    keep_loaded(at_exit as *const () as usize);
    // SAFETY: both functions stay loaded, and `at_abort` makes only calls that a handler may.
    unsafe {
        libc::atexit(at_exit);
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(libc::SIGABRT, ptr::null(), &mut action);
        // A program's own handler stays.
        if action.sa_sigaction == libc::SIG_DFL {
            action.sa_sigaction = at_abort as *const () as usize;
            action.sa_flags = libc::SA_RESETHAND;
            libc::sigaction(libc::SIGABRT, &action, ptr::null_mut());
        }
    }
    Ok(())
}

fn flush_all() {
    let servers = SERVERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clone();
    for served in servers.iter().filter_map(Weak::upgrade) {
        served.flush_finally();
    }
}

fn deputy() -> Option<&'static UnixStream> {
    let (owner, line) = DEPUTY.get()?;
    (*owner == process::id()).then_some(line)
}

fn ask(mut deputy: &UnixStream) {
    let _ = deputy.write(&[0]).and_then(|_| deputy.read(&mut [0]));
}

extern "C" fn at_exit() {
    let Some(deputy) = deputy() else { return };
    // A handler of host calls, or a callback for text, has called `exit`.
    let thread = thread::current();
    if thread.name().is_some_and(|name| name.starts_with("gpuc-")) {
        ask(deputy);
    } else {
        flush_all();
    }
}

extern "C" fn at_abort(signal: c_int) {
    if let Some(deputy) = deputy() {
        ask(deputy);
    }
    // SAFETY: the default action is back, and ends the process once this returns.
    unsafe { libc::raise(signal) };
}
