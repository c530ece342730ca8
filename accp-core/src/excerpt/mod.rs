//! An honest excerpt of a text, for sessions and for folding: [`Excerpt::new`].
//!
//! It keeps both ends and the lines that report failure, never shows base64, and marks every cut.

mod encoded;
mod failure;
mod stems;

use core::fmt;
use core::ops::Range;

use encoded::encoded_from;
pub use failure::failure_at;
pub(crate) use failure::has_failure;

/// The most lines that are shown from between the ends.
const MOST_FAILURES: usize = 12;
/// The most that is shown of one such line.
const FAILURE_BYTES: usize = 200;

/// The parts of a text that fit a budget. It is displayed with a [`Cut`]'s mark for each gap.
#[derive(Clone, Debug)]
pub struct Excerpt<'a> {
    text: &'a str,
    /// In order: the start, the lines that report failure, the end. They may hold base64.
    chosen: heapless::Vec<Range<usize>, { MOST_FAILURES + 2 }>,
}

/// A stretch of the text. An excerpt's pieces make up all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Text that the excerpt shows.
    Shown(&'a str),
    /// Text that it leaves out.
    Cut(Cut<'a>),
}

/// Text that is left out. It is displayed as a mark that says how much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut<'a> {
    /// What is left out.
    pub text: &'a str,
    /// Where that starts in the whole text.
    pub start: usize,
    /// Whether it is base64.
    pub is_encoded: bool,
}

impl<'a> Excerpt<'a> {
    /// Chooses at most `budget` bytes of `text`. The marks come on top of that.
    #[cfg_attr(for_speed, inline(always))]
    pub fn new(text: &'a str, budget: usize) -> Self {
        let mut excerpt = Self {
            text,
            chosen: heapless::Vec::new(),
        };
        if text.len() <= budget {
            excerpt.choose(0..text.len());
        } else {
            excerpt.choose_within(budget);
        }
        excerpt
    }

    fn choose_within(&mut self, budget: usize) {
        let text = self.text;
        let readable = readable_len(text);
        if readable <= budget {
            return self.choose(0..text.len());
        }
        // Failures may take half of the budget. The ends get what they leave.
        let ends = |bytes: usize| {
            let head_end = place_after(text, bytes / 2);
            let tail_start = place_after(text, readable - bytes / 2);
            (head_until(text, head_end), tail_from(text, tail_start))
        };
        let (head_end, tail_start) = ends(budget - budget / 2);
        let failures = failures(text, head_end..tail_start.max(head_end), budget / 2);
        let (head_end, tail_start) = ends(budget - failures.iter().map(Range::len).sum::<usize>());
        self.choose(0..head_end);
        for line in failures.into_iter().filter(|line| line.start < tail_start) {
            self.choose(line);
        }
        self.choose(tail_start..text.len());
    }

    /// Adds `range`, joined to the one before if only blanks lie between them.
    fn choose(&mut self, range: Range<usize>) {
        match self.chosen.last_mut() {
            Some(last)
                if matches!(self.text.get(last.end..range.start), None | Some("" | "\n")) =>
            {
                last.end = last.end.max(range.end);
            }
            _ => drop(self.chosen.push(range)),
        }
    }

    /// Whether all of the text is shown.
    pub fn is_whole(&self) -> bool {
        self.pieces().all(|piece| matches!(piece, Piece::Shown(_)))
    }

    /// What is shown and what is cut, in order.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'a>> {
        let text = self.text;
        let mut start = 0;
        core::iter::from_fn(move || {
            let chosen = self.chosen.iter().find(|range| range.end > start);
            let chosen = chosen.cloned().unwrap_or(text.len()..text.len());
            let cut = |end, is_encoded| {
                Piece::Cut(Cut {
                    text: &text[start..end],
                    start,
                    is_encoded,
                })
            };
            let (piece, end) = if start == text.len() {
                return None;
            } else if start < chosen.start {
                (cut(chosen.start, false), chosen.start)
            } else {
                match encoded_from(&text[..chosen.end], start) {
                    Some(encoded) if encoded.start == start => {
                        (cut(encoded.end, true), encoded.end)
                    }
                    Some(encoded) => (Piece::Shown(&text[start..encoded.start]), encoded.start),
                    None => (Piece::Shown(&text[start..chosen.end]), chosen.end),
                }
            };
            start = end;
            Some(piece)
        })
    }
}

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|piece| match piece {
            Piece::Shown(text) => out.write_str(text),
            Piece::Cut(cut) => cut.fmt(out),
        })
    }
}

impl Cut<'_> {
    /// How many of its lines report a failure.
    pub fn failures(&self) -> usize {
        let lines = self.text.lines().filter(|_| !self.is_encoded);
        lines.filter_map(failure_at).count()
    }
}

impl fmt::Display for Cut<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line_break = |is_there| if is_there { "\n" } else { "" };
        let kind = if self.is_encoded { " of base64" } else { "" };
        out.write_str(line_break(self.text.starts_with(['\n', '\r'])))?;
        write!(out, "[… {} bytes{kind} cut", self.text.len())?;
        match self.failures() {
            0 => {}
            1 => out.write_str(", 1 line of them reports a failure")?,
            lines => write!(out, ", {lines} lines of them report failures")?,
        }
        write!(out, " …]{}", line_break(self.text.ends_with('\n')))
    }
}

/// The bytes of `text` that are not base64.
fn readable_len(text: &str) -> usize {
    text.len()
        - encoded_stretches(text)
            .map(|stretch| stretch.len())
            .sum::<usize>()
}

fn encoded_stretches(text: &str) -> impl Iterator<Item = Range<usize>> {
    core::iter::successors(encoded_from(text, 0), |last| encoded_from(text, last.end))
}

/// The place that has `readable` bytes before it, apart from base64. It is never inside base64.
fn place_after(text: &str, readable: usize) -> usize {
    let mut place = readable;
    for stretch in encoded_stretches(text) {
        if stretch.start >= place {
            break;
        }
        place += stretch.len();
    }
    place
}

/// A cut moves this far at most, to fall between lines or else between words.
fn slack(len: usize) -> usize {
    (len / 2).min(MOST_SLACK)
}

/// Less than a stretch of base64, so that a cut never moves into one.
const MOST_SLACK: usize = 59;

/// Where to end a part that starts `text` and may reach to `end`.
fn head_until(text: &str, end: usize) -> usize {
    let end = text.floor_char_boundary(end);
    let earliest = end - slack(end);
    let near = &text.as_bytes()[earliest..text.len().min(end + 1)];
    let last = |wanted| near.iter().rposition(|&byte| byte == wanted);
    last(b'\n')
        .or_else(|| last(b' '))
        .map_or(end, |at| earliest + at)
}

/// Where to start a part that ends `text` and may reach back to `start`.
fn tail_from(text: &str, start: usize) -> usize {
    let start = text.ceil_char_boundary(start);
    let earliest = start.saturating_sub(1);
    let near = &text.as_bytes()[earliest..start + slack(text.len() - start)];
    let first = |wanted| near.iter().position(|&byte| byte == wanted);
    first(b'\n')
        .or_else(|| first(b' '))
        .map_or(start, |at| earliest + at + 1)
}

/// The first lines of `text[within]` that report a failure and fit `budget`, then the last one: the
/// first failure is often the cause, and the last the verdict.
fn failures(
    text: &str,
    within: Range<usize>,
    budget: usize,
) -> heapless::Vec<Range<usize>, MOST_FAILURES> {
    let mut found = heapless::Vec::<Range<usize>, MOST_FAILURES>::new();
    let mut used = 0;
    let mut line_start = within.start;
    for line in text[within].split('\n') {
        if let Some(shown) = failure_window(line, FAILURE_BYTES.min(budget)) {
            // A newer line takes the place of the newest so far, but never of the first.
            while found.len() > 1 && (found.is_full() || used + shown.len() > budget) {
                used -= found.pop().map_or(0, |line| line.len());
            }
            if used + shown.len() <= budget {
                used += shown.len();
                drop(found.push(line_start + shown.start..line_start + shown.end));
            }
        }
        line_start += line.len() + 1;
    }
    found
}

/// At most `bytes` of `line`, around its report of a failure, and with no base64.
fn failure_window(line: &str, bytes: usize) -> Option<Range<usize>> {
    let word = failure_at(line)?;
    let mut readable = 0..line.len();
    for stretch in encoded_stretches(line) {
        if stretch.start > word {
            readable.end = stretch.start;
            break;
        }
        readable.start = stretch.end;
    }
    let start = word
        .saturating_sub(bytes / 3)
        .min(readable.end.saturating_sub(bytes));
    let start = line.ceil_char_boundary(start.max(readable.start));
    let end = line.floor_char_boundary(readable.end.min(start + bytes));
    (start < end).then_some(start..end)
}
