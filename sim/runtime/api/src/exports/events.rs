//! Events.

use gpuc_runtime::event::Event;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result};

use crate::abi::{Caller, Out, calls, lacks};
use crate::constants::*;
use crate::contexts::current;
use crate::streams::{event, stream};

fn create(made: Out<Handle>, flags: u32) -> Result {
    if flags & EVENT_INTERPROCESS != 0 {
        return lacks("events that processes share");
    }
    // There are no caches for these to act on.
    let fences = HIP_EVENT_NO_FENCE | HIP_EVENT_TO_DEVICE | HIP_EVENT_TO_SYSTEM;
    let known = EVENT_BLOCKING | EVENT_UNTIMED | if Caller::get().is_hip() { fences } else { 0 };
    Error::InvalidValue.unless(flags & !known == 0)?;
    made.checked()?.set(Handle::of(Event::new(
        current()?,
        flags & EVENT_UNTIMED == 0,
    )))
}

fn is_external(flags: u32) -> Result<bool> {
    Error::InvalidValue
        .unless(flags <= EVENT_EXTERNAL)
        .map(|()| flags == EVENT_EXTERNAL)
}

calls! {
    fn cudaEventCreate | hipEventCreate(made: Out<Handle>) {
        create(made, 0)
    }
    fn cuEventCreate | cudaEventCreateWithFlags | hipEventCreateWithFlags(made: Out<Handle>, flags: u32) {
        create(made, flags)
    }
    fn cuEventDestroy | cuEventDestroy_v2 | cudaEventDestroy | hipEventDestroy(handle: Handle) {
        handle.take::<Event>()?.context.check()
    }
    fn cuEventRecord | cudaEventRecord | hipEventRecord(handle: Handle, on: Handle) {
        stream(on)?.record(&event(handle)?, false)
    }
    fn cuEventRecordWithFlags | cudaEventRecordWithFlags | hipEventRecordWithFlags(
        handle: Handle, on: Handle, flags: u32,
    ) {
        stream(on)?.record(&event(handle)?, is_external(flags)?)
    }
    fn cuStreamWaitEvent | cudaStreamWaitEvent | hipStreamWaitEvent(on: Handle, handle: Handle, flags: u32) {
        stream(on)?.wait_for(&event(handle)?, is_external(flags)?)
    }
    fn cuEventQuery | cudaEventQuery | hipEventQuery(handle: Handle) {
        event(handle)?.query()
    }
    fn cuEventSynchronize | cudaEventSynchronize | hipEventSynchronize(handle: Handle) {
        event(handle)?.synchronize()
    }
    fn cuEventElapsedTime | cuEventElapsedTime_v2 | cudaEventElapsedTime | cudaEventElapsedTime_v2__12
        | hipEventElapsedTime(
        milliseconds: Out<f32>, start: Handle, end: Handle,
    ) {
        milliseconds.set(event(end)?.milliseconds_since(&*event(start)?)?)
    }
}
