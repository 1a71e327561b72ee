//! Streams that are buffered on the device: opened files and `stdin`.
//!
//! The host gives each open file a small number, and [`table`] keeps its [`Stream`] under that.

#![allow(unsafe_code)]

mod buffer;
mod held;
pub mod input;
mod lock;
pub mod mode;
pub mod output;
mod stream;
pub mod table;

pub use stream::{Buffering, SEEK_CUR, SEEK_SET, Stream};
