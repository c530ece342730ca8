//! The protocol's error codes.

use core::fmt;

use crate::wire::scan::stored_text;

/// A protocol error code, such as `E1001`. A code that this version does not know is carried as it
/// is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ErrorCode(u16);

include!(concat!(env!("OUT_DIR"), "/error_codes.rs"));

impl ErrorCode {
    /// The code with this number, which has at most four digits.
    pub const fn from_number(number: u16) -> Option<Self> {
        if number <= 9999 {
            Some(Self(number))
        } else {
            None
        }
    }

    /// Reads `E` and four digits.
    pub fn parse(text: &str) -> Option<Self> {
        let [b'E', digits @ ..] = *<&[u8; 5]>::try_from(text.as_bytes()).ok()? else {
            return None;
        };
        crate::digits::parse(&digits).map(|number| Self(number as u16))
    }

    /// The digits of the code, as a number.
    pub const fn number(self) -> u16 {
        self.0
    }

    /// The code as it is written, in ASCII.
    pub fn to_bytes(self) -> [u8; 5] {
        let digit = |unit: u16| -> u8 { b'0' + (self.0 / unit % 10) as u8 };
        [b'E', digit(1000), digit(100), digit(10), digit(1)]
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(stored_text(&self.to_bytes()))
    }
}

impl fmt::Debug for ErrorCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
