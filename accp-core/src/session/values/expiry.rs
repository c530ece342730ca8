//! Frees the values whose time to live has passed. They wait in a queue, of which each `set` and
//! each checkpoint looks at a little: [`Engine::free_expired`].

use crate::Error;
use crate::session::arena::Arena;
use crate::session::engine::Engine;
use crate::session::envelope::arrival::has_passed;
use crate::session::storage::records::{EXPIRY_QUEUE, Expiring, Queue, Table, ValueHead};

/// One look ends when it has sent this many live values to the back. A `set` adds only one, so the
/// queue goes round.
const LIVE_PER_LOOK: usize = 2;

impl Engine<'_, '_> {
    pub(super) fn expire_later(&mut self, id: u64, head: &ValueHead) -> Result<(), Error> {
        let mut queue = self.find(EXPIRY_QUEUE)?.unwrap_or_default();
        self.enqueue(
            &mut queue,
            Expiring {
                id,
                expires: head.expires,
                line: head.line,
            },
        )?;
        self.put(EXPIRY_QUEUE, &queue, &[])
    }

    fn enqueue(&mut self, queue: &mut Queue, value: Expiring) -> Result<(), Error> {
        queue.end += 1;
        self.put(Table::Expiring.key(queue.end - 1), &value, &[])
    }

    pub(crate) fn free_expired(&mut self, mut arena: Arena<'_>) -> Result<(), Error> {
        let before = self.find::<Queue>(EXPIRY_QUEUE)?;
        if self.state.values == 0 || before.is_some_and(|queue| queue.first == queue.end) {
            return Ok(());
        }
        let mut queue = before.map_or_else(|| self.first_queue(), Ok)?;
        let mut live = 0;
        for place in queue.first..queue.end {
            if live == LIVE_PER_LOOK {
                break;
            }
            let value: Expiring = self.head(Table::Expiring.key(place))?;
            self.store.remove(Table::Expiring.key(place))?;
            queue.first += 1;
            let is_current =
                self.head::<ValueHead>(Table::Value.key(value.id))?.expires == value.expires;
            if has_passed(value.expires, self.now) {
                self.free(&value, is_current, arena.reborrow())?;
            } else if is_current || value.line != 0 {
                self.enqueue(&mut queue, value)?;
                live += 1;
            }
        }
        self.put(EXPIRY_QUEUE, &queue, &[])
    }

    /// The queue for a store that has none yet.
    fn first_queue(&mut self) -> Result<Queue, Error> {
        let mut queue = Queue::default();
        for number in 1..=self.state.values {
            let id = self.head(Table::ValueOrder.key(number))?;
            let ValueHead { expires, line, .. } = self.head(Table::Value.key(id))?;
            if expires != 0 {
                self.enqueue(&mut queue, Expiring { id, expires, line })?;
            }
        }
        Ok(queue)
    }

    /// The name stays, so that a reference to it is still told that it has expired.
    fn free(
        &mut self,
        value: &Expiring,
        is_current: bool,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let (mut head, name) = self.load::<ValueHead>(Table::Value.key(value.id), &mut arena)?;
        if value.line != 0 {
            let line = self.line(value.line)?;
            let body = arena.show(format_args!("{name}=$cold.{name}"))?;
            self.put(Table::Line.key(value.line), &line, body.as_bytes())?;
        }
        if is_current && head.encoding != ValueHead::REMOVED {
            head.encoding = ValueHead::FREED;
            self.put(Table::Value.key(value.id), &head, name.as_bytes())?;
            self.store.remove(Table::ValueText.key(value.id))?;
        }
        Ok(())
    }
}
