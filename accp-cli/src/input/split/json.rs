//! Cuts input into JSON documents: lines, indented ones, or the items of one array.
//!
//! [`JsonSplitter`] steps over what lies `between` documents, lets [`Brackets`] find the end of each,
//! and after a bad one will `skip` to a line that can start the next.

use accp_core::{Error, ErrorCode, ErrorKind, Limits, Position};

use super::Splitter;
use super::brackets::{Brackets, End, MESSAGE_DEPTH};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Between,
    Inside,
    /// A document was handed out.
    Ended(End),
    /// After a bad document, until a line can start the next one.
    Skipping {
        resume: Resume,
        indent: Option<u64>,
    },
}

/// Where reading goes on after a bad document.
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
    max_bytes: usize,
    buffer: Vec<u8>,
    /// Where the current document starts, in the buffer and in the input.
    start: usize,
    position: Position,
    state: State,
    array: InArray,
    brackets: Brackets,
}

impl JsonSplitter {
    pub(crate) fn new(holds_values: bool) -> Self {
        Self {
            holds_values,
            max_bytes: Limits::DEFAULT.size(),
            buffer: Vec::new(),
            start: 0,
            position: Position::START,
            state: State::Between,
            array: InArray::No,
            brackets: Brackets::new(MESSAGE_DEPTH),
        }
    }

    /// For documents that the codec does not read, so that its limits do not apply.
    pub(crate) fn up_to(max_bytes: usize) -> Self {
        Self {
            max_bytes,
            brackets: Brackets::new(usize::MAX),
            ..Self::new(false)
        }
    }

    fn discard(&mut self, len: usize) {
        self.position = self.position.after(&self.buffer[self.start..][..len]);
        self.start += len;
    }

    /// Hands out the rest of the line, for the report to show, with an error of the array around the messages.
    fn stray(&mut self, kind: ErrorKind, next: InArray) -> Error {
        let rest = &self.buffer[self.start..];
        self.brackets.len = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        self.array = next;
        self.state = State::Between;
        Error::new(kind).at(0)
    }

    /// Steps over blanks and the array's punctuation. Returns whether a document starts.
    fn between(&mut self, is_last: bool) -> Result<bool, Error> {
        loop {
            let rest = &self.buffer[self.start..];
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
                (Some(_), InArray::CommaOrEnd) => {
                    return Err(self.stray(ErrorKind::ExpectedArrayEnd, InArray::Item));
                }
                (Some(&first), array) => {
                    let is_item = array != InArray::No;
                    if is_item {
                        self.array = InArray::CommaOrEnd;
                    }
                    self.brackets.begin(first, self.position.column, is_item);
                    return Ok(true);
                }
            };
            self.discard(1);
        }
    }

    /// A line of JSON Lines that is cut before a value takes the next line for that value. This gives it back, so
    /// that the fault is found on its own line.
    fn give_back_next_line(&mut self) {
        let mut lines = self.message().0.split(|&byte| byte == b'\n');
        let first = lines.next().unwrap_or_default();
        let next = lines
            .map(<[u8]>::trim_ascii_end)
            .find(|line| !line.is_empty());
        if first.starts_with(b"{")
            && next.is_some_and(|line| line.starts_with(b"{") && !line.ends_with(b","))
        {
            self.brackets.len = first.len();
            self.brackets.is_quoted = false;
        }
    }

    /// Returns whether the next document was found. `indent` is the column while the line is blank so far.
    fn skip(&mut self, resume: Resume, mut indent: Option<u64>) -> bool {
        let found = self.buffer[self.start..].iter().position(|&byte| {
            let resumes = match (byte, indent, resume) {
                (b' ' | b'\t' | b'\r' | b'\n', ..) | (_, None, _) => false,
                (.., Resume::AnyLine) | (b'{' | b'[', _, Resume::NextOpener(_)) => true,
                (b']', Some(column), Resume::NextOpener(start) | Resume::Outdented(start)) => {
                    column < start
                }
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
        self.discard(found.unwrap_or(self.buffer.len() - self.start));
        self.state = if found.is_some() {
            State::Between
        } else {
            State::Skipping { resume, indent }
        };
        found.is_some()
    }
}

impl Splitter for JsonSplitter {
    fn advance(&mut self, input: &mut &[u8], is_last: bool) -> Result<bool, Error> {
        if !input.is_empty() {
            self.buffer.drain(..self.start);
            self.start = 0;
            self.buffer.extend_from_slice(std::mem::take(input));
        }
        if let State::Ended(_) = self.state {
            self.discard(self.brackets.len);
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
        let end = self.brackets.follow(&self.buffer[self.start..]);
        let is_too_large = self.brackets.len > self.max_bytes;
        self.state = match end {
            Some(end) => State::Ended(end),
            None if is_last || is_too_large => State::Ended(End::Broken),
            None => State::Inside,
        };
        if is_too_large {
            return Err(Error::new(ErrorKind::TooLarge));
        }
        if self.state == State::Ended(End::Broken) {
            self.give_back_next_line();
        }
        Ok(self.state != State::Inside)
    }

    fn message(&self) -> (&[u8], Position) {
        (
            &self.buffer[self.start..][..self.brackets.len],
            self.position,
        )
    }

    fn reject(&mut self, error: &Error) -> bool {
        let resume = match self.state {
            State::Ended(End::Broken) => {
                // The document may have swallowed what follows it, so look for the next one from its second line on.
                let first_line = self
                    .message()
                    .0
                    .split(|&byte| byte == b'\n')
                    .next()
                    .unwrap_or_default();
                let is_indented = matches!(first_line.trim_ascii(), b"{" | b"[");
                if self.array != InArray::No {
                    self.array = InArray::ItemOrEnd;
                }
                if is_indented {
                    Resume::Outdented(self.position.column)
                } else {
                    Resume::NextOpener(self.position.column)
                }
            }
            State::Ended(End::Closed)
                if self.array == InArray::No && error.code() == Some(ErrorCode::PARSE_ERROR) =>
            {
                self.discard(self.brackets.len);
                Resume::AnyLine
            }
            _ => return true,
        };
        self.state = State::Skipping {
            resume,
            indent: None,
        };
        true
    }

    fn hint(&self, error: &Error) -> Option<&'static str> {
        let is_about_shape = !self.holds_values && error.code() == Some(ErrorCode::TYPE_MISMATCH);
        Some(match (error.kind(), self.message().0) {
            _ if is_about_shape => {
                "a message has agent_id, intent, operation and payload; `encode` and `stats` take other JSON with --value"
            }
            (ErrorKind::UnexpectedEnd, []) => "the array of messages is not closed",
            (ErrorKind::UnexpectedEnd, _) if self.brackets.is_quoted => {
                "a string is not closed on this line; a line break inside one is written \\n"
            }
            (ErrorKind::ExpectedValue, [b']', ..]) if self.array != InArray::No => {
                "no comma follows the last item"
            }
            (_, [b'@', ..]) => "to read frames, use `accp decode`",
            (_, [b',', ..]) if self.array == InArray::No => {
                "commas stand between documents only inside one array"
            }
            _ => return None,
        })
    }
}
