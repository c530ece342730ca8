//! What the shape of a text says about it.

/// The most bytes of a sentence that one fact holds.
pub(super) const SENTENCE_BYTES: usize = 144;
/// A shorter line seldom says much.
pub(super) const SLIGHT_BYTES: usize = 24;

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.' | '/' | '@')
}

/// The ASCII words of `text`, without the punctuation at their ends.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|character: char| !is_word_character(character));
    runs.map(|run| run.trim_matches(['.', '-', '_']))
        .filter(|word| word.len() >= 3)
}

/// Whether `word` could not be guessed or reworded: a code, a date, a path, an address or a name in a program.
pub(super) fn is_identifier(word: &str) -> bool {
    if word.len() < 4
        || word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
            && word.starts_with(char::is_alphabetic)
    {
        return false;
    }
    let count = |test: fn(&u8) -> bool| -> usize { word.bytes().filter(test).count() };
    let digits = count(u8::is_ascii_digit);
    let capitals = count(u8::is_ascii_uppercase);
    let letters = count(u8::is_ascii_alphabetic);
    word.chars().all(is_word_character)
        && match letters {
            0 => digits >= 5 && count(|&byte| byte == b'.') != 1,
            _ => {
                digits > 0 && (capitals > 0 || word.len() > 4)
                    || capitals == word.len() && capitals >= 5
                    || word.len() > 4 && word.contains(['_', '/', '@', '.'])
            }
        }
}

/// Whether `key` is spelled as the keys of ids are, so that even a small number under it names something.
pub(super) fn is_id_key(key: &str) -> bool {
    let key = key.strip_suffix('s').unwrap_or(key);
    key == "id"
        || ["_id", "-id", "Id", "ID"]
            .iter()
            .any(|end| key.ends_with(end))
}

/// Whether `part` stands in `text` with no letter or digit joined to it.
pub(super) fn holds(text: &str, part: &str) -> bool {
    let is_joined =
        |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    // The plain search is many times faster, and seldom finds anything.
    text.contains(part)
        && text.match_indices(part).any(|(at, _)| {
            !is_joined(text.as_bytes().get(at.wrapping_sub(1)))
                && !is_joined(text.as_bytes().get(at + part.len()))
        })
}

/// The sentences and lines of `text`; a long one comes in pieces.
pub(super) fn sentences(mut text: &str) -> impl Iterator<Item = &str> {
    let pieces = core::iter::from_fn(move || {
        text = text.trim_start();
        let window = &text[..text.floor_char_boundary(SENTENCE_BYTES)];
        let is_end = |&(at, mark): &(usize, char)| {
            let rest = &text[at + mark.len_utf8()..];
            let is_stop = match mark {
                // Not the point after an ordinal or an initial.
                '.' => {
                    rest.starts_with(' ')
                        && text[..at]
                            .rsplit(' ')
                            .next()
                            .is_some_and(|word| word.len() > 2)
                }
                '!' | '?' => rest.starts_with(' '),
                _ => matches!(mark, '。' | '！' | '？' | '।' | '؟' | '۔'),
            };
            // A few words, such as "No nuts.", stay with their neighbour, so that they are not taken for a greeting.
            let is_short_end = rest.len() < SLIGHT_BYTES && window.len() == text.len();
            mark == '\n' || is_stop && at >= SLIGHT_BYTES && !is_short_end
        };
        let len = match window.char_indices().find(is_end) {
            Some((at, mark)) => at + mark.len_utf8(),
            None if window.len() < text.len() => window.rfind(' ').unwrap_or(window.len()),
            None => window.len(),
        };
        text.split_at_checked(len)
            .filter(|_| len > 0)
            .map(|(piece, rest)| {
                text = rest;
                piece
            })
    });
    let is_decoration =
        |character: char| character.is_whitespace() || matches!(character, '*' | '#');
    let trimmed = pieces.map(move |piece| {
        piece
            .strip_prefix("- ")
            .unwrap_or(piece)
            .trim_matches(is_decoration)
    });
    trimmed.filter(|piece| piece.chars().any(char::is_alphanumeric))
}
