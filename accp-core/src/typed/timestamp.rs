//! [`Timestamp`], and its spelling by RFC 3339.
//!
//! The calendar is worked in 32 bits, since a 64-bit division takes a kilobyte of flash.

use core::fmt;
use core::str::FromStr;

use super::outline::Outline;
use super::read::derived::refuse;
use super::shape::Shape;
use super::text::{Bytes, Text};
use super::{Decode, Encode, Reader, Stop, Writer};
use crate::wire::scan;
use crate::{Error, ErrorKind};

/// The longest spelling. Its zeros stand for digits.
const LAYOUT: [u8; 30] = *b"0000-00-00T00:00:00.000000000Z";
const POINT_AT: usize = "0000-00-00T00:00:00".len();
const EXPECTED: &str = "expected a time such as 2026-01-02T03:04:05Z";
const NANOS_PER_SECOND: u32 = 1_000_000_000;
const SECONDS_PER_DAY: u32 = 86_400;

/// An instant from year 0 to year 9999, to the nanosecond.
///
/// It is read from any RFC 3339 time but a leap second, and written in UTC, as Go's
/// `t.UTC().Format(time.RFC3339Nano)` does. The offset that it was read with is not kept.
///
/// ```
/// use accp_core::typed::Timestamp;
///
/// let time: Timestamp = "1970-01-01T01:00:02.500+01:00".parse()?;
/// assert_eq!((time.seconds(), time.nanos()), (2, 500_000_000));
/// assert_eq!(time.to_string(), "1970-01-01T00:00:02.5Z");
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp {
    seconds: i64,
    nanos: u32,
}

impl Timestamp {
    /// `1970-01-01T00:00:00Z`, which is also the default.
    pub const UNIX_EPOCH: Self = Self {
        seconds: 0,
        nanos: 0,
    };
    /// `0000-01-01T00:00:00Z`
    pub const MIN: Self = Self {
        seconds: -62_167_219_200,
        nanos: 0,
    };
    /// `9999-12-31T23:59:59.999999999Z`
    pub const MAX: Self = Self {
        seconds: 253_402_300_799,
        nanos: NANOS_PER_SECOND - 1,
    };

    /// The instant `nanos` after `seconds` of Unix time, if it is in range and `nanos` is under a second.
    #[inline]
    pub const fn new(seconds: i64, nanos: u32) -> Result<Self, Error> {
        match Self::checked(seconds, nanos) {
            Some(time) => Ok(time),
            None => Err(Error::new(ErrorKind::OutOfRange)
                .with_detail("expected a time from year 0 to year 9999")),
        }
    }

    #[inline]
    const fn checked(seconds: i64, nanos: u32) -> Option<Self> {
        if Self::MIN.seconds <= seconds && seconds <= Self::MAX.seconds && nanos < NANOS_PER_SECOND
        {
            Some(Self { seconds, nanos })
        } else {
            None
        }
    }

    /// Whole seconds since 1970, rounded down.
    pub const fn seconds(self) -> i64 {
        self.seconds
    }

    /// Nanoseconds after [`seconds`](Self::seconds).
    pub const fn nanos(self) -> u32 {
        self.nanos
    }

    /// Reads a time by RFC 3339.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::from_text(Text::plain(text)).map_err(|kind| Error::described(kind, text, EXPECTED))
    }

    #[inline(never)]
    fn from_text(text: Text<'_>) -> Result<Self, ErrorKind> {
        let (seconds, nanos) = Digits(text.bytes()).time().ok_or(ErrorKind::InvalidValue)?;
        Self::checked(seconds, nanos).ok_or(ErrorKind::OutOfRange)
    }

    #[inline(never)]
    fn spell(self, buffer: &mut [u8; LAYOUT.len()]) -> &str {
        // A day is 675 times 128 seconds, and 10,000 years are fewer than 2^32 times 128.
        let elapsed = (self.seconds - Self::MIN.seconds) as u64;
        let blocks = (elapsed / 128) as u32;
        let days = blocks / 675;
        let second = blocks % 675 * 128 + (elapsed % 128) as u32;
        // A month has just under 30.437 days on average, so the estimate is never too early.
        let mut month = days * 1000 / 30_437 + 1;
        while days_before(month) > days {
            month -= 1;
        }
        let day = days - days_before(month) + 1;
        // Each is a run of fields: 20260102, 30405.
        let date = (month / 12 * 100 + month % 12 + 1) * 100 + day;
        let time = (second / 3600 * 100 + second / 60 % 60) * 100 + second % 60;

        *buffer = LAYOUT;
        let mut places = buffer.iter_mut().rev().filter(|place| **place == b'0');
        for (mut number, count) in [(self.nanos, 9), (time, 6), (date, 8)] {
            for place in places.by_ref().take(count) {
                *place += (number % 10) as u8;
                number /= 10;
            }
        }
        let mut end = LAYOUT.len() - 1;
        while end > POINT_AT && matches!(buffer.get(end - 1), Some(b'0' | b'.')) {
            end -= 1;
        }
        if let Some(zone) = buffer.get_mut(end) {
            *zone = b'Z';
        }
        scan::utf8(buffer.get(..end + 1).unwrap_or(&[])).unwrap_or("")
    }
}

/// The days from the start of year 0 to the start of a month, which is counted from there too.
#[inline(never)]
fn days_before(month: u32) -> u32 {
    /// What the sum below comes to for January of year 0.
    const FIRST_DAY: u32 = 146_037;
    // Years that start in March have their leap day last. Starting 400 years early keeps them positive.
    let from_march = month + 400 * 12 - 2;
    let year = from_march / 12;
    // From March, every five months have 153 days: 31, 30, 31, 30, 31.
    let in_year = (153 * (from_march % 12) + 2) / 5;
    365 * year + year / 4 - year / 100 + year / 400 + in_year - FIRST_DAY
}

/// The text of a time that is being read.
struct Digits<'a>(Bytes<'a>);

impl Digits<'_> {
    /// Unix time, and nanoseconds.
    #[inline(always)]
    fn time(&mut self) -> Option<(i64, u32)> {
        let year = self.field(99, None)? * 100 + self.field(99, Some(b'-'))?;
        let month = year * 12 + self.field(12, Some(b'-'))?.checked_sub(1)?;
        let days = days_before(month) + self.field(31, Some(b'T'))?.checked_sub(1)?;
        (days < days_before(month + 1)).then_some(())?;
        let second = self.clock(Some(b':'))? + self.field(59, None)?;
        let (nanos, zone) = self.fraction()?;
        let offset = match zone {
            b'Z' | b'z' => 0,
            b'+' => self.clock(None)? as i32,
            b'-' => -(self.clock(None)? as i32),
            _ => return None,
        };
        let midnight = Timestamp::MIN.seconds + i64::from(days) * i64::from(SECONDS_PER_DAY);
        let seconds = midnight + i64::from(second as i32 - offset);
        self.0.next().is_none().then_some((seconds, nanos))
    }

    /// Two digits that come to no more than `most`, and then `mark` in either case.
    #[inline(never)]
    fn field(&mut self, most: u32, mark: Option<u8>) -> Option<u32> {
        let mut value = 0;
        for _ in 0..2 {
            value = value * 10 + char::from(self.0.next()?).to_digit(10)?;
        }
        let is_marked =
            mark.is_none() || self.0.next().map(|byte| byte.to_ascii_uppercase()) == mark;
        (is_marked && value <= most).then_some(value)
    }

    /// Hours and minutes, as seconds.
    #[inline(never)]
    fn clock(&mut self, mark: Option<u8>) -> Option<u32> {
        Some((self.field(23, Some(b':'))? * 60 + self.field(59, mark)?) * 60)
    }

    /// Nanoseconds, and the byte after them. A finer time is refused, since it would be cut.
    #[inline(always)]
    fn fraction(&mut self) -> Option<(u32, u8)> {
        let mut next = self.0.next()?;
        let mut nanos = 0;
        let mut weight = NANOS_PER_SECOND;
        if next == b'.' {
            next = self.0.next().filter(u8::is_ascii_digit)?;
            while next.is_ascii_digit() {
                weight /= 10;
                (weight > 0 || next == b'0').then_some(())?;
                nanos += u32::from(next - b'0') * weight;
                next = self.0.next()?;
            }
        }
        Some((nanos, next))
    }
}

impl FromStr for Timestamp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.spell(&mut [0; _]))
    }
}

impl fmt::Debug for Timestamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Encode for Timestamp {
    const MAX_LEN: Option<usize> = Some(LAYOUT.len());
    const SHAPE: Shape = Shape::Text(LAYOUT.len());
    const OUTLINE: Outline = Outline::Timestamp;

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        self.spell(&mut [0; _]).write_to(writer)
    }
}

impl<'a> Decode<'a> for Timestamp {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let text = reader.text(EXPECTED)?;
        Self::from_text(text).map_err(|kind| refuse(reader, kind, EXPECTED))
    }
}
