//! Finds the end of one JSON document by its quotes and brackets. The codec's parser judges the rest.
//!
//! The core's [`Nesting`] follows the strings. It only counts brackets, whereas [`Brackets`] pairs
//! them, so that a broken document does not swallow those after it.

use accp_core::{Limits, Nesting};

/// A message's own object and its payload's containers. One more is enough for the parser to refuse it.
pub(super) const MESSAGE_DEPTH: usize = Limits::DEFAULT.depth() + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// Every quote and bracket closed, so the next document may follow at once.
    Closed,
    Broken,
}

pub(super) struct Brackets {
    /// How many bytes of the document have been followed.
    pub(super) len: usize,
    pub(super) is_quoted: bool,
    /// Sees only the strings, with their quotes.
    strings: Nesting,
    /// The closing bracket of each open container.
    awaited: Vec<u8>,
    /// The last byte that was outside quotes and not blank.
    previous: u8,
    column: u64,
    /// Whether the document is an item of an array of messages.
    is_item: bool,
    max_depth: usize,
}

impl Brackets {
    pub(super) fn new(max_depth: usize) -> Self {
        Self {
            max_depth,
            len: 0,
            is_quoted: false,
            strings: Nesting::OUTSIDE,
            awaited: Vec::new(),
            previous: 0,
            column: 0,
            is_item: false,
        }
    }

    /// Begins a document whose first byte stands in `column`.
    pub(super) fn begin(&mut self, first: u8, column: u64, is_item: bool) {
        self.len = 1;
        self.strings = Nesting::OUTSIDE;
        self.is_quoted = first == b'"' && !self.strings.step(first);
        self.previous = first;
        self.column = column;
        self.is_item = is_item;
        self.awaited.clear();
        self.awaited.extend(closer(first));
    }

    /// Goes on through `text`, which starts where the document does.
    pub(super) fn follow(&mut self, text: &[u8]) -> Option<End> {
        loop {
            let end = if self.is_quoted {
                self.len = self.strings.next_stop(text, self.len);
                self.step_in_string(*text.get(self.len)?)
            } else {
                self.step(*text.get(self.len)?, text)
            };
            if end.is_some() {
                return end;
            }
        }
    }

    fn step_in_string(&mut self, byte: u8) -> Option<End> {
        if byte == b'\n' {
            return Some(End::Broken);
        }
        self.is_quoted = !self.strings.step(byte);
        self.len += 1;
        (self.awaited.is_empty() && !self.is_quoted).then_some(End::Closed)
    }

    /// Takes in a byte outside strings, unless it is the first after the document.
    fn step(&mut self, byte: u8, text: &[u8]) -> Option<End> {
        let is_blank = matches!(byte, b' ' | b'\t' | b'\r' | b'\n');
        let opens = matches!(byte, b'"' | b'[' | b'{');
        // With no bracket open, the document is a number or a word.
        if self.awaited.is_empty() && (is_blank || opens || matches!(byte, b']' | b',')) {
            return Some(End::Closed);
        }
        if byte == b'\n' && self.awaited.len() > self.max_depth {
            return Some(End::Broken);
        }
        if opens && !self.can_start(byte) && self.is_outdented(text) {
            return Some(End::Broken);
        }
        self.len += 1;
        if !is_blank {
            self.previous = byte;
        }
        match byte {
            b'"' => {
                self.is_quoted = !self.strings.step(byte);
                None
            }
            b'[' | b'{' => {
                self.awaited.extend(closer(byte));
                // The next item of an array may be on this line, and only the brackets can lead to it.
                (self.awaited.len() > self.max_depth && !self.is_item).then_some(End::Broken)
            }
            b']' | b'}' if self.awaited.pop() != Some(byte) => Some(End::Broken),
            b']' | b'}' => self.awaited.is_empty().then_some(End::Closed),
            _ => None,
        }
    }

    /// Whether the grammar lets a string or a container start here.
    fn can_start(&self, byte: u8) -> bool {
        match self.previous {
            b':' | b'[' => true,
            b',' | b'{' => byte == b'"' || self.awaited.last() == Some(&b']'),
            _ => false,
        }
    }

    /// Whether this is a line's first token, and stands no further in than the document does.
    fn is_outdented(&self, text: &[u8]) -> bool {
        let before = text[..self.len]
            .iter()
            .rev()
            .take(usize::try_from(self.column).unwrap_or(usize::MAX));
        before.copied().find(|byte| !matches!(byte, b' ' | b'\t')) == Some(b'\n')
    }
}

fn closer(opener: u8) -> Option<u8> {
    match opener {
        b'[' => Some(b']'),
        b'{' => Some(b'}'),
        _ => None,
    }
}
