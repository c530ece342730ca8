//! Replies that are not streamed.

use accp_fold::Format;

use super::{PARAGRAPH_BREAK, Reply, State, anthropic, chat, responses};
use crate::json::{Object, array, quote};
use crate::parts::{self, CHAT_TEXTS, Call};

impl Reply {
    /// Takes one round's body. Returns the client's, unless it is the same or another round is due.
    pub(crate) fn rewrite_whole(&mut self, body: &str) -> Option<String> {
        let mut root = Object::parse(body)?;
        self.usage.note(root.get("usage"));
        let is_changed = match self.format {
            Format::Anthropic => self.rewrite_message(&mut root),
            Format::Responses => responses::close(self, &mut root, Vec::new()),
            _ => self.rewrite_completion(&mut root)?,
        };
        if self.is_continued {
            root.set("usage", self.usage.for_client());
        }
        (is_changed && self.state == State::Finished).then(|| root.to_string())
    }

    fn rewrite_message(&mut self, message: &mut Object<'_>) -> bool {
        let blocks = parts::blocks_of(message);
        anthropic::close(self, message, blocks);
        message.set("content", array(&self.shown));
        !self.is_untouched()
    }

    fn rewrite_completion(&mut self, completion: &mut Object<'_>) -> Option<bool> {
        let mut choice = Object::parse(completion.list("choices").first()?)?;
        let last_message = choice.get("message")?.to_owned();
        let turn = parts::from_messages(Format::Chat, &[&last_message]);
        chat::close(self, &mut choice, turn);

        let mut message = Object::or_empty(&last_message);
        for key in CHAT_TEXTS {
            let texts = self.shown_texts(key);
            if !texts.is_empty() {
                message.set(key, quote(&texts.join(PARAGRAPH_BREAK)));
            }
        }
        let shown = self.shown.iter().map(String::as_str);
        let calls: Vec<&str> = shown
            .filter(|part| Call::read(Format::Chat, part).is_some())
            .collect();
        if calls.is_empty() {
            message.remove("tool_calls");
        } else {
            message.set("tool_calls", array(&calls));
        }
        choice.set("message", message);
        let choices = format!("[{choice}]");
        completion.set("choices", choices);
        Some(!self.is_untouched())
    }
}
