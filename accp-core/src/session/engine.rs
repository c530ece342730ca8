//! The session, what each call lends it, and its transactions.

use super::arena::Arena;
use super::budget;
use super::envelope::stamp::{Ids, Origin};
use super::hooks::Hooks;
use super::settings::Settings;
use super::storage::list::List;
use super::storage::records::{FORMAT_VERSION, Head, Line, Message, STATE, State, Table};
use super::storage::store::{Key, Store};
use crate::text::{damaged, stored_text};
use crate::{Codec, Error, ErrorKind, Limits, Node};

/// What one call to a [`Session`] is lent. The call's result borrows from it.
///
/// A call that finds a buffer too small changes nothing, and fails with
/// [`NodesTooFew`](ErrorKind::NodesTooFew) or [`ScratchTooSmall`](ErrorKind::ScratchTooSmall) and a larger size
/// to try. Hooks run again when the call is repeated.
pub struct Loan<'a> {
    codec: Codec<'a>,
    now: u64,
    arena: Arena<'a>,
    hooks: Option<&'a mut dyn Hooks>,
    /// The flags of the message that the call records.
    pub(crate) flags: u64,
}

impl<'a> Loan<'a> {
    /// `now` is in Unix seconds, or 0 where there is no clock.
    pub fn new(codec: Codec<'a>, now: u64, nodes: &'a mut [Node], scratch: &'a mut [u8]) -> Self {
        Self {
            codec,
            now,
            arena: Arena {
                nodes,
                bytes: scratch,
            },
            hooks: None,
            flags: 0,
        }
    }

    /// Adds policies, a summariser or a token counter.
    #[must_use]
    pub fn with_hooks(mut self, hooks: &'a mut dyn Hooks) -> Self {
        self.hooks = Some(hooks);
        self
    }

    /// Pins the message that this call encodes or decodes.
    #[must_use]
    pub fn pinning(mut self) -> Self {
        self.flags |= Message::PINNED;
        self
    }

    /// The compiler cannot do this by itself, because of the hooks.
    pub(crate) fn shorten<'b>(self) -> Loan<'b>
    where
        'a: 'b,
    {
        Loan {
            codec: self.codec,
            now: self.now,
            arena: self.arena,
            hooks: self.hooks.map(|hooks| hooks as &mut dyn Hooks),
            flags: self.flags,
        }
    }
}

/// A conversation's state, kept in a [`Store`].
#[derive(Debug)]
pub struct Session<S> {
    store: S,
    settings: Settings,
    state: State,
    ids: Ids,
}

/// How much a session holds. Everything is numbered from 1, so a count is also the last number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The messages encoded or decoded.
    pub messages: u64,
    /// The first so many of them are in checkpoints; the rest are hot.
    pub checkpointed_messages: u64,
    /// The last so many wait for [`Session::settle`], and the other figures leave them out.
    pub deferred_messages: u64,
    /// The tokens of hot state.
    pub hot_tokens: u64,
    /// How often a message has been pinned. [`Session::pins`] gives those that are pinned now.
    pub pins: u64,
    /// The checkpoints.
    pub checkpoints: u64,
    /// The checkpoints and the roll-ups.
    pub blocks: u64,
    /// The names that have been given a value.
    pub values: u64,
    /// The audit entries made.
    pub audit_entries: u64,
    /// The first so many of them are no longer kept.
    pub audit_dropped: u64,
}

impl<S: Store> Session<S> {
    /// The session that `store` holds, or a new one if it is empty. Nothing is written yet.
    pub fn open(mut store: S, settings: Settings, origin: Origin) -> Result<Self, Error> {
        if read_head::<u64>(&mut store, STATE)?.is_some_and(|(version, _)| version > FORMAT_VERSION)
        {
            return Err(Error::new(ErrorKind::Storage)
                .with_detail("a newer version of ACCP wrote this session"));
        }
        let fresh = State {
            version: FORMAT_VERSION,
            ..State::default()
        };
        let state = read_head(&mut store, STATE)?.map_or(fresh, |(state, _)| state);
        store.roll_back();
        let is_sound = state.version == FORMAT_VERSION
            && state.closed_messages <= state.settled
            && state.settled <= state.messages
            && state.closed_lines <= state.lines;
        if is_sound {
            Ok(Self {
                store,
                settings,
                state,
                ids: Ids::new(origin),
            })
        } else {
            Err(damaged())
        }
    }

    /// The store.
    pub fn store(&self) -> &S {
        &self.store
    }

    /// The store, for its own methods. Its records are the session's to change.
    pub fn store_mut(&mut self) -> &mut S {
        &mut self.store
    }

    /// Ends the session, and gives its store back.
    pub fn into_store(self) -> S {
        self.store
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings, to change them from the next message on.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// How much the session holds.
    pub fn status(&self) -> Status {
        let state = &self.state;
        Status {
            messages: state.messages,
            checkpointed_messages: state.closed_messages,
            deferred_messages: state.messages - state.settled,
            hot_tokens: state.hot_tokens,
            pins: state.pins,
            checkpoints: state.checkpoints,
            blocks: state.blocks,
            values: state.values,
            audit_entries: state.audited,
            audit_dropped: state.audit_dropped,
        }
    }

    /// Makes the checkpoints that [`Settings::defer_checkpoints`] has put off. Every call that depends on them
    /// does this first.
    pub fn settle(&mut self, loan: Loan<'_>) -> Result<(), Error> {
        self.run(loan, |engine, arena| engine.settle(arena))
    }

    /// Runs one call: all that it changed is committed, or nothing.
    pub(crate) fn run<'a, T>(
        &mut self,
        loan: Loan<'a>,
        call: impl FnOnce(&mut Engine<'_, 'a>, Arena<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Loan {
            codec,
            now,
            arena,
            hooks,
            ..
        } = loan;
        let nodes = arena.nodes.len();
        let bytes = arena.bytes.len();
        let mut engine = Engine {
            store: &mut self.store,
            settings: &self.settings,
            ids: &mut self.ids,
            state: self.state,
            committed: &mut self.state,
            is_changed: false,
            codec,
            now,
            hooks,
        };
        let outcome = call(&mut engine, arena).and_then(|result| engine.commit().map(|()| result));
        drop(engine);
        outcome.map_err(|error| {
            // A step knows only what it lacked.
            let lacking = error.needed().unwrap_or(0);
            let needed = match error.kind() {
                _ if error.subject() == Some(budget::DRAFT) => return error,
                ErrorKind::NodesTooFew => budget::more_nodes(nodes, lacking),
                ErrorKind::ScratchTooSmall => budget::more_bytes(bytes, lacking),
                _ => return error,
            };
            Error::new(error.kind()).needing(needed).about(budget::LOAN)
        })
    }
}

/// A record's head, and the length of its body.
#[inline]
fn read_head<H: Head>(store: &mut dyn Store, key: Key) -> Result<Option<(H, usize)>, Error> {
    let mut words = H::Words::default();
    let Some(len) = store.read(key, 0, words.as_mut().as_flattened_mut())? else {
        return Ok(None);
    };
    Ok(Some((
        H::from_words(words),
        len.checked_sub(H::LEN).ok_or_else(damaged)?,
    )))
}

/// A session during one call.
pub(crate) struct Engine<'e, 'a> {
    pub(crate) store: &'e mut dyn Store,
    pub(crate) settings: &'e Settings,
    pub(crate) ids: &'e mut Ids,
    pub(crate) state: State,
    committed: &'e mut State,
    is_changed: bool,
    pub(crate) codec: Codec<'a>,
    pub(crate) now: u64,
    pub(crate) hooks: Option<&'a mut dyn Hooks>,
}

/// Also when a hook panics, or the next call would commit half of this one.
impl Drop for Engine<'_, '_> {
    fn drop(&mut self) {
        self.store.roll_back();
    }
}

impl<'a> Engine<'_, 'a> {
    pub(crate) fn commit(&mut self) -> Result<(), Error> {
        if self.is_changed || self.state != *self.committed {
            self.put(STATE, &{ self.state }, &[])?;
            self.store.commit()?;
            *self.committed = self.state;
            self.is_changed = false;
        }
        Ok(())
    }

    pub(crate) fn roll_back(&mut self) {
        self.store.roll_back();
        self.state = *self.committed;
        self.is_changed = false;
    }

    #[inline]
    pub(crate) fn put<H: Head>(&mut self, key: Key, head: &H, body: &[u8]) -> Result<(), Error> {
        self.is_changed = true;
        self.store
            .write(key, head.to_words().as_ref().as_flattened(), body)
    }

    #[inline]
    pub(crate) fn find<H: Head>(&mut self, key: Key) -> Result<Option<H>, Error> {
        Ok(read_head(self.store, key)?.map(|(head, _)| head))
    }

    /// The head of a record that must exist.
    pub(crate) fn head<H: Head>(&mut self, key: Key) -> Result<H, Error> {
        self.find(key)?.ok_or_else(damaged)
    }

    /// A record that must exist.
    pub(crate) fn load<'r, H: Head>(
        &mut self,
        key: Key,
        arena: &mut Arena<'r>,
    ) -> Result<(H, &'r str), Error> {
        let (head, len) = read_head(self.store, key)?.ok_or_else(damaged)?;
        let body = arena.take(len)?;
        self.store.read(key, H::LEN, body)?;
        Ok((head, stored_text(body)?))
    }

    /// A record that must exist, and has no head.
    pub(crate) fn body<'r>(&mut self, key: Key, arena: &mut Arena<'r>) -> Result<&'r str, Error> {
        self.load::<()>(key, arena).map(|(_, body)| body)
    }

    /// The list in the body of a record whose head is an `H`, with room for `spare` more items.
    pub(crate) fn list<'r, H: Head, T: Head>(
        &mut self,
        key: Key,
        spare: usize,
        arena: &mut Arena<'r>,
    ) -> Result<List<'r, T>, Error> {
        let len = read_head::<H>(self.store, key)?.map_or(0, |(_, len)| len);
        let bytes = arena.take(len.saturating_add(spare.saturating_mul(T::LEN)))?;
        if len > 0 {
            self.store.read(key, H::LEN, bytes)?;
        }
        Ok(List::new(bytes, len))
    }

    /// The id that the record whose body is `text` has or would get, and its head. `id` is the text's
    /// hash. Texts whose hashes collide take the next ids.
    #[inline]
    pub(crate) fn probe<H: Head>(
        &mut self,
        table: Table,
        mut id: u64,
        text: &[u8],
        mut arena: Arena<'_>,
    ) -> Result<(u64, Option<H>), Error> {
        while let Some((head, len)) = read_head(self.store, table.key(id))? {
            let stored = arena.reborrow().take(len)?;
            self.store.read(table.key(id), H::LEN, stored)?;
            if stored.is_empty() || stored == text {
                return Ok((id, Some(head)));
            }
            id = id.wrapping_add(1);
        }
        Ok((id, None))
    }

    pub(crate) fn line(&mut self, number: u64) -> Result<Line, Error> {
        self.head(Table::Line.key(number))
    }

    /// Whether no checkpoint has taken the line with this number.
    pub(crate) fn is_hot(&self, line: u64) -> bool {
        line > self.state.closed_lines
    }

    pub(crate) fn count_tokens(&mut self, text: &str) -> u64 {
        let counted = self
            .hooks
            .as_mut()
            .and_then(|hooks| hooks.count_tokens(text));
        counted.unwrap_or_else(|| self.settings.tokenizer.estimate(text)) as u64
    }
}

/// The codec for what a session has accepted: limits that are lower now must not lock its history away.
pub(crate) fn unlimited(registry: crate::Registry<'_>) -> Codec<'_> {
    Codec::new().with_registry(registry).with_limits(
        Limits::DEFAULT
            .with_size(usize::MAX)
            .with_expanded_size(usize::MAX),
    )
}

/// The same, for lone values.
pub(crate) fn plain() -> Codec<'static> {
    unlimited(crate::Registry::BUILTIN)
}
