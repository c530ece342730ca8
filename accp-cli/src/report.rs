//! Tells the user what is wrong with the input, and where.

use std::fmt;
use std::io::{self, Write};

use accp_core::{Error, ErrorCode, ErrorKind, Position};

use crate::slips::name_slip;

/// How many bytes of the line are shown on each side of the fault.
const CONTEXT_BYTES: usize = 50;

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub(crate) fn print(line: impl fmt::Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Whether the reader of the output has gone, which is no fault.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// An error in one message of the input.
pub(crate) struct BadInput<'a> {
    pub(crate) file: &'a str,
    /// The message, as far as it was read, and where it starts.
    pub(crate) text: &'a [u8],
    pub(crate) start: Position,
    pub(crate) error: Error,
    pub(crate) hint: Option<&'static str>,
}

/// Input goes to a terminal here, so it must not be able to move the cursor.
fn printable(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .chars()
        .map(|character| {
            if character.is_control() {
                ' '
            } else {
                character
            }
        })
        .collect()
}

impl fmt::Display for BadInput<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after): (&[u8], &[u8]) = self
            .text
            .split_at(self.error.offset().unwrap_or(0).min(self.text.len()));
        let Position { line, column, .. } = self.start.after(before);
        let code: ErrorCode = self.error.code().unwrap_or(ErrorCode::INTERNAL_ERROR);
        write!(
            formatter,
            "{}:{line}:{column}: {code}: {}",
            self.file,
            self.error.cause()
        )?;
        let slip: Option<String> = (code == ErrorCode::PARSE_ERROR)
            .then(|| name_slip(before, after))
            .flatten();

        let is_break = |byte: &u8| -> bool { *byte == b'\n' };
        let before: &[u8] = before.rsplit(is_break).next().unwrap_or_default();
        let after: &[u8] = after.split(is_break).next().unwrap_or_default();
        let starts_character = |byte: &u8| -> bool { byte & 0xC0 != 0x80 };
        let from: usize = before
            .iter()
            .take(before.len().saturating_sub(CONTEXT_BYTES))
            .rposition(starts_character)
            .unwrap_or(0);
        let to: usize = after
            .iter()
            .skip(CONTEXT_BYTES)
            .position(starts_character)
            .map_or(after.len(), |at| at + CONTEXT_BYTES);
        let lead: String = format!(
            "{}{}",
            if from > 0 { "…" } else { "" },
            printable(&before[from..])
        );
        let rest: String = format!(
            "{}{}",
            printable(&after[..to]).trim_end(),
            if to < after.len() { "…" } else { "" }
        );
        if !self.text.is_empty() {
            write!(
                formatter,
                "\n  {lead}{rest}\n  {:indent$}^",
                "",
                indent = lead.chars().count()
            )?;
        }
        if self.error.kind() == ErrorKind::UnexpectedEnd && line != self.start.line {
            write!(
                formatter,
                "\n  the message starts on line {}",
                self.start.line
            )?;
        }
        let lacks_schema: bool = self.error.kind() == ErrorKind::UnknownSchema;
        let hint: Option<&str> = slip
            .as_deref()
            .or(self.hint)
            .or(lacks_schema.then_some("add its file with --schemas"));
        hint.map_or(Ok(()), |hint| write!(formatter, "\n  hint: {hint}"))
    }
}
