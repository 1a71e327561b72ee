//! Streams, and formatted output.

pub mod arguments;
pub mod closed;
pub mod formatter;
pub mod printf;
pub mod stream;
pub mod wide;
