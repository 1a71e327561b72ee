//! The chips that are simulated.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chip {
    Gfx90a,
    Gfx942,
    Gfx1100,
}

impl Chip {
    pub const ALL: [Self; 3] = [Self::Gfx90a, Self::Gfx942, Self::Gfx1100];
    /// The most shared memory that a block can have on any of them.
    pub const SHARED_LIMIT: u64 = 64 << 10;

    pub fn name(self) -> &'static str {
        match self {
            Self::Gfx90a => "gfx90a",
            Self::Gfx942 => "gfx942",
            Self::Gfx1100 => "gfx1100",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }

    /// The one that runs a target's code. The target may be generic, and may have features.
    pub fn for_target(target: &str) -> Option<Self> {
        match target.split(':').next()? {
            "gfx9-4-generic" => Some(Self::Gfx942),
            "gfx11-generic" => Some(Self::Gfx1100),
            name => Self::parse(name),
        }
    }

    /// The lanes of a wave, unless the code asks for others.
    pub fn lanes(self) -> u32 {
        if self.is_gfx11() { 32 } else { 64 }
    }

    pub(crate) fn is_gfx11(self) -> bool {
        self == Self::Gfx1100
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
