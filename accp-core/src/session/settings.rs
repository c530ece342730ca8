//! What a caller may choose about a session.

use crate::tokens::Tokenizer;

/// How much of the audit log is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audit {
    /// Every entry in a [durable](super::Store::is_durable) store, and the newest 1,024 in any other.
    Default,
    /// Nothing is recorded.
    Off,
    /// The newest entries, this many.
    Last(u32),
    /// Every entry.
    All,
}

/// A session's settings. They are not stored, and may differ each time that a store is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Whose tokens are estimated, unless the [`Hooks`](super::Hooks) count them.
    pub tokenizer: Tokenizer,
    /// Hot state above this many tokens moves to a checkpoint.
    pub checkpoint_tokens: u32,
    /// The most tokens that a summary takes, with its reference. Less than 32 counts as 32.
    pub summary_tokens: u32,
    /// The summaries of one tier roll up into one of the next when they pass this many tokens.
    pub rollup_tokens: u32,
    /// The model's last so many turns stay whole, with the prompts before them and their results.
    pub keep_turns: u32,
    /// The user's own words outlast checkpoints within this many tokens, beside the newest message.
    /// Less than 64 counts as 64.
    pub user_tokens: u32,
    /// The system prompts between the first and the newest may take this many tokens, and earlier
    /// versions of a prompt an eighth of it. What the host has pinned itself is not counted, and stays.
    pub pin_tokens: u32,
    /// A frame is a repeat if its id is among this many that were last accepted from its sender.
    pub repeat_window: u32,
    /// Whether chat messages with the role `system` or `developer` are pinned.
    pub pin_system_prompts: bool,
    /// How much of the audit log is kept.
    pub audit: Audit,
    /// Whether encoding and decoding only record a message, and leave checkpoints to the next call that needs
    /// them. The context is the same either way.
    pub defer_checkpoints: bool,
}

impl Settings {
    /// The settings that keep the prompt small.
    pub const DEFAULT: Self = Self {
        tokenizer: Tokenizer::Claude,
        checkpoint_tokens: 400,
        summary_tokens: 200,
        rollup_tokens: 300,
        keep_turns: 0,
        user_tokens: 2000,
        pin_tokens: 8000,
        repeat_window: 4096,
        pin_system_prompts: true,
        audit: Audit::Default,
        defer_checkpoints: false,
    };

    /// The settings that keep the bill small where a cached prefix is cheap. A checkpoint breaks the cache only from
    /// its own summary on, and a roll-up before that, so summaries are short and roll up rarely.
    pub const CACHED: Self = Self {
        summary_tokens: 100,
        rollup_tokens: 1600,
        ..Self::DEFAULT
    };
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}
