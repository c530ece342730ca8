//! Cuts input into JSON documents: lines, indented ones, or the items of one array.
//!
//! Only quotes and brackets are followed here. The codec's parser judges each document.

use accp_core::{Error, ErrorCode, ErrorKind, Limits, Position};

use super::Splitter;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
/// A message's own object and its payload's containers. One more is enough for the parser to refuse it.
const MAX_DEPTH: usize = Limits::DEFAULT.depth() + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Between,
    Inside,
    /// A document was handed out. It is whole if its brackets and quotes closed.
    Ended {
        is_whole: bool,
    },
    /// After a bad document, until a line can start the next one.
    Skipping {
        resume: Resume,
        indent: Option<u64>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Resume {
    AnyLine,
    /// At a line that opens a document, or that is indented less than this column.
    NextOpener(u64),
    /// The bad document is indented, so its own lines can open containers too.
    Outdented(u64),
}

/// What may come next in an array of messages.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InArray {
    No,
    ItemOrEnd,
    Item,
    CommaOrEnd,
}

pub(crate) struct JsonSplitter {
    holds_values: bool,
    buffer: Vec<u8>,
    /// The current document is `buffer[start..end]`, and `position` is that of `start`.
    start: usize,
    end: usize,
    position: Position,
    state: State,
    array: InArray,
    depth: usize,
    is_quoted: bool,
    /// The last byte that was outside quotes and not blank.
    previous: u8,
}

impl JsonSplitter {
    pub(crate) fn new(holds_values: bool) -> Self {
        Self {
            holds_values,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            position: Position::START,
            state: State::Between,
            array: InArray::No,
            depth: 0,
            is_quoted: false,
            previous: 0,
        }
    }

    fn discard_to(&mut self, end: usize) {
        self.position = self.position.after(&self.buffer[self.start..end]);
        (self.start, self.end) = (end, end);
    }

    /// Hands out the rest of the line, for the report to show, with an error of the array around the messages.
    fn stray(&mut self, kind: ErrorKind, next: InArray) -> Error {
        let rest: &[u8] = &self.buffer[self.start..];
        self.end = self.start + memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        (self.array, self.state) = (next, State::Between);
        Error::new(kind).at(0)
    }

    /// Steps over blanks and the array's punctuation. Returns whether a document starts.
    fn between(&mut self, is_last: bool) -> Result<bool, Error> {
        loop {
            let rest: &[u8] = &self.buffer[self.start..];
            if rest.starts_with(BYTE_ORDER_MARK) {
                self.start += BYTE_ORDER_MARK.len();
                continue;
            } else if !is_last && BYTE_ORDER_MARK.starts_with(rest) {
                return Ok(false);
            }
            self.array = match (rest.first(), self.array) {
                (None, InArray::No) => return Ok(false),
                (None, _) => return Err(self.stray(ErrorKind::UnexpectedEnd, InArray::No)),
                (Some(b' ' | b'\t' | b'\r' | b'\n'), array) => array,
                (Some(b'['), InArray::No) if !self.holds_values => InArray::ItemOrEnd,
                (Some(b','), InArray::CommaOrEnd) => InArray::Item,
                (Some(b']'), InArray::ItemOrEnd | InArray::CommaOrEnd) => InArray::No,
                (Some(b',' | b']'), InArray::Item | InArray::ItemOrEnd) => {
                    return Err(self.stray(ErrorKind::ExpectedValue, InArray::CommaOrEnd));
                }
                (Some(_), InArray::CommaOrEnd) => return Err(self.stray(ErrorKind::ExpectedArrayEnd, InArray::Item)),
                (Some(&first), array) => {
                    self.array = if array == InArray::No { array } else { InArray::CommaOrEnd };
                    (self.end, self.previous) = (self.start + 1, first);
                    (self.depth, self.is_quoted) = (usize::from(matches!(first, b'[' | b'{')), first == b'"');
                    return Ok(true);
                }
            };
            self.discard_to(self.start + 1);
        }
    }

    /// Follows the document as far as the buffer goes. Once it ends, says whether it is whole.
    fn follow(&mut self) -> Option<bool> {
        while let Some(&byte) = self.buffer.get(self.end) {
            if self.is_quoted {
                let rest: &[u8] = &self.buffer[self.end..];
                self.end += memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
                match self.buffer[self.end..] {
                    [] | [b'\\'] => return None,
                    [b'\n', ..] | [b'\\', b'\n', ..] => return Some(false),
                    [b'\\', ..] => self.end += 1,
                    _ => self.is_quoted = false,
                }
                self.end += 1;
                if self.depth == 0 && !self.is_quoted {
                    return Some(true);
                }
                continue;
            }
            match byte {
                b' ' | b'\t' | b'\r' | b'\n' | b'"' | b'[' | b'{' | b']' | b',' if self.depth == 0 => {
                    return Some(true);
                }
                b' ' | b'\t' | b'\r' | b'\n' => {
                    self.end += 1;
                    continue;
                }
                // No value can start here, so a line that starts one is the next document.
                b'"' | b'[' | b'{' if !b"[{,:".contains(&self.previous) && self.buffer[self.end - 1] == b'\n' => {
                    return Some(false);
                }
                b'"' => self.is_quoted = true,
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            (self.end, self.previous) = (self.end + 1, byte);
            if self.depth > MAX_DEPTH || (self.depth == 0 && matches!(byte, b']' | b'}')) {
                return Some(self.depth == 0);
            }
        }
        None
    }

    /// Returns whether the next document was found. `indent` is the column while the line is blank so far.
    fn skip(&mut self, resume: Resume, mut indent: Option<u64>) -> bool {
        let found: Option<usize> = self.buffer[self.start..].iter().position(|&byte| {
            let resumes: bool = match (byte, indent, resume) {
                (b' ' | b'\t' | b'\r' | b'\n', ..) | (_, None, _) => false,
                (.., Resume::AnyLine) | (b'{' | b'[', _, Resume::NextOpener(_)) => true,
                (b']', Some(column), Resume::NextOpener(start) | Resume::Outdented(start)) => column < start,
                (_, Some(column), Resume::NextOpener(start) | Resume::Outdented(start)) => {
                    column <= start && byte != b'}'
                }
            };
            indent = match byte {
                b'\n' => Some(1),
                b' ' | b'\t' | b'\r' => indent.map(|column| column + 1),
                _ => None,
            };
            resumes
        });
        self.discard_to(found.map_or(self.buffer.len(), |at| self.start + at));
        self.state = if found.is_some() { State::Between } else { State::Skipping { resume, indent } };
        found.is_some()
    }
}

impl Splitter for JsonSplitter {
    fn advance(&mut self, input: &mut &[u8], is_last: bool) -> Result<bool, Error> {
        if !input.is_empty() {
            self.buffer.drain(..self.start);
            (self.start, self.end) = (0, self.end.saturating_sub(self.start));
            self.buffer.extend_from_slice(std::mem::take(input));
        }
        if let State::Ended { .. } = self.state {
            self.discard_to(self.end);
        } else if let State::Skipping { resume, indent } = self.state
            && !self.skip(resume, indent)
        {
            return Ok(false);
        }
        if self.state != State::Inside {
            self.state = State::Between;
            if !self.between(is_last)? {
                return Ok(false);
            }
        }
        let is_whole: Option<bool> = self.follow();
        let is_cut: bool = is_last || self.end - self.start > Limits::DEFAULT.size();
        self.state = is_whole.or(is_cut.then_some(false)).map_or(State::Inside, |is_whole| State::Ended { is_whole });
        if self.end - self.start > Limits::DEFAULT.size() {
            return Err(Error::new(ErrorKind::TooLarge));
        }
        Ok(self.state != State::Inside)
    }

    fn message(&self) -> (&[u8], Position) {
        (&self.buffer[self.start..self.end], self.position)
    }

    fn reject(&mut self, error: &Error) -> bool {
        let resume: Resume = match self.state {
            State::Ended { is_whole: false } => {
                // The document has swallowed what follows it, so look for the next one from its second line on.
                let first_line: &[u8] = self.message().0.split(|&byte| byte == b'\n').next().unwrap_or_default();
                let is_indented: bool = matches!(first_line.trim_ascii(), b"{" | b"[");
                self.array = if self.array == InArray::No { InArray::No } else { InArray::ItemOrEnd };
                if is_indented {
                    Resume::Outdented(self.position.column)
                } else {
                    Resume::NextOpener(self.position.column)
                }
            }
            State::Ended { .. } if self.array == InArray::No && error.code() == Some(ErrorCode::PARSE_ERROR) => {
                self.discard_to(self.end);
                Resume::AnyLine
            }
            _ => return true,
        };
        self.state = State::Skipping { resume, indent: None };
        true
    }

    fn hint(&self, error: &Error) -> Option<&'static str> {
        if self.is_quoted && error.kind() == ErrorKind::UnexpectedEnd {
            return Some("a string is not closed on this line; a line break inside one is written \\n");
        }
        let is_about_shape: bool = !self.holds_values && error.code() == Some(ErrorCode::TYPE_MISMATCH);
        is_about_shape
            .then_some("a message has agent_id, intent, operation and payload; for any other JSON, add --value")
    }
}
