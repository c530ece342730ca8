//! One item of a tool result's `content`, read by [`Block::read`] and written by serialising it.

use accp_host::Workspace;
use serde::{Serialize, Serializer};

use super::json::{self, LossyText, Object, Raw};

pub(super) struct Block<'a> {
    /// The block as the server sent it.
    pub(super) source: Raw<'a>,
    /// The text that the model reads. `None` for an image or the like.
    pub(super) text: Option<Text>,
    /// Whether the server keeps the block from the model. It then has no `text`.
    pub(super) is_for_user: bool,
}

pub(super) struct Text {
    pub(super) original: String,
    /// Whether `original` has U+FFFD where the server sent half a surrogate pair.
    pub(super) is_mended: bool,
    /// The URI, if the text is that of an embedded resource.
    pub(super) resource: Option<String>,
    /// The compact form, if the text is JSON that could be converted.
    pub(super) compact: Option<String>,
    /// Whether the text's value is all that matters, and not its spelling.
    pub(super) is_data: bool,
    /// What the model gets instead of `original`.
    pub(super) replacement: Option<String>,
    /// Whether the block has nothing but its type and its text: no annotations, say.
    pub(super) is_plain: bool,
}

impl Text {
    fn read(block: &Object<'_>, workspace: &mut Workspace) -> Option<Self> {
        let mut resource = None;
        let LossyText { text, is_mended } = match block.get::<String>("type")?.as_str() {
            "text" => block.get("text")?,
            "resource" => {
                let embedded: Object<'_> = block.get("resource")?;
                resource = Some(embedded.get("uri")?);
                embedded.get("text")?
            }
            _ => return None,
        };
        // A resource is a file's contents, which stay exact.
        let may_convert = resource.is_none() && !is_mended;
        Some(Self {
            compact: may_convert
                .then(|| json::compact(workspace, &text))
                .flatten(),
            original: text,
            is_mended,
            is_plain: resource.is_none() && block.0.len() == 2,
            resource,
            is_data: false,
            replacement: None,
        })
    }

    pub(super) fn shown(&self) -> &str {
        self.replacement.as_deref().unwrap_or(&self.original)
    }
}

impl<'a> Block<'a> {
    pub(super) fn read(source: Raw<'a>, workspace: &mut Workspace) -> Self {
        let block: Object<'_> = json::parse(&source).unwrap_or_default();
        let is_for_user = is_for_user(&block);
        let text = if is_for_user {
            None
        } else {
            Text::read(&block, workspace)
        };
        drop(block);
        Self {
            source,
            text,
            is_for_user,
        }
    }

    pub(super) fn is_changed(&self) -> bool {
        self.replacement().is_some()
    }

    pub(super) fn is_plain_text(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.is_plain)
    }

    fn replacement(&self) -> Option<&str> {
        self.text.as_ref()?.replacement.as_deref()
    }
}

/// A block is the user's alone if its audience says so, or if it is a page for the client to show.
fn is_for_user(block: &Object<'_>) -> bool {
    let annotations: Object<'_> = block.get("annotations").unwrap_or_default();
    let audience: Vec<String> = annotations.get("audience").unwrap_or_default();
    let resource: Object<'_> = block.get("resource").unwrap_or_default();
    let uri: String = resource.get("uri").unwrap_or_default();
    let leaves_model_out = !audience.is_empty() && !audience.iter().any(|role| role == "assistant");
    leaves_model_out || uri.starts_with("ui://")
}

/// A new text block.
pub(super) fn of_text(text: &str) -> Raw<'static> {
    json::raw(&Object(vec![
        ("type".into(), json::raw("text")),
        ("text".into(), json::raw(text)),
    ]))
}

pub(super) fn texts<'b>(blocks: &'b [Block<'_>]) -> impl Iterator<Item = &'b Text> {
    blocks.iter().filter_map(|block| block.text.as_ref())
}

pub(super) fn texts_mut<'b>(blocks: &'b mut [Block<'_>]) -> impl Iterator<Item = &'b mut Text> {
    blocks.iter_mut().filter_map(|block| block.text.as_mut())
}

impl Serialize for Block<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(replacement) = self.replacement() else {
            return self.source.serialize(serializer);
        };
        let mut block: Object<'_> = json::parse(&self.source).unwrap_or_default();
        // A preview must not pass for the contents of a resource, so it is always a text block.
        if block.get::<String>("type").as_deref() == Some("resource") {
            block.remove("resource");
            block.set("type", json::raw("text"));
        }
        block.set("text", json::raw(replacement));
        block.serialize(serializer)
    }
}
