//! The intents. `build.rs` generates the enum and its words, and [`Intent::parse`] looks one up.

use core::fmt;

include!(concat!(env!("OUT_DIR"), "/intents.rs"));

impl Intent {
    /// The intent with this word, matched exactly.
    #[inline]
    pub fn parse(word: &str) -> Option<Self> {
        Self::from_bytes(word.as_bytes())
    }

    #[inline]
    pub(crate) fn from_bytes(word: &[u8]) -> Option<Self> {
        let mut intents = Self::ALL.iter().copied();
        intents.find(|intent| intent.as_str().as_bytes() == word)
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}
