//! The few things that folding writes itself, as each format spells them.

use std::fmt::Write;

use crate::Format;
use crate::json::{Json, Tape, quoted};
use crate::request::block::Attachment;
use crate::request::marks::MarkStyle;

/// A part that holds `text`, for a user's message or a result.
pub(crate) fn text_part(format: Format, text: &str) -> String {
    format!(
        r#"{{"type":"{}","text":{}}}"#,
        format.text_type(),
        quoted(text)
    )
}

/// A result's content: `text`, then `attachments` where there are any.
pub(crate) fn result_content(format: Format, text: &str, attachments: &[Attachment<'_>]) -> String {
    if attachments.is_empty() {
        return quoted(text).to_string();
    }
    let parts = attachments
        .iter()
        .filter_map(|attachment| Tape::parse(attachment.part).ok());
    let parts = parts.map(|tape| attachment_part(tape.root()));
    let parts: Vec<String> = std::iter::once(text_part(format, text))
        .chain(parts)
        .collect();
    format!("[{}]", parts.join(","))
}

/// `part` without a cache mark, and with a type that a function's result may have.
fn attachment_part(part: Json<'_, '_>) -> String {
    let is_kept = |key: Json<'_, '_>| !MarkStyle::ALL.iter().any(|style| key.is(style.key()));
    let members = part
        .members()
        .filter(|&(key, _)| is_kept(key))
        .map(|(key, value)| {
            let value = if value.is("computer_screenshot") {
                r#""input_image""#
            } else {
                value.raw()
            };
            format!("{}:{value}", key.raw())
        });
    format!("{{{}}}", members.collect::<Vec<_>>().join(","))
}

/// A message with only the model's `words`. It has no id, which would call for its reasoning item.
pub(super) fn reply(words: &str, original: Json<'_, '_>) -> String {
    let mut message = format!(r#"{{"role":"assistant","content":{}"#, quoted(words));
    for key in ["name", "phase"] {
        if let Some(value) = original.get(key) {
            let _ = write!(message, r#","{key}":{}"#, value.raw());
        }
    }
    message + "}"
}

/// A call of the recall tool, and a trail as its result.
pub(super) struct Checkpoint<'c, 't, 'a> {
    pub(super) id: &'c str,
    pub(super) tool: &'c str,
    pub(super) reference: &'c str,
    pub(super) trail: &'c str,
    /// The model's first message that it stands for.
    pub(super) original: Json<'t, 'a>,
}

impl Checkpoint<'_, '_, '_> {
    pub(super) fn arguments(&self) -> String {
        format!(r#"{{"reference":"{}"}}"#, self.reference)
    }

    pub(super) fn messages(&self, format: Format) -> [String; 2] {
        let Self { id, .. } = self;
        let name = quoted(self.tool);
        let trail = quoted(self.trail);
        let input = self.arguments();
        let arguments = quoted(&input);
        match format {
            Format::Anthropic => [
                format!(
                    r#"{{"role":"assistant","content":[{{"type":"tool_use","id":"{id}","name":{name},"input":{input}}}]}}"#
                ),
                format!(
                    r#"{{"role":"user","content":[{{"type":"tool_result","tool_use_id":"{id}","content":{trail}}}]}}"#
                ),
            ],
            Format::Responses => [
                format!(
                    r#"{{"type":"function_call","call_id":"{id}","name":{name},"arguments":{arguments}}}"#
                ),
                format!(r#"{{"type":"function_call_output","call_id":"{id}","output":{trail}}}"#),
            ],
            Format::Chat => {
                let (reasoning, signature) = self.stand_ins();
                let function = format!(r#"{{"name":{name},"arguments":{arguments}}}"#);
                let call = format!(
                    r#"{{"id":"{id}","type":"function","function":{function}{signature}}}"#
                );
                [
                    format!(
                        r#"{{"role":"assistant","content":null{reasoning},"tool_calls":[{call}]}}"#
                    ),
                    format!(r#"{{"role":"tool","tool_call_id":"{id}","content":{trail}}}"#),
                ]
            }
        }
    }

    /// Hosts of Chat that send reasoning, or a signature of it, refuse a call that comes back without.
    fn stand_ins(&self) -> (&'static str, &'static str) {
        const REASONING: &str = r#","reasoning_content":"I will look at the trail.""#;
        const SIGNATURE: &str = r#","extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}}"#;
        let is_signed = |call: Json<'_, '_>| {
            call.get("extra_content")
                .is_some_and(|extra| extra.has("google"))
        };
        let reasoning = if self.original.has("reasoning_content") {
            REASONING
        } else {
            ""
        };
        let signature = if self.original.items_of("tool_calls").any(is_signed) {
            SIGNATURE
        } else {
            ""
        };
        (reasoning, signature)
    }
}
