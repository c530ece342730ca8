//! One block of a sidecar.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// Whether a block has outlasted many later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Generation {
    /// It has not.
    #[default]
    Young,
    /// It has.
    Old,
}

/// A summary, and what it stands in for. It has every field of both published block schemas.
///
/// Reading needs only `blockId`, `summary`, `tier`, `compressedTokens` and `createdAt`. Writing gives all but the
/// optional fields that are `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Block {
    /// `b1`, `b2`, …; never used twice.
    pub block_id: String,
    /// `r1`, `r2`, …: the compression that made it.
    #[serde(default)]
    pub run_id: String,
    /// 1 if it summarises messages; 2 or 3 if it summarises blocks.
    #[serde(deserialize_with = "whole_number")]
    pub tier: u8,
    /// A short label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    /// The summary. It never changes once published.
    pub summary: String,
    /// The messages that it consumed itself.
    #[serde(default)]
    pub direct_message_ids: Vec<String>,
    /// All the messages under it.
    #[serde(default)]
    pub effective_message_ids: Vec<String>,
    /// The blocks that it consumed.
    #[serde(default)]
    pub direct_block_ids: Vec<String>,
    /// The tokens that it replaced: of messages in tier 1, and of summaries above it.
    #[serde(deserialize_with = "whole_number")]
    pub compressed_tokens: u64,
    /// When it was made, in Unix milliseconds.
    #[serde(deserialize_with = "whole_number")]
    pub created_at: u64,
    /// How many later blocks it has outlasted.
    #[serde(default, deserialize_with = "whole_number")]
    pub survived_count: u64,
    /// Whether that is many.
    #[serde(default)]
    pub generation: Generation,
    /// False once another block has consumed it.
    #[serde(default = "active_unless_said")]
    pub active: bool,
    /// Its first message, such as `m00001`, or its first block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_ref: Option<String>,
    /// Its last message or block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_ref: Option<String>,
    /// The tool call that asked for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compress_call_id: Option<String>,
    /// Whether its originals are back in the context.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    /// How long it took to make, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<f64>,
    /// Our addition: the ACCP reference that expands it, such as `$warm.ckpt_1`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
}

impl Block {
    /// The active block with this number, in a run of its own. `created_at` is in Unix milliseconds.
    pub fn new(
        number: u64,
        tier: u8,
        summary: impl Into<String>,
        compressed_tokens: u64,
        created_at: u64,
    ) -> Self {
        Self {
            block_id: block_id(number),
            run_id: format!("r{number}"),
            tier,
            topic: None,
            summary: summary.into(),
            direct_message_ids: Vec::new(),
            effective_message_ids: Vec::new(),
            direct_block_ids: Vec::new(),
            compressed_tokens,
            created_at,
            survived_count: 0,
            generation: Generation::Young,
            active: true,
            start_ref: None,
            end_ref: None,
            compress_call_id: None,
            expanded: None,
            duration_ms: None,
            reference: None,
        }
    }
}

/// The id of the block with this number.
pub fn block_id(number: u64) -> String {
    format!("b{number}")
}

fn active_unless_said() -> bool {
    true
}

/// JSON Schema takes `12.0` for an integer, and one of the two schemas lets a time have a fraction.
pub(super) fn whole_number<'de, D: Deserializer<'de>, N: TryFrom<u64>>(
    deserializer: D,
) -> Result<N, D::Error> {
    let number = serde_json::Number::deserialize(deserializer)?;
    let rounded_down = number
        .as_f64()
        .filter(|float| (0.0..u64::MAX as f64).contains(float))
        .map(|float| float as u64);
    let whole: Option<N> = number
        .as_u64()
        .or(rounded_down)
        .and_then(|whole| whole.try_into().ok());
    whole.ok_or_else(|| D::Error::custom(format!("{number} is out of range")))
}
