//! A calendar day, which is all that waivers need to know of time.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;

/// A day, written as 2027-03-01.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(with = "String", inline, extend("format" = "date"))]
pub struct Date {
    year: u16,
    month: u8,
    day: u8,
}

impl Date {
    /// `None` if the calendar has no such day.
    pub fn new(year: u16, month: u8, day: u8) -> Option<Self> {
        let is_leap =
            year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let days = match month {
            1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
            4 | 6 | 9 | 11 => 30,
            2 => 28 + u8::from(is_leap),
            _ => return None,
        };
        (1..=days).contains(&day).then_some(Self { year, month, day })
    }
}

impl FromStr for Date {
    type Err = String;

    /// Reads a date whose year comes first, as no other order is safe. A time after it is dropped.
    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let date = text.trim().split(['T', ' ']).next()?;
            let mut parts = date.splitn(3, ['-', '/', '.']);
            let year = parts.next().filter(|year| year.len() == 4)?;
            Self::new(year.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?)
        };
        read().ok_or_else(|| "expected a date as YYYY-MM-DD, such as 2027-03-01".into())
    }
}

impl fmt::Display for Date {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}
