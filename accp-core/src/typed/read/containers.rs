//! Arrays and maps, straight from the input. [`DirectReader::open`] starts a [`Cursor`], which
//! `step_item` and `step_key` then move on, in a plain container and a table alike.

use super::Reader;
use super::direct::DirectReader;
use super::scalars::Token;
use crate::ErrorKind;
use crate::typed::Stop;

/// No UTF-8 text holds this byte, so the quick paths for plain containers never match inside a table.
const IN_TABLE: u8 = 0xFF;
const NO_BRACKET: u8 = 0;
/// With the payload, 16 levels are skipped in one call.
const LEVELS_PER_CALL: usize = 15;

/// A place in an array, a map or a payload. Between items, the reader is at the bracket or separator before the next.
///
/// It holds no `bool`. A `Result` would use that byte's spare values for its error, and each caller
/// would then test the byte again.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// The byte that stands before the next item.
    pub(super) separator: u8,
    /// The closing bracket, or [`NO_BRACKET`] if this is a table's row, or a group in one.
    close: u8,
    /// In a table, how many rows or cells have been read, counting no further than one.
    pub(super) taken: u8,
    /// For a table, where its header starts. For cells, the place in the header before the next column.
    pub(super) header: u32,
}

impl Cursor {
    pub(super) const ARRAY: Self = Self::plain(b'[', b']');
    pub(super) const MAP: Self = Self::plain(b'{', b'}');

    const fn plain(open: u8, close: u8) -> Self {
        Self {
            separator: open,
            close,
            taken: 0,
            header: 0,
        }
    }
}

impl DirectReader<'_> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn descend(&mut self) -> Result<(), Stop> {
        if self.depth_left == 0 {
            return Err(self.fault_here(ErrorKind::TooDeep));
        }
        self.depth_left -= 1;
        Ok(())
    }

    /// Opens the array or map that `cursor`, a plain one, is for.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn open(&mut self, cursor: &mut Cursor) -> Result<(), Stop> {
        let is_map = cursor.close == b'}';
        let inside = self.at + 1;
        if self.byte(self.at) != cursor.separator {
            let expected = match is_map {
                true => "expected a map",
                false => "expected an array",
            };
            return Err(self.mismatch(expected));
        }
        self.descend()?;
        if is_map && self.cells != 0 {
            // A row, or a group in one.
            cursor.separator = IN_TABLE;
            cursor.close = NO_BRACKET;
            cursor.header = self.at as u32;
            self.at = core::mem::take(&mut self.cells);
        } else if self.byte(inside) == b'{' && (is_map || self.is_header(inside)?) {
            cursor.separator = IN_TABLE;
            cursor.header = inside as u32;
            self.at = inside;
            return self.check_header();
        }
        Ok(())
    }

    /// Takes the closing bracket of a plain container, if that comes next.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn take_close(&mut self, cursor: Cursor, open: u8, close: u8) -> bool {
        // Before the first item, the reader is still at the opening bracket.
        let at = self.at + usize::from(cursor.separator == open);
        let is_closed = cursor.separator != IN_TABLE && self.byte(at) == close;
        if is_closed {
            self.at = at + 1;
            self.depth_left += 1;
        }
        is_closed
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn step_item(&mut self, array: &mut Cursor) -> Result<bool, Stop> {
        if self.take_close(*array, b'[', b']') {
            return Ok(false);
        } else if array.separator == IN_TABLE {
            return self.next_row(array, b']').map(|row| row.is_some());
        }
        let separator = core::mem::replace(&mut array.separator, b',');
        self.expect(separator, ErrorKind::ExpectedArrayEnd)?;
        Ok(true)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn step_key(&mut self, map: &mut Cursor) -> Result<Option<Token>, Stop> {
        if self.take_close(*map, b'{', b'}') {
            Ok(None)
        } else {
            self.step_any_key(map)
        }
    }

    #[cfg_attr(for_speed, inline(never))]
    fn step_any_key(&mut self, map: &mut Cursor) -> Result<Option<Token>, Stop> {
        if map.separator == IN_TABLE {
            return match map.close {
                NO_BRACKET => self.next_cell(map),
                _ => self.next_row(map, b'}'),
            };
        }
        let separator = core::mem::replace(&mut map.separator, b',');
        self.expect(separator, ErrorKind::ExpectedMapEnd)?;
        self.key_and_colon(self.at).map(Some)
    }

    /// One call holds several levels, so that the stack grows by little more than a cursor for each.
    #[inline(never)]
    pub(super) fn skip_container(&mut self) -> Result<(), Stop> {
        let mut open = [Cursor::ARRAY; LEVELS_PER_CALL];
        let mut depth = 0;
        loop {
            match (self.byte(self.at), open.get_mut(depth)) {
                (bracket @ (b'[' | b'{'), Some(cursor)) => {
                    *cursor = match bracket {
                        b'[' => Cursor::ARRAY,
                        _ => Cursor::MAP,
                    };
                    depth += 1;
                    self.open(cursor)?;
                }
                _ => self.skip()?,
            }
            // Steps to the next value, closing each container that has none left.
            loop {
                let Some(cursor) = open.get_mut(depth.wrapping_sub(1)) else {
                    return Ok(());
                };
                let has_value = match cursor.close {
                    b']' => self.step_item(cursor)?,
                    _ => self.step_key(cursor)?.is_some(),
                };
                if has_value {
                    break;
                }
                depth -= 1;
            }
        }
    }
}
