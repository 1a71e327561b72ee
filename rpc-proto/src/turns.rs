//! What the linker and the library agree on, to make the lanes of a wave take turns at a lock.

/// Why a lane stops, and lets the library decide who runs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Stop {
    /// It may have unlocked, or lanes that have gone different ways join here.
    Join,
    /// It may be about to take a lock, which it does alone.
    Lock,
    /// It is about to reach a barrier or a warp operation, so even a lock's holder must wait.
    Meet,
    /// It is about to return.
    Leave,
}

/// Stands for a position, where a lane may not go on yet.
pub const NO_TURN: u32 = u32::MAX;
/// The size of the zeroed variable that a function keeps for the library.
pub const STATE_BYTES: usize = 16;
