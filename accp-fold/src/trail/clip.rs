//! Fits any text into a part of one line of a trail, so that it cannot start another.

use std::fmt::Write;

use accp_core::excerpt::{Excerpt, Piece};

pub(super) const CUT: char = '…';
/// Enough beyond a cut to tell that base64 starts before it.
const LOOK_AHEAD: usize = 80;

/// Appends the start of `text`: at most `bytes`, with blanks made single and a mark for what is cut.
pub(super) fn push_start(line: &mut String, text: &str, bytes: usize, is_quoted: bool) {
    let text = text.trim_ascii();
    let near = &text[..text.floor_char_boundary(bytes + LOOK_AHEAD)];
    let mut shown = match Excerpt::new(near, near.len()).pieces().next() {
        Some(Piece::Shown(readable)) => &readable[..readable.floor_char_boundary(bytes)],
        _ => "",
    };
    let is_cut = shown.len() < text.len();
    if is_cut && !text[shown.len()..].starts_with(char::is_whitespace) {
        // Half of a path or a number would be taken for all of it.
        let word_end = shown
            .rfind([' ', '\n'])
            .filter(|&end| end >= shown.len() / 2);
        shown = &shown[..word_end.unwrap_or(shown.len())];
    }

    let quote = if is_quoted { "\"" } else { "" };
    line.push_str(quote);
    let mut previous = ' ';
    for letter in shown.chars() {
        match letter {
            ' ' | '\t' | '\r' | '\n' if matches!(previous, ' ' | '\t' | '\n') && letter != '\n' => {
                continue;
            }
            '\n' if previous == '\n' => continue,
            '\r' => continue,
            '\n' => line.push_str("\\n"),
            '\t' => line.push(' '),
            '"' | '\\' if is_quoted => line.extend(['\\', letter]),
            _ if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') => {
                let _ = write!(line, "\\u{:04x}", u32::from(letter));
            }
            _ => line.push(letter),
        }
        previous = letter;
    }
    line.extend(is_cut.then_some(CUT));
    line.push_str(quote);
}
