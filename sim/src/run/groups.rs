//! The lanes of a warp, grouped by where they stand.

use std::cmp::Reverse;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum State {
    Ready,
    /// Has stepped aside until the warp's next turn.
    Yielded,
    /// Stands at a warp operation, until the rest of its member mask comes.
    AtCollective,
    AtBarrier,
}

/// Lanes at one op and in one frame. They may have come from different callers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Group {
    pub pc: u32,
    /// The index of the frame's first row.
    pub frame: u32,
    pub mask: u32,
    pub state: State,
}

impl Group {
    pub fn can_run(&self) -> bool {
        matches!(self.state, State::Ready | State::Yielded)
    }

    /// The same lanes, ready to run the next op.
    pub fn advanced(self) -> Self {
        Self {
            pc: self.pc + 1,
            state: State::Ready,
            ..self
        }
    }
}

/// Every live lane is in exactly one group, apart from those that are running.
#[derive(Hash)]
pub struct Groups(pub Vec<Group>);

impl Groups {
    /// Adds lanes, which join any that stand in the same place.
    #[inline]
    pub fn join(&mut self, group: Group) {
        let is_peer = |other: &&mut Group| {
            (other.pc, other.frame, other.can_run()) == (group.pc, group.frame, group.can_run())
        };
        match self.0.iter_mut().find(is_peer) {
            Some(peer) => {
                peer.mask |= group.mask;
                if group.state == State::Yielded {
                    peer.state = State::Yielded;
                }
            }
            None => self.0.push(group),
        }
    }

    fn ready(&self) -> impl Iterator<Item = (usize, &Group)> {
        self.0
            .iter()
            .enumerate()
            .filter(|(_, group)| group.state == State::Ready)
    }

    /// Removes the ready group that is furthest behind: deepest in calls, then lowest in address.
    /// With the way that code is laid out, running it first makes lanes rejoin soonest.
    #[inline]
    pub fn take_hindmost(&mut self) -> Option<Group> {
        let (index, _) = self
            .ready()
            .min_by_key(|(_, group)| (Reverse(group.frame), group.pc))?;
        Some(self.0.swap_remove(index))
    }

    pub fn take_any(&mut self, rng: &mut fastrand::Rng) -> Option<Group> {
        let (index, _) = self.ready().nth(rng.usize(..self.ready().count().max(1)))?;
        Some(self.0.swap_remove(index))
    }

    /// The nearest address ahead of `group` at which it would catch up with other lanes.
    #[inline]
    pub fn next_meeting(&self, group: Group) -> u32 {
        let ahead = self
            .0
            .iter()
            .filter(|other| other.frame == group.frame && other.pc > group.pc && other.can_run());
        ahead.map(|other| other.pc).min().unwrap_or(u32::MAX)
    }

    pub fn lanes(&self) -> u32 {
        self.0.iter().fold(0, |lanes, group| lanes | group.mask)
    }

    pub fn can_run(&self) -> bool {
        self.0.iter().any(Group::can_run)
    }

    pub fn in_state(&self, state: State) -> impl Iterator<Item = Group> {
        self.0
            .iter()
            .copied()
            .filter(move |group| group.state == state)
    }

    /// Moves some waiting lanes past the op that they wait at.
    pub fn release(&mut self, lanes: u32) {
        while let Some(index) = self
            .0
            .iter()
            .position(|group| !group.can_run() && group.mask & lanes != 0)
        {
            let released = Group {
                mask: self.0[index].mask & lanes,
                ..self.0[index]
            };
            self.0[index].mask &= !lanes;
            if self.0[index].mask == 0 {
                self.0.swap_remove(index);
            }
            self.join(released.advanced());
        }
    }

    pub fn wake(&mut self) {
        self.0
            .iter_mut()
            .filter(|group| group.can_run())
            .for_each(|group| group.state = State::Ready);
    }
}
