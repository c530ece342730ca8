//! A recorded log, sorted into conversations.

use std::collections::BTreeMap;

use accp_core::session::Settings;
use accp_core::{Codec, Envelope, Error, Form, Frame, Intent};
use accp_host::Workspace;

use super::{Figures, conversation, needs};

/// Who a message is from, as far as the figures care.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    SystemPrompt,
    ToolCall,
    ModelText,
    Other,
}

pub(super) struct Entry {
    pub(super) part: Part,
    /// The frame, with a whole envelope.
    pub(super) frame: String,
    /// The tokens of its minified JSON without the envelope.
    pub(super) tokens: u64,
    payload: String,
    /// The arguments of a tool call that an earlier payload holds.
    pub(super) needed: Vec<String>,
}

/// Recorded messages. Those with the same `session_id`, or with none, are one conversation.
pub(super) struct Log<'a> {
    codec: Codec<'a>,
    count: &'a dyn Fn(&str) -> usize,
    conversations: BTreeMap<String, Vec<Entry>>,
    len: u64,
    counts_exactly: bool,
    workspace: Workspace,
}

impl<'a> Log<'a> {
    /// An empty log whose figures are in the tokens that `count` counts.
    pub(super) fn new(codec: Codec<'a>, count: &'a dyn Fn(&str) -> usize) -> Self {
        Self {
            codec: codec.with_json_references(false),
            count,
            conversations: BTreeMap::new(),
            len: 0,
            counts_exactly: false,
            workspace: Workspace::new(),
        }
    }

    /// Has the sessions count as the figures do, instead of estimating.
    pub(super) fn count_exactly(&mut self) {
        self.counts_exactly = true;
    }

    /// How many messages it holds.
    pub(super) fn messages(&self) -> u64 {
        self.len
    }

    /// How many conversations they make.
    pub(super) fn conversations(&self) -> usize {
        self.conversations.len()
    }

    /// Adds one message, given as JSON. Its envelope may be partial or absent.
    pub(super) fn push(&mut self, json: &[u8]) -> Result<(), Error> {
        let codec = self.codec;
        let (conversation, frame) = self.encode(json)?;
        let bare = self.without_envelope(&frame)?;
        let tokens = (self.count)(self.workspace.frame_to_json(&codec, &bare)?) as u64;

        let mut part = Part::Other;
        let mut needed = Vec::new();
        let payload = self.workspace.write(|buffers| {
            let message = codec.decode(&bare, buffers.nodes, buffers.scratch)?;
            let len = message.payload().as_value().write_json(buffers.out)?;
            part = part_of(&message);
            if let (Part::ToolCall, Some(arguments)) = (part, message.payload().get("arguments")) {
                needs::candidates(arguments, &mut needed);
            }
            Ok(len)
        })?;

        let earlier = self.conversations.entry(conversation).or_default();
        let sources = earlier
            .iter()
            .rev()
            .filter(|entry| entry.part != Part::SystemPrompt)
            .map(|entry| entry.payload.as_str());
        needed.retain(|value| needs::occurs_in_any(value, sources.clone()));
        earlier.push(Entry {
            part,
            frame,
            tokens,
            payload: payload.to_owned(),
            needed,
        });
        self.len += 1;
        Ok(())
    }

    /// The name of the message's conversation, and its frame with a whole envelope.
    fn encode(&mut self, json: &[u8]) -> Result<(String, String), Error> {
        let id = format!("replay-{}", self.len);
        let fallback = Envelope::new(&id, self.len + 1, 0);
        let mut conversation = String::new();
        let frame = self.workspace.write(|buffers| {
            let mut draft = self
                .codec
                .draft_json(json, buffers.nodes, buffers.scratch)?;
            let given = draft.envelope().unwrap_or_default();
            given.session_id.unwrap_or("").clone_into(&mut conversation);
            draft.set_envelope(Some(given.or(&fallback)));
            draft.write(Form::Canonical, buffers.out)
        })?;
        Ok((conversation, frame.to_owned()))
    }

    fn without_envelope(&mut self, frame: &str) -> Result<Vec<u8>, Error> {
        let bare = self.workspace.write(|buffers| {
            let mut draft =
                self.codec
                    .draft_frame(frame.as_bytes(), buffers.nodes, buffers.scratch)?;
            draft.set_envelope(None);
            draft.write(Form::Canonical, buffers.out)
        })?;
        Ok(bare.into())
    }

    /// Runs every conversation through a session with these settings.
    pub(super) fn replay(&self, settings: Settings) -> Result<Figures, Error> {
        let mut figures = Figures::default();
        for entries in self.conversations.values() {
            conversation::replay(
                entries,
                self.codec,
                settings,
                self.count,
                self.counts_exactly,
                &mut figures,
            )?;
        }
        Ok(figures)
    }
}

fn part_of(message: &Frame<'_, '_>) -> Part {
    let header = message.header();
    let is = |operation: &str, code: &str| {
        header.operation == operation || header.schema_code == Some(code)
    };
    let role = message
        .payload()
        .get("role")
        .and_then(|role| role.as_str().ok())
        .unwrap_or("assistant");
    match role {
        _ if is("tool", "TC") && header.intent == Intent::Req => Part::ToolCall,
        "system" | "developer" if is("chat", "CH") => Part::SystemPrompt,
        "assistant" if is("chat", "CH") => Part::ModelText,
        _ => Part::Other,
    }
}
