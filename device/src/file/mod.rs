//! Streams that are buffered on the device: opened files, `stdin` and streams on memory.
//!
//! The host gives each open file a small number, and [`table`] keeps its [`Stream`] under that.

#![allow(unsafe_code)]

mod buffer;
mod handle;
mod host_buffer;
pub mod input;
mod lock;
pub mod memory;
pub mod mode;
pub mod orientation;
pub mod output;
pub mod owner;
mod stream;
pub mod table;
pub mod wide;

pub use handle::{File, STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT};
pub use stream::{Buffering, SEEK_SET, Stream};
