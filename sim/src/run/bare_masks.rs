//! Finds lanes that a chip would mix up in a warp operation.
//!
//! `ptxas` takes a *bare* mask, which is the very result of `activemask`, to be the same in all
//! lanes that run together. That is untrue once two groups have waited and woken at one address.

use super::groups::Group;
use super::turn::Turn;
use crate::error::{Checked, Fault};
use crate::lanes::{WARP_SIZE, first_lane, lanes_of};

#[derive(Default)]
pub struct BareMasks {
    /// The last that each lane has taken.
    last: [u32; WARP_SIZE],
    /// The lanes that have slept or spun since then.
    waited: u32,
}

impl BareMasks {
    pub fn note_taken(&mut self, mask: u32) {
        lanes_of(mask).for_each(|lane| self.last[lane] = mask);
        self.waited &= !mask;
    }

    pub fn note_wait(&mut self, lanes: u32) {
        self.waited |= lanes;
    }
}

impl Turn<'_> {
    /// For a group that stands at a warp operation.
    pub(super) fn check_bare_masks(&mut self, group: Group) -> Checked {
        let mut suspects = 0;
        for lane in lanes_of(group.mask & self.bare_masks.waited) {
            suspects |= u32::from(self.members(group, lane) == self.bare_masks.last[lane]) << lane;
        }
        let mask = |lane: usize| self.bare_masks.last[lane];
        let Some(other) = lanes_of(suspects).find(|&it| mask(it) != mask(first_lane(suspects)))
        else {
            return Ok(());
        };
        let lane = first_lane(suspects);
        let message = format!(
            "lanes {lane} and {other} have waited, and now reach one warp operation with different \
             results of `activemask`, {:#010x} and {:#010x}; a GPU would mix their groups, unless \
             the mask is taken as `activemask | %lanemask_eq`",
            mask(lane),
            mask(other)
        );
        Err(Fault::new(lane, message))
    }
}
