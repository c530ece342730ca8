//! What an error is about: a name, and the path to it, in a [`Subject`] of fixed size.
//!
//! A reader or writer adds the path's steps as it unwinds, so the innermost comes first. The name
//! fills the room from the front and the steps fill it from the back, in the order that they are
//! read in. For `readings[2].sensor` it holds `sensor` and `.readings[2]`.

use core::fmt;

/// With the three lengths and its other fields, an error is one cache line on a 64-bit host.
const CAPACITY: usize = 29;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Subject {
    /// The lengths count what was given, which is more than is stored once the room is full.
    name_len: u8,
    steps_len: u8,
    /// How many bytes of the steps lie below the name, as the index does in `readings[2]`.
    inner_len: u8,
    room: [u8; CAPACITY],
}

impl Subject {
    pub(crate) const NONE: Self = Self {
        name_len: 0,
        steps_len: 0,
        inner_len: 0,
        room: [0; CAPACITY],
    };

    /// Sets the name, unless there is one.
    #[cold]
    #[inline(never)]
    pub(crate) fn set_name(&mut self, name: &str) {
        if self.name_len == 0 {
            for (slot, byte) in self.room.iter_mut().zip(name.bytes()) {
                *slot = byte;
            }
            self.name_len = name.len().min(CAPACITY + 1) as u8;
            self.inner_len = self.steps_len;
        }
    }

    /// Steps out of a field or a map's entry. The innermost one gives the name.
    #[cold]
    #[inline(never)]
    pub(crate) fn add_field(&mut self, key: &str) {
        match self.name_len {
            0 => self.set_name(key),
            _ => self.add_step(key),
        }
    }

    /// Steps out of something that has a name, but does not give the error its own.
    #[inline]
    pub(crate) fn add_step(&mut self, name: &str) {
        name.bytes().rev().for_each(|byte| self.prepend(byte));
        self.prepend(b'.');
    }

    /// Steps out of an array.
    #[inline]
    pub(crate) fn add_index(&mut self, mut index: usize) {
        self.prepend(b']');
        loop {
            self.prepend(b'0' + (index % 10) as u8);
            index /= 10;
            if index == 0 {
                return self.prepend(b'[');
            }
        }
    }

    #[inline(never)]
    fn prepend(&mut self, byte: u8) {
        if let Some(at) = (CAPACITY - 1).checked_sub(self.steps_len.into())
            && at >= self.name_len.into()
        {
            self.room[at] = byte;
        }
        self.steps_len = self.steps_len.saturating_add(1);
    }

    /// As much of the name as is stored, in whole characters.
    pub(crate) fn name(&self) -> Option<&str> {
        let stored = self.room.get(..self.name_len.into()).unwrap_or(&self.room);
        let name = match crate::wire::scan::utf8(stored) {
            Ok(name) => name,
            Err(whole) => crate::wire::scan::utf8(stored.get(..whole)?).ok()?,
        };
        (!name.is_empty()).then_some(name)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.name_len == 0 && self.steps_len == 0
    }

    pub(crate) fn has_steps(&self) -> bool {
        self.steps_len > 0
    }

    /// The last `len` bytes of the steps, or those of their steps that are stored whole.
    fn last_steps(&self, len: u8) -> &str {
        let free = CAPACITY.saturating_sub(self.name_len.into());
        let stored = self.room.get(CAPACITY - free.min(len.into())..);
        let stored = stored.unwrap_or(&[]);
        let first = stored.iter().position(|byte| matches!(byte, b'.' | b'['));
        let whole = first.and_then(|first| stored.get(first..));
        crate::wire::scan::utf8(whole.unwrap_or(&[])).unwrap_or("")
    }

    /// Gives `write` the path in pieces, with `…` for what there was no room for.
    pub(crate) fn write_path(&self, mut write: impl FnMut(&str) -> fmt::Result) -> fmt::Result {
        let steps = self.last_steps(self.steps_len);
        let inner = self.last_steps(self.inner_len);
        let outer = steps.strip_suffix(inner).unwrap_or("");
        if outer.len() < usize::from(self.steps_len - self.inner_len) {
            write("…")?;
        }
        write(outer.strip_prefix('.').unwrap_or(outer))?;
        if let Some(name) = self.name() {
            write(if outer.is_empty() { "" } else { "." })?;
            write(name)?;
        }
        if usize::from(self.name_len) > CAPACITY || inner.len() < self.inner_len.into() {
            write("…")?;
        }
        write(inner)
    }
}
