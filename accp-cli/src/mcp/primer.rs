//! The text that teaches a model to read the compact form. A [`Primer`] gives it out once.

use std::sync::OnceLock;

use accp_host::PRIMER;

use super::block;
use super::json::Raw;
use super::tally::{Entry, Tally};

pub(super) struct Primer {
    text: String,
    /// Set once the model has had it: to the task whose result held it, if one did.
    given_in: OnceLock<Option<String>>,
    tally: Tally,
}

impl Primer {
    pub(super) fn new(tally: Tally) -> Self {
        Self {
            text: format!("Tool results may be written in ACCP. {}", PRIMER.trim_end()),
            given_in: OnceLock::new(),
            tally,
        }
    }

    /// The server's instructions with the primer. It goes first, since clients cut long ones short.
    pub(super) fn before(&self, instructions: Option<String>) -> String {
        self.is_due(None);
        match instructions {
            // The server is another proxy.
            Some(own) if own.starts_with(&self.text) => own,
            Some(own) => format!("{}\n\n{own}", self.text),
            None => self.text.clone(),
        }
    }

    /// The primer as a block of a result, unless the model has had it.
    pub(super) fn block_if_due(&self, task: Option<&str>) -> Option<Raw<'static>> {
        self.is_due(task).then(|| block::of_text(&self.text))
    }

    /// A task's result may be sent many times, and any one of them may be what the model reads.
    fn is_due(&self, task: Option<&str>) -> bool {
        let is_first = self.given_in.set(task.map(String::from)).is_ok();
        if is_first {
            self.tally.add(Entry::Primer(self.text.clone()));
        }
        let first_task = self.given_in.get().and_then(Option::as_deref);
        is_first || (task.is_some() && task == first_task)
    }
}
