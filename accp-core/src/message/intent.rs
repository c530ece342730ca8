//! The intents. `build.rs` generates the enum and its words, and [`Intent::parse`] looks one up.

use core::fmt;

use accp_schemas::word_index::WordIndex;

include!(concat!(env!("OUT_DIR"), "/intents.rs"));

impl Intent {
    /// The intent with this word, matched exactly.
    #[inline]
    pub fn parse(word: &str) -> Option<Self> {
        Self::from_bytes(word.as_bytes())
    }

    #[inline]
    pub(crate) fn from_bytes(word: &[u8]) -> Option<Self> {
        if !cfg!(for_speed) {
            return Self::ALL
                .iter()
                .copied()
                .find(|intent| intent.as_str().as_bytes() == word);
        }
        Self::ALL
            .get(BY_NAME.candidate(word))
            .copied()
            .filter(|intent| intent.as_str().as_bytes().iter().eq(word))
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}
