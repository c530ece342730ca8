//! What to do about thinking blocks that are bound to the history before them.

use super::Request;
use crate::Format;

/// The provider's ways to have a request accepted after its history has changed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WayOut {
    /// The model does not bind its thinking.
    NoneNeeded,
    /// Ask the server to drop the blocks that no longer match.
    DropBlock,
    /// Take them out ourselves: this setting of `thinking` has no place to ask for it.
    Strip,
}

impl WayOut {
    pub(crate) fn of(request: &Request<'_>) -> Self {
        if request.format != Format::Anthropic || !request.model.binds_thinking {
            return Self::NoneNeeded;
        }
        match request.body().get("thinking") {
            // These models think adaptively unless told otherwise.
            None => Self::DropBlock,
            Some(setting)
                if setting.says("type", "adaptive") || setting.says("type", "enabled") =>
            {
                Self::DropBlock
            }
            Some(_) => Self::Strip,
        }
    }
}
