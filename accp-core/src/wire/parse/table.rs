//! Reads tables as the arrays and maps that they stand for. The value parser enters at
//! [`Parser::table`], and again at [`Parser::rows`] after each cell that holds a container.
//!
//! A header becomes a list of steps, stacked down from the end of the tape, that each row replays.
//! `{a,g{b}}` is: the cell `a`, open `g`, a comma and the cell `b`, close. Below the steps, a
//! control node holds where they start and which comes next.

use super::fingerprint;
use super::value::{CELLS, Parser};
use crate::ErrorKind;
use crate::error::Fault;
use crate::wire::grammar::{
    KEY_OVERHEAD, MAX_COLUMNS, MAX_HEADER_DEPTH, MAX_KEY_BYTES, ends_cell, fault_after_cell,
};
use crate::wire::node::{Node, tag};

// A step is its key's node with these bits in its tag. Its link is the step that opens its group.
const OPENS_GROUP: u32 = 1 << tag::SPARE_SHIFT;
const CLOSES_GROUP: u32 = 2 << tag::SPARE_SHIFT;
const AFTER_COMMA: u32 = 4 << tag::SPARE_SHIFT;
const FINGERPRINT_SHIFT: u32 = 24;

/// Where reading rows stopped.
pub(super) enum Rows {
    /// At a cell that holds a container, which the caller reads before it asks for more.
    AtContainer(u32),
    /// After the table's end.
    Ended(u32),
}

impl Rows {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn into_step(self) -> (usize, bool) {
        match self {
            Self::AtContainer(at) => (at as usize, false),
            Self::Ended(at) => (at as usize, true),
        }
    }
}

impl Parser<'_, '_> {
    /// Reads from the header's `{` on. The table's own container is open.
    #[inline]
    pub(super) fn table(&mut self, at: usize) -> Result<Rows, Fault> {
        let end = self.header(at)?;
        self.rows(end)
    }

    fn push_step(&mut self, step: Node) -> Result<(), Fault> {
        if self.tape.floor <= self.tape.len {
            return Err(Fault::new(ErrorKind::NodesTooFew, 0));
        }
        self.tape.floor -= 1;
        Node::update(self.tape.nodes, self.tape.floor, |slot| *slot = step);
        Ok(())
    }

    #[inline(never)]
    fn header(&mut self, mut at: usize) -> Result<usize, Fault> {
        let top = self.tape.floor;
        let mut group = top;
        let mut depth = 1;
        let mut columns = 0;
        let mut comma: u32 = 0;
        loop {
            let start = at + 1;
            let mut step;
            (step, at) = self.key(start)?;
            let opens_group = self.byte(at) == b'{';
            columns += 1;
            depth += usize::from(opens_group);
            if at - start > MAX_KEY_BYTES || columns > MAX_COLUMNS || depth > MAX_HEADER_DEPTH {
                return Err(Fault::new(ErrorKind::HeaderTooLarge, start));
            }
            step.tag |= u32::from(fingerprint(self.text_of(step))) << FINGERPRINT_SHIFT;
            step.tag |= if opens_group { OPENS_GROUP } else { comma };
            step.link = group as u32;
            if self.has_sibling_like(step, top) {
                return Err(Fault::new(ErrorKind::RepeatedKey, start));
            }
            self.push_step(step)?;
            if opens_group {
                group = self.tape.floor;
                continue;
            }
            comma = AFTER_COMMA;
            while self.byte(at) != b',' {
                at = self.expect(at, b'}', ErrorKind::ExpectedMapEnd)?;
                depth -= 1;
                if depth == 0 {
                    let next = (self.tape.floor as u32).wrapping_sub(1);
                    let control = Node {
                        start: top as u32,
                        len: next,
                        ..Node::EMPTY
                    };
                    return self.push_step(control).map(|()| at);
                }
                let opener = Node::at(self.tape.nodes, group);
                self.push_step(Node {
                    tag: CLOSES_GROUP,
                    start: 0,
                    len: opener.len,
                    link: u32::MAX,
                })?;
                group = opener.link as usize;
            }
        }
    }

    #[inline]
    fn has_sibling_like(&self, step: Node, top: usize) -> bool {
        let steps = self.tape.nodes.get(self.tape.floor..top).unwrap_or(&[]);
        steps.iter().any(|&other| {
            other.tag >> FINGERPRINT_SHIFT == step.tag >> FINGERPRINT_SHIFT
                && other.link == step.link
                && self.text_of(other) == self.text_of(step)
        })
    }

    /// Goes on with the innermost open table.
    #[inline(never)]
    pub(super) fn rows(&mut self, mut at: usize) -> Result<Rows, Fault> {
        let control = self.tape.floor;
        let top = Node::at(self.tape.nodes, control).start as usize;
        let mut next = Node::at(self.tape.nodes, control).len as usize;
        loop {
            if next == control {
                let Some(start) = self.next_row(at)? else {
                    self.tape.floor = top;
                    return Ok(Rows::Ended(at as u32 + 1));
                };
                at = start;
                next = top - 1;
            }
            let step = Node::at(self.tape.nodes, next);
            next -= 1;
            if step.has(OPENS_GROUP | CLOSES_GROUP) {
                self.group_step(step)?;
                continue;
            }
            if step.has(AFTER_COMMA) {
                at = self.expect(at, b',', fault_after_cell(self.byte(at)))?;
            }
            if ends_cell(self.byte(at)) {
                continue;
            }
            // Rows and groups open before they are known to hold anything, so their depth is
            // checked here.
            if self.tape.depth > self.max_depth {
                return Err(Fault::new(ErrorKind::TooDeep, at));
            }
            self.tape.push(step)?;
            self.growth = self.growth.saturating_add(step.len as usize + KEY_OVERHEAD);
            if self.is_container(at) {
                Node::update(self.tape.nodes, control, |node| node.len = next as u32);
                return Ok(Rows::AtContainer(at as u32));
            }
            at = self.push_scalar(at)?;
            self.tape.count_item();
        }
    }

    #[inline]
    fn group_step(&mut self, step: Node) -> Result<(), Fault> {
        if step.has(OPENS_GROUP) {
            self.tape.push(step)?;
            return self.tape.open(tag::MAP | CELLS);
        }
        let is_absent = self.tape.container().len == 0;
        self.tape.close();
        if is_absent {
            // The group's key and its map are taken back.
            self.tape.len -= 2;
        } else {
            self.tape.count_item();
            self.growth = self.growth.saturating_add(step.len as usize + KEY_OVERHEAD);
        }
        Ok(())
    }

    /// Ends the row that is open, if one is. Then opens the next and returns its first cell, or
    /// ends the table.
    #[inline]
    fn next_row(&mut self, at: usize) -> Result<Option<usize>, Fault> {
        let row = self.tape.container();
        if row.has(CELLS) {
            if self.byte(at) == b',' || !ends_cell(self.byte(at)) {
                return Err(self.fault(fault_after_cell(self.byte(at)), at));
            } else if row.len == 0 {
                return Err(self.fault(ErrorKind::EmptyRow, at));
            } else if self.growth > self.max_growth {
                return Err(Fault::new(ErrorKind::ExpandsTooFar, at));
            }
            self.tape.close();
            self.tape.count_item();
        }
        let is_keyed = self.tape.container().kind() == tag::MAP;
        let closer = if is_keyed { b'}' } else { b']' };
        if row.has(CELLS) && self.byte(at) == closer {
            self.tape.close();
            return Ok(None);
        }
        let mut start = match (self.byte(at), self.byte(at + 1)) {
            (b'|' | b'\n', _) => at + 1,
            (b'\r', b'\n') => at + 2,
            _ => return Err(self.fault(ErrorKind::ExpectedRow, at)),
        };
        if self.byte(start) == b'@' && self.byte(at) != b'|' {
            return Err(Fault::new(ErrorKind::FrameStartInside, start));
        }
        if is_keyed {
            start = self.push_key(start)?;
        }
        self.tape.open(tag::MAP | CELLS).map(|()| Some(start))
    }
}
