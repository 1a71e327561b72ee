//! Brings together the lanes of a warp operation's member mask.

use super::groups::{Group, State};
use super::turn::Turn;
use crate::Schedule;
use crate::error::{Checked, Fault};
use crate::isa::{Collective, Operands};
use crate::lanes::{WARP_SIZE, first_lane, lanes_of};
use crate::op::Action;

/// The slot of a warp operation that holds its member mask.
pub const MEMBERS: usize = 2;

impl Turn<'_> {
    /// The lanes of `group`, which stands at a warp operation, that give it this member mask.
    fn naming(&mut self, group: Group, members: u32) -> u32 {
        self.lanes.select(group);
        let slot = self.module.code[group.pc as usize].slots[MEMBERS];
        lanes_of(group.mask & members).fold(0, |set, lane| {
            set | u32::from(self.lanes.get(slot, lane) as u32 == members) << lane
        })
    }

    pub(super) fn members(&mut self, group: Group, lane: usize) -> u32 {
        self.lanes.select(group);
        self.lanes
            .get(self.module.code[group.pc as usize].slots[MEMBERS], lane) as u32
    }

    /// Runs a warp operation if `group` is all that it needs, and else leaves the group waiting.
    pub fn meet(&mut self, group: Group, kind: Collective) -> Checked<bool> {
        let members = self.members(group, first_lane(group.mask));
        if members & self.groups.lanes() == 0 && self.naming(group, members) == group.mask {
            self.exchange(kind, members, &[group]);
            return Ok(true);
        }
        self.check_bare_masks(group)?;
        for lane in lanes_of(group.mask) {
            let members = self.members(group, lane);
            if members >> lane & 1 == 0 {
                return Err(Fault::new(
                    lane,
                    format!(
                        "lane {lane} runs a warp operation whose mask {members:#010x} leaves it out"
                    ),
                ));
            }
        }
        self.groups.join(Group {
            state: State::AtCollective,
            ..group
        });
        self.complete_collectives();
        Ok(false)
    }

    /// Runs each warp operation whose live members have all arrived.
    pub fn complete_collectives(&mut self) {
        let live = self.groups.lanes();
        let waiting = self
            .groups
            .in_state(State::AtCollective)
            .fold(0, |lanes, group| lanes | group.mask);
        let mut unexamined = waiting;
        while unexamined != 0 {
            let lane = first_lane(unexamined);
            unexamined &= !(1 << lane);
            let Some(own) = self
                .groups
                .in_state(State::AtCollective)
                .find(|group| group.mask >> lane & 1 != 0)
            else {
                continue;
            };
            let members = self.members(own, lane);
            unexamined &= !self.naming(own, members);
            if members & live & !waiting == 0 {
                unexamined &= !self.complete(own, members, members & live);
            }
        }
    }

    /// Runs the operation at which `own` waits if all of `needed` wait at its like, and returns
    /// the lanes that ran it.
    fn complete(&mut self, own: Group, members: u32, needed: u32) -> u32 {
        let code = &self.module.code;
        let Action::Collective(kind) = code[own.pc as usize].action else {
            return 0;
        };
        // Since sm_70, lanes can meet from different instructions. An AMD wave has one address.
        let one_place = self.lanes.chip.config.schedule == Schedule::Lockstep;
        let is_alike = |other: &Group| {
            matches!(code[other.pc as usize].action, Action::Collective(other) if other == kind)
                && (!one_place || (other.pc, other.frame) == (own.pc, own.frame))
        };
        let mut parties: Vec<Group> = self
            .groups
            .in_state(State::AtCollective)
            .filter(is_alike)
            .collect();
        for party in &mut parties {
            party.mask = self.naming(*party, members);
        }
        if parties.iter().fold(0, |lanes, party| lanes | party.mask) != needed {
            return 0;
        }
        self.exchange(kind, members, &parties);
        self.groups.release(needed);
        needed
    }

    fn exchange(&mut self, kind: Collective, named: u32, parties: &[Group]) {
        if kind == Collective::Sync {
            // No other warp operation orders memory.
            if let Some(weak) = &mut self.lanes.chip.weak {
                weak.sync_lanes(self.lanes.seat, named);
            }
            return;
        }
        let mut operands: Operands = [[0; WARP_SIZE]; 3];
        let mut members = 0;
        for &party in parties {
            self.lanes.select(party);
            members |= party.mask;
            for (values, &slot) in operands
                .iter_mut()
                .zip(&self.module.code[party.pc as usize].slots[MEMBERS + 1..])
            {
                lanes_of(party.mask).for_each(|lane| values[lane] = self.lanes.get(slot, lane));
            }
        }
        let results = kind.apply(
            members,
            &operands,
            fastrand::Rng::with_seed(self.lanes.chip.config.seed).u64(..),
        );
        for &party in parties {
            self.lanes.select(party);
            let slots = &self.module.code[party.pc as usize].slots;
            for lane in lanes_of(party.mask) {
                self.lanes.set(slots[0], lane, results[lane].0.into());
                self.lanes.set(slots[1], lane, results[lane].1.into());
            }
        }
    }
}
