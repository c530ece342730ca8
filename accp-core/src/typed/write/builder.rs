//! [`Builder::typed`] writes a typed value onto a tape, from which either form can be written.

use super::direct::Open;
use super::merging::Merging;
use super::{Encode, Writer};
use crate::typed::sealed::Sealed;
use crate::typed::text::Text;
use crate::typed::{Stop, base64};
use crate::wire::scan::stored_text;
use crate::{Builder, Error, ErrorKind, Limits, Number};

impl Builder<'_> {
    /// Adds a typed value. A struct becomes a map with full keys.
    pub fn typed(&mut self, value: &(impl Encode + ?Sized)) -> &mut Self {
        let mut writer = TapeWriter {
            builder: self,
            error: Error::new(ErrorKind::Internal),
        };
        if value.write_to(&mut writer).is_err() {
            writer.builder.fail(writer.error);
        }
        self
    }
}

/// Adds the value that `reader` is at. Its own limit on depth is met before the tape's.
#[cfg(all(feature = "alloc", feature = "serde"))]
pub(crate) fn copy_onto_tape<'a>(
    reader: &mut impl crate::typed::Reader<'a>,
    builder: &mut Builder<'_>,
) -> Result<(), Stop> {
    let error = Error::new(ErrorKind::Internal);
    crate::typed::any::copy(reader, &mut TapeWriter { builder, error })
}

struct TapeWriter<'w, 'b> {
    builder: &'w mut Builder<'b>,
    error: Error,
}

impl TapeWriter<'_, '_> {
    /// The builder checks the depth at its finish, which a type that holds itself might never reach.
    fn descend(&mut self) -> Result<Open, Stop> {
        if self.builder.depth() > Limits::DEFAULT.depth {
            return Err(self.fail(ErrorKind::TooDeep.into()));
        }
        Ok(Open::at(0))
    }
}

impl Sealed for TapeWriter<'_, '_> {}

impl Writer for TapeWriter<'_, '_> {
    type Base = Self;

    fn fail(&mut self, error: Error) -> Stop {
        self.error = error;
        Stop(())
    }

    #[inline(always)]
    fn error_mut(&mut self) -> Option<&mut Error> {
        Some(&mut self.error)
    }

    fn null(&mut self) {
        self.builder.null();
    }

    fn bool(&mut self, value: bool) {
        self.builder.bool(value);
    }

    fn number(&mut self, spelling: &str) {
        self.builder.number(Number(spelling));
    }

    fn reference(&mut self, spelling: &str) {
        self.builder.reference(spelling);
    }

    fn text(&mut self, text: Text<'_>) {
        self.builder.text("");
        text.pieces(|piece| self.builder.append(piece));
    }

    fn base64(&mut self, bytes: &[u8]) {
        self.builder.text("");
        for letters in base64::groups(bytes) {
            self.builder.append(stored_text(&letters));
        }
    }

    fn json(&mut self, json: &str) -> Result<(), Stop> {
        self.builder.json(json.as_bytes());
        Ok(())
    }

    fn spelled_text(&mut self, text: &str, _: &str) {
        self.builder.text(text);
    }

    fn canonical(&mut self, _: &str) -> bool {
        false
    }

    fn begin_array(&mut self) -> Result<Open, Stop> {
        self.builder.begin_array();
        self.descend()
    }

    fn item(&mut self, array: &mut Open) {
        array.add_item();
    }

    fn end_array(&mut self, _: Open) {
        self.builder.end();
    }

    fn begin_map(&mut self) -> Result<Open, Stop> {
        self.builder.begin_map();
        self.descend()
    }

    fn key(&mut self, _: &mut Open, key: Text<'_>) {
        self.builder.key("");
        key.pieces(|piece| self.builder.append(piece));
    }

    fn spelled_key(&mut self, _: &mut Open, key: &str, _: &str) {
        self.builder.key(key);
    }

    fn end_merged_map(&mut self, _: Open) -> Result<(), Stop> {
        self.builder
            .end_distinct()
            .map_err(|error| self.fail(error))
    }

    fn merging<'w>(&'w mut self, map: &'w mut Open) -> Merging<'w, Self> {
        Merging::new(self, map)
    }

    fn end_map(&mut self, _: Open, _: bool) {
        self.builder.end();
    }
}
