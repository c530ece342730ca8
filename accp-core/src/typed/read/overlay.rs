//! [`Overlay`] reads through another reader, for the types whose parts share a map or must be tried
//! in turn. `composite` makes one for each part.
//!
//! It can hide keys of the map that it starts at, read a payload as if that were a map, and take each
//! value as exactly what it is. Programs without such types pay for none of this.

use super::payload::PayloadKeys;
use super::quick::Ahead;
use super::quick::guess::Guess;
use super::{Kind, Reader};
use crate::typed::sealed::Sealed;
use crate::typed::text::Text;
use crate::typed::{Any, Stop};
use crate::{Dynamic, Error, ErrorKind, Number};

/// Says whether a key is spoken for.
pub(super) type Claims<'r> = &'r dyn Fn(Text<'_>) -> bool;

/// How the map that an overlay starts at is seen.
#[derive(Clone, Copy)]
pub struct Top<'r> {
    pub(super) hidden: Claims<'r>,
    /// Its short forms, if it is a frame's payload.
    pub(super) payload: Option<&'static PayloadKeys>,
    /// Whether keys that are not hidden may still belong to other fields.
    pub(super) is_shared: bool,
}

/// A [`Reader`] over `B`, which is never an overlay itself, so that a type may hold itself.
pub struct Overlay<'r, B> {
    pub(super) base: &'r mut B,
    /// Until the map is opened.
    pub(super) top: Option<Top<'r>>,
    pub(super) is_exact: bool,
}

impl<'r, B> Overlay<'r, B> {
    #[inline]
    pub(super) fn new(base: &'r mut B) -> Self {
        Self {
            base,
            top: None,
            is_exact: false,
        }
    }
}

impl<'a, B: Reader<'a>> Overlay<'_, B> {
    /// A value that is kept whole would bring the hidden keys with it.
    fn expect_whole(&mut self) -> Result<(), Stop> {
        let detail = "a field of any value cannot share its map: flatten a map instead";
        match self.top {
            Some(_) => Err(self.refuse(ErrorKind::WrongType, "", detail)),
            None => Ok(()),
        }
    }
}

/// Methods that the base answers alone.
macro_rules! passed_on {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(&mut self, $($argument: $type),*) -> $result {
            self.base.$name($($argument),*)
        }
    )*};
}

impl<B> Sealed for Overlay<'_, B> {}

impl<'r, 'a, B: Reader<'a>> Reader<'a> for Overlay<'r, B> {
    type Array = B::Array;
    type Map = (B::Map, Option<Top<'r>>);
    type Mark = (B::Mark, Option<Top<'r>>);
    type Base = B;
    const IS_QUICK: bool = B::IS_QUICK;

    passed_on! {
        fn fail(error: Error) -> Stop;
        fn refuse(kind: ErrorKind, subject: &str, detail: &'static str) -> Stop;
        fn error_mut() -> Option<&mut Error>;
        fn take_null() -> bool;
        fn bool() -> Result<bool, Stop>;
        fn number(expected: &'static str) -> Result<Number<'a>, Stop>;
        fn reference() -> Result<&'a str, Stop>;
        fn text(expected: &'static str) -> Result<Text<'a>, Stop>;
        fn str() -> Result<&'a str, Stop>;
        fn keep(text: Text<'a>) -> &'a str;
        fn begin_array() -> Result<B::Array, Stop>;
        fn next_item(array: &mut B::Array) -> Result<bool, Stop>;
        fn catch_up(ahead: Ahead<'a>) -> ();
    }

    fn skip(&mut self) -> Result<(), Stop> {
        if self.top.is_none() {
            return self.base.skip();
        }
        let mut map = self.begin_map()?;
        while self.next_key(&mut map)?.is_some() {
            self.base.skip()?;
        }
        Ok(())
    }

    #[inline]
    fn kind(&self) -> Kind {
        self.base.kind()
    }

    #[inline]
    fn is_at_map(&self) -> bool {
        self.base.is_at_map()
    }

    fn mismatch(&mut self, expected: &'static str) -> Stop {
        match self.top {
            // It has been checked, and a payload would not pass a second check as a value.
            Some(_) => self.refuse(ErrorKind::WrongType, "", expected),
            None => self.base.mismatch(expected),
        }
    }

    fn any(&mut self) -> Result<Any<'a>, Stop> {
        self.expect_whole()?;
        self.base.any()
    }

    fn dynamic(&mut self) -> Result<Dynamic<'a>, Stop> {
        self.expect_whole()?;
        self.base.dynamic()
    }

    #[inline]
    fn begin_map(&mut self) -> Result<Self::Map, Stop> {
        let top = self.top.take();
        let map = match top.and_then(|top| top.payload) {
            Some(_) => self.base.begin_payload()?,
            None => self.base.begin_map()?,
        };
        Ok((map, top))
    }

    fn next_key(&mut self, (map, top): &mut Self::Map) -> Result<Option<Text<'a>>, Stop> {
        loop {
            let key = match top.and_then(|top| top.payload) {
                Some(keys) => self.base.next_payload_key(map, keys)?,
                None => self.base.next_key(map)?,
            };
            match (key, *top) {
                (Some(key), Some(top)) if (top.hidden)(key) => self.base.skip()?,
                _ => return Ok(key),
            }
        }
    }

    #[inline(always)]
    fn ahead(&self) -> Ahead<'a> {
        self.base.ahead()
    }

    #[inline(always)]
    fn begin_guess(&self, (map, top): &Self::Map) -> Guess<'a> {
        match top {
            Some(_) => Guess::new(Ahead::NOTHING, 0, 0),
            None => self.base.begin_guess(map),
        }
    }

    #[inline(always)]
    fn end_guess(&mut self, (map, top): &mut Self::Map, guess: Guess<'a>) -> bool {
        top.is_none() && self.base.end_guess(map, guess)
    }

    #[inline]
    fn overlay(&mut self) -> Overlay<'_, B> {
        Overlay {
            base: self.base,
            top: self.top,
            is_exact: self.is_exact,
        }
    }

    #[inline]
    fn mark(&self) -> Self::Mark {
        (self.base.mark(), self.top)
    }

    #[inline]
    fn rewind(&mut self, (mark, top): Self::Mark) {
        self.top = top;
        self.base.rewind(mark);
    }

    fn retry(&mut self, (mark, top): Self::Mark) -> Result<(), Stop> {
        self.top = top;
        self.base.retry(mark)
    }

    #[inline]
    fn is_exact(&self) -> bool {
        self.is_exact
    }

    #[inline]
    fn is_shared(&self, (_, top): &Self::Map) -> bool {
        top.is_some_and(|top| top.is_shared)
    }
}
