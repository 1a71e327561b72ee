//! Turns the race that an access takes part in into a fault.

use super::WeakAccess;
use crate::error::{Checked, EarlierAccess, Fault};
use crate::grid::MAX_WARPS;
use crate::mask::{Mask, first_lane};
use crate::memory::{AccessKind, Footprint, Space};
use crate::weak::bus::HostWord;
use crate::weak::causality::{Event, Observer, block_of};
use crate::weak::races::{Record, Records};

/// How many nodes a search may visit to prove a race.
const RACE_BUDGET: usize = 4096;

impl WeakAccess<'_> {
    #[inline(always)]
    pub(super) fn checks_races_in(&self, space: Space) -> bool {
        match space {
            Space::Shared => self.memory.checks_shared_races,
            Space::Global | Space::Generic => {
                self.memory.reorders && self.memory.global_races.is_some()
            }
            _ => false,
        }
    }

    /// Takes note of a plain access to shared memory by all `lanes` at once, if it is sure to be no race.
    #[inline(always)]
    pub(super) fn defer(&mut self, footprint: &Footprint, lanes: Mask) -> bool {
        let Some(index) = footprint.shared_variable() else {
            return false;
        };
        let races = &mut self.memory.blocks[self.position.block_slot].races;
        let (variable, range) = (races.variable(index), footprint.offsets.range());
        if variable.deferred.may_conflict(self.access.kind, &range)
            || variable.clash(&range).is_some()
        {
            return false;
        }
        let record = Record {
            event: Event {
                time: self.memory.causality.now(),
                lanes,
                warp: self.warp,
            },
            line: self.line,
            bytes: 0,
            kind: self.access.kind,
            is_strong: false,
        };
        variable.deferred.push(
            record,
            self.access.bytes,
            footprint.offsets.pattern(),
            &range,
        );
        self.memory.follows_order = true;
        true
    }

    /// Faults if an earlier access races with one of `bytes`, which has a bit for each from `address`.
    #[inline(always)]
    pub(super) fn check_race(
        &mut self,
        lane: usize,
        address: u64,
        bytes: u8,
        changes: bool,
    ) -> Checked {
        let place = self.access.space.resolve(address);
        if bytes == 0 || !self.checks_races_in(place.0) {
            return Ok(());
        }
        self.find_race(lane, place, bytes, changes)
    }

    fn find_race(&mut self, lane: usize, place: (Space, u64), bytes: u8, changes: bool) -> Checked {
        let ((event, view), (space, address)) = (self.next_event(lane), place);
        let record = Record {
            event,
            line: self.line,
            bytes,
            kind: self.access.kind,
            is_strong: self.access.order.scope.is_some(),
        };
        let observer = &mut Observer::new(&mut self.memory.causality, event, view, RACE_BUDGET);
        let mut reads_clash = false;
        let race = match &mut self.memory.global_races {
            Some(races) if space != Space::Shared => {
                let other = races.check(address, record, changes, observer);
                other.map(|other| (other, format!("{address:#x}")))
            }
            _ => {
                let (index, start) = self.shared.locate(address).expect("the access was valid");
                let block = &mut self.memory.blocks[self.position.block_slot];
                let (races, exchange) = (
                    &mut block.races,
                    block.warps[self.position.warp].exchanges.latest,
                );
                if exchange.lanes & event.lanes != 0 {
                    observer.finished_loads = exchange;
                }
                let offset = address - start;
                let variable = races.variable(index);
                let range = offset + u64::from(bytes.trailing_zeros())
                    ..offset + u64::from(bytes.ilog2()) + 1;
                variable.prepare(record.kind, range.clone());
                let mut other = variable.words.check(offset, record, changes, observer);
                if record.kind == AccessKind::Store {
                    other = variable.overwrite(range, record, other);
                } else if let Some(store) = variable.clash(&range) {
                    (other, reads_clash) = (Some(store), true);
                }
                self.memory.follows_order = true;
                other.map(|other| {
                    (
                        other,
                        format!("offset {offset} of {}", self.shared.name(index)),
                    )
                })
            }
        };
        let Some((other, place)) = race else {
            return Ok(());
        };
        let block = block_of(other.event.warp);
        let remedy = if other.event.warp == event.warp {
            "put a barrier or a warp sync between them"
        } else if block == block_of(event.warp) {
            "put a barrier between them"
        } else {
            "put a release and an acquire between them"
        };
        let (this, that) = (record.name(), other.name());
        let message = match reads_clash {
            true => format!(
                "data race at {place}: this {this} reads where lanes of one warp have stored different values, in no order; let one lane store, or put a warp sync between them"
            ),
            false => format!(
                "data race at {place}: nothing orders this {this} after another thread's {that}; {remedy}, or make both atomic"
            ),
        };
        let mut fault = Fault::new(lane, message);
        fault.earlier = Some(EarlierAccess {
            block: block.into(),
            warp: (other.event.warp % MAX_WARPS) as usize,
            lane: first_lane(other.event.lanes),
            line: other.line,
            name: other.name(),
        });
        Err(fault)
    }

    /// Faults if this plain store overwrites one that the host may not have finished reading.
    pub(super) fn check_host_reader(&mut self, lane: usize, word: HostWord) -> Checked {
        if self.memory.global_races.is_none() || self.access.order.scope.is_some() {
            return Ok(());
        }
        let (event, view) = self.next_event(lane);
        let mut writer = Observer::new(&mut self.memory.causality, event, view, RACE_BUDGET);
        if !self.memory.bus.host_may_be_reading(word, &mut writer) {
            return Ok(());
        }
        let message = format!(
            "data race at {:#x}: nothing orders this store after the host's load of what was there; acquire from the host first",
            word.0
        );
        Err(Fault::new(lane, message))
    }
}
