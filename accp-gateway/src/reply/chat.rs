//! The Chat Completions stream: chunks of one choice, then perhaps the usage, then `[DONE]`.

use std::collections::{BTreeMap, BTreeSet};

use super::stream::{Action, Numbering, Rewriter, event};
use super::{PARAGRAPH_BREAK, Reply, State};
use crate::json::{Object, array, quote};
use crate::parts::CHAT_TEXTS;

/// Ends a round. `choice` has its `finish_reason`, which some servers give as `stop` after calls.
pub(super) fn close(reply: &mut Reply, choice: &mut Object<'_>, parts: Vec<String>) {
    let reason = choice.text("finish_reason").unwrap_or_default();
    let is_complete = matches!(reason.as_str(), "tool_calls" | "stop" | "");
    reply.close_round(parts, is_complete);
    if reason == "tool_calls" && reply.lost_its_calls() {
        choice.set("finish_reason", quote("stop"));
    }
}

#[derive(Default)]
pub(super) struct Events {
    /// The first round's `id`. The SDKs take a chunk with another for the start of a new reply.
    id: Option<String>,
    /// The round's message so far, apart from its calls.
    message: Object<'static>,
    reasoning_details: Vec<String>,
    calls: BTreeMap<u64, StreamedCall>,
    /// The calls that are held back, because they may yet turn out to be recalls.
    undecided: BTreeSet<u64>,
    numbering: Numbering,
}

impl Rewriter for Events {
    fn rewrite(&mut self, data: &str, reply: &mut Reply) -> Option<Action> {
        if data == "[DONE]" {
            close(reply, &mut Object::default(), self.take_parts());
            return (reply.state == State::Recalling).then_some(Action::Hide);
        }
        let mut chunk = Object::parse(data)?;
        reply.usage.note(chunk.get("usage"));
        if reply.state == State::Recalling {
            return Some(Action::Hide);
        }
        let mut is_changed = false;
        let first_choice = chunk.list("choices").into_iter().next();
        if let Some(mut choice) = first_choice.and_then(Object::parse).map(Object::into_owned) {
            is_changed = self.rewrite_choice(&mut choice, reply);
            if reply.state == State::Recalling && chunk.remove("usage") {
                is_changed = true;
            }
            let is_spent = choice.get("finish_reason").is_none()
                && choice.object("delta").members().next().is_none()
                && chunk.get("usage").is_none();
            if is_changed && is_spent {
                return Some(Action::Hide);
            }
            chunk.set("choices", format!("[{choice}]"));
        }
        is_changed |= self.join_to_first_round(&mut chunk, reply);
        Some(Action::replace_if(is_changed, &chunk))
    }

    fn end_round(&mut self) {
        self.take_parts();
        self.numbering.end_round();
    }

    fn failure(&mut self, error: &Object<'_>) -> String {
        event(None, &format!(r#"{{"error":{error}}}"#))
    }
}

/// The methods that return a `bool` say whether they changed their argument.
impl Events {
    fn join_to_first_round(&mut self, chunk: &mut Object<'_>, reply: &Reply) -> bool {
        if !reply.is_continued {
            self.id = chunk.get("id").map(str::to_owned).or(self.id.take());
            return false;
        }
        if let Some(id) = self.id.as_ref().filter(|_| chunk.get("id").is_some()) {
            chunk.set("id", id);
        }
        if chunk.get("usage").is_some() {
            chunk.set("usage", reply.usage.for_client());
        }
        true
    }

    fn rewrite_choice(&mut self, choice: &mut Object<'_>, reply: &mut Reply) -> bool {
        let is_last = choice
            .text("finish_reason")
            .is_some_and(|reason| !reason.is_empty());
        let mut delta = choice.object("delta").into_owned();
        let mut is_changed = self.rewrite_texts(&mut delta, reply);
        is_changed |= self.rewrite_calls(&mut delta, is_last, reply);
        choice.set("delta", delta);
        if is_last {
            close(reply, choice, self.take_parts());
            if reply.state == State::Recalling {
                choice.set("finish_reason", "null");
            }
            is_changed |= !reply.is_untouched();
        }
        is_changed
    }

    fn rewrite_texts(&mut self, delta: &mut Object<'_>, reply: &Reply) -> bool {
        // The SDKs join every string, and would read the role as "assistantassistant".
        let mut is_changed = reply.is_continued && delta.remove("role");
        let details = delta.list("reasoning_details").into_iter();
        self.reasoning_details.extend(details.map(str::to_owned));
        for key in CHAT_TEXTS {
            let Some(piece) = delta.get(key).filter(|piece| *piece != r#""""#) else {
                continue;
            };
            let piece = piece.to_owned();
            let is_first = self.message.get(key).is_none();
            self.message.append(key, &piece);
            if is_first && !reply.shown_texts(key).is_empty() {
                delta.set(key, quote(PARAGRAPH_BREAK));
                delta.append(key, &piece);
                is_changed = true;
            }
        }
        is_changed
    }

    fn rewrite_calls(&mut self, delta: &mut Object<'_>, is_last: bool, reply: &Reply) -> bool {
        let recall_name = reply.recall_name.as_deref();
        let given = delta.list("tool_calls");
        let mut passed = Vec::new();
        for text in &given {
            let mut fragment = Object::or_empty(text);
            let index = self.index_of(&fragment);
            let is_new = !self.calls.contains_key(&index);
            if is_new {
                // Calls come one after another, so those before this one have their whole names.
                passed.extend(self.decide(recall_name));
                self.undecided.insert(index);
            }
            let call = self.calls.entry(index).or_default();
            call.add(&fragment);
            if self.undecided.contains(&index) {
                if call.may_become(recall_name) {
                    continue;
                }
                let released = self.decide(recall_name);
                if !is_new {
                    passed.extend(released);
                    continue;
                }
            }
            match self.numbering.number(index) {
                Some(number) if number == index => passed.push((*text).to_owned()),
                Some(number) => {
                    fragment.set("index", number);
                    passed.push(fragment.to_string());
                }
                None => {}
            }
        }
        if is_last {
            passed.extend(self.decide(recall_name));
        }
        if passed == given {
            return false;
        }
        if passed.is_empty() {
            delta.remove("tool_calls");
        } else {
            delta.set("tool_calls", array(&passed));
        }
        true
    }

    /// Gemini's compatible API gives no index, and starts each call with its id.
    fn index_of(&self, fragment: &Object<'_>) -> u64 {
        let count = self.calls.len() as u64;
        fragment
            .number("index")
            .unwrap_or(match fragment.get("id") {
                Some(_) => count,
                None => count.saturating_sub(1),
            })
    }

    /// Hides the held calls that are recalls, and returns the others, each as one fragment.
    fn decide(&mut self, recall_name: Option<&str>) -> Vec<String> {
        let mut released = Vec::new();
        for index in std::mem::take(&mut self.undecided) {
            let call = &self.calls[&index];
            if recall_name.is_some_and(|name| call.function.has("name", name)) {
                self.numbering.hide(index);
            }
            if let Some(number) = self.numbering.number(index) {
                let mut fragment = call.whole();
                fragment.set("index", number);
                released.push(fragment.to_string());
            }
        }
        released
    }

    fn take_parts(&mut self) -> Vec<String> {
        let mut message = Object::or_empty(r#"{"role":"assistant","content":null}"#);
        for (key, text) in std::mem::take(&mut self.message).members() {
            message.set(key, text);
        }
        let details = std::mem::take(&mut self.reasoning_details);
        if !details.is_empty() {
            message.set("reasoning_details", array(&details));
        }
        self.undecided.clear();
        let calls = std::mem::take(&mut self.calls).into_values();
        let mut parts = vec![message.to_string()];
        parts.extend(calls.map(|call| call.whole().to_string()));
        parts
    }
}

/// A call, put together from its fragments.
#[derive(Default)]
struct StreamedCall {
    members: Object<'static>,
    function: Object<'static>,
}

impl StreamedCall {
    fn add(&mut self, fragment: &Object<'_>) {
        for (key, value) in fragment.members() {
            if !matches!(key, "index" | "function") && value != r#""""# {
                self.members.set(key, value);
            }
        }
        for (key, piece) in fragment.object("function").members() {
            // Some servers repeat the name in every fragment.
            if key != "name" || self.function.get(key) != Some(piece) {
                self.function.append(key, piece);
            }
        }
    }

    /// Whether all that has come so far could be the start of a recall.
    fn may_become(&self, recall_name: Option<&str>) -> bool {
        let name = self.function.text("name").unwrap_or_default();
        let arguments = self.function.text("arguments").unwrap_or_default();
        recall_name.is_some_and(|ours| ours.starts_with(&name))
            && (arguments.is_empty() || name.is_empty())
            && self.members.get("custom").is_none()
    }

    fn whole(&self) -> Object<'static> {
        let mut call = self.members.clone();
        if call.get("custom").is_none() {
            call.set("type", quote("function"));
            call.set("function", &self.function);
        }
        call
    }
}
