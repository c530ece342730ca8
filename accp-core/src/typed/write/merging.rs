//! [`flatten`] writes a value's entries into a map or a payload that is already open, through a
//! [`Merging`] writer that leaves out the value's own braces.

use super::Writer;
use super::direct::{DirectWriter, Open};
use super::quick::Fraction;
use crate::typed::Stop;
use crate::typed::sealed::Sealed;
use crate::typed::text::Text;
use crate::{Error, ErrorKind};

/// A schema's own short forms, each with its full name.
pub(super) type ShortForms = &'static [(&'static str, &'static str)];

/// A [`Writer`] over `B`, which never merges itself, so that a type may hold itself.
pub struct Merging<'w, B> {
    base: &'w mut B,
    /// Where the entries go.
    target: &'w mut Open,
    /// Its short forms, if that is a payload.
    payload: Option<ShortForms>,
    /// How many of the value's containers are open.
    depth: usize,
    /// Whether the value has turned out to have no entries to give.
    is_refused: bool,
}

/// Writes the entries of the value that `write` writes into `map`. Null has none.
pub fn flatten<W: Writer>(
    writer: &mut W,
    map: &mut Open,
    write: impl FnOnce(&mut Merging<'_, W::Base>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    writer.merging(map).run(write)
}

/// As [`flatten`], into a payload.
pub fn flatten_into_payload<'o>(
    writer: &mut DirectWriter<'o>,
    payload: &mut Open,
    short_forms: ShortForms,
    write: impl FnOnce(&mut Merging<'_, DirectWriter<'o>>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut merging = Merging::new(writer, payload);
    merging.payload = Some(short_forms);
    merging.run(write)
}

impl<'w, B: Writer> Merging<'w, B> {
    pub(super) fn new(base: &'w mut B, target: &'w mut Open) -> Self {
        Self {
            base,
            target,
            payload: None,
            depth: 0,
            is_refused: false,
        }
    }

    fn run(mut self, write: impl FnOnce(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        write(&mut self)?;
        if self.is_refused {
            return Err(self.refuse());
        }
        Ok(())
    }

    fn refuse(&mut self) -> Stop {
        let detail = "only a struct or a map can be flattened, stand beside a tag, or be a payload";
        self.fail(Error::new(ErrorKind::WrongType).with_detail(detail))
    }

    /// Whether a scalar stands inside the value, and is not the value itself.
    #[inline]
    fn takes_scalar(&mut self) -> bool {
        self.is_refused |= self.depth == 0;
        self.depth > 0
    }

    fn own_key(&mut self, key: Text<'_>) {
        match self.payload {
            Some(short_forms) => self.base.payload_key(self.target, key, short_forms),
            None => self.base.key(self.target, key),
        }
    }

    /// Leaves a map, and returns whether the base has opened it.
    fn leave(&mut self) -> bool {
        self.depth -= 1;
        self.depth > 0
    }
}

macro_rules! scalars {
    ($(fn $name:ident($value:ident: $type:ty);)*) => {$(
        #[inline]
        fn $name(&mut self, $value: $type) {
            if self.takes_scalar() {
                self.base.$name($value);
            }
        }
    )*};
}

impl<B> Sealed for Merging<'_, B> {}

impl<B: Writer> Writer for Merging<'_, B> {
    type Base = B;
    const IS_QUICK: bool = B::IS_QUICK;

    scalars! {
        fn bool(value: bool);
        fn number(spelling: &str);
        fn digits(spelling: &[u8]);
        fn reference(spelling: &str);
        fn text(text: Text<'_>);
        fn base64(bytes: &[u8]);
    }

    fn fail(&mut self, error: Error) -> Stop {
        self.base.fail(error)
    }

    fn error_mut(&mut self) -> Option<&mut Error> {
        self.base.error_mut()
    }

    #[inline]
    fn null(&mut self) {
        if self.depth > 0 {
            self.base.null();
        }
    }

    #[inline]
    fn short_number(&mut self, is_negative: bool, whole: u64, fraction: Fraction) -> bool {
        self.depth > 0 && self.base.short_number(is_negative, whole, fraction)
    }

    fn json(&mut self, json: &str) -> Result<(), Stop> {
        match self.depth {
            0 => Err(self.refuse()),
            _ => self.base.json(json),
        }
    }

    /// A variant without data becomes a key, as in serde.
    fn spelled_text(&mut self, text: &str, spelled: &str) {
        if self.depth > 0 {
            return self.base.spelled_text(text, spelled);
        }
        self.own_key(Text::plain(text));
        self.base.null();
    }

    fn canonical(&mut self, text: &str) -> bool {
        self.depth > 0 && self.base.canonical(text)
    }

    fn begin_array(&mut self) -> Result<Open, Stop> {
        if self.depth == 0 {
            return Err(self.refuse());
        }
        self.depth += 1;
        self.base.begin_array()
    }

    #[inline]
    fn item(&mut self, array: &mut Open) {
        self.base.item(array);
    }

    fn end_array(&mut self, array: Open) {
        self.depth -= 1;
        self.base.end_array(array);
    }

    fn begin_map(&mut self) -> Result<Open, Stop> {
        self.depth += 1;
        match self.depth {
            1 => Ok(*self.target),
            _ => self.base.begin_map(),
        }
    }

    fn key(&mut self, map: &mut Open, key: Text<'_>) {
        match self.depth {
            1 => self.own_key(key),
            _ => self.base.key(map, key),
        }
    }

    fn spelled_key(&mut self, map: &mut Open, key: &str, spelled: &str) {
        match self.depth {
            1 => self.own_key(Text::plain(key)),
            _ => self.base.spelled_key(map, key, spelled),
        }
    }

    fn end_map(&mut self, map: Open, is_sorted: bool) {
        if self.leave() {
            self.base.end_map(map, is_sorted);
        }
    }

    fn end_merged_map(&mut self, map: Open) -> Result<(), Stop> {
        match self.leave() {
            true => self.base.end_merged_map(map),
            false => Ok(()),
        }
    }

    fn merging<'w>(&'w mut self, map: &'w mut Open) -> Merging<'w, B> {
        match self.depth {
            1 => Merging {
                payload: self.payload,
                ..Merging::new(self.base, self.target)
            },
            _ => Merging::new(self.base, map),
        }
    }
}
