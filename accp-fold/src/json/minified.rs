//! One spelling for a value, so that a file's layout changes no reference and no decision.

use std::borrow::Cow;

use super::{Json, quoted};

impl<'a> Json<'_, 'a> {
    /// The value with no blanks between its parts, and no letter written as `\u00e9`.
    pub(crate) fn minified(self) -> Cow<'a, str> {
        let text = self.tape.text;
        let end = self.span().end;
        let mut out = String::new();
        // The text before `copied` is in `out`, and the signs from `gap` on are still to be read.
        let mut copied = self.span().start;
        let mut gap = copied;
        for leaf in self.leaves().map(Some).chain([None]) {
            let span = leaf.map_or(end..end, Self::span);
            for blank in (gap..span.start).filter(|&at| text.as_bytes()[at].is_ascii_whitespace()) {
                out.push_str(&text[copied..blank]);
                copied = blank + 1;
            }
            if let Some(respelled) = leaf.and_then(Self::respelled) {
                out.extend([&text[copied..span.start], &respelled]);
                copied = span.end;
            }
            gap = span.end;
        }
        if copied == self.span().start {
            return Cow::Borrowed(self.raw());
        }
        Cow::Owned(out + &text[copied..end])
    }

    fn respelled(self) -> Option<String> {
        let may_differ = self.tape.nodes[self.at].has_escapes && self.raw().contains("\\u");
        let text = may_differ.then(|| self.text())??;
        // Half a surrogate pair has no other spelling.
        text.span.map(|_| quoted(&text.value).to_string())
    }
}
