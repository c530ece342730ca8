//! Changes to a JSON text, which is otherwise copied byte for byte.

use std::collections::BTreeMap;

use crate::json::{Json, Span};

pub(super) struct Patches<'a> {
    text: &'a str,
    /// By where each starts and ends. None overlaps another.
    replacements: BTreeMap<(usize, usize), String>,
}

impl<'a> Patches<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            replacements: BTreeMap::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }

    pub(super) fn replace(&mut self, span: Span, with: String) {
        self.replacements.insert((span.start, span.end), with);
    }

    /// Adds an item to an array, or `"key":value` to an object, as the last.
    pub(super) fn append(&mut self, container: Json<'_, '_>, item: &str) {
        let end = container.span().end - 1;
        let added = self.replacements.entry((end, end)).or_default();
        let is_empty = container.items().next().is_none() && container.members().next().is_none();
        if !is_empty || !added.is_empty() {
            added.push(',');
        }
        added.push_str(item);
    }

    /// Gives an object's member `key` the JSON `value`, whether or not it is there.
    pub(super) fn set(&mut self, object: Json<'_, '_>, key: &str, value: String) {
        match object.member(key) {
            Some((_, old)) => self.replace(old.span(), value),
            None => self.append(object, &format!("\"{key}\":{value}")),
        }
    }

    /// Takes a member out of an object that has others.
    pub(super) fn remove(&mut self, object: Json<'_, '_>, key: &str) {
        let Some((key, value)) = object.member(key) else {
            return;
        };
        let (start, end) = (key.span().start, value.span().end);
        let comma_before = self.text[..start].trim_ascii_end().strip_suffix(',');
        let comma_after = self.text[end..].trim_ascii_start().strip_prefix(',');
        let span = match (comma_before, comma_after) {
            (Some(before), _) => before.len()..end,
            (None, Some(after)) => start..self.text.len() - after.len(),
            (None, None) => start..end,
        };
        self.replace(span, String::new());
    }

    /// Appends `span` of the text to `out`, with the changes that start in it.
    pub(super) fn copy(&self, span: Span, out: &mut String) {
        let mut at = span.start;
        for (&(start, end), with) in self.replacements.range((span.start, 0)..(span.end, 0)) {
            out.push_str(&self.text[at..start]);
            out.push_str(with);
            at = end;
        }
        out.push_str(&self.text[at..span.end]);
    }

    pub(super) fn applied(&self) -> String {
        let mut out = String::with_capacity(self.text.len() + 256);
        self.copy(0..self.text.len(), &mut out);
        out
    }
}
