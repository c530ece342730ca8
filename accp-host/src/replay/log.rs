//! A recorded log, sorted into conversations.

use std::collections::BTreeMap;

use accp_core::session::Settings;
use accp_core::{Codec, Draft, Envelope, Error, Form, Frame, Header, Intent, PartialEnvelope};

use super::{Figures, needs, run};
use crate::Workspace;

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
    pub(super) needed: Vec<String>,
}

/// Recorded messages. Those with the same `session_id`, or with none, are one conversation.
pub struct Log<'a> {
    codec: Codec<'a>,
    count: &'a dyn Fn(&str) -> usize,
    conversations: BTreeMap<String, Vec<Entry>>,
    len: u64,
    counts_exactly: bool,
    workspace: Workspace,
}

impl<'a> Log<'a> {
    /// An empty log whose figures are in the tokens that `count` counts.
    pub fn new(codec: Codec<'a>, count: &'a dyn Fn(&str) -> usize) -> Self {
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
    pub fn count_exactly(&mut self) {
        self.counts_exactly = true;
    }

    /// How many messages it holds.
    pub fn messages(&self) -> u64 {
        self.len
    }

    /// How many conversations they make.
    pub fn conversations(&self) -> usize {
        self.conversations.len()
    }

    /// Adds one message, given as JSON. Its envelope may be partial or absent.
    pub fn push(&mut self, json: &[u8]) -> Result<(), Error> {
        let (codec, fallback_id): (Codec<'_>, String) =
            (self.codec, format!("replay-{}", self.len));
        let mut conversation: String = String::new();
        let frame: &str = self.workspace.write(|lent| {
            let mut draft: Draft<'_> = codec.draft_json(json, lent.nodes, lent.scratch)?;
            let given: PartialEnvelope<'_> = draft.envelope().unwrap_or_default();
            given.session_id.unwrap_or("").clone_into(&mut conversation);
            draft.set_envelope(Some(given.or(&Envelope::new(
                &fallback_id,
                self.len + 1,
                0,
            ))));
            draft.write(Form::Canonical, lent.out)
        })?;
        let frame: String = frame.to_owned();
        let bare: &str = self.workspace.write(|lent| {
            let mut draft: Draft<'_> =
                codec.draft_frame(frame.as_bytes(), lent.nodes, lent.scratch)?;
            draft.set_envelope(None);
            draft.write(Form::Canonical, lent.out)
        })?;
        let bare: Vec<u8> = bare.into();
        let tokens: u64 = (self.count)(self.workspace.frame_to_json(&codec, &bare)?) as u64;
        let (mut part, mut needed): (Part, Vec<String>) = (Part::Other, Vec::new());
        let payload: &str = self.workspace.write(|lent| {
            let message: Frame<'_, '_> = codec.decode(&bare, lent.nodes, lent.scratch)?;
            let len: usize = message.payload().as_value().write_json(lent.out)?;
            part = part_of(&message);
            if let (Part::ToolCall, Some(arguments)) = (part, message.payload().get("arguments")) {
                needs::candidates(arguments, &mut needed);
            }
            Ok(len)
        })?;
        let earlier: &mut Vec<Entry> = self.conversations.entry(conversation).or_default();
        let sources = earlier
            .iter()
            .rev()
            .filter(|entry| entry.part != Part::SystemPrompt);
        needed.retain(|value| {
            needs::occurs_in_any(value, sources.clone().map(|entry| entry.payload.as_str()))
        });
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

    /// Runs every conversation through a session with these settings.
    pub fn replay(&self, settings: Settings) -> Result<Figures, Error> {
        let mut figures: Figures = Figures::default();
        for entries in self.conversations.values() {
            run::conversation(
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
    let header: Header<'_> = message.header();
    let is = |operation: &str, code: &str| {
        header.operation == operation || header.schema_code == Some(code)
    };
    let role: &str = message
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
