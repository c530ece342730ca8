//! Tables, straight from the input. `containers` comes here when an array or a map opens with a header.
//!
//! A header is checked once, and each row then reads its keys from it again. So in `[{a,b}|1,2]` a type
//! meets the map `{a:1,b:2}`, with each key taken from the header and each value from the row.

use super::containers::Cursor;
use super::direct::DirectReader;
use super::scalars::Token;
use crate::ErrorKind;
use crate::typed::Stop;
use crate::typed::text::KeyFilter;
use crate::wire::grammar::{
    KEY_OVERHEAD, MAX_COLUMNS, MAX_HEADER_DEPTH, MAX_KEY_BYTES, ends_cell, fault_after_cell,
};
use crate::wire::skip::item_end;

impl<'a> DirectReader<'a> {
    /// Whether the brace that follows an array's bracket opens a header rather than a map.
    #[cfg_attr(for_speed, inline(never))]
    pub(super) fn is_header(&mut self, brace: usize) -> Result<bool, Stop> {
        if matches!(self.byte(brace + 1), b'{' | b'}') {
            return Ok(false);
        }
        self.key_at(brace + 1)
            .map(|key| matches!(self.byte(key.end), b',' | b'{' | b'}'))
    }

    /// The reader is at the header's brace, and is left after the header.
    #[inline(never)]
    pub(super) fn check_header(&mut self) -> Result<(), Stop> {
        // Where the header and each open group in it start. `depth` is checked below, and taken
        // modulo the length only so that no panic is linked.
        let mut braces = [self.at; MAX_HEADER_DEPTH];
        let mut depth = 0;
        let mut columns = 0;
        let mut seen = KeyFilter::default();
        loop {
            let start = self.at + 1;
            let key = self.key_at(start)?;
            let is_group = self.byte(key.end) == b'{';
            columns += 1;
            if key.end - start > MAX_KEY_BYTES
                || columns > MAX_COLUMNS
                || depth + usize::from(is_group) >= MAX_HEADER_DEPTH
            {
                return Err(self.fault(ErrorKind::HeaderTooLarge, start));
            }
            let name = self.text_of(start, key);
            if !cfg!(for_speed) || seen.add(name) {
                let mut earlier = braces[depth % MAX_HEADER_DEPTH];
                while earlier < self.at {
                    let other = self.key_at(earlier + 1)?;
                    if self.text_of(earlier + 1, other).equals(&name) {
                        return Err(self.fault(ErrorKind::RepeatedKey, start));
                    }
                    earlier = item_end(self.bytes(), other.end).0;
                }
            }
            self.at = key.end;
            if is_group {
                depth += 1;
                braces[depth % MAX_HEADER_DEPTH] = self.at;
                continue;
            }
            while self.byte(self.at) != b',' {
                self.expect(b'}', ErrorKind::ExpectedMapEnd)?;
                let Some(outer) = depth.checked_sub(1) else {
                    return Ok(());
                };
                depth = outer;
            }
        }
    }

    /// Steps to the next row, and returns its key if the table is keyed.
    #[inline(never)]
    pub(super) fn next_row(
        &mut self,
        table: &mut Cursor,
        close: u8,
    ) -> Result<Option<Token>, Stop> {
        let has_rows = table.taken > 0;
        table.taken = 1;
        let byte = self.byte(self.at);
        if has_rows && byte == close {
            self.at += 1;
            self.depth_left += 1;
            return Ok(None);
        }
        let start = match byte {
            b'|' | b'\n' => self.at + 1,
            b'\r' if self.byte(self.at + 1) == b'\n' => self.at + 2,
            _ if has_rows && (byte == b',' || !ends_cell(byte)) => {
                return Err(self.fault_here(fault_after_cell(byte)));
            }
            _ => return Err(self.fault_here(ErrorKind::ExpectedRow)),
        };
        if self.byte(start) == b'@' && byte != b'|' {
            return Err(self.fault(ErrorKind::FrameStartInside, start));
        }
        self.at = start;
        let key = match close {
            b'}' => self.key_and_colon(start)?,
            _ => Token::bare(start),
        };
        self.cells = self.at;
        self.at = table.header as usize;
        Ok(Some(key))
    }

    /// Steps to the next column that has a value in this row.
    pub(super) fn next_cell(&mut self, cells: &mut Cursor) -> Result<Option<Token>, Stop> {
        loop {
            match self.byte(cells.header as usize) {
                b'}' if cells.taken == 0 => return Err(self.fault_here(ErrorKind::EmptyRow)),
                b'}' => {
                    self.depth_left += 1;
                    return Ok(None);
                }
                b',' => self.expect(b',', fault_after_cell(self.byte(self.at)))?,
                _ => {}
            }
            let start = cells.header as usize + 1;
            let key = self.key_at(start)?;
            let is_group = self.byte(key.end) == b'{';
            let (next, commas) = match is_group {
                true => item_end(self.bytes(), key.end),
                false => (key.end, 0),
            };
            cells.header = next as u32;
            // A column is absent if its cell is empty, and a group if all of its cells are.
            if (self.at..self.at + commas).all(|at| self.byte(at) == b',')
                && ends_cell(self.byte(self.at + commas))
            {
                self.at += commas;
                continue;
            }
            // What the key takes as JSON. A quoted one has its quotes already.
            let overhead = if key.is_bare() { KEY_OVERHEAD } else { 1 };
            let Some(left) = self.growth_left.checked_sub(key.end - start + overhead) else {
                return Err(self.fault_here(ErrorKind::ExpandsTooFar));
            };
            self.growth_left = left;

            if is_group {
                self.cells = self.at;
                self.at = key.end;
            }
            cells.taken = 1;
            self.start = start;
            return Ok(Some(key));
        }
    }
}
