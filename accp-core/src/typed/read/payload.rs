//! A payload's own keys, straight from the input: short forms, the schema's code, and repeats.
//!
//! Derived code first guesses at the canonical order, and then calls
//! [`next_payload_field`](DirectReader::next_payload_field) until the payload ends.

use accp_schemas::SCHEMA_KEY;

use super::Reader;
use super::containers::Cursor;
use super::derived::{Names, UNKNOWN, find, repeated};
use super::direct::DirectReader;
use super::quick::guess::Guess;
use super::scalars::Token;
use crate::ErrorKind;
use crate::registry::BUILTIN_CODES;
use crate::registry::abbreviations::{self, NAMES};
use crate::typed::Stop;
use crate::typed::text::{KeyFilter, Text};
use crate::wire::skip::item_end;

/// How many keys one pass of the search for repeats remembers.
const KEYS_PER_PASS: usize = if cfg!(for_speed) { 16 } else { 1 };

/// The keys that a type knows.
pub struct PayloadKeys {
    /// The full names.
    pub names: Names,
    /// The schema's own short forms, each with its full name.
    pub short_forms: &'static [(&'static str, &'static str)],
    /// The one code that is taken, which is empty for a type without one. `None` takes any.
    pub code: Option<&'static str>,
}

/// What reading a payload asks about a type's keys. libaccp answers from a C program's descriptors.
pub trait Keys {
    /// The number of the field with this full name, or [`UNKNOWN`].
    fn find(&self, name: Text<'_>) -> usize;
    /// The full name for one of the schema's own short forms.
    fn expand(&self, short: &str) -> Option<&'static str>;
    /// Whether the schema has short forms, so that a frame must name it.
    fn needs_code(&self) -> bool;
    /// As [`PayloadKeys::code`].
    fn code(&self) -> Option<&'static str>;
}

impl Keys for PayloadKeys {
    #[inline(always)]
    fn find(&self, name: Text<'_>) -> usize {
        find(self.names, name)
    }

    #[inline(always)]
    fn expand(&self, short: &str) -> Option<&'static str> {
        let pair = self.short_forms.iter().find(|(known, _)| *known == short);
        pair.map(|&(_, full)| full)
    }

    #[inline(always)]
    fn needs_code(&self) -> bool {
        !self.short_forms.is_empty()
    }

    #[inline(always)]
    fn code(&self) -> Option<&'static str> {
        self.code
    }
}

/// A payload that is being read.
pub struct Payload<'a> {
    cursor: Cursor,
    /// Where it opens.
    brace: usize,
    /// How many fields have been read.
    count: usize,
    max_count: usize,
    pub(super) code: Option<&'a str>,
    /// The keys that the type does not know. It finds the repeats among its own.
    unknown: KeyFilter,
    may_repeat: bool,
}

impl Payload<'_> {
    #[inline(always)]
    pub(super) fn new(brace: usize, max_count: usize) -> Self {
        Self {
            cursor: Cursor::MAP,
            brace,
            count: 0,
            max_count,
            code: None,
            unknown: KeyFilter::default(),
            may_repeat: false,
        }
    }

    /// Takes the schema's key and `code`, if they come next as `spelled`.
    #[inline(always)]
    pub fn take_code(&mut self, guess: &mut Guess<'_>, spelled: &str, code: &'static str) {
        if guess.take_entry(spelled) {
            self.code = Some(code);
        }
    }
}

/// Why a frame's schema is refused.
pub(in crate::typed) const OTHER_SCHEMA: &str = "this is not the type's schema";

impl<'a> DirectReader<'a> {
    /// The full name that the last key stands for, or `None` for the key of the schema's code.
    fn full_name(&self, key: Token, keys: &impl Keys) -> Option<Text<'a>> {
        let mut name = self.last_text(key);
        let short = name.raw;
        if !key.is_bare() {
            return Some(name);
        } else if short == SCHEMA_KEY {
            return None;
        }
        let builtin = abbreviations::expand(short.as_bytes()).and_then(|at| NAMES.get(at.range()));
        name.raw = builtin.or_else(|| keys.expand(short)).unwrap_or(short);
        Some(name)
    }

    /// Starts on the payload's fields in canonical order.
    #[inline(always)]
    pub fn begin_payload_guess(&self) -> Guess<'a> {
        Guess::new(self.ahead(), b'{', b'|')
    }

    /// Goes on from where `guess` has got to. Returns whether that is past the end of a sound payload.
    #[inline(always)]
    pub fn end_payload_guess(
        &mut self,
        payload: &mut Payload<'a>,
        keys: &impl Keys,
        guess: Guess<'a>,
    ) -> bool {
        payload.count = guess.count;
        let has_needed_code = payload.code.is_some() || !keys.needs_code();
        if guess.count <= payload.max_count && has_needed_code {
            return self.end_guess(&mut payload.cursor, guess);
        }
        // The closing brace is left for the plain path, which reports what is wrong.
        self.at = guess.ahead.offset();
        payload.cursor.separator = guess.separator;
        false
    }

    /// Reads the next key, and returns the number of its field. At the end, it checks the payload as a whole.
    #[inline(never)]
    pub fn next_payload_field(
        &mut self,
        payload: &mut Payload<'a>,
        keys: &impl Keys,
    ) -> Result<Option<usize>, Stop> {
        loop {
            if payload.count > payload.max_count {
                return Err(self.fault(ErrorKind::TooManyFields, payload.brace));
            } else if self.take_close(payload.cursor, b'{', b'}') {
                return self.check_payload(payload, keys).map(|()| None);
            }
            let separator = core::mem::replace(&mut payload.cursor.separator, b'|');
            self.expect(separator, ErrorKind::ExpectedPayloadEnd)?;
            payload.count += 1;
            let key = self.key_and_colon(self.at)?;
            let Some(name) = self.full_name(key, keys) else {
                self.schema_code(payload, keys)?;
                continue;
            };
            let field = keys.find(name);
            payload.may_repeat |= field == UNKNOWN && payload.unknown.add(name);
            return Ok(Some(field));
        }
    }

    /// The full name of the next field, in a payload that has been checked.
    pub(super) fn step_payload_key(
        &mut self,
        cursor: &mut Cursor,
        keys: &PayloadKeys,
    ) -> Result<Option<Text<'a>>, Stop> {
        while !self.take_close(*cursor, b'{', b'}') {
            cursor.separator = b'|';
            let key = self.key_and_colon(self.at + 1)?;
            match self.full_name(key, keys) {
                Some(name) => return Ok(Some(name)),
                None => self.skip()?,
            }
        }
        Ok(None)
    }

    /// Refuses the key that was read last, as one that the type does not know.
    #[cold]
    pub fn refuse_payload_key(&mut self, keys: &impl Keys) -> Stop {
        let key = self.key_at(self.start).ok();
        let name = key.and_then(|key| self.full_name(key, keys));
        let name = name.map_or("", |name| name.raw);
        self.refuse_name(ErrorKind::UnknownField, name)
    }

    /// Reads the value of the key `schema`.
    fn schema_code(&mut self, payload: &mut Payload<'a>, keys: &impl Keys) -> Result<(), Stop> {
        if payload.code.is_some() {
            return Err(repeated(self, SCHEMA_KEY));
        } else if matches!(self.byte(self.at), b'[' | b'{') {
            return Err(self.fault_here(ErrorKind::UnknownSchema));
        }
        let found = self.scalar_text()?;
        if self.at == self.input.len() {
            return Err(self.fault_here(ErrorKind::UnexpectedEnd));
        }
        payload.code = Some(match keys.code() {
            None => self.keep(found),
            Some(code) if !code.is_empty() && found.is(code) => code,
            Some(_) => {
                let is_found = |code: &[u8; 2]| code == found.raw.as_bytes();
                let kind = match BUILTIN_CODES.iter().any(is_found) {
                    true => ErrorKind::WrongType,
                    false => ErrorKind::UnknownSchema,
                };
                return Err(self.refuse(kind, found.raw, OTHER_SCHEMA));
            }
        });
        Ok(())
    }

    fn check_payload(&mut self, payload: &Payload<'a>, keys: &impl Keys) -> Result<(), Stop> {
        if payload.code.is_none() && keys.needs_code() {
            return Err(self.refuse_name(ErrorKind::MissingField, SCHEMA_KEY));
        }
        let mut first = 0;
        while payload.may_repeat && first < payload.count {
            self.refuse_repeats(payload, keys, first)?;
            first += KEYS_PER_PASS;
        }
        Ok(())
    }

    /// Reads the payload again, and compares some keys from the `first` on with all that follow them.
    #[cold]
    #[cfg_attr(for_speed, inline(never))]
    fn refuse_repeats(
        &mut self,
        payload: &Payload<'a>,
        keys: &impl Keys,
        first: usize,
    ) -> Result<(), Stop> {
        // Each with its hash, which spares most comparisons.
        let mut held = [(0, Text::plain("")); KEYS_PER_PASS];
        let mut end = payload.brace;
        let mut len = 0;
        for index in 0..payload.count {
            self.start = end + 1;
            let key = self.key_at(self.start)?;
            end = item_end(self.bytes(), key.end).0;
            let Some(name) = self.full_name(key, keys).filter(|_| index >= first) else {
                continue;
            };
            let hash = if cfg!(for_speed) { name.hash() } else { 0 };
            let is_same = |(other_hash, other): &(u32, Text<'_>)| {
                (!cfg!(for_speed) || *other_hash == hash) && other.equals(&name)
            };
            if held.iter().take(len).any(is_same) {
                return Err(repeated(self, name.raw));
            } else if let Some(slot) = held.get_mut(len) {
                *slot = (hash, name);
                len += 1;
            }
        }
        Ok(())
    }
}
