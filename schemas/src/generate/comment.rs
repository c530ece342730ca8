//! A file's words as the [`lines`] of a comment, in which they stay words in every language.

use std::string::String;
use std::vec::Vec;

/// The ends of a block comment, and the start of a trigraph.
const MARKS: [[char; 2]; 3] = [['*', '/'], ['/', '*'], ['?', '?']];

/// Whether a character ends a line, is unseen, or turns the direction of text, which compilers refuse.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(
            character,
            '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}'
                | '\u{2060}'..='\u{2069}' | '\u{AD}' | '\u{FEFF}'
        )
}

/// The words of `text`, in lines of at most `width` characters where no word is longer.
pub fn lines(text: &str, width: usize) -> Vec<String> {
    let mut spaced = String::new();
    for character in text.chars() {
        let last = spaced.chars().next_back().unwrap_or(' ');
        spaced.extend(MARKS.contains(&[last, character]).then_some(' '));
        spaced.push(character);
    }
    let mut lines: Vec<String> = Vec::new();
    for word in spaced.split(is_blank).filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            // In C, a backslash at the end would join the next line to the comment.
            Some(line) if line.ends_with('\\') || fits(line, word, width) => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.into()),
        }
    }
    if let Some(last) = lines.last_mut().filter(|last| last.ends_with('\\')) {
        last.push_str(" .");
    }
    lines
}

fn fits(line: &str, word: &str, width: usize) -> bool {
    line.chars().count() + 1 + word.chars().count() <= width
}
