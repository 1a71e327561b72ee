//! The process's one host, and the settings that it starts with.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use gpuc_host::attach::{Host, Options};
use gpuc_host::{Destination, StandardStreams, Stream, Target};

use crate::{UserData, status, text};

struct State {
    /// The values from `gpuc_set`, which override environment variables.
    overrides: BTreeMap<String, OsString>,
    callback: Option<Target>,
    /// Kept past a detach, so that the next host adds to the same file.
    options: Option<Options>,
    /// With the id of the process that its threads run in.
    host: Option<(Arc<Host>, u32)>,
}

fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> = Mutex::new(State {
        overrides: BTreeMap::new(),
        callback: None,
        options: None,
        host: None,
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the host if it has not been.
pub(crate) fn host() -> Result<Arc<Host>> {
    let mut state = state();
    if let Some((host, owner)) = &state.host {
        ensure!(*owner == std::process::id(), "a forked child cannot attach");
        return Ok(Arc::clone(host));
    }
    let options = state.options.take().map_or_else(|| state.read(), Ok)?;
    let host = Arc::new(Host::start(state.options.insert(options).clone())?);
    state.host = Some((Arc::clone(&host), std::process::id()));
    Ok(host)
}

pub(crate) fn host_if_started() -> Option<Arc<Host>> {
    let state = state();
    let (host, owner) = state.host.as_ref()?;
    (*owner == std::process::id()).then(|| Arc::clone(host))
}

pub(crate) fn stop_host() -> Option<Arc<Host>> {
    let is_ours = |(_, owner): &mut (_, u32)| *owner == std::process::id();
    Some(state().host.take_if(is_ours)?.0)
}

impl State {
    fn read(&self) -> Result<Options> {
        let lookup = |name: &str| self.overrides.get(name).cloned().or(std::env::var_os(name));
        let mut options = Options::read(&lookup)?;
        let target = &mut options.server.print.target;
        if let Some(callback) = &self.callback {
            *target = callback.clone();
        } else if target.path().is_none() {
            *target = Target::new(AfterStdio);
        }
        options.server.handlers = crate::calls::HANDLERS.clone();
        Ok(options)
    }

    /// Fails while a host is running.
    fn change(&mut self) -> Result<&mut Self> {
        ensure!(
            self.host.is_none(),
            "settings cannot change while a module is attached; call gpuc_detach first"
        );
        self.options = None;
        Ok(self)
    }
}

/// The process's streams, after whatever its own `printf` has buffered.
struct AfterStdio;

unsafe extern "C" {
    /// cbindgen:ignore
    static stdout: *mut libc::FILE;
}

impl Destination for AfterStdio {
    fn write_all(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        // SAFETY: stdio locks the stream. The program checks its own stream for errors.
        unsafe { libc::fflush(stdout) };
        StandardStreams.write_all(stream, bytes)
    }

    fn is_standard(&self) -> bool {
        true
    }
}

/// Gives a setting such as "GPUC_HEAP" a value, in place of that environment variable's.
///
/// Call it before the first attach, or after a detach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpuc_set(name: *const c_char, value: *const c_char) -> c_int {
    status(|| {
        // SAFETY: the caller's promise.
        let (name, value) = unsafe { (text(name, "the name")?, text(value, "the value")?) };
        let (name, value) = (name.to_string_lossy(), OsStr::from_bytes(value.to_bytes()));
        let known = RefCell::new(Vec::new());
        Options::read(&|asked| {
            known.borrow_mut().push(asked.to_owned());
            (asked == name).then(|| value.to_owned())
        })?;
        let known = known.into_inner();
        let name = known
            .iter()
            .find(|&known| *known == name)
            .with_context(|| format!("{name} is not a setting; they are {}", known.join(", ")))?;
        state()
            .change()?
            .overrides
            .insert(name.clone(), value.into());
        Ok(())
    })
}

/// Takes kernels' text, in order and in pieces of any size. `stream` is 1 for stdout and 2 for
/// stderr. It runs on one of gpuc's threads, never on two at once, and may block.
pub type gpuc_output = Option<
    unsafe extern "C" fn(context: *mut c_void, stream: c_int, text: *const c_char, size: usize),
>;

/// Sends kernels' text to `output`, or with null to where it would have gone.
///
/// Call it before the first attach, or after a detach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpuc_set_output(output: gpuc_output, context: *mut c_void) -> c_int {
    let context = UserData(context);
    let target = output.map(|output| {
        Target::callback(move |stream, text| {
            let stream = stream as c_int;
            // SAFETY: the caller's promise.
            unsafe { output(context.get(), stream, text.as_ptr().cast(), text.len()) };
        })
    });
    status(|| state().change().map(|state| state.callback = target))
}
