//! Named values, and the look-up of any reference.

use crate::session::arena::Arena;
use crate::session::context::block::{BlockName, RESERVED_PREFIX};
use crate::session::engine::{Engine, Loan, Session, plain};
use crate::session::envelope::arrival::{deadline, has_passed};
use crate::session::reference::{Reference, Tier};
use crate::session::storage::hash::hash;
use crate::session::storage::records::{Line, Table, ValueHead};
use crate::session::storage::store::Store;
use crate::text::{damaged, quoted};
use crate::{Error, ErrorKind, Form, View};

/// A name that has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredValue<'a> {
    /// The name, and the tier that the value is in now.
    pub reference: Reference<'a>,
    /// The last second in which the value is good.
    pub expires_at: Option<u64>,
    /// The value's size in bytes.
    pub len: usize,
}

/// What a reference leads to.
#[derive(Clone, Copy)]
pub(crate) enum Found {
    Text { id: u64 },
    Value { id: u64 },
    Block { number: u64 },
    Index,
}

impl<S: Store> Session<S> {
    /// Stores `value`, a lone ACCP value, under `name`. A name has one value, whatever its tier.
    ///
    /// A hot value is a line of the context until the next checkpoint, which makes it warm.
    pub fn set(
        &mut self,
        loan: Loan<'_>,
        name: &str,
        value: &[u8],
        tier: Tier,
        time_to_live: Option<u64>,
    ) -> Result<(), Error> {
        self.run(loan, |engine, mut arena| {
            let reference = arena.show(Reference { tier, name })?;
            if Reference::parse(reference).is_err() || name.starts_with(RESERVED_PREFIX) {
                let detail =
                    "a name is ASCII letters, digits and `_.-`, and does not start with `ckpt_`";
                return Err(Error::new(ErrorKind::InvalidValue)
                    .about(name)
                    .with_detail(detail));
            }
            if engine.now == 0 && time_to_live.is_some_and(|seconds| seconds > 0) {
                return Err(Error::new(ErrorKind::InvalidValue)
                    .about(name)
                    .with_detail("a time to live needs a clock"));
            }
            engine.settle(arena.reborrow())?;
            engine.free_expired(arena.reborrow())?;
            engine.set(
                Reference { tier, name },
                value,
                deadline(engine.now, time_to_live),
                arena.reborrow(),
            )?;
            engine.checkpoint_if_due(arena)
        })
    }

    /// Moves the value under `reference` down to `tier`, if it is above it. References to it stay good.
    pub fn demote(&mut self, loan: Loan<'_>, reference: &str, tier: Tier) -> Result<(), Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            let (id, head, now_at) = engine.live_value(reference, arena)?;
            let moved = ValueHead {
                tier: tier.max(now_at.tier) as u64,
                ..head
            };
            engine.put(Table::Value.key(id), &moved, now_at.name.as_bytes())
        })
    }

    /// Removes the value under `name`, and tells whether there was one. What the context has shown of it stays.
    pub fn remove(&mut self, loan: Loan<'_>, name: &str) -> Result<bool, Error> {
        self.run(loan, |engine, arena| {
            match engine.probe_name(name, arena)? {
                (id, Some(head)) if head.encoding != ValueHead::REMOVED => {
                    engine.put(
                        Table::Value.key(id),
                        &ValueHead {
                            encoding: ValueHead::REMOVED,
                            ..head
                        },
                        name.as_bytes(),
                    )?;
                    engine.store.remove(Table::ValueText.key(id)).map(|()| true)
                }
                _ => Ok(false),
            }
        })
    }

    /// The name that was the `number`th to get a value, unless its value has been removed, or
    /// has expired and been freed.
    pub fn stored_value<'a>(
        &mut self,
        loan: Loan<'a>,
        number: u64,
    ) -> Result<Option<StoredValue<'a>>, Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            let Some(id) = engine.find(Table::ValueOrder.key(number))? else {
                return Ok(None);
            };
            let (head, name) = engine.load(Table::Value.key(id), &mut arena)?;
            let reference = Reference {
                tier: engine.tier_of(&head)?,
                name,
            };
            let len = engine.store.read(Table::ValueText.key(id), 0, &mut [])?;
            Ok(len.map(|len| StoredValue {
                reference,
                expires_at: Some(head.expires).filter(|&at| at != 0),
                len,
            }))
        })
    }
}

impl Engine<'_, '_> {
    fn set(
        &mut self,
        reference: Reference<'_>,
        value: &[u8],
        expires: u64,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let (id, old) = self.probe_name(reference.name, arena.reborrow())?;
        if old.is_none() {
            self.state.values += 1;
            self.put(Table::ValueOrder.key(self.state.values), &id, &[])?;
        }
        let document = arena.document(self.codec, value)?;
        let root = document.root();
        let writer = plain().with_key_order(self.codec.key_order());
        let (encoding, text) = match root.view() {
            View::Text(raw) => (ValueHead::RAW, raw),
            _ => (
                ValueHead::ACCP,
                arena.write_value(writer, root, Form::Canonical)?,
            ),
        };
        self.put(Table::ValueText.key(id), &(), text.as_bytes())?;
        let is_hot = reference.tier == Tier::Hot;
        // The context may still show an old value, so it must say where the new one is.
        if is_hot || old.is_some_and(|old| old.line != 0) {
            let body = arena.compose(|body| {
                body.show(format_args!("{}=", reference.name));
                body.push_made(|mut arena| match is_hot {
                    true => arena.write_value(writer, root, Form::Compact),
                    false => arena.show(reference),
                })
            })?;
            let line = Line {
                kind: Line::VALUE,
                message: self.state.settled,
                link: id,
                expires,
                ..Line::default()
            };
            let text = self.line_text(&line, body, &mut arena)?;
            self.add_line(line, body, text)?;
        }
        let line = if is_hot { self.state.lines } else { 0 };
        let head = ValueHead {
            tier: reference.tier as u64,
            line,
            expires,
            encoding,
        };
        if expires != 0 && (is_hot || old.is_none_or(|old| old.expires != expires)) {
            self.expire_later(id, &head)?;
        }
        self.put(Table::Value.key(id), &head, reference.name.as_bytes())
    }

    /// The id that `name` has or would get, and its head.
    fn probe_name(
        &mut self,
        name: &str,
        arena: Arena<'_>,
    ) -> Result<(u64, Option<ValueHead>), Error> {
        self.probe(Table::Value, hash(0, name), name.as_bytes(), arena)
    }

    pub(crate) fn tier_of(&self, head: &ValueHead) -> Result<Tier, Error> {
        let stored = *Tier::ALL.get(head.tier as usize).ok_or_else(damaged)?;
        Ok(
            if stored == Tier::Hot && head.line <= self.state.closed_lines {
                Tier::Warm
            } else {
                stored
            },
        )
    }

    /// The value's id and head, and a reference to the tier that it is in.
    fn live_value<'n>(
        &mut self,
        text: &'n str,
        arena: Arena<'_>,
    ) -> Result<(u64, ValueHead, Reference<'n>), Error> {
        let asked = Reference::parse(text)?;
        let (id, head) = self.probe_name(asked.name, arena)?;
        let head = head
            .filter(|head| head.encoding != ValueHead::REMOVED)
            .ok_or_else(|| missing(text))?;
        let tier = at_or_below(self.tier_of(&head)?, asked, text)?;
        if has_passed(head.expires, self.now) || head.encoding == ValueHead::FREED {
            return Err(Error::new(ErrorKind::ReferenceExpired).about(text));
        }
        Ok((id, head, Reference { tier, ..asked }))
    }

    /// Finds what the reference `text` leads to, and fetches nothing.
    pub(crate) fn locate(
        &mut self,
        text: &str,
        is_policed: bool,
        arena: Arena<'_>,
    ) -> Result<Found, Error> {
        let asked = Reference::parse(text)?;
        let (found, tier) = match BlockName::parse(asked.name) {
            Some(name) => {
                let number = self.block_number(name)?.ok_or_else(|| missing(text))?;
                let tier = if self.shown_blocks()?.contains(&number) {
                    Tier::Warm
                } else {
                    Tier::Cold
                };
                (Found::Block { number }, at_or_below(tier, asked, text)?)
            }
            None if asked.name == crate::session::context::block::INDEX_NAME => {
                (Found::Index, Tier::Cold)
            }
            None => {
                let (id, head, now_at) = self.live_value(text, arena)?;
                (
                    if head.encoding == ValueHead::RAW {
                        Found::Text { id }
                    } else {
                        Found::Value { id }
                    },
                    now_at.tier,
                )
            }
        };
        if is_policed && !self.is_allowed(Reference { tier, ..asked }) {
            let detail = "the value may not be fetched from the tier that it is in";
            return Err(Error::new(ErrorKind::PolicyDenied)
                .about(asked.name)
                .with_detail(detail));
        }
        Ok(found)
    }

    /// What was found, as a lone value.
    pub(crate) fn found_text<'r>(
        &mut self,
        found: Found,
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        match found {
            Found::Text { id } => {
                let text = self.body(Table::ValueText.key(id), arena)?;
                arena.show(quoted(text))
            }
            Found::Value { id } => self.body(Table::ValueText.key(id), arena),
            Found::Block { number } => self.block_text(number, arena),
            Found::Index => self.index_text(arena),
        }
    }
}

fn missing(reference: &str) -> Error {
    Error::new(ErrorKind::ReferenceNotFound).about(reference)
}

fn at_or_below(tier: Tier, asked: Reference<'_>, text: &str) -> Result<Tier, Error> {
    if tier < asked.tier {
        Err(missing(text).with_detail("the value is in a higher tier"))
    } else {
        Ok(tier)
    }
}
