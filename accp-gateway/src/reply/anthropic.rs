//! Anthropic's stream: `message_start`, numbered blocks, `message_delta` and `message_stop`.

use std::collections::BTreeMap;

use super::stream::{Action, Numbering, Rewriter, event};
use super::{Reply, State};
use crate::json::{Object, array, quote};

/// Ends a round. `ending` is the message or the delta that has its `stop_reason`.
pub(super) fn close(reply: &mut Reply, ending: &mut Object<'_>, blocks: Vec<String>) {
    let ends_in_calls = ending.has("stop_reason", "tool_use");
    // Some compatible servers give `end_turn` after calls.
    let is_complete = ends_in_calls || ending.has("stop_reason", "end_turn");
    reply.close_round(blocks, is_complete);
    if ends_in_calls && reply.lost_its_calls() {
        ending.set("stop_reason", quote("end_turn"));
    }
}

#[derive(Default)]
pub(super) struct Events {
    blocks: BTreeMap<u64, Block>,
    numbering: Numbering,
}

impl Rewriter for Events {
    fn rewrite(&mut self, data: &str, reply: &mut Reply) -> Option<Action> {
        let mut event = Object::parse(data)?;
        match event.text("type")?.as_str() {
            "message_start" => {
                reply.usage.note(event.object("message").get("usage"));
                return reply.is_continued.then_some(Action::Hide);
            }
            "message_delta" => return Some(self.message_delta(event, reply)),
            "message_stop" => return (reply.state == State::Recalling).then_some(Action::Hide),
            "content_block_start" => {
                let index = event.number("index")?;
                let start = event.get("content_block")?;
                if reply.is_recall(start) {
                    self.numbering.hide(index);
                }
                self.blocks.insert(index, Block::new(start));
            }
            "content_block_delta" => {
                if let Some(block) = self.blocks.get_mut(&event.number("index")?) {
                    block.add(&event.object("delta"));
                }
            }
            _ => {}
        }
        let index = event.number("index")?;
        let Some(number) = self.numbering.number(index) else {
            return Some(Action::Hide);
        };
        event.set("index", number);
        Some(Action::replace_if(number != index, &event))
    }

    fn end_round(&mut self) {
        self.blocks.clear();
        self.numbering.end_round();
    }

    fn failure(&mut self, error: &Object<'_>) -> String {
        let data = format!(r#"{{"type":"error","error":{error}}}"#);
        event(Some("error"), &data)
    }
}

impl Events {
    fn message_delta(&mut self, mut event: Object<'_>, reply: &mut Reply) -> Action {
        reply.usage.note(event.get("usage"));
        let mut delta = event.object("delta").into_owned();
        if delta.get("stop_reason").is_some() {
            let blocks = std::mem::take(&mut self.blocks).into_values();
            close(reply, &mut delta, blocks.map(Block::finish).collect());
        }
        if reply.state == State::Recalling {
            return Action::Hide;
        }
        event.set("delta", delta);
        if reply.is_continued {
            // The SDKs let these figures replace those of `message_start`, which were the first round's.
            event.set("usage", reply.usage.for_client());
        }
        Action::replace_if(!reply.is_untouched(), &event)
    }
}

/// A content block, put together from its deltas.
struct Block {
    members: Object<'static>,
    citations: Vec<String>,
}

impl Block {
    fn new(start: &str) -> Self {
        Self {
            members: Object::or_empty(start).into_owned(),
            citations: Vec::new(),
        }
    }

    /// Each kind of delta names the member that it adds to: `text`, `thinking`, `signature`…
    fn add(&mut self, delta: &Object<'_>) {
        for (key, value) in delta.members() {
            match key {
                "type" => {}
                "citation" => self.citations.push(value.to_owned()),
                _ => self.members.append(key, value),
            }
        }
    }

    fn finish(mut self) -> String {
        let input = self.members.text("partial_json").unwrap_or_default();
        self.members.remove("partial_json");
        if Object::parse(&input).is_some() {
            self.members.set("input", input);
        }
        if !self.citations.is_empty() {
            self.members.set("citations", array(&self.citations));
        }
        self.members.to_string()
    }
}
