//! What every format's history is read into: a flat list of blocks.

use std::borrow::Cow;

use accp_core::session::Tokenizer;

use crate::json::{Json, Span, Text};

/// What a block costs besides its text.
pub(crate) const BLOCK_TOKENS: usize = 4;
/// A picture's size is not read. This is about what a screenshot costs.
const PICTURE_TOKENS: usize = 1500;
/// Base64 of a PDF or of sound.
const FILE_BYTES_PER_TOKEN: usize = 40;
/// Reasoning and search results that the provider has encrypted.
const SEALED_BYTES_PER_TOKEN: usize = 6;

pub(crate) struct Block<'a> {
    /// The place of its message, or item, in the history.
    pub(crate) message: usize,
    pub(crate) span: Span,
    pub(crate) kind: Kind<'a>,
    /// Whether it comes from the provider's side: the model, or a tool that the server ran.
    pub(crate) is_reply: bool,
    /// Whether its turn must stay for the request to keep its meaning.
    pub(crate) stays: bool,
}

pub(crate) enum Kind<'a> {
    /// A system prompt, or anything else that stays in place while its turn leaves.
    Instructions(Cow<'a, str>),
    UserText(Text<'a>),
    UserAttachment(Attachment<'a>),
    Words(Words<'a>),
    Reasoning(Reasoning<'a>),
    Call(Call<'a>),
    Result(Outcome<'a>),
    /// The provider's summary. The model no longer sees what stands before it.
    Compaction(Cow<'a, str>),
    Unknown(Cow<'a, str>),
}

pub(crate) struct Words<'a> {
    pub(crate) text: Cow<'a, str>,
    /// The addresses that it cites, as JSON strings.
    pub(crate) cited: Vec<&'a str>,
}

pub(crate) struct Reasoning<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) sealed_bytes: usize,
}

pub(crate) struct Call<'a> {
    pub(crate) id: Cow<'a, str>,
    pub(crate) name: Cow<'a, str>,
    /// Usually JSON.
    pub(crate) arguments: Cow<'a, str>,
    /// Whether the provider takes it only after the reasoning item that came with it.
    pub(crate) needs_reasoning: bool,
}

pub(crate) struct Outcome<'a> {
    pub(crate) call_id: Cow<'a, str>,
    pub(crate) texts: Vec<Text<'a>>,
    pub(crate) attachments: Vec<Attachment<'a>>,
    pub(crate) is_error: bool,
    /// Where all of its content stands. `None` if that must keep its shape.
    pub(crate) content: Option<Span>,
    /// The addresses that a search found, as JSON strings.
    pub(crate) sources: Vec<&'a str>,
}

/// A picture, a document or a sound.
pub(crate) struct Attachment<'a> {
    pub(crate) is_picture: bool,
    /// The whole part, as JSON.
    pub(crate) part: &'a str,
    /// The member that holds or names the data. Unlike the part, it has no cache mark.
    pub(crate) data: Cow<'a, str>,
    is_text: bool,
}

impl<'a> Attachment<'a> {
    pub(super) fn new(part: Json<'_, 'a>, is_picture: bool) -> Self {
        let keys = [
            "source",
            "content",
            "image_url",
            "file_data",
            "file_url",
            "file_id",
            "file",
            "input_audio",
        ];
        let values = keys.into_iter().filter_map(|key| part.get(key));
        let data = values.max_by_key(|value| value.raw().len()).unwrap_or(part);
        let is_text = data.is_array() || data.says("type", "text") || data.says("type", "content");
        Self {
            is_picture,
            part: part.raw(),
            data: data.minified(),
            is_text,
        }
    }

    pub(crate) fn tokens(&self, tokenizer: Tokenizer) -> usize {
        if self.is_picture {
            PICTURE_TOKENS
        } else if self.is_text {
            tokenizer.estimate(&self.data)
        } else {
            PICTURE_TOKENS.max(self.data.len() / FILE_BYTES_PER_TOKEN)
        }
    }
}

impl Outcome<'_> {
    /// Its parts of text as one.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        match self.texts.as_slice() {
            [only] => Cow::Borrowed(&only.value),
            texts => texts
                .iter()
                .map(|text| &*text.value)
                .collect::<Vec<_>>()
                .join("\n")
                .into(),
        }
    }
}

impl<'a> Block<'a> {
    /// Its texts that could be written anew.
    pub(crate) fn texts(&self) -> &[Text<'a>] {
        match &self.kind {
            Kind::UserText(text) => std::slice::from_ref(text),
            Kind::Result(outcome) => &outcome.texts,
            _ => &[],
        }
    }

    pub(crate) fn attachments(&self) -> &[Attachment<'a>] {
        match &self.kind {
            Kind::UserAttachment(attachment) => std::slice::from_ref(attachment),
            Kind::Result(outcome) => &outcome.attachments,
            _ => &[],
        }
    }

    pub(crate) fn tokens(&self, tokenizer: Tokenizer) -> usize {
        let count = |text: &str| tokenizer.estimate(text);
        let by_provider = |text: &str| {
            let is_sealed = memchr::memmem::find(text.as_bytes(), b"\"encrypted_").is_some();
            if is_sealed {
                text.len() / SEALED_BYTES_PER_TOKEN
            } else {
                count(text)
            }
        };
        let text_tokens = match &self.kind {
            Kind::Instructions(text) => count(text),
            Kind::Words(words) => count(&words.text),
            Kind::Reasoning(reasoning) => {
                count(&reasoning.text).max(reasoning.sealed_bytes / SEALED_BYTES_PER_TOKEN)
            }
            Kind::Call(call) => count(&call.name) + count(&call.arguments),
            Kind::Compaction(raw) | Kind::Unknown(raw) => by_provider(raw),
            _ if self.is_reply => self
                .texts()
                .iter()
                .map(|text| by_provider(&text.value))
                .sum(),
            _ => self.texts().iter().map(|text| count(&text.value)).sum(),
        };
        let attachments = self
            .attachments()
            .iter()
            .map(|attachment| attachment.tokens(tokenizer));
        BLOCK_TOKENS + text_tokens + attachments.sum::<usize>()
    }
}
