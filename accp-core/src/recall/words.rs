//! The words of a query, each found in any case and in linear time (Knuth, Morris and Pratt).

use core::ops::Range;

use crate::{Error, ErrorKind};

const MAX_WORDS: usize = u32::BITS as usize;
const MAX_LETTERS: usize = u8::MAX as usize;

pub(super) struct Words {
    /// The words' letters in lower case, one word after another.
    letters: heapless::Vec<char, MAX_LETTERS>,
    /// For each letter, how much of its word is still matched when the letter after it is not:
    /// after `abab` of `ababc`, that is the 2 of `ab`.
    fallbacks: [u8; MAX_LETTERS],
    words: heapless::Vec<Range<u8>, MAX_WORDS>,
}

impl Words {
    pub(super) fn new(query: &str) -> Result<Self, Error> {
        let refused = || {
            Error::new(ErrorKind::InvalidValue)
                .about("query")
                .with_detail("give 1 to 32 words, of 255 letters in all")
        };
        let mut this = Self {
            letters: heapless::Vec::new(),
            fallbacks: [0; MAX_LETTERS],
            words: heapless::Vec::new(),
        };
        for word in query.split_whitespace() {
            // Models put quotes around a phrase, which the text does not have.
            let bare = word.trim_matches(['"', '`']);
            let word = if bare.is_empty() { word } else { bare };
            let start = this.letters.len();
            let mut matched = 0;
            for letter in word.chars().map(lower_case) {
                let at = this.letters.len();
                this.letters.push(letter).map_err(|_| refused())?;
                if at > start {
                    matched = this.advance(start, matched, letter);
                }
                this.fallbacks[at] = matched as u8;
            }
            this.words
                .push(start as u8..this.letters.len() as u8)
                .map_err(|_| refused())?;
        }
        if this.words.is_empty() {
            Err(refused())
        } else {
            Ok(this)
        }
    }

    /// Where the longest word, which says most, first ends in `line`, if `line` holds every word.
    pub(super) fn find_all(&self, line: &str) -> Option<usize> {
        let mut longest = 0;
        let mut found = 0;
        for word in &self.words {
            let end = self.find(word, line)?;
            if word.len() > longest {
                longest = word.len();
                found = end;
            }
        }
        Some(found)
    }

    /// The set of words that `text` holds: bit 0 for the first word, and so on.
    pub(super) fn held_by(&self, text: &str) -> u32 {
        let words = self.words.iter().enumerate();
        words
            .filter(|(_, word)| self.find(word, text).is_some())
            .map(|(place, _)| 1 << place)
            .sum()
    }

    pub(super) fn is_all(&self, set: u32) -> bool {
        set.count_ones() as usize == self.words.len()
    }

    /// Where the last letter of `word` first stands in `text`.
    fn find(&self, word: &Range<u8>, text: &str) -> Option<usize> {
        let mut matched = 0;
        text.char_indices().find_map(|(at, letter)| {
            matched = self.advance(word.start.into(), matched, lower_case(letter));
            (matched == word.len()).then_some(at)
        })
    }

    /// How much of the word at `start` is matched once `letter` follows `matched` of its letters.
    fn advance(&self, start: usize, mut matched: usize, letter: char) -> usize {
        while matched > 0 && self.letters[start + matched] != letter {
            matched = self.fallbacks[start + matched - 1].into();
        }
        matched + usize::from(self.letters[start + matched] == letter)
    }
}

fn lower_case(letter: char) -> char {
    match letter {
        _ if letter.is_ascii() => letter.to_ascii_lowercase(),
        // Greek has a second small sigma, for the end of a word.
        'ς' => 'σ',
        _ => letter.to_lowercase().next().unwrap_or(letter),
    }
}
