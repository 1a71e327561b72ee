//! What the handles of streams and events name.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use gpuc_runtime::event::Event;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::stream::Stream;
use gpuc_runtime::work::Work;
use gpuc_runtime::{Error, Result};

use crate::abi::Caller;
use crate::constants::{STREAM_LEGACY, STREAM_PER_THREAD};
use crate::contexts;
use crate::structs::HostFunction;

thread_local! {
    static OWN: Cell<Handle> = const { Cell::new(Handle::NULL) };
}

pub fn stream(handle: Handle) -> Result<Stream> {
    let is_own = handle.0 == STREAM_PER_THREAD || (handle.0 == 0 && Caller::get().is_per_thread);
    if is_own {
        if OWN.get() == Handle::NULL {
            OWN.set(Handle::fresh());
        }
        return Ok(Stream::new(contexts::current()?, OWN.get(), true, 0));
    } else if matches!(handle.0, 0 | STREAM_LEGACY) {
        return contexts::current().map(Stream::default_of);
    }
    contexts::primaries()?;
    let stream = Stream::clone(&*handle.get()?);
    stream.check().map(|()| stream)
}

pub fn event(handle: Handle) -> Result<Arc<Event>> {
    contexts::primaries()?;
    let event = handle.get::<Event>()?;
    event.context.check().map(|()| event)
}

/// The pointer that a program has given for its callback.
pub fn user_data(address: usize) -> *mut c_void {
    ptr::with_exposed_provenance_mut(address)
}

/// It is not called once the context has failed.
pub fn host_function(function: Option<HostFunction>, data: usize) -> Result<Work> {
    let function = function.ok_or(Error::InvalidValue)?;
    Ok(Work::Callback(Arc::new(move |failure| {
        if failure.is_none() {
            // SAFETY: the program has asked for this call.
            unsafe { function(user_data(data)) };
        }
    })))
}
