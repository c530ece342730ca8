//! A real tokenizer, which works offline.

mod savings;

pub use savings::{Cost, Savings};

/// The number of o200k_base tokens in `text`. The first call loads the vocabulary.
pub fn count_o200k_tokens(text: &str) -> usize {
    bpe_openai::o200k_base().count(text)
}
