//! Block barriers. A warp arrives at one when all its live lanes have.

use super::block::{Blamed, Block};
use super::groups::{Group, State};
use super::rendezvous::MEMBERS;
use crate::StopKind;
use crate::error::{Checked, Fault};
use crate::isa::{Barrier, Reduction};
use crate::lanes::{WARP_SIZE, first_lane, lanes_of};
use crate::memory::WeakMemory;
use crate::module::Module;
use crate::op::Action;

const BARRIERS: usize = 16;
/// The slots of a barrier's op.
const RESULT: usize = 0;
const NUMBER: usize = 1;
const COUNT: usize = 2;
const PREDICATE: usize = 3;

#[derive(Default, Hash)]
pub struct Barriers([Pending; BARRIERS]);

#[derive(Default, Hash)]
struct Pending {
    arrived: u32,
    /// A bit for each warp that waits.
    waiting: u32,
    /// How many warps must arrive, or None for all that live.
    expected: Option<u32>,
    /// For a barrier that the whole block must reach together, the call stack of the first lane.
    place: Vec<u32>,
    threads: u32,
    true_predicates: u32,
}

fn mismatch(lane: usize, message: String) -> Box<Fault> {
    Fault::of_kind(StopKind::Deadlock, lane, message)
}

fn barrier_at(module: &Module, group: Group) -> Barrier {
    match module.code[group.pc as usize].action {
        Action::Barrier(barrier) => barrier,
        _ => unreachable!("only a barrier's op leaves a group at a barrier"),
    }
}

impl Block {
    /// Deals with a warp in which no lane can run: it has ended, reached a barrier, or hangs.
    pub fn settle(
        &mut self,
        module: &Module,
        mut weak: Option<&mut WeakMemory>,
        index: usize,
    ) -> Blamed {
        self.arrive(module, weak.as_deref_mut(), index)
            .map_err(|fault| (index, fault))?;
        let live = self
            .warps
            .iter()
            .filter(|warp| !warp.groups.0.is_empty())
            .count() as u32;
        for number in 0..BARRIERS {
            let pending = &self.barriers.0[number];
            if pending.arrived > 0 && pending.arrived >= pending.expected.unwrap_or(live) {
                if let Some(weak) = &mut weak {
                    weak.depart(
                        self.seat(0),
                        number,
                        pending.waiting,
                        pending.expected.is_none(),
                    );
                }
                self.release(module, number)?;
            }
        }
        Ok(())
    }

    fn arrive(&mut self, module: &Module, weak: Option<&mut WeakMemory>, index: usize) -> Checked {
        let seat = self.seat(index);
        let warp = &mut self.warps[index];
        if let Some(group) = warp.groups.in_state(State::AtCollective).next() {
            let lane = first_lane(group.mask);
            let members = warp.read(module, group, MEMBERS, lane) as u32;
            let reason =
                "each live lane in the mask must run the same operation with the same mask";
            return Err(mismatch(
                lane,
                format!(
                    "deadlock: a warp operation with mask {members:#010x} can never finish, as {reason}"
                ),
            ));
        }
        let Some(&first) = warp.groups.0.first() else {
            return Ok(());
        };
        let (barrier, leader) = (barrier_at(module, first), first_lane(first.mask));
        let [number, count] =
            [NUMBER, COUNT].map(|slot| warp.read(module, first, slot, leader) as u32);
        let Some(pending) = self.barriers.0.get_mut(number as usize) else {
            return Err(Fault::new(
                leader,
                format!("there is no barrier {number}; a block has {BARRIERS}"),
            ));
        };
        if barrier.counted && (count == 0 || !count.is_multiple_of(WARP_SIZE as u32)) {
            return Err(Fault::new(
                leader,
                format!("a barrier's thread count must be a multiple of {WARP_SIZE}, not {count}"),
            ));
        }
        let expected = barrier.counted.then_some(count / WARP_SIZE as u32);
        if pending.arrived > 0 && pending.expected != expected {
            return Err(mismatch(
                leader,
                format!("barrier mismatch: threads give barrier {number} different thread counts"),
            ));
        }
        if barrier.aligned && !barrier.counted && pending.place.is_empty() {
            pending.place.extend(warp.call_stack(first, leader));
        }
        for &group in &warp.groups.0 {
            for lane in lanes_of(group.mask) {
                if warp.read(module, group, NUMBER, lane) as u32 != number {
                    return Err(mismatch(
                        lane,
                        "barrier mismatch: the lanes of one warp wait at different barriers".into(),
                    ));
                }
                if !pending.place.is_empty()
                    && !warp
                        .call_stack(group, lane)
                        .eq(pending.place.iter().copied())
                {
                    let rule = "all threads of a block must reach the same one";
                    return Err(mismatch(
                        lane,
                        format!(
                            "barrier mismatch: threads reach barrier {number} at different places, but {rule}"
                        ),
                    ));
                }
                pending.true_predicates += warp.read(module, group, PREDICATE, lane) as u32 & 1;
            }
        }
        if let Some(weak) = weak {
            weak.arrive(seat, number as usize);
        }
        pending.expected = expected;
        pending.arrived += 1;
        pending.threads += warp.groups.lanes().count_ones();
        if barrier.waits {
            pending.waiting |= 1 << index;
        } else {
            warp.groups.release(u32::MAX);
        }
        Ok(())
    }

    fn release(&mut self, module: &Module, number: usize) -> Blamed {
        let Pending {
            waiting,
            place,
            threads,
            true_predicates,
            ..
        } = std::mem::take(&mut self.barriers.0[number]);
        let skipped = self
            .warps
            .iter()
            .map(|warp| warp.locals.len() as u32)
            .sum::<u32>()
            .saturating_sub(threads);
        if !place.is_empty() && skipped > 0 {
            let index = first_lane(waiting);
            let rule = "all threads of a block must reach it";
            let message = format!(
                "barrier mismatch: {skipped} threads ended without reaching barrier {number}, but {rule}"
            );
            return Err((
                index,
                mismatch(first_lane(self.warps[index].groups.lanes()), message),
            ));
        }
        let now = self.warps.iter().map(|warp| warp.clock).max().unwrap_or(0);
        for index in lanes_of(waiting) {
            let warp = &mut self.warps[index];
            for &group in &warp.groups.0 {
                let result = match barrier_at(module, group).reduction {
                    None => continue,
                    Some(Reduction::Count) => true_predicates,
                    Some(Reduction::All) => (true_predicates == threads).into(),
                    Some(Reduction::Any) => (true_predicates > 0).into(),
                };
                for lane in lanes_of(group.mask) {
                    let cell = warp.cell(
                        group.frame,
                        module.code[group.pc as usize].slots[RESULT],
                        lane,
                    );
                    warp.registers[cell] = result.into();
                }
            }
            warp.groups.release(u32::MAX);
            warp.clock = now;
        }
        Ok(())
    }
}
