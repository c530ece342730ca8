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
        intents.find(|intent| intent.as_bytes() == word)
    }

    /// The word on the wire. A small build keeps each in seven bytes, its length first, which is less
    /// than the address and the length of a `str`.
    #[inline]
    pub(crate) fn as_bytes(self) -> &'static [u8] {
        static WORDS: [[u8; 7]; Intent::ALL.len()] = {
            let mut words = [[0; 7]; Intent::ALL.len()];
            let mut index = 0;
            while index < Intent::ALL.len() {
                let word = Intent::ALL[index].as_str().as_bytes();
                let [len, letters @ ..] = &mut words[index];
                *len = word.len() as u8;
                letters.split_at_mut(word.len()).0.copy_from_slice(word);
                index += 1;
            }
            words
        };
        if cfg!(for_speed) {
            return self.as_str().as_bytes();
        }
        let [len, letters @ ..] = &WORDS[self as usize];
        letters.get(..usize::from(*len)).unwrap_or(letters)
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}
