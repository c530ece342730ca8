//! One item of a tool result's `content`.

use std::borrow::Cow;

use accp_host::Workspace;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::json::{self, Object, Raw};

pub(super) struct Block<'a> {
    /// The block as the server sent it.
    pub(super) source: Raw<'a>,
    /// `None` for an image or the like, and for text that is not valid Unicode.
    pub(super) text: Option<Text>,
}

pub(super) struct Text {
    pub(super) original: String,
    /// The compact form, if the text is JSON.
    pub(super) compact: Option<String>,
    /// Whether the text's value is all that matters, and not its spelling.
    pub(super) is_data: bool,
    /// What the model gets instead of `original`.
    pub(super) replacement: Option<String>,
    /// Whether the block has nothing but its type and its text: no annotations, say.
    pub(super) is_plain: bool,
}

impl Text {
    pub(super) fn shown(&self) -> &str {
        self.replacement.as_deref().unwrap_or(&self.original)
    }
}

impl<'a> Block<'a> {
    pub(super) fn read(source: Raw<'a>, workspace: &mut Workspace) -> Self {
        let text: Option<Text> = json::parse(&source).and_then(|block: Object<'_>| {
            let original: String =
                (block.get::<String>("type")? == "text").then(|| block.get("text"))??;
            let compact: Option<String> = json::compact(workspace, &original);
            Some(Text {
                original,
                compact,
                is_data: false,
                replacement: None,
                is_plain: block.0.len() == 2,
            })
        });
        Self { source, text }
    }

    pub(super) fn read_all(content: Vec<&'a RawValue>, workspace: &mut Workspace) -> Vec<Self> {
        content
            .into_iter()
            .map(|source| Self::read(Cow::Borrowed(source), workspace))
            .collect()
    }

    pub(super) fn is_changed(&self) -> bool {
        self.text
            .as_ref()
            .is_some_and(|text| text.replacement.is_some())
    }
}

/// A new text block.
pub(super) fn of_text(text: &str) -> Raw<'static> {
    json::raw(&Object(vec![
        ("type".into(), json::raw("text")),
        ("text".into(), json::raw(text)),
    ]))
}

impl Serialize for Block<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(replacement) = self
            .text
            .as_ref()
            .and_then(|text| text.replacement.as_deref())
        else {
            return self.source.serialize(serializer);
        };
        let mut block: Object<'_> = json::parse(&self.source).unwrap_or_default();
        block.set("text", json::raw(replacement));
        block.serialize(serializer)
    }
}
