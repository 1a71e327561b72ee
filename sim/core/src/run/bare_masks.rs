//! Finds lanes that a chip would mix up in a warp operation.
//!
//! A *bare* mask is a set of active lanes that is used just as it was read. NVIDIA's compiler takes
//! it to be the same in all lanes that run together. That is untrue once two groups have waited and
//! woken at one address.

use crate::error::{Checked, Fault};
use crate::mask::{MAX_LANES, Mask, ballot, first_lane, lanes_of};
use crate::module::Terms;

pub struct BareMasks {
    /// The last that each lane has read.
    last: [Mask; MAX_LANES],
    /// The lanes that have slept or spun since then.
    waited: Mask,
}

impl BareMasks {
    pub const NONE: Self = Self {
        last: [0; _],
        waited: 0,
    };

    pub fn note_read(&mut self, mask: Mask) {
        lanes_of(mask).for_each(|lane| self.last[lane] = mask);
        self.waited &= !mask;
    }

    pub fn note_wait(&mut self, lanes: Mask) {
        self.waited |= lanes;
    }

    /// For `lanes` that stand at one warp operation, each with the member mask that `given` says.
    pub fn check(&self, lanes: Mask, given: impl Fn(usize) -> Mask, terms: &Terms) -> Checked {
        let suspects = ballot(lanes & self.waited, |lane| given(lane) == self.last[lane]);
        let lane = first_lane(suspects);
        let Some(other) = lanes_of(suspects).find(|&it| self.last[it] != self.last[lane]) else {
            return Ok(());
        };
        let message = format!(
            "lanes {lane} and {other} have waited, and now reach one warp operation with different \
             results of `{}`, {:#010x} and {:#010x}; a GPU would mix their groups, unless the mask \
             is taken as `{}`",
            terms.active_mask, self.last[lane], self.last[other], terms.safe_active_mask
        );
        Err(Fault::new(lane, message))
    }
}
