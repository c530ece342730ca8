//! A session's answers to the recall tool: [`Session::recall`] finds the value, and [`crate::recall`] does the rest.

use super::block::BlockName;
use super::engine::{Engine, Loan, Session, plain};
use super::records::{BlockHead, Table, ValueHead};
use super::reference::{Reference, Tier};
use super::room::{Room, Text, damaged};
use super::store::Store;
use super::values::Found;
use crate::recall::{Recall, Recalled, Search, explained, page_read, page_value};
use crate::{Document, Error, ErrorKind};

impl<S: Store> Session<S> {
    /// Answers a call of the recall tool with as much as fits `out`, which has at least 256 bytes.
    ///
    /// References inside the value are left as they are. [`Policy::allows`](super::Policy::allows) is asked first,
    /// and a search passes over what it denies. An error's words tell the model what to do next.
    pub fn recall<'o>(
        &mut self,
        loan: Loan<'_>,
        call: &Recall<'_>,
        out: &'o mut [u8],
    ) -> Result<Recalled<'o>, Error> {
        self.run(loan, |engine, mut room| {
            engine.settle(room.again())?;
            if call.query.is_empty() {
                return engine.fetch(call, out, room);
            }
            let mut search = Search::new(call, out)?;
            if call.reference.is_empty() {
                engine.search_all(&mut search, room)?;
            } else {
                engine.search_one(call.reference, &mut search, room)?;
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
        mut room: Room<'_>,
    ) -> Result<Recalled<'o>, Error> {
        match self.locate(call.reference, true, room.again())? {
            // Only the page is read, however long the text.
            Found::Text { id } if call.is_for_whole() => page_read(call, out, |area| {
                self.store
                    .read(Table::ValueText.key(id), call.start, area)?
                    .ok_or_else(damaged)
            }),
            found => {
                let document = self.read_found(found, &mut room)?;
                page_value(call, document.root(), room.nodes, room.bytes, out)
            }
        }
    }

    fn read_found<'r>(
        &mut self,
        found: Found,
        room: &mut Room<'r>,
    ) -> Result<Document<'r, 'r>, Error> {
        let mut source = Text::new(room.share(3));
        self.write_found(found, &mut source, room.again())?;
        room.half().document(plain(), source.finish()?.as_bytes())
    }

    /// Searches the checkpoints, oldest first, and then the named values.
    fn search_all(&mut self, search: &mut Search<'_, '_>, mut room: Room<'_>) -> Result<(), Error> {
        let shown = self.shown_blocks()?;
        for ordinal in 1..=self.state.checkpoints {
            let mut room = room.again();
            let number = self.head(Table::Checkpoint.key(ordinal))?;
            let name: BlockName = self.head::<BlockHead>(Table::Block.key(number))?.name();
            let tier = if shown.contains(&number) {
                Tier::Warm
            } else {
                Tier::Cold
            };
            let reference = room.show(format_args!("${}.{name}", tier.name()))?;
            self.search_if_allowed(reference, search, room)?;
        }
        for number in 1..=self.state.values {
            let mut room = room.again();
            let id = self.head(Table::ValueOrder.key(number))?;
            let (head, name) = self.load::<ValueHead>(Table::Value.key(id), &mut room)?;
            let reference = room.show(Reference {
                tier: self.tier_of(&head)?,
                name,
            })?;
            self.search_if_allowed(reference, search, room)?;
        }
        Ok(())
    }

    /// Passes over a value that was removed, has expired or is denied.
    fn search_if_allowed(
        &mut self,
        reference: &str,
        search: &mut Search<'_, '_>,
        room: Room<'_>,
    ) -> Result<(), Error> {
        self.search_one(reference, search, room)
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
        mut room: Room<'_>,
    ) -> Result<(), Error> {
        match self.locate(reference, true, room.again())? {
            Found::Text { id } => {
                let ((), text) = self.load(Table::ValueText.key(id), &mut room)?;
                search.text(reference, "", text);
                Ok(())
            }
            found => search.value(reference, self.read_found(found, &mut room)?.root()),
        }
    }
}
