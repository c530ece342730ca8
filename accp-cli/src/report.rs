//! Tells the user what is wrong with the input, and where: [`print()`] a [`BadInput`].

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
    String::from_utf8_lossy(bytes).replace(char::is_control, " ")
}

/// In UTF-8, every byte of a character but the first is 0x80 to 0xBF.
fn starts_character(byte: &u8) -> bool {
    !matches!(byte, 0x80..=0xBF)
}

/// The end of the last line of `before`, from the start of a character.
fn lead_up(before: &[u8]) -> String {
    let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or(&[]);
    let too_far = &line[..line.len().saturating_sub(CONTEXT_BYTES)];
    match too_far.iter().rposition(starts_character) {
        None | Some(0) => printable(line),
        Some(from) => format!("…{}", printable(&line[from..])),
    }
}

/// The start of the first line of `after`, to the end of a character.
fn follow_on(after: &[u8]) -> String {
    let line = after.split(|&byte| byte == b'\n').next().unwrap_or(&[]);
    match line.iter().skip(CONTEXT_BYTES).position(starts_character) {
        None => printable(line).trim_end().into(),
        Some(more) => format!("{}…", printable(&line[..CONTEXT_BYTES + more]).trim_end()),
    }
}

impl fmt::Display for BadInput<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            file,
            text,
            start,
            error,
            hint,
        } = self;
        let (before, after) = text.split_at(error.offset().unwrap_or(0).min(text.len()));
        let Position { line, column, .. } = start.after(before);
        let code = error.code().unwrap_or(ErrorCode::INTERNAL_ERROR);
        write!(out, "{file}:{line}:{column}: {code}: {}", error.cause())?;

        if !text.is_empty() {
            let lead = lead_up(before);
            let indent = lead.chars().count();
            write!(out, "\n  {lead}{}\n  {:indent$}^", follow_on(after), "")?;
        }
        if error.kind() == ErrorKind::UnexpectedEnd && line != start.line {
            write!(out, "\n  the message starts on line {}", start.line)?;
        }

        let slip = name_slip(before, after).filter(|_| code == ErrorCode::PARSE_ERROR);
        let lacks_schema = error.kind() == ErrorKind::UnknownSchema;
        let schema_hint = lacks_schema.then_some("add its file with --schemas");
        match slip.as_deref().or(*hint).or(schema_hint) {
            Some(hint) => write!(out, "\n  hint: {hint}"),
            None => Ok(()),
        }
    }
}
