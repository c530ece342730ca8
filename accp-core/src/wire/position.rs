//! Places in a stream, as an editor counts them.

use super::grammar::is_continuation;

/// A place in a stream. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The line.
    pub line: u64,
    /// The character within the line.
    pub column: u64,
}

impl Position {
    /// The start of a stream.
    pub const START: Self = Self { line: 1, column: 1 };

    /// The place that is reached from this one by reading `text`.
    #[must_use]
    pub fn after(self, text: &[u8]) -> Self {
        let characters =
            |text: &[u8]| text.iter().filter(|&&byte| !is_continuation(byte)).count() as u64;
        match text.iter().filter(|&&byte| byte == b'\n').count() as u64 {
            0 => Self {
                line: self.line,
                column: self.column + characters(text),
            },
            breaks => {
                let last_line = text.rsplit(|&byte| byte == b'\n').next().unwrap_or(&[]);
                Self {
                    line: self.line + breaks,
                    column: 1 + characters(last_line),
                }
            }
        }
    }
}
