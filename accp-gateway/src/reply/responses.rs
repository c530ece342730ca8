//! The Responses API's stream: `response.created`, numbered items, and the whole response again.

use std::collections::BTreeMap;

use super::stream::{Action, Numbering, Rewriter, event};
use super::{Reply, State};
use crate::json::{Object, array, quote};
use crate::parts;

/// Ends a round with its `response` object, and returns whether that was changed. Some servers
/// leave its `output` empty, and then the items that were `streamed` stand for it.
pub(super) fn close(reply: &mut Reply, response: &mut Object<'_>, streamed: Vec<String>) -> bool {
    let is_complete = response.get("status").is_none() || response.has("status", "completed");
    let items = if streamed.is_empty() {
        parts::owned(&response.list("output"))
    } else {
        streamed
    };
    reply.close_round(items, is_complete);
    if !reply.is_untouched() {
        response.set("output", array(&reply.shown));
    }
    hide_tool(reply, response) || !reply.is_untouched()
}

/// A response repeats the request's tools, and clients may send those again.
fn hide_tool(reply: &Reply, response: &mut Object<'_>) -> bool {
    let name = reply.recall_name.as_ref();
    name.is_some_and(|name| parts::remove_tool(response, name))
}

#[derive(Default)]
pub(super) struct Events {
    items: BTreeMap<u64, String>,
    numbering: Numbering,
    /// The client's next `sequence_number`, once an event has been hidden.
    next_sequence: u64,
    has_hidden_events: bool,
    /// The response as it was first announced.
    announced: Object<'static>,
}

impl Rewriter for Events {
    fn rewrite(&mut self, data: &str, reply: &mut Reply) -> Option<Action> {
        let mut event = Object::parse(data)?;
        let kind = event.text("type")?;
        let is_changed = if event.get("response").is_some() {
            self.response_event(&kind, &mut event, reply)
        } else {
            self.item_event(&kind, &mut event, reply)
        };
        let Some(mut is_changed) = is_changed else {
            self.has_hidden_events = true;
            return Some(Action::Hide);
        };
        if let Some(sequence) = event.number("sequence_number") {
            if self.has_hidden_events {
                event.set("sequence_number", self.next_sequence);
                is_changed = true;
            } else {
                self.next_sequence = sequence;
            }
            self.next_sequence = self.next_sequence.saturating_add(1);
        }
        Some(Action::replace_if(is_changed, &event))
    }

    fn end_round(&mut self) {
        self.items.clear();
        self.numbering.end_round();
    }

    fn failure(&mut self, error: &Object<'_>) -> String {
        let mut error = error.clone();
        if error.get("code").is_none() {
            error.set("code", quote("server_error"));
        }
        self.announced.set("status", quote("failed"));
        self.announced.set("error", error);
        let data = format!(
            r#"{{"type":"response.failed","sequence_number":{},"response":{}}}"#,
            self.next_sequence, self.announced
        );
        event(Some("response.failed"), &data)
    }
}

/// Both methods return whether they changed the event, or `None` to hide it.
impl Events {
    fn response_event(
        &mut self,
        kind: &str,
        event: &mut Object<'_>,
        reply: &mut Reply,
    ) -> Option<bool> {
        let mut response = event.object("response").into_owned();
        let is_last = matches!(
            kind,
            "response.completed" | "response.incomplete" | "response.failed"
        );
        let is_changed = if is_last {
            reply.usage.note(response.get("usage"));
            let streamed = std::mem::take(&mut self.items).into_values().collect();
            let is_changed = close(reply, &mut response, streamed);
            if reply.state == State::Recalling {
                return None;
            }
            if reply.is_continued {
                response.set("usage", reply.usage.for_client());
                // OpenAI's Python SDK fails on a stream that ends with another id than it began with.
                if let Some(id) = self.announced.get("id") {
                    response.set("id", id);
                }
            }
            is_changed
        } else if reply.is_continued {
            return None;
        } else {
            let is_changed = hide_tool(reply, &mut response);
            self.announced = response.clone();
            is_changed
        };
        event.set("response", response);
        Some(is_changed)
    }

    fn item_event(&mut self, kind: &str, event: &mut Object<'_>, reply: &Reply) -> Option<bool> {
        // A few servers number no items, and send each one whole.
        let given_index = event.number("output_index");
        if let Some(item) = event.get("item") {
            let index = given_index.unwrap_or(self.items.len() as u64);
            if kind == "response.output_item.done" {
                self.items.insert(index, item.to_owned());
            }
            if reply.is_recall(item) {
                self.numbering.hide(index);
                return None;
            }
        }
        let Some(index) = given_index else {
            return Some(false);
        };
        let number = self.numbering.number(index)?;
        event.set("output_index", number);
        Some(number != index)
    }
}
