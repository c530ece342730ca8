//! Arrays and maps, straight from the input.

use super::Reader;
use super::direct::DirectReader;
use super::scalars::Token;
use crate::ErrorKind;
use crate::typed::Stop;

/// No UTF-8 text holds this byte, so the quick paths for plain containers never match inside a table.
const IN_TABLE: u8 = 0xFF;
const LEVELS_PER_CALL: usize = 15;

/// A place in an array, a map or a payload. Between items, the reader is at the bracket or separator before the next.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// The byte that stands before the next item.
    pub(super) separator: u8,
    is_map: bool,
    /// Whether the map is a table's row, or a group in one.
    pub(super) is_cells: bool,
    /// In a table, whether no row or cell has been read.
    pub(super) is_empty: bool,
    /// For a table, where its header starts. For cells, the place in the header before the next column.
    pub(super) header: u32,
}

impl Cursor {
    #[inline(always)]
    pub(super) const fn plain(bracket: u8) -> Self {
        Self {
            separator: bracket,
            is_map: bracket == b'{',
            is_cells: false,
            is_empty: true,
            header: 0,
        }
    }
}

impl DirectReader<'_> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn descend(&mut self) -> Result<(), Stop> {
        self.depth_left = self
            .depth_left
            .checked_sub(1)
            .ok_or_else(|| self.fault(ErrorKind::TooDeep, self.at))?;
        Ok(())
    }

    /// Opens the array or map that `cursor`, a plain one, is for.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn open(&mut self, cursor: &mut Cursor) -> Result<(), Stop> {
        let is_map = cursor.is_map;
        let inside = self.at + 1;
        if self.byte(self.at) != cursor.separator {
            return Err(self.mismatch(if is_map {
                "expected a map"
            } else {
                "expected an array"
            }));
        }
        self.descend()?;
        if is_map && self.cells != 0 {
            (cursor.separator, cursor.is_cells, cursor.header) = (IN_TABLE, true, self.at as u32);
            self.at = core::mem::take(&mut self.cells);
        } else if self.byte(inside) == b'{' && (is_map || self.is_header(inside)?) {
            (cursor.separator, cursor.header, self.at) = (IN_TABLE, inside as u32, inside);
            return self.check_header();
        }
        Ok(())
    }

    /// Takes the closing bracket of a plain container, if that comes next.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn take_close(&mut self, cursor: Cursor, open: u8, close: u8) -> bool {
        let at = self.at + usize::from(cursor.separator == open);
        let is_closed = cursor.separator != IN_TABLE && self.byte(at) == close;
        if is_closed {
            (self.at, self.depth_left) = (at + 1, self.depth_left + 1);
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
        self.expect(
            core::mem::replace(&mut array.separator, b','),
            ErrorKind::ExpectedArrayEnd,
        )
        .map(|()| true)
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
            return if map.is_cells {
                self.next_cell(map)
            } else {
                self.next_row(map, b'}')
            };
        }
        self.expect(
            core::mem::replace(&mut map.separator, b','),
            ErrorKind::ExpectedMapEnd,
        )?;
        self.key_and_colon(self.at).map(Some)
    }

    /// One call holds several levels, so that the stack grows by little more than a cursor for each.
    #[inline(never)]
    pub(super) fn skip_container(&mut self) -> Result<(), Stop> {
        let mut open = [Cursor::plain(0); LEVELS_PER_CALL];
        let mut depth = 0;
        loop {
            match (self.byte(self.at), open.get_mut(depth)) {
                (bracket @ (b'[' | b'{'), Some(cursor)) => {
                    (*cursor, depth) = (Cursor::plain(bracket), depth + 1);
                    self.open(cursor)?;
                }
                _ => self.skip()?,
            }
            loop {
                let Some(cursor) = open.get_mut(depth.wrapping_sub(1)) else {
                    return Ok(());
                };
                if if cursor.is_map {
                    self.step_key(cursor)?.is_some()
                } else {
                    self.step_item(cursor)?
                } {
                    break;
                }
                depth -= 1;
            }
        }
    }
}
