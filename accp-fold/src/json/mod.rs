//! JSON as ranges of its text, so that whatever folding does not touch can be copied byte for byte.
//!
//! The core's reader keeps no ranges for containers, and refuses half a surrogate pair, which
//! JavaScript clients send. Entered by [`Tape::parse`].

mod minified;
mod parse;
mod text;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use text::{Text, quoted};

use crate::{Error, ErrorKind};

/// A range of bytes in a JSON text.
pub(crate) type Span = Range<usize>;

/// A node for each value and each key, in the text's order.
pub(crate) struct Tape<'a> {
    text: &'a str,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    start: u32,
    end: u32,
    /// The first node that is not inside this one.
    next: u32,
    has_escapes: bool,
}

impl<'a> Tape<'a> {
    pub(crate) fn root(&self) -> Json<'_, 'a> {
        Json { tape: self, at: 0 }
    }
}

/// One value on a tape.
#[derive(Clone, Copy)]
pub(crate) struct Json<'t, 'a> {
    tape: &'t Tape<'a>,
    at: usize,
}

impl<'t, 'a> Json<'t, 'a> {
    pub(crate) fn span(self) -> Span {
        let node = self.tape.nodes[self.at];
        node.start as usize..node.end as usize
    }

    /// The value as it is written.
    pub(crate) fn raw(self) -> &'a str {
        &self.tape.text[self.span()]
    }

    fn first_byte(self) -> u8 {
        self.tape.text.as_bytes()[self.span().start]
    }

    pub(crate) fn is_object(self) -> bool {
        self.first_byte() == b'{'
    }

    pub(crate) fn is_array(self) -> bool {
        self.first_byte() == b'['
    }

    pub(crate) fn is_string(self) -> bool {
        self.first_byte() == b'"'
    }

    /// What is straight inside, or nothing if this does not open with `bracket`.
    fn children(self, bracket: u8) -> impl Iterator<Item = Self> {
        let nodes = &self.tape.nodes;
        let end = if self.first_byte() == bracket {
            nodes[self.at].next as usize
        } else {
            0
        };
        let mut at = self.at + 1;
        std::iter::from_fn(move || {
            let child = (at < end).then_some(Self { at, ..self })?;
            at = nodes[at].next as usize;
            Some(child)
        })
    }

    /// An array's items. Any other value has none.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        self.children(b'[')
    }

    /// An object's keys and values. Any other value has none.
    pub(crate) fn members(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children(b'{');
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// The key and the value of a member. Of repeated keys the last counts, as it does for providers.
    pub(crate) fn member(self, name: &str) -> Option<(Self, Self)> {
        let nodes = &self.tape.nodes;
        let end = if self.is_object() {
            nodes[self.at].next as usize
        } else {
            0
        };
        let mut found = None;
        let mut key = self.at + 1;
        while key < end {
            if (Self { at: key, ..self }).is(name) {
                found = Some(key);
            }
            key = nodes[key + 1].next as usize;
        }
        found.map(|key| {
            (
                Self { at: key, ..self },
                Self {
                    at: key + 1,
                    ..self
                },
            )
        })
    }

    /// A member's value, unless it is null.
    pub(crate) fn get(self, name: &str) -> Option<Self> {
        let (_, value) = self.member(name)?;
        (value.first_byte() != b'n').then_some(value)
    }

    pub(crate) fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The items of the member `name`, if that is an array.
    pub(crate) fn items_of(self, name: &str) -> impl Iterator<Item = Self> + use<'t, 'a> {
        self.get(name).into_iter().flat_map(Self::items)
    }

    /// Whether this is the string `word`.
    #[inline]
    pub(crate) fn is(self, word: &str) -> bool {
        let node = &self.tape.nodes[self.at];
        if node.has_escapes {
            return self.is_once_unescaped(word);
        }
        (node.end - node.start) as usize == word.len() + 2
            && self
                .raw()
                .strip_prefix('"')
                .is_some_and(|rest| rest.starts_with(word))
    }

    #[cold]
    fn is_once_unescaped(self, word: &str) -> bool {
        // An escape such as `\u0041` has six bytes for one.
        self.span().len() <= 6 * word.len() + 2 && self.string().is_some_and(|text| text == word)
    }

    /// Whether the member `name` is the string `word`.
    pub(crate) fn says(self, name: &str, word: &str) -> bool {
        self.get(name).is_some_and(|value| value.is(word))
    }

    pub(crate) fn is_true(self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|value| value.first_byte() == b't')
    }

    pub(crate) fn text(self) -> Option<Text<'a>> {
        let inside = self.raw().strip_prefix('"')?.strip_suffix('"')?;
        if self.tape.nodes[self.at].has_escapes {
            return Some(Text::unescaped(inside, self.span()));
        }
        Some(Text {
            value: Cow::Borrowed(inside),
            span: Some(self.span()),
        })
    }

    pub(crate) fn string(self) -> Option<Cow<'a, str>> {
        self.text().map(|text| text.value)
    }

    /// The string of the member `name`, or an empty one.
    pub(crate) fn string_of(self, name: &str) -> Cow<'a, str> {
        self.get(name).and_then(Self::string).unwrap_or_default()
    }

    /// A string's text, or any other value minified.
    pub(crate) fn string_or_json(self) -> Cow<'a, str> {
        self.string().unwrap_or_else(|| self.minified())
    }

    /// The string of a member that the format requires.
    pub(crate) fn require(self, name: &str) -> Result<Text<'a>, Error> {
        if !self.is_object() {
            return Err(self.refuse("expected an object"));
        }
        let value = self
            .get(name)
            .ok_or_else(|| self.refuse(format!("`{name}` is missing")))?;
        value
            .text()
            .ok_or_else(|| value.refuse(format!("`{name}` must be a string")))
    }

    /// Every key and value at any depth that is no container.
    fn leaves(self) -> impl Iterator<Item = Self> {
        let inside = self.at..self.tape.nodes[self.at].next as usize;
        inside
            .map(move |at| Self { at, ..self })
            .filter(|node| !node.is_object() && !node.is_array())
    }

    /// The same, without the keys.
    pub(crate) fn scalars(self) -> impl Iterator<Item = Self> {
        let is_key = |node: Self| {
            node.tape.text[node.span().end..]
                .trim_ascii_start()
                .starts_with(':')
        };
        self.leaves().filter(move |&node| !is_key(node))
    }

    /// The error that this value is not what the format has here.
    pub(crate) fn refuse(self, cause: impl Into<String>) -> Error {
        Error::new(ErrorKind::NotARequest, cause).at(self.tape.text, self.span().start)
    }
}
