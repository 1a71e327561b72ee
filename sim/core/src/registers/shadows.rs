//! Which registers hold undefined values. Most of the time none does, and that is quick to see.

use super::{Registers, Row};
use crate::mask::{Mask, lanes_of};
use crate::shadow::Shadow;

#[derive(Default)]
pub struct Shadows {
    /// For each row of all frames, the lanes whose value is not wholly defined.
    lanes: Vec<Mask>,
    /// How many of those sets are not empty.
    count: usize,
    /// One for each value. It means something only for those lanes.
    cells: Vec<Shadow>,
}

impl Registers<'_> {
    #[inline(always)]
    pub fn has_undefined(&self) -> bool {
        self.values.shadows.count != 0
    }

    /// The lanes, active or not, in which some bit of a register is undefined.
    #[inline(always)]
    pub fn undefined_lanes(&self, row: Row) -> Mask {
        match self.values.shadows.lanes.get(self.frame + row.index()) {
            Some(&lanes) if !row.is_constant() => lanes,
            _ => 0,
        }
    }

    /// The active lanes in which any of these registers is not wholly defined.
    #[inline(always)]
    pub fn any_undefined(&self, rows: &[Row]) -> Mask {
        if !self.has_undefined() {
            return 0;
        }
        (rows.iter()).fold(0, |lanes, &row| lanes | self.undefined_lanes(row)) & self.mask
    }

    #[inline(always)]
    pub fn shadow(&self, row: Row, lane: usize) -> Shadow {
        if self.has_undefined() && self.undefined_lanes(row) >> lane & 1 != 0 {
            self.values.shadows.cells[self.start(row) + lane]
        } else {
            Shadow::default()
        }
    }

    #[inline(always)]
    pub fn set_shadow(&mut self, row: Row, lane: usize, shadow: Shadow) {
        if shadow.is_defined() {
            self.define_lanes(row, 1 << lane);
        } else {
            self.undefine(row, lane, shadow);
        }
    }

    fn undefine(&mut self, row: Row, lane: usize, shadow: Shadow) {
        let (index, cell) = (self.frame + row.index(), self.start(row) + lane);
        let shadows = &mut self.values.shadows;
        if shadows.lanes.len() <= index {
            shadows.lanes.resize(index + 1, 0);
            (shadows.cells).resize((index + 1) * self.width, Shadow::default());
        }
        shadows.count += usize::from(shadows.lanes[index] == 0);
        shadows.lanes[index] |= 1 << lane;
        shadows.cells[cell] = shadow;
    }

    #[inline(always)]
    pub fn define_lanes(&mut self, row: Row, lanes: Mask) {
        let shadows = &mut self.values.shadows;
        if shadows.count != 0
            && let Some(undefined) = shadows.lanes.get_mut(self.frame + row.index())
            && *undefined & lanes != 0
        {
            *undefined &= !lanes;
            shadows.count -= usize::from(*undefined == 0);
        }
    }

    /// Marks a register as defined in the active lanes.
    #[inline(always)]
    pub fn define(&mut self, row: Row) {
        self.define_lanes(row, self.mask);
    }

    /// The same for the first `rows` of the frame.
    #[inline]
    pub fn define_frame(&mut self, rows: u32) {
        if self.has_undefined() {
            let known = self.values.shadows.lanes.len().saturating_sub(self.frame);
            (0..rows.min(known as u32)).for_each(|index| self.define(Row::register(index)));
        }
    }

    /// Copies a register and its shadow, in the active lanes.
    #[inline]
    pub fn copy(&mut self, to: Row, from: Row) {
        self.map(&[to, from], &|[value]| value);
        if self.has_undefined() {
            self.copy_shadows(to, from);
        }
    }

    pub fn copy_shadows(&mut self, to: Row, from: Row) {
        let undefined = self.any_undefined(&[from]);
        self.define_lanes(to, self.mask & !undefined);
        lanes_of(undefined).for_each(|lane| self.undefine(to, lane, self.shadow(from, lane)));
    }
}
