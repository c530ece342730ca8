//! Finds the end of one JSON document by its quotes and brackets. The codec's parser judges the rest.

use accp_core::Limits;

/// A message's own object and its payload's containers. One more is enough for the parser to refuse it.
const MAX_DEPTH: usize = Limits::DEFAULT.depth() + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// Every quote and bracket closed, so the next document may follow at once.
    Closed,
    Broken,
}

#[derive(Default)]
pub(super) struct Brackets {
    /// How many bytes of the document have been followed.
    pub(super) len: usize,
    pub(super) is_quoted: bool,
    /// The closing bracket of each open container.
    awaited: Vec<u8>,
    /// The last byte that was outside quotes and not blank.
    previous: u8,
    column: u64,
    is_item: bool,
}

impl Brackets {
    /// Begins a document whose first byte stands in `column`.
    pub(super) fn begin(&mut self, first: u8, column: u64, is_item: bool) {
        (self.len, self.previous, self.is_quoted) = (1, first, first == b'"');
        (self.column, self.is_item) = (column, is_item);
        self.awaited.clear();
        self.awaited.extend(closer(first));
    }

    /// Goes on through `text`, which starts where the document does.
    pub(super) fn follow(&mut self, text: &[u8]) -> Option<End> {
        while let Some(&byte) = text.get(self.len) {
            if self.is_quoted {
                let rest: &[u8] = &text[self.len..];
                self.len += memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
                match text[self.len..] {
                    [] | [b'\\'] => return None,
                    [b'\n', ..] | [b'\\', b'\n', ..] => return Some(End::Broken),
                    [b'\\', ..] => self.len += 1,
                    _ => self.is_quoted = false,
                }
                self.len += 1;
                if self.awaited.is_empty() && !self.is_quoted {
                    return Some(End::Closed);
                }
                continue;
            }
            let end: Option<End> = match byte {
                b' ' | b'\t' | b'\r' | b'\n' | b'"' | b'[' | b'{' | b']' | b','
                    if self.awaited.is_empty() =>
                {
                    return Some(End::Closed);
                }
                b'\n' if self.awaited.len() > MAX_DEPTH => return Some(End::Broken),
                b' ' | b'\t' | b'\r' | b'\n' => {
                    self.len += 1;
                    continue;
                }
                b'"' | b'[' | b'{' if !self.can_start(byte) && self.is_outdented(text) => {
                    return Some(End::Broken);
                }
                b'"' => {
                    self.is_quoted = true;
                    None
                }
                b'[' | b'{' => {
                    self.awaited.extend(closer(byte));
                    // The next item of an array may be on this line, and only the brackets can lead to it.
                    (self.awaited.len() > MAX_DEPTH && !self.is_item).then_some(End::Broken)
                }
                b']' | b'}' if self.awaited.pop() != Some(byte) => Some(End::Broken),
                b']' | b'}' => self.awaited.is_empty().then_some(End::Closed),
                _ => None,
            };
            (self.len, self.previous) = (self.len + 1, byte);
            if end.is_some() {
                return end;
            }
        }
        None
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
