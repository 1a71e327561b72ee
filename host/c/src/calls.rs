//! Handlers of host calls.

use std::ffi::{c_int, c_uint, c_void};
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use anyhow::{Context, bail, ensure};
use gpuc_host::{Call, Handlers};

use crate::{UserData, status};

pub(crate) static HANDLERS: LazyLock<Handlers> = LazyLock::new(Handlers::default);

/// One lane of a host call.
#[repr(C)]
pub struct gpuc_lane {
    pub block: [u32; 3],
    pub thread: [u32; 3],
    /// A copy of the lane's buffer, aligned to 16 bytes. The caller of an answered call gets it back.
    pub buffer: *mut c_void,
    pub size: usize,
    /// What gpuc_host_call returns to this lane. It starts as 0.
    pub result: c_int,
}

/// Runs once for all the lanes of a warp that call together, in the order of their threads.
pub type gpuc_handler =
    Option<unsafe extern "C" fn(context: *mut c_void, lanes: *mut gpuc_lane, count: usize)>;

/// Where a handler runs: GPUC_BLOCKING or GPUC_IMMEDIATE.
pub type gpuc_handler_kind = c_uint;
/// It may block. Posted calls run one at a time and in order; answered ones may run side by side.
pub const GPUC_BLOCKING: gpuc_handler_kind = 0;
/// It runs on the polling thread, which answers soonest. All output waits for it, so keep it brief.
pub const GPUC_IMMEDIATE: gpuc_handler_kind = 1;

/// Lets kernels call `handler` under `id`, in place of any handler that has it, from now on.
///
/// A handler must not call the GPU's driver, which may wait for the very kernel that is calling.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpuc_register(
    id: u32,
    kind: gpuc_handler_kind,
    handler: gpuc_handler,
    context: *mut c_void,
) -> c_int {
    status(|| {
        let (handler, context) = (handler.context("the handler is null")?, UserData(context));
        let run = move |call: &mut Call| {
            let mut room = [const { MaybeUninit::uninit() }; Call::MAX_LANES];
            let count = call.lanes().len();
            for (place, lane) in room.iter_mut().zip(call.lanes()) {
                place.write(gpuc_lane {
                    block: lane.thread.block,
                    thread: lane.thread.thread,
                    buffer: lane.buffer.as_mut_ptr().cast(),
                    size: lane.buffer.len(),
                    result: 0,
                });
            }
            // SAFETY: the first `count` have just been written.
            let lanes = unsafe { room[..count].assume_init_mut() };
            // SAFETY: the caller's promise. The buffers stay where they are until the call ends.
            unsafe { handler(context.get(), lanes.as_mut_ptr(), count) };
            for (lane, answer) in call.lanes().zip(lanes) {
                *lane.result = answer.result;
            }
        };
        match kind {
            GPUC_BLOCKING => HANDLERS.register_blocking(id, run),
            GPUC_IMMEDIATE => HANDLERS.register_immediate(id, run),
            _ => bail!("{kind} is not a kind of handler; give GPUC_BLOCKING or GPUC_IMMEDIATE"),
        }
        Ok(())
    })
}

/// Removes a handler. Calls that it has begun run to their ends.
#[unsafe(no_mangle)]
pub extern "C" fn gpuc_unregister(id: u32) -> c_int {
    status(|| {
        ensure!(HANDLERS.remove(id), "no handler has the id {id}");
        Ok(())
    })
}
