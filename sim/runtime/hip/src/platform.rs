//! AMD's chip and code, for the functions that both vendors share.

use gpuc_api::abi::In;
use gpuc_api::platform::{self, Loaded, Platform};
use gpuc_chip::{MAX_BLOCK_THREADS, volume};
use gpuc_runtime::launch::Shape;

use crate::image::{ADVICE, Image};
use crate::{bundle, chip};

pub struct Hip;

impl Platform for Hip {
    fn name(&self) -> &'static str {
        "HIP"
    }

    fn advice(&self) -> &'static str {
        ADVICE
    }

    fn chip(&self) -> platform::Chip {
        let chip = chip::get();
        platform::Chip {
            number: chip::number(chip),
            warp: chip.lanes(),
            default_shared: chip::SHARED,
            most_shared: chip::SHARED,
        }
    }

    /// The compiler has fitted the registers to the kernel's largest block.
    fn most_threads(&self, _registers: u32) -> u32 {
        MAX_BLOCK_THREADS
    }

    fn resident_blocks(&self, threads: u32, registers: u32, shared: u64) -> u32 {
        chip::resident_blocks(threads, registers, shared)
    }

    /// The chip counts the threads along each axis in 32 bits.
    fn takes(&self, shape: &Shape) -> bool {
        let mut axes = shape.blocks.into_iter().zip(shape.threads);
        axes.all(|(blocks, threads)| blocks.checked_mul(threads).is_some_and(|it| it != 0))
            && volume(shape.threads) <= MAX_BLOCK_THREADS.into()
    }

    fn image_at(&self, start: In<u8>) -> Loaded<Box<dyn platform::Image>> {
        self.image_of(bundle::at(start)?)
    }

    fn image_of(&self, bytes: &[u8]) -> Loaded<Box<dyn platform::Image>> {
        Ok(Box::new(Image::of(bytes)?))
    }
}
