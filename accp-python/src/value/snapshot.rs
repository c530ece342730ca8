//! A copy of a Python value that needs no GIL. `walk` fills it, and [`Snapshot::builder`] replays it.

use accp_core::{Builder, Error, ErrorKind, Limits, Node, Number};

/// The longest spelling of an `i32`, that of its least.
const SMALL_INTEGER_BYTES: usize = 11;

/// One key or value. A length says how much of the snapshot's text is its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Null,
    Bool(bool),
    SmallInteger(i32),
    Number(u32),
    Text(u32),
    Reference(u32),
    Key(u32),
    BeginArray,
    BeginMap,
    End,
}

#[derive(Default, PartialEq)]
pub(crate) struct Snapshot {
    tokens: Vec<Token>,
    text: String,
}

impl Snapshot {
    pub(super) fn clear(&mut self) {
        self.tokens.clear();
        self.text.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, token: Token) {
        self.tokens.push(token);
    }

    #[inline]
    pub(super) fn push_text(&mut self, token: fn(u32) -> Token, text: &str) -> Result<(), Error> {
        if self.text.len() + text.len() > Limits::DEFAULT.expanded_size() {
            return Err(ErrorKind::TooLarge.into());
        }
        self.text.push_str(text);
        self.push(token(text.len() as u32));
        Ok(())
    }

    /// Whether no form of the value could be within the limits. A small object graph can stand for
    /// an enormous value, since one list may stand in it many times.
    #[inline]
    pub(super) fn is_too_large(&self) -> bool {
        self.tokens.len() > Limits::DEFAULT.size()
    }

    /// About how many bytes the value takes when it is written.
    pub(crate) fn likely_len(&self) -> usize {
        self.text.len() + self.text.len() / 8 + 4 * self.tokens.len()
    }

    /// A builder that holds the value.
    pub(crate) fn builder<'b>(
        &self,
        nodes: &'b mut [Node],
        scratch: &'b mut [u8],
    ) -> Result<Builder<'b>, Error> {
        // The builder would say the same, but only after going through the whole value.
        if nodes.len() < self.tokens.len() {
            return Err(Error::new(ErrorKind::NodesTooFew).needing(self.tokens.len()));
        }
        if scratch.len() < self.text.len() {
            let most = self.text.len() + SMALL_INTEGER_BYTES * self.tokens.len();
            return Err(Error::new(ErrorKind::ScratchTooSmall).needing(most));
        }

        let mut builder = Builder::new(nodes, scratch);
        let mut rest = self.text.as_str();
        let mut take = |len: u32| {
            let text;
            (text, rest) = rest.split_at(len as usize);
            text
        };
        for &token in &self.tokens {
            match token {
                Token::Null => builder.null(),
                Token::Bool(value) => builder.bool(value),
                Token::SmallInteger(value) => builder.integer(value),
                Token::Number(len) => builder.number(Number::new(take(len))?),
                Token::Text(len) => builder.text(take(len)),
                Token::Reference(len) => builder.reference(take(len)),
                Token::Key(len) => builder.key(take(len)),
                Token::BeginArray => builder.begin_array(),
                Token::BeginMap => builder.begin_map(),
                Token::End => builder.end(),
            };
        }
        Ok(builder)
    }
}
