//! A cursor on one value of the tape. A frame's payload and a [`Document`]'s root lead to them.

use core::fmt;

use super::collections::{Array, Map};
use super::node::{Node, Texts, raw, tag};
use super::number::Number;
use super::output::Output;
use super::write::json;
use crate::{Error, ErrorKind};

/// A decoded value. `'t` is the life of the tape, and `'a` that of the text, which may be longer.
#[derive(Clone, Copy)]
pub struct Value<'t, 'a> {
    pub(crate) node: &'t Node,
    /// The tape from `node` on.
    pub(crate) tape: &'t [Node],
    pub(crate) texts: &'t Texts<'a>,
}

/// What a [`Value`] holds, to match on.
#[derive(Clone, Copy, Debug)]
pub enum View<'t, 'a> {
    /// `~`
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, spelled as it arrived.
    Number(Number<'a>),
    /// A string, with its escapes resolved.
    Text(&'a str),
    /// A reference to session state, such as `$warm.x`.
    Reference(&'a str),
    /// An array, or a table read as one.
    Array(Array<'t, 'a>),
    /// A map, or a keyed table read as one.
    Map(Map<'t, 'a>),
}

impl<'t, 'a> Value<'t, 'a> {
    /// The value whose node is the first of `nodes`.
    #[inline]
    pub(crate) fn first(nodes: &'t [Node], texts: &'t Texts<'a>) -> Self {
        let tape = if nodes.is_empty() {
            &[Node::EMPTY]
        } else {
            nodes
        };
        Self {
            node: tape.first().unwrap_or(&Node::EMPTY),
            tape,
            texts,
        }
    }

    /// The nodes after the value's own, a container's items first.
    #[inline]
    pub(crate) fn rest(self) -> &'t [Node] {
        self.tape.get(1..).unwrap_or(&[])
    }

    /// The nodes inside a container, in the order of the text.
    #[inline]
    pub(crate) fn inner(self) -> &'t [Node] {
        self.tape.get(1..self.node.extent()).unwrap_or(&[])
    }

    /// What the value holds.
    #[cfg_attr(for_speed, inline(always))]
    pub fn view(self) -> View<'t, 'a> {
        // Most nodes are text, and one test is predicted better than a jump through a table.
        if cfg!(for_speed) {
            if self.node.kind() == tag::TEXT {
                return View::Text(self.node.text(self.texts));
            }
            // Without this the optimiser puts the test back into the table.
            core::hint::cold_path();
        }
        match self.node.kind() {
            tag::NULL => View::Null,
            tag::FALSE => View::Bool(false),
            tag::TRUE => View::Bool(true),
            tag::NUMBER => View::Number(Number(self.node.text(self.texts))),
            tag::TEXT => View::Text(self.node.text(self.texts)),
            tag::REFERENCE => View::Reference(self.node.text(self.texts)),
            tag::ARRAY => View::Array(Array(self)),
            _ => View::Map(Map(self)),
        }
    }

    /// The value and all that is inside it, in the order of the text and without recursion. A map
    /// is followed by its keys, as text, and its values by turns.
    #[inline]
    pub fn descend(self) -> impl Iterator<Item = Value<'t, 'a>> {
        let mut left = self.tape.get(..self.node.extent()).unwrap_or(&[]).iter();
        core::iter::from_fn(move || {
            Some(Self {
                tape: left.as_slice(),
                node: left.next()?,
                ..self
            })
        })
    }

    /// Whether the value is null.
    #[inline]
    pub fn is_null(self) -> bool {
        self.node.kind() == tag::NULL
    }

    /// Places `error` at this value, if the input spells the value out.
    #[cold]
    pub fn locate(self, error: Error) -> Error {
        self.node.offset().map_or(error, |offset| error.at(offset))
    }

    #[inline]
    fn expect(self, kind: u32, expected: &'static str) -> Result<Self, Error> {
        if self.node.kind() == kind {
            Ok(self)
        } else {
            Err(self.mismatch(expected))
        }
    }

    #[cold]
    fn mismatch(self, expected: &'static str) -> Error {
        self.locate(Error::new(ErrorKind::WrongType).with_detail(expected))
    }

    /// The boolean.
    #[inline]
    pub fn as_bool(self) -> Result<bool, Error> {
        match self.node.kind() {
            tag::FALSE => Ok(false),
            tag::TRUE => Ok(true),
            _ => Err(self.mismatch("expected true or false")),
        }
    }

    /// The string, with its escapes resolved.
    #[inline]
    pub fn as_str(self) -> Result<&'a str, Error> {
        self.expect(tag::TEXT, "expected text")
            .map(|value| value.node.text(self.texts))
    }

    /// The reference, such as `$warm.x`.
    #[inline]
    pub fn as_reference(self) -> Result<&'a str, Error> {
        self.expect(tag::REFERENCE, "expected a reference")
            .map(|value| value.node.text(self.texts))
    }

    /// The number, spelled as it arrived.
    #[inline]
    pub fn as_number(self) -> Result<Number<'a>, Error> {
        self.expect(tag::NUMBER, "expected a number")
            .map(|value| Number(value.node.text(self.texts)))
    }

    /// The number as any integer type: see [`Number::to_integer`].
    #[inline]
    pub fn as_integer<T: TryFrom<u64> + TryFrom<i64> + TryFrom<u128> + TryFrom<i128>>(
        self,
    ) -> Result<T, Error> {
        self.as_number()?
            .to_integer()
            .map_err(|error| self.locate(error))
    }

    /// The nearest `f64`: see [`Number::to_f64`].
    #[inline]
    pub fn as_f64(self) -> Result<f64, Error> {
        self.as_number()?
            .to_f64()
            .map_err(|error| self.locate(error))
    }

    /// The nearest `f32`: see [`Number::to_f32`].
    #[inline]
    pub fn as_f32(self) -> Result<f32, Error> {
        self.as_number()?
            .to_f32()
            .map_err(|error| self.locate(error))
    }

    /// The array.
    #[inline]
    pub fn as_array(self) -> Result<Array<'t, 'a>, Error> {
        self.expect(tag::ARRAY, "expected an array").map(Array)
    }

    /// The map.
    #[inline]
    pub fn as_map(self) -> Result<Map<'t, 'a>, Error> {
        self.expect(tag::MAP, "expected a map").map(Map)
    }

    /// Writes the value as minified JSON, and returns its length. A reference becomes a string.
    pub fn write_json(self, out: &mut [u8]) -> Result<usize, Error> {
        let mut output = Output::new(out);
        json::value(&mut output, *self.node, self.rest(), &raw(self.texts));
        output.finish(usize::MAX)
    }
}

impl fmt::Debug for Value<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(formatter)
    }
}

/// A decoded lone value.
#[derive(Clone, Copy)]
pub struct Document<'t, 'a> {
    pub(crate) nodes: &'t [Node],
    pub(crate) texts: Texts<'a>,
}

impl<'a> Document<'_, 'a> {
    /// The value.
    #[inline]
    pub fn root(&self) -> Value<'_, 'a> {
        Value::first(self.nodes, &self.texts)
    }
}

impl fmt::Debug for Document<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root().fmt(formatter)
    }
}
