//! Streams and their callbacks.

use std::ffi::{c_int, c_void};
use std::sync::Arc;

use gpuc_runtime::handles::Handle;
use gpuc_runtime::stream::Stream;
use gpuc_runtime::work::Work;
use gpuc_runtime::{Error, Result};

use crate::abi::{Out, calls};
use crate::constants::STREAM_NON_BLOCKING;
use crate::contexts::current;
use crate::streams::{host_function, stream, user_data};
use crate::structs::HostFunction;

/// Lower numbers are more urgent. They are hints, which change nothing here.
const PRIORITIES: [i32; 2] = [-5, 0];

type Callback = unsafe extern "C" fn(Handle, c_int, *mut c_void);

fn create(made: Out<Handle>, flags: u32, priority: i32) -> Result {
    Error::InvalidValue.unless(flags <= STREAM_NON_BLOCKING)?;
    let (handle, priority) = (
        Handle::fresh(),
        priority.clamp(PRIORITIES[0], PRIORITIES[1]),
    );
    let stream = Stream::new(current()?, handle, flags == 0, priority);
    made.set(handle).map(|()| _ = handle.bind(stream))
}

calls! {
    fn cudaStreamCreate | hipStreamCreate(made: Out<Handle>) {
        create(made, 0, 0)
    }
    fn cuStreamCreate | cudaStreamCreateWithFlags | hipStreamCreateWithFlags(made: Out<Handle>, flags: u32) {
        create(made, flags, 0)
    }
    fn cuStreamCreateWithPriority | cudaStreamCreateWithPriority | hipStreamCreateWithPriority(
        made: Out<Handle>, flags: u32, priority: i32,
    ) {
        create(made, flags, priority)
    }
    /// Its work goes on.
    fn cuStreamDestroy | cuStreamDestroy_v2 | cudaStreamDestroy | hipStreamDestroy(handle: Handle) {
        handle.take::<Stream>()?.check()
    }
    fn cuStreamSynchronize | cudaStreamSynchronize | hipStreamSynchronize(handle: Handle) {
        stream(handle)?.synchronize()
    }
    fn cuStreamQuery | cudaStreamQuery | hipStreamQuery(handle: Handle) {
        stream(handle)?.query()
    }

    fn cuCtxGetStreamPriorityRange | cudaDeviceGetStreamPriorityRange | hipDeviceGetStreamPriorityRange(
        least: Out<i32>, greatest: Out<i32>,
    ) {
        current()?;
        least.offer(PRIORITIES[1]);
        greatest.offer(PRIORITIES[0]);
        Ok(())
    }
    fn cuStreamGetPriority | cudaStreamGetPriority | hipStreamGetPriority(handle: Handle, priority: Out<i32>) {
        priority.set(stream(handle)?.priority)
    }
    fn cuStreamGetFlags | cudaStreamGetFlags | hipStreamGetFlags(handle: Handle, flags: Out<u32>) {
        flags.set(if stream(handle)?.is_blocking { 0 } else { STREAM_NON_BLOCKING })
    }
    fn cuStreamGetId | cudaStreamGetId(handle: Handle, id: Out<u64>) {
        id.set(stream(handle)?.id.0 as u64)
    }
    fn cuStreamGetDevice | cudaStreamGetDevice | hipStreamGetDevice(handle: Handle, device: Out<i32>) {
        device.set(stream(handle)?.context.device() as i32)
    }
    fn cuStreamGetCtx(handle: Handle, context: Out<Handle>) {
        context.set(stream(handle)?.context.memory.context)
    }
    fn cuStreamGetCtx_v2(handle: Handle, context: Out<Handle>, green_context: Out<Handle>) {
        context.offer(stream(handle)?.context.memory.context);
        green_context.offer(Handle::NULL);
        Ok(())
    }

    fn cuLaunchHostFunc | cudaLaunchHostFunc | hipLaunchHostFunc(
        on: Handle, function: Option<HostFunction>, data: usize,
    ) {
        stream(on)?.enqueue(host_function(function, data)?)
    }
    fn cuStreamAddCallback | cudaStreamAddCallback | hipStreamAddCallback(
        on: Handle, callback: Option<Callback>, data: usize, flags: u32,
    ) {
        let (stream, callback) = (stream(on)?, callback.filter(|_| flags == 0).ok_or(Error::InvalidValue)?);
        stream.check_uncaptured()?;
        stream.enqueue(Work::Callback(Arc::new(move |failure| {
            // SAFETY: the program has asked for this call.
            unsafe { callback(on, failure.map_or(0, |it| it as c_int), user_data(data)) }
        })))
    }
}
