//! Cursors on arrays and maps, which [`Value::as_array`] and [`Value::as_map`] give.

use core::fmt;

use super::node::{Node, Texts};
use super::value::Value;
use crate::{Error, ErrorKind};

/// A decoded array.
#[derive(Clone, Copy)]
pub struct Array<'t, 'a>(pub(crate) Value<'t, 'a>);

impl<'t, 'a> Array<'t, 'a> {
    /// How many items it holds.
    #[inline]
    pub fn len(self) -> usize {
        self.0.node.len as usize
    }

    /// Whether it holds none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The items, in order.
    #[inline]
    pub fn iter(self) -> Items<'t, 'a> {
        Items {
            nodes: self.0.rest(),
            texts: self.0.texts,
            left: self.len(),
        }
    }

    /// The item at `index`, found by stepping over those before it.
    pub fn get(self, index: usize) -> Option<Value<'t, 'a>> {
        self.iter().nth(index)
    }

    /// The array as a value.
    #[inline]
    pub fn as_value(self) -> Value<'t, 'a> {
        self.0
    }
}

/// A decoded map. A payload's keys are its full ones.
#[derive(Clone, Copy)]
pub struct Map<'t, 'a>(pub(crate) Value<'t, 'a>);

impl<'t, 'a> Map<'t, 'a> {
    /// How many entries it holds.
    #[inline]
    pub fn len(self) -> usize {
        self.0.node.len as usize
    }

    /// Whether it holds none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The entries, in the order of the text. A payload's restored defaults come last.
    #[inline]
    pub fn iter(self) -> Entries<'t, 'a> {
        Entries(Array(self.0).iter())
    }

    /// The value under `key`; the last one, if the key stands twice.
    #[inline]
    pub fn get(self, key: &str) -> Option<Value<'t, 'a>> {
        self.iter()
            .filter(|&(name, _)| name == key)
            .last()
            .map(|(_, value)| value)
    }

    /// The value under `key`, or an error that names the key.
    #[inline]
    pub fn require(self, key: &str) -> Result<Value<'t, 'a>, Error> {
        self.get(key)
            .ok_or_else(|| Error::new(ErrorKind::MissingField).about(key))
    }

    /// The map as a value.
    #[inline]
    pub fn as_value(self) -> Value<'t, 'a> {
        self.0
    }
}

/// The items of an [`Array`].
#[derive(Clone)]
pub struct Items<'t, 'a> {
    nodes: &'t [Node],
    texts: &'t Texts<'a>,
    left: usize,
}

impl<'t, 'a> Iterator for Items<'t, 'a> {
    type Item = Value<'t, 'a>;

    #[cfg_attr(for_speed, inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let node = self.nodes.first()?;
        let tape = self.nodes;
        self.nodes = self.nodes.get(node.extent()..)?;
        Some(Value {
            node,
            tape,
            texts: self.texts,
        })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Items<'_, '_> {}

/// The entries of a [`Map`].
#[derive(Clone)]
pub struct Entries<'t, 'a>(Items<'t, 'a>);

impl<'t, 'a> Entries<'t, 'a> {
    /// The next key as a value of its own, which knows its place in the input.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn next_pair(&mut self) -> Option<(Value<'t, 'a>, Value<'t, 'a>)> {
        let tape = self.0.nodes;
        let node = self.0.nodes.split_off_first()?;
        let texts = self.0.texts;
        Some((Value { node, tape, texts }, self.0.next()?))
    }
}

impl<'t, 'a> Iterator for Entries<'t, 'a> {
    type Item = (&'a str, Value<'t, 'a>);

    #[cfg_attr(for_speed, inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        self.next_pair()
            .map(|(key, value)| (key.node.text(key.texts), value))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Entries<'_, '_> {}

impl<'t, 'a> IntoIterator for Array<'t, 'a> {
    type Item = Value<'t, 'a>;
    type IntoIter = Items<'t, 'a>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'t, 'a> IntoIterator for Map<'t, 'a> {
    type Item = (&'a str, Value<'t, 'a>);
    type IntoIter = Entries<'t, 'a>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Array<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(*self).finish()
    }
}

impl fmt::Debug for Map<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(*self).finish()
    }
}
