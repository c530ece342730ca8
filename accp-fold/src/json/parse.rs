//! Checks a JSON text and fills its tape, in one pass and at any depth.

use accp_core::Number;
use accp_core::raw::plain_len;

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

    fn push(&mut self, start: usize) -> &mut Node {
        let next = self.nodes.len() as u32 + 1;
        self.nodes.push_mut(Node {
            start: start as u32,
            end: self.at as u32,
            next,
            has_escapes: false,
        })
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
        let mut rest = &self.text.as_bytes()[self.at + 1..];
        let mut has_escapes = false;
        let fault = loop {
            rest = match &rest[plain_len(rest)..] {
                [
                    b'\\',
                    b'n' | b'"' | b'\\' | b't' | b'r' | b'/' | b'b' | b'f',
                    after @ ..,
                ] => after,
                [b'\\', b'u', a, b, c, d, after @ ..]
                    if [a, b, c, d].into_iter().all(u8::is_ascii_hexdigit) =>
                {
                    after
                }
                [b'"', after @ ..] => {
                    let start = self.at;
                    self.at = self.text.len() - after.len();
                    self.push(start).has_escapes = has_escapes;
                    return Ok(());
                }
                fault => break fault,
            };
            has_escapes = true;
        };
        self.at = self.text.len() - fault.len();
        Err(self.fail(match fault {
            [b'\\', ..] => "a string has an escape that JSON lacks",
            _ => "a string has a line break or a control character",
        }))
    }
}
