//! The generator behind `rand`. It gives glibc's sequence for each seed, so that a program's
//! results on the device can be compared with the host's.

use bytemuck::Zeroable;

const LONG_LAG: usize = 31;
const SHORT_LAG: usize = 3;

/// An additive lagged Fibonacci generator. Zeroed, it acts as if seeded with 1.
#[derive(Clone, Copy, Zeroable)]
pub struct Generator {
    history: [u32; LONG_LAG],
    /// One more than the index of the value that was made three steps ago; zero before seeding.
    position: u32,
}

impl Generator {
    pub fn seed(&mut self, seed: u32) {
        // The history starts as Park and Miller's minimal standard sequence.
        let mut word = seed.max(1) as i32;
        for slot in &mut self.history {
            *slot = word as u32;
            word = (i64::from(word) * 16_807).rem_euclid(i32::MAX.into()) as i32;
        }
        self.position = 1;
        for _ in 0..10 * LONG_LAG {
            self.step();
        }
    }

    #[inline]
    pub fn is_seeded(&self) -> bool {
        self.position != 0
    }

    #[inline]
    pub fn draw(&mut self) -> u32 {
        if !self.is_seeded() {
            self.seed(1);
        }
        self.step() >> 1
    }

    /// Indices are reduced on use, since kernels side by side may race on an entry that was reserved.
    #[inline]
    fn step(&mut self) -> u32 {
        let recent = (self.position as usize).wrapping_sub(1) % LONG_LAG;
        let oldest = (recent + SHORT_LAG) % LONG_LAG;
        self.position = recent as u32 + 2;
        self.history[oldest] = self.history[oldest].wrapping_add(self.history[recent]);
        self.history[oldest]
    }
}

/// `rand_r`: three steps of the C standard's example generator, for 11, 10 and 10 bits.
#[inline]
pub fn draw_small(state: &mut u32) -> u32 {
    [11, 10, 10].into_iter().fold(0, |drawn, bits| {
        *state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        drawn << bits | *state >> 16 & ((1 << bits) - 1)
    })
}

/// The generator behind `drand48`, which POSIX specifies. Zeroed, it is as glibc's starts.
#[derive(Clone, Copy, Zeroable)]
pub struct Congruential {
    /// 48 bits, lowest first.
    pub value: [u16; 3],
    /// What `seed48` returns.
    pub replaced: [u16; 3],
    /// How the parameters differ from the usual ones.
    addend: u16,
    multiplier: u64,
}

impl Congruential {
    pub const MULTIPLIER: [u16; 3] = [0xe66d, 0xdeec, 5];
    pub const ADDEND: u16 = 11;

    #[inline]
    pub fn set(&mut self, value: [u16; 3], multiplier: [u16; 3], addend: u16) {
        self.value = value;
        self.multiplier = joined(multiplier) ^ joined(Self::MULTIPLIER);
        self.addend = addend ^ Self::ADDEND;
    }

    /// Moves `value` one step on with these parameters, and returns its 48 bits.
    #[inline]
    pub fn step(self, value: &mut [u16; 3]) -> u64 {
        let product = joined(*value).wrapping_mul(self.multiplier ^ joined(Self::MULTIPLIER));
        let next = product.wrapping_add((self.addend ^ Self::ADDEND).into());
        *value = [next as u16, (next >> 16) as u16, (next >> 32) as u16];
        joined(*value)
    }
}

#[inline]
fn joined([low, middle, high]: [u16; 3]) -> u64 {
    u64::from(low) | u64::from(middle) << 16 | u64::from(high) << 32
}
