//! Runs the ops that use memory.

mod atomic;
mod copy;
mod hint;
mod load;
mod pieces;
mod service;
mod stack;
mod store;
mod wave_stack;

use std::sync::atomic::{self as host, Ordering};

pub use stack::overflow;

use crate::checks::undefined;
use crate::config::MAX_STACK;
use crate::error::{Checked, Fault};
use crate::lanes::Lanes;
use crate::mask::lanes_of;
use crate::memory::{Access, AccessKind, Order, Space};
use crate::op::{Hint, MAX_ELEMENTS, MemoryOp, Op};
use crate::registers::Row;
use crate::weak::WeakAccess;

#[inline(always)]
pub fn run(lanes: &mut Lanes, op: &Op, what: &MemoryOp) -> Checked {
    if lanes.registers.has_undefined() {
        check_inputs(lanes, op, what)?;
    }
    if (lanes.worker.weak.as_ref()).is_some_and(|weak| weak.has_copies(lanes.position)) {
        copy::check(lanes, op, what)?;
    }
    match what {
        MemoryOp::Load(load) => whole(lanes, &load.access, |lanes| {
            match (load.access.element_bytes, op.output_count) {
                (1, 1) => load::run::<1, 1>(lanes, op, load),
                (2, 1) => load::run::<2, 1>(lanes, op, load),
                (4, 1) => load::run::<4, 1>(lanes, op, load),
                (_, 1) => load::run::<8, 1>(lanes, op, load),
                (1, _) => load::run::<1, MAX_ELEMENTS>(lanes, op, load),
                (2, _) => load::run::<2, MAX_ELEMENTS>(lanes, op, load),
                (4, _) => load::run::<4, MAX_ELEMENTS>(lanes, op, load),
                _ => load::run::<8, MAX_ELEMENTS>(lanes, op, load),
            }
        }),
        MemoryOp::Store(access) => whole(lanes, access, |lanes| match access.element_bytes {
            1 => store::run::<1>(lanes, op, access),
            2 => store::run::<2>(lanes, op, access),
            4 => store::run::<4>(lanes, op, access),
            _ => store::run::<8>(lanes, op, access),
        }),
        MemoryOp::Atomic(access, update) => whole(lanes, access, |lanes| {
            atomic::run(lanes, op, access, update)
        }),
        &MemoryOp::Fence(order) => fence(lanes, order),
        MemoryOp::Hint(what) => hint::run(lanes, op, what),
        &MemoryOp::Copy(what) => copy::run(lanes, op, what),
        MemoryOp::Service(function) => service::run(lanes, op, function),
        MemoryOp::Allocate => stack::allocate(lanes, op),
        &MemoryOp::Deallocate { variables } => stack::deallocate(lanes, op, variables),
        &MemoryOp::Spill { variable, bytes } => stack::spill(lanes, op, variable, bytes),
    }
}

/// Faults if an undefined value decides which memory an op reaches.
#[inline(never)]
fn check_inputs(lanes: &mut Lanes, op: &Op, what: &MemoryOp) -> Checked {
    let decided = match what {
        MemoryOp::Load(_) | MemoryOp::Store(_) | MemoryOp::Atomic(..) => "an address",
        MemoryOp::Hint(Hint::Resolve | Hint::Free) => "which block is freed",
        MemoryOp::Allocate => "the size of an array",
        _ => return Ok(()),
    };
    undefined::require(lanes, op.inputs()[0], undefined::WHOLE, decided)
}

/// Runs an access so that, if it is indivisible, no other worker sees half of it.
#[inline(always)]
fn whole(lanes: &mut Lanes, access: &Access, run: impl FnOnce(&mut Lanes) -> Checked) -> Checked {
    let memory = lanes.spaces.global;
    let _lock = access.order.is_indivisible.then(|| memory.wide_lock.lock());
    run(lanes)
}

/// Runs an access through the weak memory, which the worker must have.
#[inline(always)]
fn weakly(
    lanes: &mut Lanes,
    op: &Op,
    access: &Access,
    run: impl FnOnce(&mut Lanes, &mut WeakAccess) -> Checked,
) -> Checked {
    let mut memory = lanes
        .worker
        .weak
        .take()
        .expect("the worker has weak memory");
    let (shared, mask) = (lanes.spaces.shared, lanes.registers.mask());
    let mut weak = memory.begin(shared, lanes.position, mask, access, op.origin.line);
    let result = run(lanes, &mut weak);
    weak.end();
    lanes.worker.weak = Some(memory);
    result
}

/// Whether weak memory or the race check must see the access of some active lane.
#[inline(always)]
fn is_followed(lanes: &Lanes, access: &Access, base: Row) -> bool {
    let Some(weak) = &lanes.worker.weak else {
        return false;
    };
    if access.space != Space::Generic {
        return weak.follows(access, access.space);
    }
    let address = |lane| lanes.registers.get(base, lane).wrapping_add(access.offset);
    let is_followed = |lane| weak.follows(access, Space::Generic.resolve(address(lane)).0);
    lanes_of(lanes.registers.mask()).any(is_followed)
}

/// The fault of an access that has no place. A wave's stack has only an end, which a call may pass.
#[cold]
fn invalid(lanes: &Lanes, access: &Access, lane: usize, address: u64) -> Box<Fault> {
    match access.space.resolve(address) {
        (Space::Local, at)
            if !lanes.registers.values.calls.is_empty()
                && access.kind != AccessKind::Atomic
                && at < 2 * MAX_STACK =>
        {
            overflow(lane, at + access.bytes, lanes.grid.stack)
        }
        _ => lanes.spaces.invalid(access, lane, address),
    }
}

#[inline(never)]
fn fence(lanes: &mut Lanes, order: Order) -> Checked {
    if let Some(weak) = &mut lanes.worker.weak {
        weak.fence(lanes.position, lanes.registers.mask(), order);
    }
    // For the host and other workers. Each load already acquires, and each store releases.
    if order.is_sequential {
        host::fence(Ordering::SeqCst);
    }
    lanes.wait_for_memory();
    Ok(())
}
