//! Calls of the host's services.

use crate::checks::{heap, undefined};
use crate::error::{Checked, Fault, StopKind, ThreadId};
use crate::lanes::Lanes;
use crate::mask::lanes_of;
use crate::memory::{Access, AccessKind, Order, Space};
use crate::op::Op;
use crate::registers::Row;
use crate::service::{Caller, Service};
use crate::shadow::{Cause, Shadow};

struct Lane<'a, 'b> {
    lanes: &'a mut Lanes<'b>,
    lane: usize,
    arguments: &'a [Row],
}

#[inline(never)]
pub fn run(lanes: &mut Lanes, op: &Op, service: &Service) -> Checked {
    for lane in lanes_of(lanes.registers.mask()) {
        let arguments = op.inputs();
        let result = service(&mut Lane {
            lanes,
            lane,
            arguments,
        })?;
        for &output in op.outputs() {
            lanes.registers.set(output, lane, result);
            lanes.registers.set_shadow(output, lane, Shadow::default());
        }
    }
    lanes.activity.changes += 1;
    Ok(())
}

impl Lane<'_, '_> {
    fn bits_of_argument(&self, index: usize, bits: u64) -> Checked<u64> {
        let missing = || self.stop(StopKind::Fault, "a call has too few arguments".into());
        let (row, lanes) = (*self.arguments.get(index).ok_or_else(missing)?, &self.lanes);
        match lanes.registers.shadow(row, self.lane) {
            shadow if shadow.bits & bits == 0 => Ok(lanes.registers.get(row, self.lane) & bits),
            shadow => Err(undefined::fault(
                lanes,
                self.lane,
                shadow.cause,
                "an argument",
            )),
        }
    }
}

impl Caller for Lane<'_, '_> {
    fn thread(&self) -> ThreadId {
        self.lanes.thread_id(self.lane)
    }

    fn argument(&self, index: usize) -> Checked<u64> {
        self.bits_of_argument(index, undefined::WHOLE)
    }

    fn small_argument(&self, index: usize) -> Checked<u32> {
        Ok(self.bits_of_argument(index, undefined::INDEX)? as u32)
    }

    fn load(&mut self, address: u64, bytes: u64) -> Checked<u64> {
        let (lanes, lane) = (&mut *self.lanes, self.lane);
        let access = Access {
            kind: AccessKind::Load,
            space: Space::Generic,
            offset: 0,
            bytes,
            element_bytes: bytes,
            order: Order::default(),
            may_be_misaligned: false,
        };
        let Some((place, storage)) = lanes.spaces.place(&access, lane, address) else {
            return Err(lanes.spaces.invalid(&access, lane, address));
        };
        let cause = match storage.map(|it| it.shadow(place.bytes())) {
            Some(shadow) if !shadow.is_defined() => shadow.cause,
            _ => return Ok(place.bytes().load()),
        };
        let cause = match cause {
            Cause::FRESH => undefined::loaded_here(lanes, lane, Space::Generic, address),
            _ => cause,
        };
        Err(undefined::fault(lanes, lane, cause, "the output"))
    }

    fn start_block(&mut self, address: u64, bytes: u64) -> Checked<u64> {
        heap::allocate(self.lanes, self.lane, address, bytes)
    }

    fn end_block(&mut self, address: u64) -> Checked<u64> {
        heap::free(self.lanes, self.lane, address)
    }

    fn stop(&self, kind: StopKind, cause: String) -> Box<Fault> {
        Fault::of_kind(kind, self.lane, cause)
    }
}
