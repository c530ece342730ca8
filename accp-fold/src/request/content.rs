//! The parts of a message or of a result, which the three formats write much alike.

use std::borrow::Cow;

use super::block::{Attachment, Block, Kind, Outcome, Reasoning, Words};
use crate::Error;
use crate::json::{Json, Text};

/// Where a format's reader puts the blocks of one message.
pub(super) struct Blocks<'b, 'a> {
    pub(super) all: &'b mut Vec<Block<'a>>,
    pub(super) message: usize,
    /// Whether the message comes from the provider's side.
    pub(super) is_reply: bool,
}

enum Part<'a> {
    Text(Text<'a>),
    Attachment(Attachment<'a>),
    Other,
}

fn part<'a>(part: Json<'_, 'a>) -> Result<Part<'a>, Error> {
    if let Some(text) = part.text() {
        return Ok(Part::Text(text));
    }
    if !part.is_object() {
        return Err(part.refuse("expected a string, or a part with a `type`"));
    }
    Ok(match &*part.string_of("type") {
        "text" | "input_text" | "output_text" => Part::Text(part.require("text")?),
        "refusal" => Part::Text(part.require("refusal")?),
        "image" | "image_url" | "input_image" | "computer_screenshot" => {
            Part::Attachment(Attachment::new(part, true))
        }
        "document" | "search_result" | "file" | "input_file" | "input_audio" => {
            Part::Attachment(Attachment::new(part, false))
        }
        _ => Part::Other,
    })
}

/// The parts of a `content`. A string is its own only part.
pub(super) fn parts<'t, 'a>(content: Option<Json<'t, 'a>>) -> impl Iterator<Item = Json<'t, 'a>> {
    let lone = content.filter(|content| !content.is_array());
    lone.into_iter()
        .chain(content.into_iter().flat_map(Json::items))
}

impl<'a> Blocks<'_, 'a> {
    pub(super) fn push(&mut self, json: Json<'_, 'a>, kind: Kind<'a>) -> &mut Block<'a> {
        self.all.push_mut(Block {
            message: self.message,
            span: json.span(),
            is_reply: self.is_reply,
            stays: matches!(kind, Kind::Unknown(_) | Kind::Compaction(_)),
            kind,
        })
    }

    pub(super) fn unknown(&mut self, json: Json<'_, 'a>) {
        self.push(json, Kind::Unknown(json.minified()));
    }

    /// A message of the system or the developer.
    pub(super) fn instructions(&mut self, message: Json<'_, 'a>, content: Option<Json<'_, 'a>>) {
        let mut texts =
            parts(content).map(|part| part.get("text").unwrap_or(part).string_or_json());
        let first = texts.next().unwrap_or_default();
        let text = texts.fold(first, |all, text| {
            Cow::Owned(all.into_owned() + "\n" + &text)
        });
        self.push(message, Kind::Instructions(text));
    }

    /// One part of what the user or the model said.
    pub(super) fn said(&mut self, json: Json<'_, 'a>) -> Result<(), Error> {
        let kind = match (part(json)?, self.is_reply) {
            (Part::Text(text), true) => {
                let cited = json
                    .items_of("citations")
                    .filter_map(|citation| citation.get("url"));
                Kind::Words(Words {
                    text: text.value,
                    cited: cited.map(Json::raw).collect(),
                })
            }
            (Part::Text(text), false) => Kind::UserText(text),
            (Part::Attachment(attachment), false) => Kind::UserAttachment(attachment),
            _ => Kind::Unknown(json.minified()),
        };
        self.push(json, kind);
        Ok(())
    }

    pub(super) fn reasoning(&mut self, json: Json<'_, 'a>, text: Cow<'a, str>, sealed_key: &str) {
        let sealed_bytes = json.get(sealed_key).map_or(0, |sealed| sealed.raw().len());
        self.push(json, Kind::Reasoning(Reasoning { text, sealed_bytes }));
    }

    /// A result whose `content` is a string or parts.
    pub(super) fn result(
        &mut self,
        json: Json<'_, 'a>,
        call_id: Cow<'a, str>,
        content: Option<Json<'_, 'a>>,
    ) -> Result<&mut Block<'a>, Error> {
        let mut outcome = outcome(json, call_id, Vec::new());
        let mut stays = false;
        for json in parts(content) {
            match part(json)? {
                Part::Text(text) => outcome.texts.push(text),
                Part::Attachment(attachment) => {
                    // Citations count the documents before them, so none of those may go.
                    stays |= json
                        .get("citations")
                        .is_some_and(|setting| setting.is_true("enabled"));
                    outcome.attachments.push(attachment);
                }
                Part::Other => {
                    stays = true;
                    outcome.texts.push(Text::fixed(json.minified()));
                }
            }
        }
        outcome.content = content
            .filter(|content| !content.is_object() && !stays)
            .map(Json::span);
        let block = self.push(json, Kind::Result(outcome));
        block.stays = stays;
        Ok(block)
    }

    /// A result of a shape that only its own tool knows. It is recalled as its JSON.
    pub(super) fn raw_result(
        &mut self,
        json: Json<'_, 'a>,
        call_id: Cow<'a, str>,
        content: Json<'_, 'a>,
    ) {
        let mut outcome = outcome(json, call_id, vec![Text::fixed(content.string_or_json())]);
        outcome.is_error |= content.string_of("type").ends_with("_error");
        outcome.sources = content
            .items()
            .filter_map(|found| found.get("url"))
            .map(Json::raw)
            .collect();
        self.push(json, Kind::Result(outcome));
    }
}

fn outcome<'a>(json: Json<'_, 'a>, call_id: Cow<'a, str>, texts: Vec<Text<'a>>) -> Outcome<'a> {
    let is_error = json.is_true("is_error") || json.says("status", "failed") || json.has("error");
    Outcome {
        call_id,
        texts,
        attachments: Vec::new(),
        is_error,
        content: None,
        sources: Vec::new(),
    }
}

/// Whether a program that the model wrote made this call, and so reads its result.
pub(super) fn is_called_by_program(call: Json<'_, '_>) -> bool {
    call.get("caller")
        .is_some_and(|caller| !caller.says("type", "direct"))
}
