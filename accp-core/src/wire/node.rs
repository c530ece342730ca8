//! The nodes of the tape: values in the order of the text, a map's as key and value by turns.
//!
//! `{a:[1,2]}` is five nodes: the map, `a`, the array, `1` and `2`. A node's text is a range of one
//! of four [`Texts`], and [`Node::text`] checks that range. So nothing has to trust a tape: a wrong
//! node gives a wrong value, but never an invalid `str`.

use core::ops::Range;

use super::grammar::is_continuation;

/// One slot of the tape that a caller lends. It holds no pointer, and its contents are private.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Node {
    /// The kind, the source of the text, and flags.
    pub(crate) tag: u32,
    /// Text: its offset in its source. Container: how many nodes it spans, its own included.
    pub(crate) start: u32,
    /// Text: its length. Container: how many items it holds.
    pub(crate) len: u32,
    /// An open container's parent. Once a map is sorted, its first key and each key's next. For a
    /// value that was unescaped, see [`Node::escaped_at`].
    pub(crate) link: u32,
}

/// The places in [`Texts`] of the four texts that a node can point into.
pub(crate) mod source {
    pub(crate) const INPUT: usize = 0;
    /// Text that had escapes, or that a builder copied.
    pub(crate) const SCRATCH: usize = 1;
    /// The built-in table of abbreviations.
    pub(crate) const NAMES: usize = 2;
    /// The packed definition of the frame's schema.
    pub(crate) const SCHEMA: usize = 3;
}

/// The bits of [`Node::tag`].
pub(crate) mod tag {
    use super::source;

    pub(crate) const KIND: u32 = 7;
    pub(crate) const NULL: u32 = 0;
    pub(crate) const FALSE: u32 = 1;
    pub(crate) const TRUE: u32 = 2;
    pub(crate) const NUMBER: u32 = 3;
    pub(crate) const TEXT: u32 = 4;
    pub(crate) const REFERENCE: u32 = 5;
    pub(crate) const ARRAY: u32 = 6;
    pub(crate) const MAP: u32 = 7;

    pub(crate) const SOURCE_SHIFT: u32 = 3;
    pub(crate) const SOURCE: u32 = 3 << SOURCE_SHIFT;
    pub(crate) const IN_INPUT: u32 = (source::INPUT as u32) << SOURCE_SHIFT;
    pub(crate) const IN_SCRATCH: u32 = (source::SCRATCH as u32) << SOURCE_SHIFT;
    pub(crate) const IN_NAMES: u32 = (source::NAMES as u32) << SOURCE_SHIFT;
    pub(crate) const IN_SCHEMA: u32 = (source::SCHEMA as u32) << SOURCE_SHIFT;

    /// The text was written without quotes.
    pub(crate) const BARE: u32 = 1 << 5;
    /// The text is a key.
    pub(crate) const KEY: u32 = 1 << 6;
    /// The text holds nothing that JSON escapes.
    pub(crate) const JSON_CLEAN: u32 = 1 << 7;
    /// The text holds nothing that ACCP escapes.
    pub(crate) const CLEAN: u32 = 1 << 8;
    /// The text holds no byte that would end it if it were bare.
    pub(crate) const UNBROKEN: u32 = 1 << 9;
    /// The payload key needs quotes so that it is not read as a short form.
    pub(crate) const SHADOWED: u32 = 1 << 10;
    /// The input holds the node's ACCP spelling: its text, and its quotes unless it is `UNBROKEN`.
    pub(crate) const VERBATIM: u32 = 1 << 11;
    /// The bits from here up are for whoever is filling the tape.
    pub(crate) const SPARE_SHIFT: u32 = 12;
    pub(crate) const SPARE: u32 = u32::MAX << SPARE_SHIFT;
}

/// The texts that nodes point into, in the order of their source numbers.
pub(crate) type Texts<'a> = [&'a str; 4];
/// The same, while scratch is still being filled.
pub(crate) type RawTexts<'a> = [&'a [u8]; 4];

impl Node {
    /// A node to fill a buffer with.
    pub const EMPTY: Self = Self {
        tag: 0,
        start: 0,
        len: 0,
        link: 0,
    };

    /// An array or a map that holds nothing yet.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) const fn container(tag: u32) -> Self {
        Self {
            tag,
            start: 1,
            ..Self::EMPTY
        }
    }

    /// A node for the text from `start` up to `end` of the source that `tag` names.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) const fn span(tag: u32, start: usize, end: usize) -> Self {
        Self {
            tag,
            start: start as u32,
            len: end.wrapping_sub(start) as u32,
            link: 0,
        }
    }

    /// A node for `part`, which lies within `source`.
    #[inline]
    pub(crate) fn within(tag: u32, source: &str, part: &str) -> Self {
        let start = part.as_ptr().addr().wrapping_sub(source.as_ptr().addr());
        Self::span(tag, start, start.wrapping_add(part.len()))
    }

    /// The node at `index`. Every index is one that this crate wrote, so a miss is not worth a
    /// panic path.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(not(for_speed), inline(never))]
    pub(crate) fn at(nodes: &[Self], index: usize) -> Self {
        nodes.get(index).copied().unwrap_or(Self::EMPTY)
    }

    /// Changes the node at `index`.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn update(nodes: &mut [Self], index: usize, change: impl FnOnce(&mut Self)) {
        if let Some(node) = nodes.get_mut(index) {
            change(node);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) const fn kind(&self) -> u32 {
        self.tag & tag::KIND
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) const fn has(&self, flag: u32) -> bool {
        self.tag & flag != 0
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) const fn is_container(&self) -> bool {
        self.kind() >= tag::ARRAY
    }

    /// How many nodes the value spans.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) const fn extent(&self) -> usize {
        if self.is_container() {
            self.start as usize
        } else {
            1
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) const fn source(&self) -> usize {
        ((self.tag & tag::SOURCE) >> tag::SOURCE_SHIFT) as usize
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) const fn range(&self) -> Range<usize> {
        self.start as usize..(self.start as usize).wrapping_add(self.len as usize)
    }

    /// Where the input holds the node's ACCP spelling, if it is known to.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn verbatim(&self) -> Option<Range<usize>> {
        let quotes = usize::from(!self.has(tag::UNBROKEN));
        let is_verbatim =
            cfg!(simd_blocks) && self.tag & (tag::VERBATIM | tag::SOURCE) == tag::VERBATIM;
        let Range { start, end } = self.range();
        is_verbatim.then_some(start.wrapping_sub(quotes)..end.wrapping_add(quotes))
    }

    /// Notes that the input spells this text from `start` up to `end`, with two-byte escapes alone.
    /// The link takes the start, and the spare bits the number of escapes, if that fits.
    #[cfg(simd_blocks)]
    #[inline(always)]
    pub(crate) fn escaped_at(mut self, start: usize, end: usize) -> Self {
        let escapes = (end - start) as u32 - self.len;
        if escapes <= tag::SPARE >> tag::SPARE_SHIFT {
            self.tag |= escapes << tag::SPARE_SHIFT;
            self.link = start as u32;
        }
        self
    }

    /// What [`Node::escaped_at`] noted, with the quotes. Neither field alone says that it did: a
    /// sender's link is its intent, a builder's copy keeps only the tag, and a key has uses for both.
    #[cfg(simd_blocks)]
    #[inline(always)]
    pub(crate) fn escaped_spelling(&self) -> Option<Range<usize>> {
        let escapes = (self.tag >> tag::SPARE_SHIFT) as usize;
        let open_quote = (self.link as usize).checked_sub(1)?;
        let is_unescaped_value =
            self.tag & (tag::KIND | tag::SOURCE | tag::KEY) == tag::TEXT | tag::IN_SCRATCH;
        let end = open_quote + self.len as usize + escapes + "\"\"".len();
        (is_unescaped_value && escapes > 0).then_some(open_quote..end)
    }

    /// The node's text. Any bits are a node, so a range that is not a part of its source is empty.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn text<'a>(&self, texts: &Texts<'a>) -> &'a str {
        let source = texts[self.source()];
        // `str::get` makes the same two tests, but with four more branches for the ends of the
        // text.
        if cfg!(for_speed)
            && let Some(with_next) = source
                .as_bytes()
                .get(self.range().start..self.range().end.wrapping_add(1))
            && let ([first, ..], [text @ .., next]) = (with_next, with_next)
            && !is_continuation(*first)
            && !is_continuation(*next)
        {
            // SAFETY: `source` is UTF-8, and a character starts both at `text` and after it.
            #[allow(unsafe_code)]
            return unsafe { str::from_utf8_unchecked(text) };
        }
        core::hint::cold_path();
        source.get(self.range()).unwrap_or("")
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn bytes<'a>(&self, texts: &RawTexts<'a>) -> &'a [u8] {
        texts[self.source()].get(self.range()).unwrap_or(&[])
    }

    /// Where the node's text stands in the input, if it does.
    pub(crate) fn offset(&self) -> Option<usize> {
        let is_in_input = !self.is_container() && self.source() == source::INPUT;
        is_in_input.then_some(self.start as usize)
    }
}

/// The texts as bytes. It is spelled out, since `map` is not inlined where flash is scarce.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn raw<'a>(texts: &Texts<'a>) -> RawTexts<'a> {
    [
        texts[0].as_bytes(),
        texts[1].as_bytes(),
        texts[2].as_bytes(),
        texts[3].as_bytes(),
    ]
}

#[cfg(test)]
mod tests {
    use super::{Node, tag};
    use crate::{Codec, Form};

    #[test]
    fn no_range_gives_a_part_of_a_character() {
        let source = "aé€";
        for start in 0..8 {
            for end in 0..8 {
                let text = Node::span(tag::TEXT, start, end).text(&[source; 4]);
                assert_eq!(text, source.get(start..end).unwrap_or(""));
            }
        }
    }

    /// C lends buffers that hold anything.
    #[test]
    fn nothing_depends_on_what_the_buffers_held() {
        let frame = b"@agent>req:op{schema:ER|t:[{a,g{b}}\n\"x\\\"\",1\ny,2]}[mid:m,seq:1,ts:0]";
        let [clean, dirty] = [0, u32::MAX].map(|bits| {
            let mut nodes = [Node {
                tag: bits,
                start: bits,
                len: bits,
                link: bits,
            }; 64];
            let mut scratch = [bits as u8; 128];
            let mut out = [bits as u8; 128];
            let draft = Codec::new().draft_frame(frame, &mut nodes, &mut scratch);
            let len = draft.unwrap().write(Form::Compact, &mut out).unwrap();
            out[len..].fill(0);
            out
        });
        assert!(clean.starts_with(frame));
        assert_eq!(clean, dirty);
    }
}
