//! Answered host calls whose buffers travel through a staging area.

use core::slice;

use gpuc_proto::call::{MAX_BUFFER_BYTES, NO_HANDLER, Request, TOO_LARGE};
use gpuc_proto::system::AREA_BYTES;

use super::Client;
use super::call_slot::Callers;
use super::staging::{copy_together, share_area};
use crate::arch::{self, Group};

/// Collective: a call in which some buffer does not fit the call slot.
///
/// # Safety
/// `staging` is zero, or the address of the staging areas of the client's mailbox.
#[cold]
#[inline(never)]
pub(super) unsafe fn call_staged(
    client: Client,
    group: Group,
    slot: u32,
    ticket: u64,
    staging: u64,
    id: u32,
    buffer: &mut [u8],
) -> i32 {
    let request = Request {
        id,
        bytes: buffer.len() as u32,
    };
    let result = if buffer.len() > MAX_BUFFER_BYTES as usize {
        Some(TOO_LARGE)
    } else {
        (request.is_staged() && staging == 0).then_some(NO_HANDLER)
    };
    let mut call = StagedCall {
        callers: Callers {
            client,
            group,
            slot,
            ticket,
        },
        staging,
        request,
        own: buffer.as_mut_ptr(),
        offset: 0,
        staged_bytes: 0,
        result,
    };
    // One round, unless the lanes' buffers together overflow the staging area.
    loop {
        // SAFETY: the caller's promise, and `own` is the buffer.
        unsafe {
            call.stage();
            call.ask();
            if call.unstage() {
                return call.result.unwrap_or_default();
            }
        }
    }
}

/// One lane's part in [`call_staged`]. Its steps are collective.
///
/// A kernel's registers are the sum of those along its most demanding chain of calls. So each step
/// reloads this from the stack, and none of it is held while the copies run.
#[derive(Clone, Copy)]
struct StagedCall<'a> {
    callers: Callers<'a>,
    staging: u64,
    request: Request,
    own: *mut u8,
    /// This round's part of the staging areas, which is empty unless the whole buffer fits.
    offset: u64,
    staged_bytes: u32,
    result: Option<i32>,
}

impl StagedCall<'_> {
    #[inline(always)]
    fn staged(self) -> *mut u8 {
        (self.staging + self.offset) as *mut u8
    }

    /// # Safety
    /// `own` has the request's bytes, and `staging` is as for [`call_staged`].
    #[inline(always)]
    unsafe fn stage(&mut self) {
        let call = arch::from_memory(self);
        let (group, bytes) = (call.callers.group, call.request.bytes);
        let is_large = call.result.is_none() && call.request.is_staged();
        let (offset, room) = share_area(group, call.own, u32::from(is_large) * bytes);
        self.offset = (call.callers.slot * AREA_BYTES + offset).into();
        self.staged_bytes = if room == bytes { room } else { 0 };
        // SAFETY: `share_area` has aligned this lane's part of the area like its buffer.
        unsafe { copy_together(group, self.staged(), call.own, self.staged_bytes) };
    }

    /// # Safety
    /// As above.
    #[inline(always)]
    unsafe fn ask(&mut self) {
        let mut call = arch::from_memory(self);
        let is_large = call.request.is_staged();
        let asks = call.result.is_none() && (!is_large || call.staged_bytes != 0);
        call.callers.group = call.callers.group.ballot(asks);
        if asks {
            // Releases the copy, which has ended with a sync, to the host's load of this lane's head.
            arch::fence_system();
            let mut offset = call.offset;
            let sent = if is_large {
                bytemuck::bytes_of_mut(&mut offset)
            } else {
                // SAFETY: the caller's promise.
                unsafe { slice::from_raw_parts_mut(call.own, call.request.bytes as usize) }
            };
            let answer = call.callers.ask(call.request, sent);
            self.result = Some(answer.result);
            if !answer.served {
                self.staged_bytes = 0;
            }
        }
    }

    /// Returns whether every lane has its result.
    ///
    /// # Safety
    /// As above.
    #[inline(always)]
    unsafe fn unstage(&mut self) -> bool {
        let call = arch::from_memory(self);
        // The calling lanes have acquired the host's data with its answer, and the copy starts with
        // a sync. SAFETY: as in `stage`.
        unsafe {
            copy_together(
                call.callers.group,
                call.own,
                call.staged(),
                call.staged_bytes,
            )
        };
        let call = arch::from_memory(self);
        call.callers.group.all(call.result.is_some())
    }
}
