//! Checks a JSON text and fills its tape, in one pass and at any depth.

use accp_core::Number;

use super::{Node, Tape};

/// What is wrong, and at which byte.
pub(crate) struct SyntaxError {
    pub(crate) cause: &'static str,
    pub(crate) offset: usize,
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    nodes: Vec<Node>,
    /// The nodes of the containers that are not closed yet.
    open: Vec<usize>,
}

impl<'a> Tape<'a> {
    /// `text` must be shorter than 4 GiB.
    pub(crate) fn parse(text: &'a str) -> Result<Self, SyntaxError> {
        const BYTE_ORDER_MARK: char = '\u{FEFF}';
        let at = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
        let mut parser = Parser {
            text,
            at,
            nodes: Vec::with_capacity(16),
            open: Vec::new(),
        };
        loop {
            let is_inside = parser.value()?;
            if !is_inside && !parser.close_until_comma()? {
                break;
            }
            if parser.closing_bracket() == Some(b'}') {
                parser.key()?;
            }
        }
        match parser.peek() {
            None => Ok(Self {
                text,
                nodes: parser.nodes,
            }),
            Some(_) => Err(parser.fail("more text follows the request")),
        }
    }
}

impl Parser<'_> {
    fn fail(&self, cause: &'static str) -> SyntaxError {
        let cause = if self.at < self.text.len() {
            cause
        } else {
            "the text ends too soon"
        };
        SyntaxError {
            cause,
            offset: self.at.min(self.text.len()),
        }
    }

    /// The next byte that is not a blank.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(b' ' | b'\t' | b'\n' | b'\r') => self.at += 1,
                byte => return byte.copied(),
            }
        }
    }

    fn skip(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.at += usize::from(is_there);
        is_there
    }

    fn push(&mut self, start: usize) {
        let next = self.nodes.len() as u32 + 1;
        self.nodes.push(Node {
            start: start as u32,
            end: self.at as u32,
            next,
        });
    }

    /// Reads a scalar, or opens a container. True if an item of that container comes next.
    fn value(&mut self) -> Result<bool, SyntaxError> {
        match self.peek() {
            Some(b'{' | b'[') => {
                self.open.push(self.nodes.len());
                self.push(self.at);
                self.at += 1;
                Ok(self.peek() != self.closing_bracket())
            }
            Some(b'"') => self.string().map(|()| false),
            _ => self.word().map(|()| false),
        }
    }

    fn closing_bracket(&self) -> Option<u8> {
        let start = self.nodes[*self.open.last()?].start as usize;
        Some(if self.text.as_bytes()[start] == b'{' {
            b'}'
        } else {
            b']'
        })
    }

    /// Closes the containers that end here. False once the outermost has ended.
    fn close_until_comma(&mut self) -> Result<bool, SyntaxError> {
        while let Some(bracket) = self.closing_bracket() {
            if self.skip(b',') {
                return Ok(true);
            }
            if !self.skip(bracket) {
                return Err(self.fail("expected a comma or a closing bracket"));
            }
            let next = self.nodes.len() as u32;
            if let Some(closed) = self.open.pop() {
                self.nodes[closed].end = self.at as u32;
                self.nodes[closed].next = next;
            }
        }
        Ok(false)
    }

    fn key(&mut self) -> Result<(), SyntaxError> {
        if self.peek() != Some(b'"') {
            return Err(self.fail("expected a key in double quotes"));
        }
        self.string()?;
        if self.skip(b':') {
            Ok(())
        } else {
            Err(self.fail("expected a colon"))
        }
    }

    /// Reads a number, `true`, `false` or `null`.
    fn word(&mut self) -> Result<(), SyntaxError> {
        let start = self.at;
        let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let word = &self.text[start..][..self.text[start..].bytes().take_while(is_inside).count()];
        if !matches!(word, "true" | "false" | "null") && Number::new(word).is_err() {
            return Err(self.fail("expected a value"));
        }
        self.at += word.len();
        self.push(start);
        Ok(())
    }

    fn string(&mut self) -> Result<(), SyntaxError> {
        let bytes = self.text.as_bytes();
        let start = self.at;
        self.at += 1;
        loop {
            self.at += plain_len(&bytes[self.at..]);
            self.at += match &bytes[self.at..] {
                [b'"', ..] => break,
                [
                    b'\\',
                    b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't',
                    ..,
                ] => 2,
                [b'\\', b'u', a, b, c, d, ..]
                    if [a, b, c, d].into_iter().all(u8::is_ascii_hexdigit) =>
                {
                    6
                }
                [b'\\', ..] => return Err(self.fail("a string has an escape that JSON lacks")),
                _ => return Err(self.fail("a string has a line break or a control character")),
            };
        }
        self.at += 1;
        self.push(start);
        Ok(())
    }
}

/// How many bytes come before the first quote, backslash or control character.
pub(super) fn plain_len(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    // Subtracting sets the top bit of each byte below the limit: 0x1F - 0x20 is 0xFF. A borrow can
    // set it in later bytes too, but only the first is used.
    let below =
        |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);

    let (words, rest) = bytes.as_chunks::<8>();
    for (place, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let stops = below(word, b' ') | equal(word, b'"') | equal(word, b'\\');
        if stops != 0 {
            return 8 * place + stops.trailing_zeros() as usize / 8;
        }
    }
    let is_plain = |byte: &&u8| !matches!(byte, ..b' ' | b'"' | b'\\');
    8 * words.len() + rest.iter().take_while(is_plain).count()
}
