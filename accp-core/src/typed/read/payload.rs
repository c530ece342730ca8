//! A payload's own keys, straight from the input: short forms, the schema's code, and repeats.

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

/// A payload that is being read.
pub struct Payload<'a> {
    cursor: Cursor,
    brace: usize,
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
        let cursor = Cursor::plain(b'{');
        let unknown = KeyFilter::default();
        Self {
            cursor,
            brace,
            count: 0,
            max_count,
            code: None,
            unknown,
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
    fn full_name(&self, key: Token, keys: &PayloadKeys) -> Option<Text<'a>> {
        let mut name = self.last_text(key);
        let short = name.raw;
        if key.is_bare() {
            let own = || -> Option<&str> {
                keys.short_forms
                    .iter()
                    .find(|pair| pair.0 == short)
                    .map(|pair| pair.1)
            };
            let full =
                abbreviations::expand(short.as_bytes()).and_then(|full| NAMES.get(full.range()));
            name.raw = (short != SCHEMA_KEY).then(|| full.or_else(own).unwrap_or(short))?;
        }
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
        keys: &PayloadKeys,
        guess: Guess<'a>,
    ) -> bool {
        payload.count = guess.count;
        if guess.count <= payload.max_count
            && (payload.code.is_some() || keys.short_forms.is_empty())
        {
            return self.end_guess(&mut payload.cursor, guess);
        }
        (self.at, payload.cursor.separator) = (guess.ahead.offset(), guess.separator);
        false
    }

    /// Reads the next key, and returns the number of its field. At the end, it checks the payload as a whole.
    #[inline(never)]
    pub fn next_payload_field(
        &mut self,
        payload: &mut Payload<'a>,
        keys: &PayloadKeys,
    ) -> Result<Option<usize>, Stop> {
        loop {
            if payload.count > payload.max_count {
                return Err(self.fault(ErrorKind::TooManyFields, payload.brace));
            } else if self.take_close(payload.cursor, b'{', b'}') {
                return self.check_payload(payload, keys).map(|()| None);
            }
            self.expect(
                core::mem::replace(&mut payload.cursor.separator, b'|'),
                ErrorKind::ExpectedPayloadEnd,
            )?;
            payload.count += 1;
            let key = self.key_and_colon(self.at)?;
            let Some(name) = self.full_name(key, keys) else {
                self.schema_code(payload, keys)?;
                continue;
            };
            let field = find(keys.names, name);
            payload.may_repeat |= field == UNKNOWN && payload.unknown.add(name);
            return Ok(Some(field));
        }
    }

    /// Refuses the key that was read last, as one that the type does not know.
    #[cold]
    pub fn refuse_payload_key(&mut self, keys: &PayloadKeys) -> Stop {
        let key = self.key_at(self.start).ok();
        let name = key.and_then(|key| self.full_name(key, keys));
        self.refuse(
            ErrorKind::UnknownField,
            name.map_or("", |name| name.raw),
            "",
        )
    }

    fn schema_code(&mut self, payload: &mut Payload<'a>, keys: &PayloadKeys) -> Result<(), Stop> {
        if payload.code.is_some() {
            return Err(repeated(self, SCHEMA_KEY));
        } else if matches!(self.byte(self.at), b'[' | b'{') {
            return Err(self.fault(ErrorKind::UnknownSchema, self.at));
        }
        let found = self.scalar().map(|code| self.last_text(code))?;
        payload.code = Some(match keys.code {
            _ if self.at == self.input.len() => {
                return Err(self.fault(ErrorKind::UnexpectedEnd, self.at));
            }
            Some(code) if !code.is_empty() && found.is(code) => code,
            None => self.keep(found),
            Some(_) => {
                let is_known = BUILTIN_CODES
                    .iter()
                    .any(|code| code == found.raw.as_bytes());
                let kind = if is_known {
                    ErrorKind::WrongType
                } else {
                    ErrorKind::UnknownSchema
                };
                return Err(self.refuse(kind, found.raw, OTHER_SCHEMA));
            }
        });
        Ok(())
    }

    fn check_payload(&mut self, payload: &Payload<'a>, keys: &PayloadKeys) -> Result<(), Stop> {
        if payload.code.is_none() && !keys.short_forms.is_empty() {
            return Err(self.refuse(ErrorKind::MissingField, SCHEMA_KEY, ""));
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
        keys: &PayloadKeys,
        first: usize,
    ) -> Result<(), Stop> {
        let mut held: [(u32, Text<'a>); KEYS_PER_PASS] = [(0, Text::plain("")); _];
        let mut end = payload.brace;
        let mut len = 0;
        for index in 0..payload.count {
            self.start = end + 1;
            let key = self.key_at(self.start)?;
            end = item_end(self.bytes(), key.end).0;
            let Some(name) = self.full_name(key, keys).filter(|_| index >= first) else {
                continue;
            };
            let hash: u32 = if cfg!(for_speed) { name.hash() } else { 0 };
            if held
                .iter()
                .take(len)
                .any(|other| (!cfg!(for_speed) || other.0 == hash) && other.1.equals(&name))
            {
                return Err(repeated(self, name.raw));
            } else if let Some(slot) = held.get_mut(len) {
                (*slot, len) = ((hash, name), len + 1);
            }
        }
        Ok(())
    }
}
