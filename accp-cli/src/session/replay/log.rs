//! A recorded log, sorted into conversations.

use std::collections::{BTreeMap, BTreeSet};

use accp_core::session::Settings;
use accp_core::{Codec, Envelope, Error, Form, Frame, Intent};
use accp_host::Workspace;

use super::conversation::{self, Entry, Part};
use super::figures::Figures;
use crate::replay::needs::{Needs, spelled_plainly};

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
        let json = self.workspace.frame_to_json(&codec, &bare)?;
        let tokens = (self.count)(json);
        let message: serde_json::Value = serde_json::from_str(json).unwrap_or_default();
        let text = spelled_plainly(json);
        let part = self.workspace.decode(&codec, &bare, part_of)?;

        let earlier = self.conversations.entry(conversation).or_default();
        let needed = match part {
            Part::ToolCall => taken_from(earlier, &message["payload"]["arguments"]),
            Part::ModelText => taken_from(earlier, &message["payload"]["content"]),
            _ => BTreeSet::new(),
        };
        earlier.push(Entry {
            part,
            frame,
            tokens,
            text,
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

/// What the model's words or arguments take from the messages before their turn.
fn taken_from(earlier: &[Entry], said: &serde_json::Value) -> BTreeSet<String> {
    let mut needs = Needs::default();
    needs.add_value("", said);
    let sources = earlier
        .iter()
        .rev()
        .skip_while(|entry| entry.part.is_models())
        .filter(|entry| entry.part != Part::SystemPrompt);
    let all = needs.values.into_iter().chain(needs.edited_lines);
    all.filter(|need| sources.clone().any(|entry| entry.text.contains(need)))
        .collect()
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
