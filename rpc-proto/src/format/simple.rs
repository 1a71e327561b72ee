//! What the server needs to know of a conversion to plan a format. The device uses none of this.

use super::spec::{Length, Spec, flag};

/// What fills a field up to its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Padding {
    SpacesBefore,
    /// The flag `-`.
    SpacesAfter,
    /// The flag `0`.
    Zeros,
}

/// A conversion with no `*`, no position, and no flag but `-` or `0`.
#[derive(Clone, Copy, Debug)]
pub struct SimpleSpec {
    pub padding: Padding,
    pub width: usize,
    pub precision: Option<usize>,
    pub length: Length,
    pub conversion: u8,
}

impl Spec {
    #[inline]
    pub fn simple(&self) -> Option<SimpleSpec> {
        let is_simple =
            self.position == 0 && !self.has(!(flag::LEFT | flag::ZERO | flag::PRECISION));
        is_simple.then_some(SimpleSpec {
            padding: match (self.has(flag::LEFT), self.has(flag::ZERO)) {
                (true, _) => Padding::SpacesAfter,
                (false, true) => Padding::Zeros,
                (false, false) => Padding::SpacesBefore,
            },
            width: self.width as usize,
            precision: self.precision(),
            length: self.length,
            conversion: self.conversion,
        })
    }
}
