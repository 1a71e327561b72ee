//! The lanes of a warp, grouped by where they stand.

use crate::mask::Mask;

/// It is this wide so that a [`Group`] has no padding, which is slow to copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u64)]
pub enum State {
    Ready,
    /// Has stepped aside until the warp's next turn.
    Yielded,
    /// Stands at a warp operation, until the rest of its member mask comes.
    AtCollective,
    AtBarrier,
}

/// Lanes at one op and in one frame. They may have come from different callers.
#[derive(Clone, Copy, Hash)]
pub struct Group {
    pub pc: u32,
    /// The index of the frame's first row.
    pub frame: u32,
    pub mask: Mask,
    pub state: State,
}

impl Group {
    pub fn ready(pc: u32, frame: u32, mask: Mask) -> Self {
        Self {
            pc,
            frame,
            mask,
            state: State::Ready,
        }
    }

    pub fn can_run(&self) -> bool {
        matches!(self.state, State::Ready | State::Yielded)
    }

    /// The same lanes, ready to run the next op.
    pub fn advanced(self) -> Self {
        Self::ready(self.pc + 1, self.frame, self.mask)
    }

    /// Those of its lanes that are in `lanes`.
    pub fn only(self, lanes: Mask) -> Self {
        let mask = self.mask & lanes;
        Self { mask, ..self }
    }

    pub fn in_state(self, state: State) -> Self {
        Self { state, ..self }
    }
}

/// Every live lane is in exactly one group, apart from those that are running.
#[derive(Hash)]
pub struct Groups(pub Vec<Group>);

impl Groups {
    /// Adds lanes, which join any that stand in the same place.
    #[inline]
    pub fn join(&mut self, group: Group) {
        let place = |it: &Group| (it.pc, it.frame, it.can_run());
        let Some(peer) = self.0.iter_mut().find(|it| place(it) == place(&group)) else {
            return self.0.push(group);
        };
        peer.mask |= group.mask;
        if group.state == State::Yielded {
            peer.state = State::Yielded;
        }
    }

    fn ready(&self) -> impl Iterator<Item = (usize, &Group)> {
        (self.0.iter().enumerate()).filter(|(_, group)| group.state == State::Ready)
    }

    /// Removes the ready group that is furthest behind: deepest in calls, then lowest in address.
    /// A front end lays code out so that running this one first makes lanes rejoin soonest.
    #[inline]
    pub fn take_furthest_behind(&mut self) -> Option<Group> {
        let (mut index, mut least) = (usize::MAX, u64::MAX);
        for (at, group) in self.ready() {
            let progress = u64::from(!group.frame) << 32 | u64::from(group.pc);
            if progress < least {
                (index, least) = (at, progress);
            }
        }
        if index == self.0.len().wrapping_sub(1) {
            return self.0.pop();
        }
        (index < self.0.len()).then(|| self.0.swap_remove(index))
    }

    pub fn take_any(&mut self, rng: &mut fastrand::Rng) -> Option<Group> {
        let (index, _) = self.ready().nth(rng.usize(..self.ready().count().max(1)))?;
        Some(self.0.swap_remove(index))
    }

    /// The nearest address after `pc` at which lanes in `frame` would catch up with others.
    #[inline]
    pub fn next_meeting(&self, pc: u32, frame: u32) -> u32 {
        let ahead = (self.0.iter()).filter(|it| it.frame == frame && it.pc > pc && it.can_run());
        ahead.fold(u32::MAX, |nearest, other| nearest.min(other.pc))
    }

    pub fn lanes(&self) -> Mask {
        self.0.iter().fold(0, |lanes, group| lanes | group.mask)
    }

    pub fn with_lane(&self, lane: usize) -> Option<Group> {
        self.0.iter().copied().find(|it| it.mask >> lane & 1 != 0)
    }

    pub fn can_run(&self) -> bool {
        self.0.iter().any(Group::can_run)
    }

    pub fn in_state(&self, state: State) -> impl Iterator<Item = Group> {
        self.0.iter().copied().filter(move |it| it.state == state)
    }

    /// Moves some waiting lanes past the op that they wait at.
    pub fn release(&mut self, lanes: Mask) {
        let is_released = |group: &Group| !group.can_run() && group.mask & lanes != 0;
        while let Some(index) = self.0.iter().position(is_released) {
            let released = self.0[index].only(lanes);
            self.0[index].mask &= !lanes;
            if self.0[index].mask == 0 {
                self.0.swap_remove(index);
            }
            self.join(released.advanced());
        }
    }

    pub fn wake(&mut self) {
        for group in self.0.iter_mut().filter(|group| group.can_run()) {
            group.state = State::Ready;
        }
    }
}
