//! `strptime` in the C locale. Like glibc's, it works out the fields that follow from those it reads.

use super::calendar::{Tm, days_in_year, weekday};
use super::strftime::{MONTHS, WEEKDAYS, compound};
use super::zone;
use crate::convert::{Reader, Source, is_space};
use crate::string::Str;

/// What the text has given, besides the fields themselves.
#[derive(Default)]
struct Seen {
    /// A year, a month or a day of the month.
    date: bool,
    month: bool,
    day: bool,
    weekday: bool,
    year_day: bool,
    short_year: bool,
    century: Option<i32>,
    /// Its number, and the weekday that starts it.
    week: Option<(i32, i32)>,
    clock_hour: bool,
    afternoon: bool,
}

struct Parser<'a, 'b> {
    text: Reader<'a, u8>,
    tm: &'b mut Tm,
    seen: Seen,
}

impl Parser<'_, '_> {
    /// It stops before a digit with which the number would have to be too large.
    #[inline(never)]
    fn number(&mut self, least: i32, most: i32) -> Option<i32> {
        self.text.skip_space();
        let (mut value, mut room) = (self.text.digit(10)? as i32, most / 10);
        while room != 0
            && value * 10 <= most
            && let Some(digit) = self.text.digit(10)
        {
            (value, room) = (value * 10 + digit as i32, room / 10);
        }
        (least..=most).contains(&value).then_some(value)
    }

    /// The index of one of `names`, given whole or by its first three letters, in either case.
    #[inline(never)]
    fn name(&mut self, names: &[u8]) -> Option<i32> {
        let mut names = (0..).zip(names.split(|&byte| byte == b' '));
        names.find_map(|(index, name)| {
            let is_same = |&(own, given): &(&u8, u8)| own.eq_ignore_ascii_case(&given);
            let same = name.iter().zip(self.text.next).take_while(is_same).count();
            let len = if same == name.len() { same } else { 3 };
            (same >= len).then(|| {
                self.text.next.nth(len - 1);
                index
            })
        })
    }

    fn digits(&mut self) -> Option<i64> {
        let mut value = i64::from(self.text.digit(10)?);
        while let Some(digit) = self.text.digit(10) {
            value = value.wrapping_mul(10).wrapping_add(digit.into());
        }
        Some(value)
    }

    /// `Z`, or a sign and the hours, perhaps with minutes. The result is in seconds.
    fn offset(&mut self) -> Option<i64> {
        self.text.skip_space();
        let sign = self.text.take_if(|it| matches!(it, b'Z' | b'+' | b'-'))?;
        if sign == b'Z' {
            return Some(0);
        }
        let pair = |text: &mut Reader<u8>| Some(10 * text.digit(10)? + text.digit(10)?);
        let hours = pair(&mut self.text)?;
        let mut rest = Reader::new(self.text.next);
        rest.eat(b':');
        let mut minutes = 0;
        if rest.peek().is_some_and(|it| it.is_ascii_digit()) {
            minutes = pair(&mut rest).filter(|&minutes| minutes < 60)?;
            self.text = rest;
        }
        let seconds = i64::from(hours * 3600 + minutes * 60);
        Some(if sign == b'-' { -seconds } else { seconds })
    }

    fn literal(&mut self, wanted: u8) -> Option<()> {
        if is_space(wanted) {
            self.text.skip_space();
            return Some(());
        }
        self.text.take_if(|it| it == wanted).map(drop)
    }

    /// Reads a conversion that is not a compound.
    #[inline(never)]
    fn convert(&mut self, conversion: u8) -> Option<()> {
        match conversion {
            b'a' | b'A' => self.tm.weekday = self.name(WEEKDAYS)?,
            b'b' | b'B' | b'h' => self.tm.month = self.name(MONTHS)?,
            b'C' => self.seen.century = Some(self.number(0, 99)?),
            b'd' | b'e' => self.tm.day = self.number(1, 31)?,
            b'g' => _ = self.number(0, 99)?,
            b'G' => _ = self.digits()?,
            b'H' | b'k' => self.tm.hour = self.number(0, 23)?,
            b'I' | b'l' => self.tm.hour = self.number(1, 12)? % 12,
            b'j' => self.tm.year_day = self.number(1, 366)? - 1,
            b'm' => self.tm.month = self.number(1, 12)? - 1,
            b'M' => self.tm.minute = self.number(0, 59)?,
            b'n' | b't' => self.text.skip_space(),
            b'p' => self.seen.afternoon = self.name(b"AM PM")? == 1,
            b's' => *self.tm = zone::local_time(self.digits()?).ok()?,
            b'S' => self.tm.second = self.number(0, 61)?,
            b'u' => self.tm.weekday = self.number(1, 7)? % 7,
            b'U' => self.seen.week = Some((self.number(0, 53)?, 0)),
            b'V' => _ = self.number(0, 53)?,
            b'w' => self.tm.weekday = self.number(0, 6)?,
            b'W' => self.seen.week = Some((self.number(0, 53)?, 1)),
            b'y' => self.tm.year = (self.number(0, 99)? + 31) % 100 + 69,
            b'Y' => self.tm.year = self.number(0, 9999)? - 1900,
            b'z' => self.tm.offset = self.offset()?,
            b'Z' => {
                self.text.skip_space();
                self.text.next = self.text.next.rest_from(is_space);
            }
            b'%' => self.literal(b'%')?,
            _ => return None,
        }
        self.seen.note(conversion);
        Some(())
    }

    /// Works out the fields that the text has only implied.
    fn finish(Self { tm, seen, .. }: Self) {
        if seen.clock_hour && seen.afternoon {
            tm.hour = tm.hour.wrapping_add(12);
        }
        if let Some(century) = seen.century {
            tm.year = (century - 19) * 100 + if seen.short_year { tm.year % 100 } else { 0 };
        }
        let (year, new_year) = (tm.full_year(), tm.day_number(0, 1));
        let set_date = |tm: &mut Tm| {
            let days = new_year + i64::from(tm.year_day);
            let is_in_year = (0..days_in_year(year)).contains(&tm.year_day.into());
            if is_in_year && let Ok(date) = Tm::at(days * 86_400, c"") {
                tm.month = if seen.month { tm.month } else { date.month };
                tm.day = if seen.day { tm.day } else { date.day };
            }
        };
        if seen.date && !seen.weekday && seen.year_day {
            set_date(tm);
        }
        if seen.date && (0..12).contains(&tm.month) {
            let days = tm.day_number(tm.month, tm.day);
            tm.weekday = if seen.weekday {
                tm.weekday
            } else {
                weekday(days)
            };
            if !seen.year_day {
                tm.year_day = (days - new_year) as i32;
            }
        }
        if let Some((week, first)) = seen.week.filter(|_| seen.weekday) {
            if !seen.year_day {
                let first_week = (first + 7 - weekday(new_year)) % 7;
                tm.year_day = first_week + 7 * (week - 1) + (tm.weekday + 7 - first) % 7;
            }
            set_date(tm);
        }
    }
}

impl Seen {
    fn note(&mut self, conversion: u8) {
        self.month |= matches!(conversion, b'b' | b'B' | b'h' | b'm');
        self.day |= matches!(conversion, b'd' | b'e');
        self.date |= self.month || self.day || matches!(conversion, b'C' | b'y' | b'Y');
        self.weekday |= matches!(conversion, b'a' | b'A' | b'u' | b'w');
        self.year_day |= conversion == b'j';
        match conversion {
            b'y' | b'Y' => self.short_year = conversion == b'y',
            b'H' | b'k' | b'I' | b'l' => self.clock_hour = matches!(conversion, b'I' | b'l'),
            _ => {}
        }
    }
}

/// Returns the rest of the text, or `None` if it does not fit the format.
#[inline(never)]
pub fn strptime<'a>(text: Str<'a>, format: Str, tm: &mut Tm) -> Option<Str<'a>> {
    let (text, mut format, seen) = (Reader::new(text), Reader::new(format), Seen::default());
    let mut parser = Parser { text, tm, seen };
    while let Some(byte) = format.take(Some) {
        if byte != b'%' {
            parser.literal(byte)?;
            continue;
        }
        // The flags and widths of `strftime` mean nothing here, and there are no eras.
        format.next = (format.next).rest_from(|it| !it.is_ascii_digit() && !b"_-^#".contains(&it));
        format.take_if(|it| matches!(it, b'E' | b'O'));
        let conversion = format.take(Some)?;
        match compound(conversion) {
            Some(parts) => parts.iter().try_for_each(|&part| match part {
                b'A'.. => parser.convert(part),
                _ => parser.literal(part),
            }),
            None => parser.convert(conversion),
        }?;
    }
    let rest = parser.text.next;
    Parser::finish(parser);
    Some(rest)
}
