//! Parses ACCP values: scalars, keys, arrays and maps. [`Parser::value`] reads any one of them.

use accp_schemas::spelling::{self, Bare};

use super::fault;
use super::table::Rows;
use crate::error::Fault;
use crate::wire::grammar::{KEY_END, QUOTE_STOP, SPECIAL, byte_at, closer_of, is_opener};
use crate::wire::node::{Node, tag};
use crate::wire::scan;
use crate::wire::tape::Tape;
use crate::{ErrorKind, Limits};

/// The flags of text without quotes, which can hold nothing that JSON escapes.
pub(crate) const BARE: u32 = tag::BARE | tag::JSON_CLEAN;
/// Marks a map that is a table's row or a group in one.
pub(super) const CELLS: u32 = 1 << tag::SPARE_SHIFT;

#[cfg_attr(for_speed, inline(always))]
pub(super) const fn kind_of_bare(bare: Bare) -> u32 {
    match bare {
        Bare::Null => tag::NULL,
        Bare::False => tag::FALSE,
        Bare::True => tag::TRUE,
        Bare::Number => tag::NUMBER,
        Bare::Reference => tag::REFERENCE,
        Bare::Text => tag::TEXT,
    }
}

/// Each method takes the offset to read at, and returns the one after what it read.
pub(crate) struct Parser<'t, 'a> {
    pub(crate) bytes: &'a [u8],
    /// The source that `bytes` is, as tag bits.
    pub(crate) source: u32,
    pub(crate) tape: Tape<'t, 'a>,
    pub(super) max_depth: usize,
    pub(super) max_growth: usize,
    /// The least that the keys which tables repeat add to the JSON.
    pub(crate) growth: usize,
}

impl<'t, 'a> Parser<'t, 'a> {
    #[inline]
    pub(crate) fn new(bytes: &'a [u8], tape: Tape<'t, 'a>, limits: &Limits) -> Self {
        let max_depth = limits.depth;
        let max_growth = limits.expanded_size;
        Self {
            bytes,
            source: tag::IN_INPUT,
            tape,
            max_depth,
            max_growth,
            growth: 0,
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn byte(&self, at: usize) -> u8 {
        byte_at(self.bytes, at)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn fault(&self, kind: ErrorKind, at: usize) -> Fault {
        fault(self.bytes, kind, at)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn expect(&self, at: usize, byte: u8, otherwise: ErrorKind) -> Result<usize, Fault> {
        if self.byte(at) == byte {
            Ok(at + 1)
        } else {
            Err(self.fault(otherwise, at))
        }
    }

    /// The bytes of a node that this parser has just read.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn text_of(&self, node: Node) -> &[u8] {
        let is_unescaped = node.tag & tag::SOURCE == tag::IN_SCRATCH;
        let source = if is_unescaped {
            self.tape.scratch.written()
        } else {
            self.bytes
        };
        source.get(node.range()).unwrap_or(&[])
    }

    /// Checks that one more container may open.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn check_depth(&self, at: usize) -> Result<(), Fault> {
        if self.tape.depth < self.max_depth {
            Ok(())
        } else {
            Err(Fault::new(ErrorKind::TooDeep, at))
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn quoted(&mut self, at: usize, flags: u32) -> Result<(Node, usize), Fault> {
        let flags = tag::TEXT | self.source | flags;
        let stop = scan::find::<QUOTE_STOP>(self.bytes, at + 1);
        self.tape.quoted(self.bytes, at + 1, stop, false, flags)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn has_bare_ends(&self, at: usize, end: usize) -> bool {
        end > at && self.byte(at) != b' ' && self.byte(end - 1) != b' '
    }

    #[cold]
    fn bad_bare(&self, at: usize, end: usize, if_empty: ErrorKind) -> Fault {
        match self.byte(at) {
            _ if at >= end => self.fault(if_empty, at),
            b' ' => Fault::new(ErrorKind::SpaceAroundBareText, at),
            _ => Fault::new(ErrorKind::SpaceAroundBareText, end - 1),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn key(&mut self, at: usize) -> Result<(Node, usize), Fault> {
        let end = scan::find::<KEY_END>(self.bytes, at);
        if self.has_bare_ends(at, end) {
            let tag = tag::TEXT | tag::KEY | BARE | self.source;
            Ok((Node::span(tag, at, end), end))
        } else if self.byte(at) == b'"' {
            self.quoted(at, tag::KEY)
        } else {
            Err(self.bad_bare(at, end, ErrorKind::ExpectedKey))
        }
    }

    /// Reads a key and its colon onto the tape.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn push_key(&mut self, at: usize) -> Result<usize, Fault> {
        let (key, end) = self.key(at)?;
        self.tape.push(key)?;
        self.expect(end, b':', ErrorKind::ExpectedColon)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn scalar(&mut self, at: usize) -> Result<(Node, usize), Fault> {
        if self.byte(at) == b'"' {
            return self.quoted(at, 0);
        }
        let end = scan::find::<SPECIAL>(self.bytes, at);
        if !self.has_bare_ends(at, end) {
            return Err(self.bad_bare(at, end, ErrorKind::ExpectedValue));
        }
        let kind = kind_of_bare(spelling::classify(self.bytes.get(at..end).unwrap_or(&[])));
        Ok((Node::span(kind | BARE | self.source, at, end), end))
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn push_scalar(&mut self, at: usize) -> Result<usize, Fault> {
        let (node, end) = self.scalar(at)?;
        self.tape.push(node).map(|()| end)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn is_container(&self, at: usize) -> bool {
        is_opener(self.byte(at))
    }

    /// Reads one value onto the tape.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn value(&mut self, at: usize) -> Result<usize, Fault> {
        if cfg!(for_speed) && !self.is_container(at) {
            self.push_scalar(at)
        } else {
            self.nested_value(at)
        }
    }

    #[inline(never)]
    fn nested_value(&mut self, mut at: usize) -> Result<usize, Fault> {
        let outer_depth = self.tape.depth;
        loop {
            let mut is_complete = true;
            if self.is_container(at) {
                (at, is_complete) = self.open_container(at, self.tape.depth > outer_depth)?;
            } else {
                at = self.push_scalar(at)?;
            }
            while is_complete {
                if self.tape.depth == outer_depth {
                    return Ok(at);
                }
                (at, is_complete) = self.after_item(at)?;
            }
        }
    }

    /// Returns where the first value inside starts or, with `true`, where the whole container ends.
    #[cfg_attr(for_speed, inline(always))]
    fn open_container(&mut self, at: usize, is_nested: bool) -> Result<(usize, bool), Fault> {
        self.check_depth(at)?;
        let opener = self.byte(at);
        let kind = if opener == b'[' { tag::ARRAY } else { tag::MAP };
        let next = self.byte(at + 1);
        if next == closer_of(opener) {
            self.tape.push(Node::container(kind))?;
            return Ok((at + 2, true));
        }
        if kind == tag::ARRAY {
            return self.tape.open(kind).map(|()| (at + 1, false));
        }
        if next == b'{' {
            self.tape.open(kind)?;
            return self.table(at + 1).map(Rows::into_step);
        }
        let scratch_mark = self.tape.scratch.len();
        let (key, end) = self.key(at + 1)?;
        if self.byte(end) == b':' {
            self.tape.open(kind)?;
            return self.tape.push(key).map(|()| (end + 1, false));
        }
        // No colon follows the key, so this is a table's header if it opens an array: `[{a,b}`.
        let starts_array = is_nested && self.byte(at - 1) == b'[';
        if !starts_array || !matches!(self.byte(end), b',' | b'{' | b'}') {
            return Err(self.fault(ErrorKind::ExpectedColon, end));
        }
        // The header reads its first key again.
        self.tape.scratch.truncate(scratch_mark);
        self.table(at).map(Rows::into_step)
    }

    /// Returns where the next value starts or, with `true`, where the open container ends.
    #[cfg_attr(for_speed, inline(always))]
    fn after_item(&mut self, at: usize) -> Result<(usize, bool), Fault> {
        let container = self.tape.count_item();
        if container & CELLS != 0 {
            return self.rows(at).map(Rows::into_step);
        }
        let is_in_map = container & tag::KIND == tag::MAP;
        match (is_in_map, self.byte(at)) {
            (true, b',') => return self.push_key(at + 1).map(|next| (next, false)),
            (false, b',') => return Ok((at + 1, false)),
            (true, b'}') | (false, b']') => self.tape.close(),
            (true, _) => return Err(self.fault(ErrorKind::ExpectedMapEnd, at)),
            (false, _) => return Err(self.fault(ErrorKind::ExpectedArrayEnd, at)),
        }
        Ok((at + 1, true))
    }
}
