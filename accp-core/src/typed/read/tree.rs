//! [`TreeReader::read`] reads from a value that is already whole: a part of a decoded message, or a
//! field's default.

use core::slice::Iter;

use super::composite::TOO_MANY_RETRIES;
use super::overlay::Overlay;
use super::{Kind, Reader};
use crate::typed::sealed::Sealed;
use crate::typed::text::Text;
use crate::typed::{Any, Stop};
use crate::{Dynamic, Entries, Error, ErrorKind, Items, Number, View};

/// Only variants that nest within each other, over and over, come near it.
const MOST_WASTED_RETRIES: u32 = 1 << 26;

/// The items or entries that are left.
pub enum Rest<Decoded, Listed> {
    Decoded(Decoded),
    Listed(Listed),
}

/// The [`Reader`] of decoded values and of defaults. In both, numbers are text.
pub struct TreeReader<'a> {
    current: Dynamic<'a>,
    error: Option<Error>,
    /// How many variants of untagged enums have been tried in vain.
    retries: u32,
    /// Of those, how many lay within one that failed too, counted once for each.
    wasted: u32,
}

impl<'a> TreeReader<'a> {
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::typed) fn read<T>(
        current: Dynamic<'a>,
        read: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Error> {
        let mut reader = Self {
            current,
            error: None,
            retries: 0,
            wasted: 0,
        };
        read(&mut reader)
            .map_err(|Stop(())| reader.error.unwrap_or(Error::new(ErrorKind::Internal)))
    }

    /// `None` for a container of a default.
    #[cfg_attr(for_speed, inline(always))]
    fn view(&self) -> Option<View<'a, 'a>> {
        match self.current {
            Dynamic::Decoded(value) => Some(value.view()),
            Dynamic::Null => Some(View::Null),
            Dynamic::Bool(value) => Some(View::Bool(value)),
            Dynamic::Number(number) => Some(View::Number(number)),
            Dynamic::Text(text) => Some(View::Text(text)),
            _ => None,
        }
    }
}

impl Sealed for TreeReader<'_> {}

impl<'a> Reader<'a> for TreeReader<'a> {
    type Array = Rest<Items<'a, 'a>, Iter<'a, Dynamic<'a>>>;
    type Map = Rest<Entries<'a, 'a>, Iter<'a, (&'a str, Dynamic<'a>)>>;
    type Mark = (Dynamic<'a>, u32);
    type Base = Self;

    #[cold]
    fn fail(&mut self, error: Error) -> Stop {
        self.error = Some(match self.current {
            Dynamic::Decoded(value) if error.kind() != ErrorKind::MissingField => {
                value.locate(error)
            }
            _ => error,
        });
        Stop(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn error_mut(&mut self) -> Option<&mut Error> {
        self.error.as_mut()
    }

    fn skip(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    #[inline]
    fn kind(&self) -> Kind {
        match (self.view(), self.current) {
            (Some(View::Null), _) => Kind::Null,
            (Some(View::Bool(_)), _) => Kind::Bool,
            (Some(View::Number(_)), _) => Kind::Number,
            (Some(View::Text(_)), _) => Kind::Text,
            (Some(View::Reference(_)), _) => Kind::Reference,
            (Some(View::Array(_)), _) | (_, Dynamic::Array(_)) => Kind::Array,
            _ => Kind::Map,
        }
    }

    #[inline]
    fn is_at_map(&self) -> bool {
        self.kind() == Kind::Map
    }

    #[cold]
    fn mismatch(&mut self, expected: &'static str) -> Stop {
        self.fail(Error::new(ErrorKind::WrongType).with_detail(expected))
    }

    #[inline]
    fn take_null(&mut self) -> bool {
        self.kind() == Kind::Null
    }

    #[inline]
    fn bool(&mut self) -> Result<bool, Stop> {
        match self.view() {
            Some(View::Bool(value)) => Ok(value),
            _ => Err(self.mismatch("expected true or false")),
        }
    }

    #[inline]
    fn number(&mut self, expected: &'static str) -> Result<Number<'a>, Stop> {
        match self.view() {
            Some(View::Number(number)) => Ok(number),
            _ => Err(self.mismatch(expected)),
        }
    }

    fn reference(&mut self) -> Result<&'a str, Stop> {
        match self.view() {
            Some(View::Reference(text)) => Ok(text),
            _ => Err(self.mismatch("expected a reference")),
        }
    }

    #[inline]
    fn text(&mut self, expected: &'static str) -> Result<Text<'a>, Stop> {
        match self.view() {
            Some(View::Text(text)) => Ok(Text::plain(text)),
            _ => Err(self.mismatch(expected)),
        }
    }

    #[inline]
    fn str(&mut self) -> Result<&'a str, Stop> {
        self.text("expected text").map(|text| text.raw)
    }

    #[inline]
    fn keep(&mut self, text: Text<'a>) -> &'a str {
        text.raw
    }

    #[inline]
    fn overlay(&mut self) -> Overlay<'_, Self> {
        Overlay::new(self)
    }

    #[inline]
    fn mark(&self) -> Self::Mark {
        (self.current, self.retries)
    }

    #[inline]
    fn rewind(&mut self, (current, _): Self::Mark) {
        self.current = current;
    }

    fn retry(&mut self, (current, retries): Self::Mark) -> Result<(), Stop> {
        self.current = current;
        self.error = None;
        self.wasted = self.wasted.saturating_add(self.retries - retries);
        self.retries = self.retries.saturating_add(1);
        if self.wasted > MOST_WASTED_RETRIES {
            return Err(self.refuse(ErrorKind::ExpandsTooFar, "", TOO_MANY_RETRIES));
        }
        Ok(())
    }

    fn any(&mut self) -> Result<Any<'a>, Stop> {
        Ok(Any::tree(self.current))
    }

    fn dynamic(&mut self) -> Result<Dynamic<'a>, Stop> {
        Ok(self.current)
    }

    #[inline]
    fn begin_array(&mut self) -> Result<Self::Array, Stop> {
        match (self.view(), self.current) {
            (Some(View::Array(array)), _) => Ok(Rest::Decoded(array.iter())),
            (_, Dynamic::Array(items)) => Ok(Rest::Listed(items.iter())),
            _ => Err(self.mismatch("expected an array")),
        }
    }

    #[inline]
    fn next_item(&mut self, array: &mut Self::Array) -> Result<bool, Stop> {
        let next = match array {
            Rest::Decoded(items) => items.next().map(Dynamic::Decoded),
            Rest::Listed(items) => items.next().copied(),
        };
        Ok(next.map(|item| self.current = item).is_some())
    }

    #[inline]
    fn begin_map(&mut self) -> Result<Self::Map, Stop> {
        match (self.view(), self.current) {
            (Some(View::Map(map)), _) => Ok(Rest::Decoded(map.iter())),
            (_, Dynamic::Map(entries)) => Ok(Rest::Listed(entries.iter())),
            _ => Err(self.mismatch("expected a map")),
        }
    }

    #[inline]
    fn next_key(&mut self, map: &mut Self::Map) -> Result<Option<Text<'a>>, Stop> {
        let next = match map {
            Rest::Decoded(entries) => entries
                .next()
                .map(|(key, value)| (key, Dynamic::Decoded(value))),
            Rest::Listed(entries) => entries.next().copied(),
        };
        Ok(next.map(|(key, value)| {
            self.current = value;
            Text::plain(key)
        }))
    }
}
