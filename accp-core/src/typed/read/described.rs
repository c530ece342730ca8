//! The steps that libaccp takes on a [`DirectReader`], beyond those of derived code. It has no heap
//! and no constants of a field's type, so it fills lists in scratch and reads defaults from text.

use super::Reader;
use super::direct::DirectReader;
use crate::typed::Stop;
use crate::typed::described::unescape;
use crate::wire::grammar::QUOTE_STOP;
use crate::wire::output::Output;
use crate::wire::quoted::{self, Quoted};
use crate::wire::scan;

#[doc(hidden)]
impl<'a> DirectReader<'a> {
    /// Takes `len` bytes of scratch. Without them, reading should go on, to learn what would be
    /// enough.
    pub fn reserve(&mut self, len: usize) -> Option<&'a mut [u8]> {
        self.scratch_needed = self.scratch_needed.saturating_add(len);
        let Some((taken, rest)) = core::mem::take(&mut self.scratch).split_at_mut_checked(len)
        else {
            self.lacks_scratch = true;
            return None;
        };
        self.scratch = rest;
        Some(taken)
    }

    /// How many values the array or map that comes next holds, up to the first that is malformed.
    /// The reader does not move.
    pub fn count_values(&self) -> usize {
        let mut reader = self.twin();
        let is_map = reader.is_at_map();
        let opened = match is_map {
            true => reader.begin_map(),
            false => reader.begin_array(),
        };
        let Ok(mut cursor) = opened else {
            return 0;
        };
        let mut count = 0;
        loop {
            let has_value = match is_map {
                true => matches!(reader.next_key(&mut cursor), Ok(Some(_))),
                false => matches!(reader.next_item(&mut cursor), Ok(true)),
            };
            count += usize::from(has_value);
            if !has_value || reader.skip().is_err() {
                return count;
            }
        }
    }

    /// Has `read` read the canonical text of a default, and then goes back to the input.
    #[inline(always)]
    pub fn read_default(
        &mut self,
        default: &'a str,
        read: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let input = core::mem::replace(&mut self.input, default);
        let at = core::mem::take(&mut self.at);
        let start = self.start;
        let outcome = read(self);
        self.input = input;
        self.at = at;
        self.start = start;
        outcome
    }

    /// Reads text into `buffer` as far as it fits, and returns its whole length.
    #[inline]
    pub fn text_into(&mut self, buffer: &mut [u8]) -> Result<usize, Stop> {
        if !cfg!(for_speed) || self.byte(self.at) != b'"' {
            return Ok(unescape(self.text("expected text")?, buffer));
        }
        // Checked and unescaped in one pass.
        let first = self.at + 1;
        let stop = scan::find::<QUOTE_STOP>(self.bytes(), first);
        let mut out = Output::new(buffer);
        let (found, close) = quoted::read(self.bytes(), first, stop, false, &mut out)
            .map_err(|fault| self.fault(fault.kind, fault.offset as usize))?;
        if !matches!(found, Quoted::Unescaped) {
            out.truncate(0);
            out.extend(self.slice(first, close).as_bytes());
        }
        self.pass_value(close + 1);
        Ok(out.len())
    }
}
