//! A session's answers to the recall tool: [`Session::recall`] finds the value, and [`crate::recall`] does the rest.

use core::fmt::Write;

use super::named::Found;
use crate::recall::{Recall, Recalled, Search, explained, page_read, page_value};
use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session, plain};
use crate::session::reference::{Reference, Tier};
use crate::session::storage::records::{BlockHead, Table, ValueHead};
use crate::session::storage::store::Store;
use crate::text::damaged;
use crate::{Document, Error, ErrorKind};

impl<S: Store> Session<S> {
    /// Answers a call of the recall tool with as much as fits `out`, which has at least 256 bytes.
    ///
    /// References inside the value are left as they are. [`Policy::allows`](crate::session::Policy::allows) is asked first,
    /// and a search passes over what it denies. An error's words tell the model what to do next.
    pub fn recall<'o>(
        &mut self,
        loan: Loan<'_>,
        call: &Recall<'_>,
        out: &'o mut [u8],
    ) -> Result<Recalled<'o>, Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            if call.query.is_empty() {
                return engine.fetch(call, out, arena);
            }
            let mut search = Search::new(call, out)?;
            if call.reference.is_empty() {
                engine.search_all(&mut search, arena)?;
            } else {
                engine.search_one(call.reference, &mut search, arena)?;
            }
            search.finish()
        })
        .map_err(explained)
    }
}

impl Engine<'_, '_> {
    fn fetch<'o>(
        &mut self,
        call: &Recall<'_>,
        out: &'o mut [u8],
        mut arena: Arena<'_>,
    ) -> Result<Recalled<'o>, Error> {
        match self.locate(call.reference, true, arena.reborrow())? {
            // Only the page is read, however long the text.
            Found::Text { id } if call.is_for_whole() => page_read(call, out, |area| {
                self.store
                    .read(Table::ValueText.key(id), call.start, area)?
                    .ok_or_else(damaged)
            }),
            found => {
                let document = self.read_found(found, &mut arena)?;
                page_value(call, document.root(), arena.nodes, arena.bytes, out)
            }
        }
    }

    fn read_found<'r>(
        &mut self,
        found: Found,
        arena: &mut Arena<'r>,
    ) -> Result<Document<'r, 'r>, Error> {
        let source = match found {
            // A model wants the originals in one step, where a program may walk the blocks.
            Found::Block { number } if self.may_open(number)? => {
                let head = self.head(Table::Block.key(number))?;
                self.originals_text(&head, arena)?
            }
            _ => self.found_text(found, arena)?,
        };
        arena.document(plain(), source.as_bytes())
    }

    /// Whether the policies allow all the blocks under this one, which are cold, to be fetched.
    fn may_open(&mut self, number: u64) -> Result<bool, Error> {
        let head: BlockHead = self.head(Table::Block.key(number))?;
        for child in self.children(number, &head)? {
            let mut name = heapless::String::<32>::new();
            // It fits: the number has at most twenty digits.
            let _ = write!(
                name,
                "{}",
                self.head::<BlockHead>(Table::Block.key(child))?.name()
            );
            if !self.is_allowed(Reference {
                tier: Tier::Cold,
                name: &name,
            }) || !self.may_open(child)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Searches the checkpoints, oldest first, and then the named values.
    fn search_all(
        &mut self,
        search: &mut Search<'_, '_>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let shown = self.shown_blocks()?;
        for ordinal in 1..=self.state.checkpoints {
            let mut arena = arena.reborrow();
            let number = self.head(Table::Checkpoint.key(ordinal))?;
            let name = self.head::<BlockHead>(Table::Block.key(number))?.name();
            let tier = if shown.contains(&number) {
                Tier::Warm
            } else {
                Tier::Cold
            };
            let reference = arena.show(format_args!("${}.{name}", tier.name()))?;
            self.search_if_allowed(reference, search, arena)?;
        }
        for number in 1..=self.state.values {
            let mut arena = arena.reborrow();
            let id = self.head(Table::ValueOrder.key(number))?;
            let (head, name) = self.load::<ValueHead>(Table::Value.key(id), &mut arena)?;
            let reference = arena.show(Reference {
                tier: self.tier_of(&head)?,
                name,
            })?;
            self.search_if_allowed(reference, search, arena)?;
        }
        Ok(())
    }

    /// Passes over a value that was removed, has expired or is denied.
    fn search_if_allowed(
        &mut self,
        reference: &str,
        search: &mut Search<'_, '_>,
        arena: Arena<'_>,
    ) -> Result<(), Error> {
        self.search_one(reference, search, arena)
            .or_else(|error| match error.kind() {
                ErrorKind::ReferenceNotFound
                | ErrorKind::ReferenceExpired
                | ErrorKind::PolicyDenied => Ok(()),
                _ => Err(error),
            })
    }

    fn search_one(
        &mut self,
        reference: &str,
        search: &mut Search<'_, '_>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        match self.locate(reference, true, arena.reborrow())? {
            Found::Text { id } => {
                let text = self.body(Table::ValueText.key(id), &mut arena)?;
                search.text(reference, "", text);
                Ok(())
            }
            found => search.value(reference, self.read_found(found, &mut arena)?.root()),
        }
    }
}
