//! Functions that always give the nearest number of their format.
//!
//! Each follows Ziv's strategy. An estimate with a known error decides the rounding, unless it is next
//! to a tie. Those few inputs go on to a slower method that is precise enough for any of them.

pub mod double;
pub mod estimate;
pub mod fixed;
pub mod precise;
pub mod single;
