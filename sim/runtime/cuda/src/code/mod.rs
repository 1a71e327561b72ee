//! From what a program hands over to decoded code.

mod built_in;
mod cubin;
mod decode;
pub mod fat_binary;
mod image;

pub use built_in::NAMES as BUILT_IN;
pub use decode::ADVICE;
pub use image::Image;
