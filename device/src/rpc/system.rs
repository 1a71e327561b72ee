//! Requests for the host's operating system. [`gpuc_proto::system`] lists them.

use gpuc_proto::message::Opcode;
use gpuc_proto::system::Request;

use super::answered::ReplySlot;
use super::{Client, Part};
use crate::arch::Group;
use crate::string::Str;

/// Asks together with whichever lanes are here. The error is an `errno`.
#[inline]
pub fn request(request: Request, numbers: [u64; 3]) -> Result<u64, i32> {
    request_with(request, numbers, [None; 2])
}

/// The same, with paths or a command.
#[inline(never)]
pub fn request_with(
    request: Request,
    numbers: [u64; 3],
    texts: [Option<Str>; 2],
) -> Result<u64, i32> {
    let group = Group::active();
    ask(
        &ReplySlot::claim(Client::attached(), group),
        group,
        request,
        numbers,
        texts,
    )
}

/// Collective: asks together with these lanes only.
#[inline]
pub fn request_among(group: Group, request: Request, numbers: [u64; 3]) -> Result<u64, i32> {
    let slot = ReplySlot::claim(Client::attached(), group);
    ask(&slot, group, request, numbers, [None; 2])
}

/// Waits until the host has written all earlier output. The error is an `errno`.
#[inline(never)]
pub fn flush(client: Client) -> Result<(), i32> {
    let group = Group::active();
    match ReplySlot::claim(client, group).call(group, Opcode::Flush, 0, [Part::words(&[])]) {
        0 => Ok(()),
        error => Err(-error as i32),
    }
}

/// Collective over `requesters`, who are some of the slot's owners.
#[inline(never)]
pub(super) fn ask(
    slot: &ReplySlot,
    requesters: Group,
    request: Request,
    numbers: [u64; 3],
    texts: [Option<Str>; 2],
) -> Result<u64, i32> {
    let pointer = |text: Str| text.pointer().cast_const();
    // SAFETY: each is null or a C string.
    let text = |text: Option<Str>| unsafe { Part::text(text.map_or(core::ptr::null(), pointer)) };
    let parts = [
        Part::words(&[]),
        Part::words(&numbers),
        text(texts[0]),
        text(texts[1]),
    ];
    let answer = slot.call(requesters, Opcode::System, request as u32, parts);
    answer.try_into().map_err(|_| -answer as i32)
}
