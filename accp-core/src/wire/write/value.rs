//! Writes the values of a tape whose maps are sorted, starting at [`Writer::value`]. The recursion
//! is as deep as the depth limit at most.

use accp_schemas::spelling;

#[cfg(simd_blocks)]
use super::quick::{self, Stop};
use super::{Form, text};
use crate::wire::node::{Node, RawTexts, source, tag};
use crate::wire::output::Output;

/// What sets the forms apart. It is a type, so that firmware which writes one form links only that
/// one.
pub(crate) trait Layout: Sized {
    const FORM: Form;
    /// Whether keys are written in the order of the tape, and not in that of their links.
    const KEEPS_ORDER: bool;

    /// The key to write after `previous`, which is a key of the map at `map` or the map itself.
    #[cfg_attr(for_speed, inline(always))]
    fn next_key(nodes: &[Node], map: usize, previous: usize) -> Option<usize> {
        if Self::KEEPS_ORDER {
            next_key_in_source(nodes, map, previous)
        } else {
            next_key(nodes, map, previous)
        }
    }

    /// Writes the container at `index` as a table, if that is shorter.
    fn try_table(writer: &mut Writer<'_, '_, Self>, index: usize) -> bool;
}

pub(crate) struct Canonical<const KEEPS_ORDER: bool>;

impl<const KEEPS_ORDER: bool> Layout for Canonical<KEEPS_ORDER> {
    const FORM: Form = Form::Canonical;
    const KEEPS_ORDER: bool = KEEPS_ORDER;

    #[cfg_attr(for_speed, inline(always))]
    fn try_table(_: &mut Writer<'_, '_, Self>, _: usize) -> bool {
        false
    }
}

pub(crate) struct Writer<'w, 'o, L> {
    pub(crate) out: &'w mut Output<'o>,
    pub(crate) nodes: &'w mut [Node],
    pub(crate) texts: &'w RawTexts<'w>,
    pub(crate) layout: L,
}

/// The key that follows `previous`, which is a key of the map at `map` or the map itself.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn next_key(nodes: &[Node], map: usize, previous: usize) -> Option<usize> {
    let link = Node::at(nodes, previous).link as usize;
    (link != 0).then_some(map + link)
}

/// As [`next_key`], in the order of the tape.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn next_key_in_source(nodes: &[Node], map: usize, previous: usize) -> Option<usize> {
    let mut key = previous + 1;
    if previous != map {
        key += Node::at(nodes, key).extent();
    }
    (key < map + Node::at(nodes, map).extent()).then_some(key)
}

#[cfg_attr(for_speed, inline(always))]
fn string(out: &mut Output<'_>, node: Node, texts: &RawTexts<'_>, is_bare: bool, form: Form) {
    if is_bare {
        out.extend_from(texts[node.source()], node.range());
    } else {
        text::quoted(out, node.bytes(texts), form);
    }
}

#[cfg_attr(for_speed, inline(always))]
pub(crate) fn key(out: &mut Output<'_>, node: Node, texts: &RawTexts<'_>) {
    if let Some(spelling) = node.verbatim() {
        return out.extend_from(texts[source::INPUT], spelling);
    }
    let name = node.bytes(texts);
    let is_unbroken = if node.has(tag::CLEAN) {
        node.has(tag::UNBROKEN)
    } else {
        text::is_unbroken_key(name)
    };
    let is_bare = is_unbroken && spelling::has_bare_ends(name) && !node.has(tag::SHADOWED);
    string(out, node, texts, is_bare, Form::Canonical);
}

impl<L: Layout> Writer<'_, '_, L> {
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn key(&mut self, index: usize) {
        key(self.out, Node::at(self.nodes, index), self.texts);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn field(&mut self, key: usize) {
        self.key(key);
        self.out.push(b':');
        self.value(key + 1);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn value(&mut self, index: usize) {
        let node = Node::at(self.nodes, index);
        match node.verbatim() {
            Some(spelling) => self.out.extend_from(self.texts[source::INPUT], spelling),
            None if node.is_container() => self.container(index),
            None => self.scalar(node),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn scalar(&mut self, node: Node) {
        match node.kind() {
            tag::TEXT => {
                #[cfg(simd_blocks)]
                if L::FORM == Form::Canonical
                    && quick::as_spelled(self.out, node, self.texts[source::INPUT], false).is_some()
                {
                    return;
                }
                let text = node.bytes(self.texts);
                let is_unbroken = if node.has(tag::CLEAN) {
                    node.has(tag::UNBROKEN)
                } else {
                    text::is_unbroken(text)
                };
                let is_bare =
                    is_unbroken && spelling::has_bare_ends(text) && !spelling::is_mistakable(text);
                string(self.out, node, self.texts, is_bare, L::FORM);
            }
            tag::NULL => self.out.push(b'~'),
            tag::FALSE => self.out.extend(b"false"),
            tag::TRUE => self.out.extend(b"true"),
            _ => {
                let source = self.texts[node.source()];
                self.out.extend_from(source, node.range());
            }
        }
    }

    /// Writes the field of `key` in the map at `map`, and perhaps more. Returns the key after them.
    #[cfg_attr(for_speed, inline(always))]
    fn some_fields(&mut self, map: usize, key: usize) -> Option<usize> {
        if L::KEEPS_ORDER {
            self.field(key);
            return L::next_key(self.nodes, map, key);
        }
        #[cfg(simd_blocks)]
        let key = match quick::verbatim_fields(
            self.out,
            self.nodes.get(map..)?,
            key - map,
            self.texts[source::INPUT],
        ) {
            Stop::End => return None,
            Stop::Field(key) => map + key,
            Stop::Value(key) => {
                self.value(map + key + 1);
                return next_key(self.nodes, map, map + key);
            }
        };
        self.field(key);
        next_key(self.nodes, map, key)
    }

    fn container(&mut self, index: usize) {
        if L::try_table(self, index) {
            return;
        }
        let node = Node::at(self.nodes, index);
        if node.kind() == tag::MAP {
            self.out.push(b'{');
            let mut next = L::next_key(self.nodes, index, index);
            while let Some(key) = next {
                next = self.some_fields(index, key);
                if next.is_some() {
                    self.out.push(b',');
                }
            }
            self.out.push(b'}');
        } else {
            self.out.push(b'[');
            let mut item = index + 1;
            while item < index + node.extent() {
                if item != index + 1 {
                    self.out.push(b',');
                }
                self.value(item);
                item += Node::at(self.nodes, item).extent();
            }
            self.out.push(b']');
        }
    }
}
