//! Reads one side's lines in bounded memory, through [`Lines::next`].

use std::io::{self, BufRead, BufReader, Read, Write};

use crate::report;

/// The longest line that is read as a message, its line break included.
const MOST_LINE_BYTES: usize = 128 << 20;
pub(super) const PIPE_BYTES: usize = 64 << 10;
/// A buffer that one large line has grown is given back.
const MOST_IDLE_BYTES: usize = 1 << 20;

pub(super) struct Lines<R> {
    source: BufReader<R>,
    line: Vec<u8>,
}

pub(super) enum Line<'a> {
    Whole(&'a [u8]),
    /// The caller must [`pass_on`](Lines::pass_on) this one.
    TooLong,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source: BufReader::with_capacity(PIPE_BYTES, source),
            line: Vec::new(),
        }
    }

    /// `None` at the end of the input.
    pub(super) fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        Ok(match self.read_at_most(MOST_LINE_BYTES)? {
            0 => None,
            MOST_LINE_BYTES if !self.line.ends_with(b"\n") => Some(Line::TooLong),
            _ => Some(Line::Whole(&self.line)),
        })
    }

    /// Copies a line that is too long to `out`, as it arrives.
    pub(super) fn pass_on(&mut self, out: &mut impl Write) -> io::Result<()> {
        report::print(format_args!(
            "accp mcp: a line of over {} MiB passes unchanged",
            MOST_LINE_BYTES >> 20
        ));
        loop {
            out.write_all(&self.line)?;
            if self.line.ends_with(b"\n") || self.read_at_most(PIPE_BYTES)? == 0 {
                return out.flush();
            }
        }
    }

    fn read_at_most(&mut self, bytes: usize) -> io::Result<usize> {
        self.line.clear();
        self.line.shrink_to(MOST_IDLE_BYTES);
        let mut source = self.source.by_ref().take(bytes as u64);
        source.read_until(b'\n', &mut self.line)
    }
}
