//! What a replay measures.

/// What one choice of settings does to a log. Each `history_` figure is what its neighbour would be with no session.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub(super) struct Figures {
    /// The tool calls.
    pub(super) tool_calls: u64,
    /// The context's tokens just before each tool call, summed, without system prompts.
    pub(super) context_tokens: u64,
    /// The same for the history.
    pub(super) history_tokens: u64,
    /// The paths, names, figures and edited lines that the model's turns took from earlier messages.
    pub(super) needed_values: u64,
    /// Those of them that the prompt showed.
    pub(super) held_values: u64,
    /// The times that the model was prompted: once for each run of its messages and calls.
    pub(super) turns: u64,
    /// The turns whose prompt lacked a needed value. Each is billed one recall.
    pub(super) recalls: u64,
    /// The whole prompt's tokens at each turn, summed, with system prompts and the recall tool.
    pub(super) prompt_tokens: u64,
    /// The same for the history.
    pub(super) history_prompt_tokens: u64,
    /// The prompts' price under the cache, in plain input tokens.
    pub(super) cached_cost: f64,
    /// The same for the history.
    pub(super) history_cached_cost: f64,
    /// The price of the recalls.
    pub(super) recall_cost: f64,
    /// The checkpoints made.
    pub(super) checkpoints: u64,
}

impl Figures {
    /// The context as a share of the history; `None` without tool calls.
    pub(super) fn context_share(&self) -> Option<f64> {
        share(self.context_tokens as f64, self.history_tokens as f64)
    }

    /// The share of the needed values that the context held; `None` if none was needed.
    pub(super) fn held_share(&self) -> Option<f64> {
        share(self.held_values as f64, self.needed_values as f64)
    }

    /// The whole prompt as a share of that without a session; `None` without turns.
    pub(super) fn prompt_share(&self) -> Option<f64> {
        share(self.prompt_tokens as f64, self.history_prompt_tokens as f64)
    }

    /// The cost with a cache as a share of that without a session; `None` without turns.
    pub(super) fn cached_share(&self) -> Option<f64> {
        share(self.cached_cost, self.history_cached_cost)
    }

    /// The same with the recalls.
    pub(super) fn bill_share(&self) -> Option<f64> {
        share(
            self.cached_cost + self.recall_cost,
            self.history_cached_cost,
        )
    }

    /// The share of the turns that needed no recall; `None` without turns.
    pub(super) fn complete_share(&self) -> Option<f64> {
        share((self.turns - self.recalls) as f64, self.turns as f64)
    }
}

fn share(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
