//! The chip that the program sees. Its name sets what code it takes. Its size is the simulator's.

use std::sync::OnceLock;

use gpuc_runtime::settings::Settings;
use gpuc_sim_amdgcn::Chip;

/// In the order of preference.
const CHIPS: [Chip; 3] = [Chip::Gfx942, Chip::Gfx90a, Chip::Gfx1100];
const SIMDS: u32 = 4;
pub const SHARED: u32 = Chip::SHARED_LIMIT as u32;

/// What the program's first code needs.
static SUGGESTED: OnceLock<Chip> = OnceLock::new();

/// Takes note of the targets of some code, in case the chip is still to be chosen.
pub fn suggest<'a>(targets: impl Iterator<Item = &'a str>) {
    let usable = Vec::from_iter(targets.filter_map(Chip::for_target));
    if let Some(chip) = CHIPS.into_iter().find(|it| usable.contains(it)) {
        let _ = SUGGESTED.set(chip);
    }
}

/// Whether no further code can change it.
pub fn is_chosen() -> bool {
    SUGGESTED.get().is_some()
}

pub fn get() -> Chip {
    let named = Settings::get().chip.as_deref().and_then(Chip::parse);
    named.unwrap_or_else(|| *SUGGESTED.get_or_init(|| CHIPS[0]))
}

/// The major version times ten, and the minor one.
pub fn number(chip: Chip) -> u32 {
    match chip {
        Chip::Gfx90a => 90,
        Chip::Gfx942 => 94,
        Chip::Gfx1100 => 110,
    }
}

/// With its features, as `gcnArchName` has them.
pub fn target(chip: Chip) -> String {
    match chip {
        Chip::Gfx90a | Chip::Gfx942 => format!("{chip}:sramecc+:xnack-"),
        Chip::Gfx1100 => chip.to_string(),
    }
}

/// How many such blocks a multiprocessor holds at once.
pub fn resident_blocks(threads: u32, registers: u32, shared: u64) -> u32 {
    let chip = get();
    // The vector registers that a SIMD has for each lane, and the unit in which a wave gets them.
    let (file, unit) = match chip {
        Chip::Gfx90a | Chip::Gfx942 => (512, 8),
        Chip::Gfx1100 => (1536, 24),
    };
    let waves = threads.div_ceil(chip.lanes());
    let by_registers = SIMDS * (file / registers.max(1).next_multiple_of(unit)) / waves;
    let by_shared = Chip::SHARED_LIMIT.checked_div(shared);
    (Settings::get().config.resident_blocks(waves * chip.lanes()))
        .min(by_registers)
        .min(by_shared.map_or(u32::MAX, |it| it as u32))
}
