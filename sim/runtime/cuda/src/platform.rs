//! NVIDIA's chip and code, for the functions that both vendors share.

use gpuc_api::abi::In;
use gpuc_api::platform::{self, Loaded, Platform};
use gpuc_runtime::launch::Shape;

use crate::chip::{Chip, DEFAULT_SHARED, WARP};
use crate::code::{ADVICE, Image};

pub struct Cuda;

impl Platform for Cuda {
    fn name(&self) -> &'static str {
        "CUDA"
    }

    fn advice(&self) -> &'static str {
        ADVICE
    }

    fn chip(&self) -> platform::Chip {
        let chip = Chip::get();
        platform::Chip {
            number: chip.number,
            warp: WARP,
            default_shared: DEFAULT_SHARED,
            most_shared: chip.most_shared(),
        }
    }

    fn most_threads(&self, registers: u32) -> u32 {
        Chip::most_threads(registers)
    }

    fn resident_blocks(&self, threads: u32, registers: u32, shared: u64) -> u32 {
        Chip::get().resident_blocks(threads, registers, shared)
    }

    fn takes(&self, shape: &Shape) -> bool {
        gpuc_chip::is_launchable(shape.blocks, shape.threads)
    }

    fn image_at(&self, start: In<u8>) -> Loaded<Box<dyn platform::Image>> {
        Ok(Box::new(Image::at(start)?))
    }

    fn image_of(&self, bytes: &[u8]) -> Loaded<Box<dyn platform::Image>> {
        Ok(Box::new(Image::of(bytes)?))
    }
}
