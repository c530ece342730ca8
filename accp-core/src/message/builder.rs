//! Builds a payload or a lone value one item at a time.
//!
//! A [`Builder`] fills a tape as a parser would, and its finish turns that into a [`Draft`].

mod distinct;

use core::fmt::{self, Write};

use accp_schemas::spelling;

use super::codec::Codec;
use super::draft::Draft;
use super::filled::Filled;
use super::header::Header;
use crate::float::FloatBuffer;
use crate::wire::needs::Needs;
use crate::wire::node::{Node, raw, tag};
use crate::wire::number::{Number, spell_small};
use crate::wire::parse::{self, expansion, json};
use crate::wire::scan::stored_text;
use crate::wire::tape::Tape;
use crate::wire::value::Value;
use crate::{Error, ErrorKind, Limits};

/// Builds one value in lent buffers, copying its text into scratch. Keys may come in any order, and
/// the last of two equal ones wins. The first mistake is kept and reported at the finish.
///
/// ```
/// use accp_core::{Builder, Codec, Form, Header, Intent, Node};
///
/// let (mut nodes, mut scratch, mut out) = ([Node::EMPTY; 16], [0; 64], [0; 64]);
/// let mut payload = Builder::new(&mut nodes, &mut scratch);
/// payload.begin_map().key("when").text("sprint_14").key("priority").text("high").end();
///
/// let header = Header::new("planner", Intent::Req, "schedule");
/// let len = payload.finish_frame(&Codec::new(), &header)?.write(Form::Canonical, &mut out)?;
/// assert_eq!(&out[..len], b"@planner>req:schedule{pri:high|when:sprint_14}");
/// # Ok::<(), accp_core::Error>(())
/// ```
pub struct Builder<'b> {
    tape: Tape<'b, 'b>,
    /// Nodes that did not fit. Once there are any, the builder only counts.
    lost_nodes: usize,
    /// Scratch that JSON text would have needed.
    lost_scratch: usize,
    deepest: usize,
    has_key: bool,
    mistake: Option<Error>,
}

impl<'b> Builder<'b> {
    /// A builder that takes one node for each key and value, and scratch for all their text.
    #[cfg_attr(for_speed, inline)]
    #[cfg_attr(not(for_speed), inline(never))]
    pub fn new(nodes: &'b mut [Node], scratch: &'b mut [u8]) -> Self {
        let tape = Tape::new(nodes, scratch);
        Self {
            tape,
            lost_nodes: 0,
            lost_scratch: 0,
            deepest: 0,
            has_key: false,
            mistake: None,
        }
    }

    /// Makes the finish fail with `error`, unless it already fails.
    #[cold]
    pub fn fail(&mut self, error: Error) -> &mut Self {
        self.mistake.get_or_insert(error);
        self
    }

    #[cold]
    fn out_of_order(&mut self, detail: &'static str) -> &mut Self {
        self.fail(Error::new(ErrorKind::OutOfOrder).with_detail(detail))
    }

    #[inline]
    fn is_counting(&self) -> bool {
        self.lost_nodes > 0
    }

    #[inline]
    fn awaits_key(&self) -> bool {
        self.tape.depth > 0 && self.tape.container().kind() == tag::MAP && !self.has_key
    }

    #[inline]
    fn begin_item(&mut self) {
        if self.is_counting() {
            // The tape is incomplete, so the order of calls cannot be judged.
        } else if self.awaits_key() {
            self.out_of_order("a value in a map needs a key first");
        } else if self.tape.depth > 0 {
            self.tape.count_item();
        } else if self.tape.len > 0 {
            self.out_of_order("the value is already complete");
        }
        self.has_key = false;
    }

    #[inline]
    fn push(&mut self, node: Node) {
        if self.is_counting() || self.tape.push(node).is_err() {
            self.lost_nodes += 1;
        }
    }

    #[inline]
    fn store(&mut self, tag: u32, text: &[u8]) -> Node {
        let start = self.tape.scratch.len();
        self.tape.scratch.extend(text);
        let tag = tag & !tag::SOURCE | tag::IN_SCRATCH;
        Node::span(tag, start, self.tape.scratch.len())
    }

    fn store_display(&mut self, tag: u32, text: &dyn fmt::Display) -> Node {
        let start = self.tape.scratch.len();
        if write!(self.tape.scratch, "{text}").is_err() {
            self.fail(Error::new(ErrorKind::InvalidValue).with_detail("its `Display` failed"));
        }
        Node::span(tag | tag::IN_SCRATCH, start, self.tape.scratch.len())
    }

    fn scalar(&mut self, kind: u32, text: &str) -> &mut Self {
        self.begin_item();
        let node = self.store(kind, text.as_bytes());
        self.push(node);
        self
    }

    /// Gives the key of the open map's next value.
    pub fn key(&mut self, key: &str) -> &mut Self {
        let node = self.store(tag::TEXT | tag::KEY, key.as_bytes());
        self.push_key(node)
    }

    /// As [`key`](Self::key), for the text that `key` displays.
    pub fn display_key(&mut self, key: &dyn fmt::Display) -> &mut Self {
        let node = self.store_display(tag::TEXT | tag::KEY, key);
        self.push_key(node)
    }

    fn push_key(&mut self, node: Node) -> &mut Self {
        if !self.is_counting() && !self.awaits_key() {
            return self.out_of_order("a key stands in a map, before its value");
        }
        self.push(node);
        self.has_key = true;
        self
    }

    /// Adds null.
    pub fn null(&mut self) -> &mut Self {
        self.scalar(tag::NULL, "")
    }

    /// Adds a boolean.
    pub fn bool(&mut self, value: bool) -> &mut Self {
        self.scalar(if value { tag::TRUE } else { tag::FALSE }, "")
    }

    /// Adds a string. It stays text, whatever it looks like.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.scalar(tag::TEXT, text)
    }

    /// Adds the text that `text` displays, as a string.
    pub fn display(&mut self, text: &dyn fmt::Display) -> &mut Self {
        self.begin_item();
        let node = self.store_display(tag::TEXT, text);
        self.push(node);
        self
    }

    /// Adds `more` to the end of the key or string that was added last.
    pub(crate) fn append(&mut self, more: &str) {
        self.tape.scratch.extend(more.as_bytes());
        if !self.is_counting() {
            let last = self.tape.len.wrapping_sub(1);
            Node::update(self.tape.nodes, last, |node| {
                node.len = node.len.wrapping_add(more.len() as u32)
            });
        }
    }

    /// Adds an integer of any primitive type.
    pub fn integer(&mut self, value: impl itoa::Integer) -> &mut Self {
        self.scalar(tag::NUMBER, itoa::Buffer::new().format(value))
    }

    /// The same as [`integer`](Self::integer), but a small build links no `itoa` for it.
    pub(crate) fn unsigned(&mut self, value: u64) -> &mut Self {
        if cfg!(for_speed) {
            return self.integer(value);
        }
        self.small_integer(value, false)
    }

    /// The same, with a sign.
    pub(crate) fn signed(&mut self, value: i64) -> &mut Self {
        if cfg!(for_speed) {
            return self.integer(value);
        }
        self.small_integer(value.unsigned_abs(), value < 0)
    }

    fn small_integer(&mut self, magnitude: u64, is_negative: bool) -> &mut Self {
        let mut buffer = [0; _];
        let spelling = spell_small(magnitude, is_negative, &mut buffer);
        self.scalar(tag::NUMBER, stored_text(spelling))
    }

    /// Adds a float, with the fewest digits that read back to the same bits.
    pub fn f64(&mut self, value: f64) -> &mut Self {
        self.float(FloatBuffer::default().spell_f64(value))
    }

    /// Adds a float, with the fewest digits that read back to the same bits.
    pub fn f32(&mut self, value: f32) -> &mut Self {
        self.float(FloatBuffer::default().spell_f32(value))
    }

    fn float(&mut self, spelling: Option<&str>) -> &mut Self {
        match spelling {
            Some(text) => self.scalar(tag::NUMBER, text),
            None => self.fail(Error::new(ErrorKind::NotFinite)),
        }
    }

    /// Adds a number that keeps its spelling.
    pub fn number(&mut self, number: Number<'_>) -> &mut Self {
        self.scalar(tag::NUMBER, number.as_str())
    }

    /// Adds a reference to session state, such as `$warm.x`.
    pub fn reference(&mut self, reference: &str) -> &mut Self {
        if spelling::is_reference(reference.as_bytes()) {
            return self.scalar(tag::REFERENCE, reference);
        }
        let expected = "expected `$hot.`, `$warm.` or `$cold.`, then letters, digits and `_.-`";
        self.fail(
            Error::new(ErrorKind::InvalidValue)
                .about(reference)
                .with_detail(expected),
        )
    }

    /// Opens an array.
    pub fn begin_array(&mut self) -> &mut Self {
        self.begin(tag::ARRAY)
    }

    /// Opens a map.
    pub fn begin_map(&mut self) -> &mut Self {
        self.begin(tag::MAP)
    }

    fn begin(&mut self, kind: u32) -> &mut Self {
        self.begin_item();
        if self.is_counting() || self.tape.open(kind).is_err() {
            self.lost_nodes += 1;
            self.tape.depth += 1;
        }
        self.deepest = self.deepest.max(self.tape.depth);
        self
    }

    /// Closes the innermost open array or map.
    pub fn end(&mut self) -> &mut Self {
        if self.tape.depth == 0 || self.has_key {
            return self.out_of_order("nothing is open, or a key lacks its value");
        }
        self.tape.close();
        self
    }

    /// How many arrays and maps are open.
    pub fn depth(&self) -> usize {
        self.tape.depth
    }

    /// Adds a copy of a decoded value.
    pub fn value(&mut self, value: Value<'_, '_>) -> &mut Self {
        self.begin_item();
        let first = self.tape.len;
        let texts = raw(value.texts);
        for &node in core::iter::once(value.node).chain(value.inner()) {
            let copy = if node.is_container() {
                node
            } else {
                self.store(node.tag, node.bytes(&texts))
            };
            self.push(copy);
        }
        self.measure_depth(first)
    }

    /// Adds the value that JSON text holds. Its strings stay text.
    pub fn json(&mut self, json: &[u8]) -> &mut Self {
        self.begin_item();
        let (text, start): (&str, usize) =
            match parse::content(json, &Limits::DEFAULT.with_size(usize::MAX)) {
                Ok(content) => content,
                Err(fault) => return self.fail(fault.into()),
            };
        let first = self.tape.len;
        let open = self.tape.open;
        let depth = self.tape.depth;
        let max_depth = Limits::DEFAULT.depth;
        if let Err(fault) = json::document(text.as_bytes(), start, &mut self.tape, max_depth) {
            self.tape.len = first;
            self.tape.open = open;
            self.tape.depth = depth;
            self.lost_nodes += Needs::of(json, true).nodes;
            self.lost_scratch += json.len();
            // A buffer that is too small has no code, and is reported with its size at the finish.
            if fault.kind.code().is_some() {
                self.fail(fault.into());
            }
            return self;
        }
        // The JSON is not borrowed, so the text that still points into it is copied.
        for index in first..self.tape.len {
            let node = Node::at(self.tape.nodes, index);
            if node.offset().is_some() {
                let copy = self.store(node.tag, text.as_bytes().get(node.range()).unwrap_or(&[]));
                Node::update(self.tape.nodes, index, |node| *node = copy);
            }
        }
        self.measure_depth(first)
    }

    /// Notes how deep the complete value at `first` nests.
    fn measure_depth(&mut self, first: usize) -> &mut Self {
        let mut open = first;
        let mut depth = 0;
        let end = if self.is_counting() {
            first
        } else {
            self.tape.len
        };
        for index in first..end {
            // The containers that have ended are left by their links to their parents.
            while depth > 0 && open + Node::at(self.tape.nodes, open).extent() <= index {
                open = Node::at(self.tape.nodes, open).link as usize;
                depth -= 1;
            }
            if let Some(node) = self.tape.nodes.get_mut(index)
                && node.is_container()
            {
                node.link = core::mem::replace(&mut open, index) as u32;
                depth += 1;
                self.deepest = self.deepest.max(self.tape.depth + depth);
            }
        }
        self
    }

    /// Ends a frame whose payload is the map that was built.
    #[cfg_attr(for_speed, inline)]
    pub fn finish_frame(self, codec: &Codec<'b>, header: &Header<'b>) -> Result<Draft<'b>, Error> {
        let filled = self.finish(codec)?;
        if Node::at(filled.nodes, 0).kind() != tag::MAP {
            return Err(Error::new(ErrorKind::WrongType).with_detail("a payload is a map"));
        }
        codec.draft_of_frame(header, filled, 0)
    }

    /// Ends a lone value.
    pub fn finish_value(self, codec: &Codec<'_>) -> Result<Draft<'b>, Error> {
        codec.draft_of_value(self.finish(codec)?)
    }

    #[cfg_attr(for_speed, inline)]
    fn finish(self, codec: &Codec<'_>) -> Result<Filled<'b, 'b>, Error> {
        self.check(&codec.limits)?;
        // A node without text stands for at most six bytes of JSON, as a byte of text does.
        let text_len = self.tape.scratch.len().saturating_add(self.tape.len);
        let filled = Filled::new(self.tape, "", "")?;
        expansion::check(filled.used(), &raw(&filled.texts), text_len, &codec.limits)
            .map(|()| filled)
    }

    fn check(&self, limits: &Limits) -> Result<(), Error> {
        let scratch = self.tape.scratch.len().saturating_add(self.lost_scratch);
        let nodes = self.tape.len.saturating_add(self.lost_nodes);
        Err(match self.mistake {
            Some(mistake) => mistake,
            None if self.deepest > limits.depth => Error::new(ErrorKind::TooDeep),
            None if u32::try_from(scratch.max(nodes)).is_err() => Error::new(ErrorKind::TooLarge),
            None if self.tape.depth > 0 || nodes == 0 => {
                Error::new(ErrorKind::OutOfOrder).with_detail("the value is not complete")
            }
            None if self.tape.scratch.is_overfull() => {
                Error::new(ErrorKind::ScratchTooSmall).needing(scratch)
            }
            None if self.is_counting() => Error::new(ErrorKind::NodesTooFew).needing(nodes),
            None => return Ok(()),
        })
    }
}
