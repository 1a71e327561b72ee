//! Dates, their text, and the host's time zone.

pub mod asctime;
pub mod calendar;
pub mod strftime;
pub mod strptime;
pub mod zone;
