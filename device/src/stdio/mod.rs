//! Streams, and formatted output.

pub mod arguments;
pub mod printf;
pub mod stream;
