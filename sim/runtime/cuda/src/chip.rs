//! The chip that the program sees. Its name sets what code it takes and how much shared memory it
//! has. Its size is the simulator's.

use std::sync::OnceLock;

use gpuc_chip::{MAX_BLOCK_THREADS, Reach, Sm};
use gpuc_runtime::settings::Settings;

pub const WARP: u32 = 32;
pub const REGISTERS: u32 = 64 << 10;
/// What a block can have unless its kernel asks for more.
pub const DEFAULT_SHARED: u32 = 48 << 10;
const DEFAULT_CHIP: u32 = 90;

/// What the program's code needs, if the default will not do.
static SUGGESTED: OnceLock<u32> = OnceLock::new();

#[derive(Clone, Copy)]
pub struct Chip {
    /// The compute capability times ten.
    pub number: u32,
}

/// Takes note of the targets of a binary's PTX, in case the chip is still to be chosen.
pub fn suggest(targets: &[Sm]) {
    let oldest = targets.iter().map(|it| it.number).min();
    if let Some(oldest) =
        oldest.filter(|_| !targets.iter().any(|it| it.runs_on(DEFAULT_CHIP, false)))
    {
        let _ = SUGGESTED.set(oldest);
    }
}

impl Chip {
    pub fn get() -> Self {
        let named = Settings::get().chip.as_deref().and_then(Sm::parse);
        let number = named.map_or_else(|| *SUGGESTED.get_or_init(|| DEFAULT_CHIP), |it| it.number);
        Self { number }
    }

    pub fn shared_per_multiprocessor(self) -> u32 {
        self.most_shared() + self.reserved_shared()
    }

    /// What the driver keeps of each block's shared memory.
    pub fn reserved_shared(self) -> u32 {
        if self.number >= 80 { 1 << 10 } else { 0 }
    }

    pub fn most_shared(self) -> u32 {
        let (number, reach) = (self.number, Reach::Exact);
        Sm { number, reach }.shared_limit() as u32
    }

    /// Each quarter of a multiprocessor has its own registers, which go to a warp in units of 256.
    fn warps_with(registers: u32) -> u32 {
        4 * (REGISTERS / 4 / (WARP * registers.max(1)).next_multiple_of(256))
    }

    /// The largest block whose threads can each have that many registers.
    pub fn most_threads(registers: u32) -> u32 {
        MAX_BLOCK_THREADS.min(WARP * Self::warps_with(registers))
    }

    /// How many such blocks a multiprocessor holds at once.
    pub fn resident_blocks(self, threads: u32, registers: u32, shared: u64) -> u32 {
        let (warps, unit) = (
            threads.div_ceil(WARP),
            if self.number < 80 { 256 } else { 128 },
        );
        let shared = (shared + u64::from(self.reserved_shared())).next_multiple_of(unit);
        let by_shared = u64::from(self.shared_per_multiprocessor()).checked_div(shared);
        (Settings::get().config.resident_blocks(warps * WARP))
            .min(Self::warps_with(registers) / warps)
            .min(by_shared.map_or(u32::MAX, |it| it as u32))
    }
}
