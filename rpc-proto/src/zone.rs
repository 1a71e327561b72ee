//! The host's answers about its time zone. Each is one word whose top bit is clear.
//!
//! The host numbers the abbreviations that it meets, such as `CEST`, and the device fetches each
//! once.

/// How many abbreviations can have numbers.
pub const MAX_NAMES: usize = 1 << u8::BITS;
/// The size of an abbreviation, which is ASCII and ends with at least one NUL.
pub const NAME_WORDS: usize = 4;
/// Keeps the answer to [`MakeTime`](crate::system::Request::MakeTime) from being negative.
pub const SHIFT_BIAS: i64 = 1 << 40;

/// Offsets from UTC are under 26 hours, which takes 18 bits.
const OFFSET_BITS: u32 = 24;

fn pack_offset(seconds: i32) -> u64 {
    u64::from(seconds.cast_unsigned()) & ((1 << OFFSET_BITS) - 1)
}

fn unpack_offset(word: u64) -> i32 {
    let unused = i32::BITS - OFFSET_BITS;
    (word as i32) << unused >> unused
}

fn pack_names([standard, daylight]: [u8; 2]) -> u64 {
    u64::from(standard) << 24 | u64::from(daylight) << 32
}

fn unpack_names(word: u64) -> [u8; 2] {
    [(word >> 24) as u8, (word >> 32) as u8]
}

/// What `tzset` sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone {
    /// `timezone`.
    pub seconds_west: i32,
    /// `tzname`.
    pub names: [u8; 2],
    /// `daylight`.
    pub has_daylight: bool,
}

impl Zone {
    pub fn to_word(self) -> u64 {
        pack_offset(self.seconds_west) | pack_names(self.names) | u64::from(self.has_daylight) << 40
    }

    #[inline]
    pub fn from_word(word: u64) -> Self {
        Self {
            seconds_west: unpack_offset(word),
            names: unpack_names(word),
            has_daylight: word >> 40 & 1 != 0,
        }
    }
}

/// How local time differs from UTC at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalTime {
    /// `tm_gmtoff`.
    pub seconds_east: i32,
    /// `tzname`, which in glibc follows the last time that was converted.
    pub names: [u8; 2],
    /// `tm_zone`.
    pub name: u8,
    /// How many leap seconds there have been, in the zones that count them.
    pub leap_seconds: i8,
    /// Whether this is one, so that `tm_sec` is 60.
    pub is_leap_second: bool,
    /// `tm_isdst`.
    pub is_daylight: bool,
}

impl LocalTime {
    pub fn to_word(self) -> u64 {
        pack_offset(self.seconds_east)
            | pack_names(self.names)
            | u64::from(self.name) << 40
            | u64::from(self.leap_seconds.cast_unsigned()) << 48
            | u64::from(self.is_leap_second) << 56
            | u64::from(self.is_daylight) << 57
    }

    #[inline]
    pub fn from_word(word: u64) -> Self {
        Self {
            seconds_east: unpack_offset(word),
            names: unpack_names(word),
            name: (word >> 40) as u8,
            leap_seconds: (word >> 48) as i8,
            is_leap_second: word >> 56 & 1 != 0,
            is_daylight: word >> 57 & 1 != 0,
        }
    }
}
