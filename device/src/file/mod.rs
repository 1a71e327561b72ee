//! Streams that are buffered on the device: opened files and `stdin`.
//!
//! The host gives each open file a small number, and [`table`] keeps its [`Stream`] under that.

#![allow(unsafe_code)]

mod buffer;
mod handle;
mod host_buffer;
pub mod input;
mod lock;
pub mod mode;
pub mod output;
mod stream;
pub mod table;

pub use handle::{File, STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT};
pub use stream::{Buffering, SEEK_SET, Stream};
