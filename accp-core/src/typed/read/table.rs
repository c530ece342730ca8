//! Tables, straight from the input. A header is checked once, and each row then reads its keys from it again.

use super::containers::Cursor;
use super::direct::DirectReader;
use super::scalars::Token;
use crate::ErrorKind;
use crate::typed::Stop;
use crate::typed::text::{KeyFilter, Spelling};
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
        // Where the header and each open group in it start.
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
            let mut earlier = if !cfg!(for_speed) || seen.add(name) {
                braces[depth % MAX_HEADER_DEPTH]
            } else {
                self.at
            };
            while earlier < self.at {
                let other = self.key_at(earlier + 1)?;
                if self.text_of(earlier + 1, other).equals(&name) {
                    return Err(self.fault(ErrorKind::RepeatedKey, start));
                }
                earlier = item_end(self.bytes(), other.end).0;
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
        let has_rows = !core::mem::take(&mut table.is_empty);
        let start = match (self.byte(self.at), self.byte(self.at + 1)) {
            (byte, _) if has_rows && byte == close => {
                (self.at, self.depth_left) = (self.at + 1, self.depth_left + 1);
                return Ok(None);
            }
            (byte, _) if has_rows && (byte == b',' || !ends_cell(byte)) => {
                return Err(self.fault(fault_after_cell(byte), self.at));
            }
            (b'|' | b'\n', _) => self.at + 1,
            (b'\r', b'\n') => self.at + 2,
            _ => return Err(self.fault(ErrorKind::ExpectedRow, self.at)),
        };
        if self.byte(start) == b'@' && self.byte(self.at) != b'|' {
            return Err(self.fault(ErrorKind::FrameStartInside, start));
        }
        self.at = start;
        let key = if close == b'}' {
            self.key_and_colon(start)?
        } else {
            Token {
                end: start,
                spelling: Spelling::Bare,
            }
        };
        (self.cells, self.at) = (self.at, table.header as usize);
        Ok(Some(key))
    }

    /// Steps to the next column that has a value in this row.
    pub(super) fn next_cell(&mut self, cells: &mut Cursor) -> Result<Option<Token>, Stop> {
        loop {
            match self.byte(cells.header as usize) {
                b'}' if cells.is_empty => return Err(self.fault(ErrorKind::EmptyRow, self.at)),
                b'}' => {
                    self.depth_left += 1;
                    return Ok(None);
                }
                b',' => self.expect(b',', fault_after_cell(self.byte(self.at)))?,
                _ => {}
            }
            let start = cells.header as usize + 1;
            let key = self.key_at(start)?;
            let (next, commas) = item_end(self.bytes(), key.end);
            cells.header = next as u32;
            if (self.at..self.at + commas).all(|at| self.byte(at) == b',')
                && ends_cell(self.byte(self.at + commas))
            {
                self.at += commas;
                continue;
            }
            self.growth_left = (self.growth_left.checked_sub(
                key.end - start
                    + if key.is_bare() {
                        KEY_OVERHEAD
                    } else {
                        ":".len()
                    },
            ))
            .ok_or_else(|| self.fault(ErrorKind::ExpandsTooFar, self.at))?;
            if next != key.end {
                (self.cells, self.at) = (self.at, key.end);
            }
            (cells.is_empty, self.start) = (false, start);
            return Ok(Some(key));
        }
    }
}
