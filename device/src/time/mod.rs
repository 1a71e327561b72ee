//! Dates, and their text. The only time zone is UTC.

pub mod calendar;
pub mod strftime;
