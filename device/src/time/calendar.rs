//! The proleptic Gregorian calendar.

#![allow(unsafe_code)]

use core::ffi::CStr;

use bytemuck::Zeroable;

use crate::errno::EOVERFLOW;
use crate::string::Str;

const DAY: i64 = 86_400;
/// The calendar repeats after 400 years, which have this many days.
const ERA_DAYS: i64 = 146_097;
/// Days from 1 March of year 0 to 1 January 1970. Years that start in March end with the leap day.
const EPOCH_DAYS: i64 = 719_468;

/// C's `struct tm`, with glibc's two last fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Tm {
    pub second: i32,
    pub minute: i32,
    pub hour: i32,
    /// From 1.
    pub day: i32,
    /// From 0.
    pub month: i32,
    /// From 1900.
    pub year: i32,
    /// From Sunday.
    pub weekday: i32,
    /// From 0.
    pub year_day: i32,
    pub daylight: i32,
    pub offset: i64,
    pub zone: Option<Str<'static>>,
}

// SAFETY: its fields are integers and a pointer that may be null.
unsafe impl Zeroable for Tm {}

/// Days from 1970 to the first of a month, which counts from January and may be out of range.
fn days_to(year: i64, month: i64) -> i64 {
    let since_march = year * 12 + month - 2;
    let (year, month) = (since_march.div_euclid(12), since_march.rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    // From March, every five months have 153 days.
    365 * year + leap_days + (153 * month + 2) / 5 - EPOCH_DAYS
}

/// Of a day that counts from 1970.
pub fn weekday(days: i64) -> i32 {
    (days + 4).rem_euclid(7) as i32
}

pub fn days_in_year(year: i64) -> i64 {
    365 + i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0))
}

impl Tm {
    /// The error is `EOVERFLOW`, for a year that does not fit.
    pub fn at(seconds: i64, zone: &'static CStr) -> Result<Self, i32> {
        let (days, time) = (seconds.div_euclid(DAY), seconds.rem_euclid(DAY) as i32);
        // Months of the mean length are never more than a few days off, so this is at most one over.
        let mut months = ((days + 5) * 4800).div_euclid(ERA_DAYS);
        if days_to(1970, months) > days {
            months -= 1;
        }
        let year = 1970 + months.div_euclid(12);
        Ok(Self {
            second: time % 60,
            minute: time / 60 % 60,
            hour: time / 3600,
            day: (days - days_to(1970, months)) as i32 + 1,
            month: months.rem_euclid(12) as i32,
            year: (year - 1900).try_into().map_err(|_| EOVERFLOW)?,
            weekday: weekday(days),
            year_day: (days - days_to(year, 0)) as i32,
            daylight: 0,
            offset: 0,
            zone: Some(zone.into()),
        })
    }

    pub fn full_year(&self) -> i64 {
        i64::from(self.year) + 1900
    }

    /// Days from 1970 to a day of this year.
    pub fn day_number(&self, month: i32, day: i32) -> i64 {
        days_to(self.full_year(), month.into()) + i64::from(day) - 1
    }

    /// Seconds since 1970. Any field may be out of its range.
    pub fn seconds(&self) -> i64 {
        self.day_number(self.month, self.day) * DAY
            + i64::from(self.hour) * 3600
            + i64::from(self.minute) * 60
            + i64::from(self.second)
    }

    /// The ISO 8601 year and week, which are those of the week's Thursday.
    pub fn iso_week(&self) -> (i64, i64) {
        let year = self.full_year();
        let thursday = i64::from(self.year_day) + 3 - (i64::from(self.weekday) + 6).rem_euclid(7);
        if thursday < 0 {
            (year - 1, (thursday + days_in_year(year - 1)) / 7 + 1)
        } else if thursday >= days_in_year(year) {
            (year + 1, 1)
        } else {
            (year, thursday / 7 + 1)
        }
    }
}
