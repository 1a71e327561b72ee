//! Streams, and the graphs that are captured from them.

use std::ffi::{c_int, c_uint};

use crate::capture::{Capture, MODE, Node, RELAXED, captures, forbid_during_capture, spoil};
use crate::context::{self, Context, Owner};
use crate::job::Job;
use crate::{Handle, Status, answer, handle, object, run};

const NON_BLOCKING: c_uint = 1;

struct Stream {
    owner: Owner,
    /// Whether it takes turns with the default stream.
    is_blocking: bool,
}

/// The stream's context, for an operation that is not captured.
pub unsafe fn uncaptured(stream: Handle) -> Result<&'static Context, Status> {
    if stream.is_null() {
        let context = context::current()?;
        let blocks = |it: &Capture| it.is_blocking && it.device == context.device;
        return spoil(Status::CaptureImplicit, blocks).map(|()| context);
    }
    spoil(Status::CaptureUnsupported, |it| it.stream == stream.addr())?;
    unsafe { object::<Stream>(stream) }?.owner.current()
}

/// Launches a kernel, or adds it to the stream's capture.
pub unsafe fn enqueue(stream: Handle, node: Node) -> Result<(), Status> {
    if let Some(capture) = captures().iter_mut().find(|it| it.stream == stream.addr()) {
        let nodes = capture.nodes.as_mut().ok_or(Status::CaptureInvalidated)?;
        nodes.push(node);
        return Ok(());
    }
    let context = unsafe { uncaptured(stream) }?;
    context.submit(node(stream.addr()));
    if std::env::var_os("CUDA_LAUNCH_BLOCKING").is_some_and(|value| value == "1") {
        return context.wait_for(|_| true);
    }
    Ok(())
}

/// Whether waiting for `stream` includes this job.
fn includes(stream: Handle, job: &Job) -> bool {
    let blocks =
        || unsafe { object::<Stream>(job.stream as Handle) }.is_ok_and(|it| it.is_blocking);
    job.stream == stream.addr() || (stream.is_null() && blocks())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuStreamCreate(stream: *mut Handle, flags: c_uint) -> Status {
    let create = || {
        Ok(handle(Stream {
            owner: Owner::of(context::current()?),
            is_blocking: flags & NON_BLOCKING == 0,
        }))
    };
    unsafe { answer(stream, create) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuStreamDestroy_v2(stream: Handle) -> Status {
    run(|| {
        unsafe { object::<Stream>(stream) }?
            .owner
            .current()
            .map(drop)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuStreamSynchronize(stream: Handle) -> Status {
    run(|| {
        forbid_during_capture()?;
        unsafe { uncaptured(stream) }?.wait_for(|job| includes(stream, job))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuStreamQuery(stream: Handle) -> Status {
    run(|| {
        forbid_during_capture()?;
        let context = unsafe { uncaptured(stream) }?;
        if context.has_job(|job| includes(stream, job)) {
            return Err(Status::NotReady);
        }
        context.wait_for(|_| false)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuThreadExchangeStreamCaptureMode(mode: *mut c_int) -> Status {
    unsafe { answer(mode, || Ok(MODE.replace(*mode))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuStreamBeginCapture_v2(stream: Handle, mode: c_int) -> Status {
    run(|| {
        let capture = Capture {
            stream: stream.addr(),
            device: unsafe { uncaptured(stream) }?.device,
            is_blocking: unsafe { object::<Stream>(stream) }?.is_blocking,
            is_relaxed: mode == RELAXED,
            nodes: Some(Vec::new()),
        };
        captures().push(capture);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuStreamEndCapture(stream: Handle, graph: *mut Handle) -> Status {
    let end = || {
        let mut captures = captures();
        let index = captures.iter().position(|it| it.stream == stream.addr());
        let nodes = captures.remove(index.ok_or(Status::IllegalState)?).nodes;
        nodes.map(handle).ok_or(Status::CaptureInvalidated)
    };
    unsafe { answer(graph, end) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuGraphInstantiateWithFlags(
    executable: *mut Handle,
    graph: Handle,
    _flags: u64,
) -> Status {
    unsafe { answer(executable, || context::current().map(|_| graph)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuGraphLaunch(executable: Handle, stream: Handle) -> Status {
    run(|| {
        let context = unsafe { uncaptured(stream) }?;
        for node in unsafe { object::<Vec<Node>>(executable) }? {
            context.submit(node(stream.addr()));
        }
        Ok(())
    })
}
