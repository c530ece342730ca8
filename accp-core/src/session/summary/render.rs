//! Writes a message with only its chosen facts: [`Pruned::write`]. Each value stays in its own array
//! or map, and each of those that lacks something ends with `…`.
//!
//! `get_order(id=A-7731) -> city=Oslo; items=[{sku=L-100,…},{sku=S-200,…}]; …`

use super::facts::Fact;
use super::fields::{Outline, Voice};
use super::shape::{excerpt_of, scalar_text, words};
use crate::session::roles::is_failure;
use crate::text::{Text, is_plain_word, quoted, word};
use crate::{Value, View};

const FIELD_SEPARATOR: &str = "; ";

/// One message, with the facts that are still to be written, in the order of its tape.
pub(super) struct Pruned<'p, 'f, 'a> {
    pub(super) outline: Outline<'f, 'a>,
    pub(super) facts: &'p [&'p Fact],
    pub(super) summary_tokens: usize,
}

impl<'f, 'a> Pruned<'_, 'f, 'a> {
    /// Writes all that follows the message's source.
    pub(super) fn write(mut self, out: &mut Text<'_>) {
        let outline = self.outline;
        out.push(match outline.voice {
            Voice::Call => "(",
            Voice::Result => " -> ",
            _ => ": ",
        });
        let hides_failure = self.facts.iter().all(|fact| !fact.is_failure);
        let whole = self
            .facts
            .split_first()
            .filter(|(first, _)| first.node == 0);
        let is_empty = outline.fields().next().is_none();
        if outline.voice == Voice::Result && is_failure(outline.frame) {
            out.push(if is_empty { "failed" } else { "failed: " });
        } else if outline.voice == Voice::Result && is_empty {
            out.push("done");
        } else if hides_failure && self.facts.iter().any(|fact| fact.is_beside_failure) {
            out.push("(mentions a failure) ");
        }
        if let Some((_, rest)) = whole {
            self.facts = rest;
        }
        self.members(
            outline.fields().map(|(key, value)| (Some(key), value)),
            FIELD_SEPARATOR,
            out,
        );
        if outline.voice == Voice::Call {
            out.push(")");
        }
    }

    fn members(
        &mut self,
        members: impl Iterator<Item = (Option<&'a str>, Value<'f, 'a>)>,
        separator: &str,
        out: &mut Text<'_>,
    ) {
        let start = out.len();
        let separate =
            |out: &mut Text<'_>| out.push(if out.len() > start { separator } else { "" });
        let mut lacks_member = false;
        let mut is_in_gap = false;
        for (key, value) in members {
            let place = self.outline.place(value);
            let is_key_chosen = key.is_some() && self.take(|fact| fact.node + 1 == place).is_some();
            let end = place + value.node.extent() as u32;
            let has_facts = self.facts.first().is_some_and(|fact| fact.node < end);
            match key {
                Some(_) if !has_facts && !is_key_chosen => lacks_member = true,
                // Items are known by their order, so each gap is marked where it is.
                None if !has_facts && is_in_gap => {}
                _ => {
                    separate(out);
                    if let Some(key) = key
                        .filter(|key| separator != FIELD_SEPARATOR || !self.outline.is_words(key))
                    {
                        out.show(format_args!("{}=", word(key)));
                    }
                    if has_facts {
                        self.value(value, out)
                    } else {
                        out.push("…")
                    }
                }
            }
            is_in_gap = !has_facts;
        }
        if lacks_member {
            separate(out);
            out.push("…");
        }
    }

    fn value(&mut self, value: Value<'f, 'a>, out: &mut Text<'_>) {
        let place = self.outline.place(value);
        let own = self.take(|fact| fact.node == place && fact.word_end.is_none());
        let text = scalar_text(value).unwrap_or_default();
        match (value.view(), own) {
            (View::Array(items), _) => {
                out.push("[");
                self.members(items.iter().map(|item| (None, item)), ",", out);
                out.push("]");
            }
            (View::Map(members), _) => {
                out.push("{");
                self.members(
                    members.iter().map(|(key, member)| (Some(key), member)),
                    ",",
                    out,
                );
                out.push("}");
            }
            (_, None) => out.push("…"),
            (View::Text(_), Some(fact)) => {
                let excerpt = excerpt_of(text, fact.is_failure, self.summary_tokens);
                if excerpt.is_whole() && is_plain_word(text) && !self.outline.is_chat() {
                    out.push(text)
                } else {
                    out.show(quoted(excerpt))
                }
            }
            (_, Some(_)) => out.push(text),
        }
        let mut opening = " (mentions ";
        while let Some(end) = self
            .take(|fact| fact.node == place)
            .and_then(|fact| fact.word_end)
        {
            out.push(core::mem::replace(&mut opening, " "));
            out.push(
                text.get(..end.get() as usize)
                    .and_then(|before| words(before).next_back())
                    .unwrap_or_default(),
            );
        }
        if opening == " " {
            out.push(")");
        }
    }

    /// The next fact, if it passes `test`.
    fn take(&mut self, test: impl Fn(&Fact) -> bool) -> Option<Fact> {
        let (first, rest) = self.facts.split_first().filter(|(first, _)| test(first))?;
        self.facts = rest;
        Some(**first)
    }
}
