//! The paths and names that the model used, which it is likely to need again.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;

/// Of a longer text, only so much is read.
const READ_BYTES: usize = 8_000;
const NAME_BYTES: Range<usize> = 5..120;

/// A name's number.
pub(super) type Id = usize;

pub(super) struct Name {
    range: Range<usize>,
    pub(super) is_path: bool,
    /// In how many lines of the trail it was used, and the last of them.
    pub(super) uses: usize,
    last_line: usize,
    pub(super) is_shown: bool,
}

#[derive(Default)]
pub(super) struct Names {
    /// Every name, one after another.
    letters: String,
    pub(super) all: Vec<Name>,
    by_hash: HashMap<u64, Id>,
    /// The number of the line at hand, from 1.
    line: usize,
}

impl Names {
    pub(super) fn text(&self, id: Id) -> &str {
        &self.letters[self.all[id].range.clone()]
    }

    pub(super) fn start_line(&mut self) {
        self.line += 1;
    }

    /// Adds to `used` the names in `text` that the line at hand has not used yet.
    pub(super) fn read(&mut self, text: &str, used: &mut Vec<Id>) {
        each_name(
            &text[..text.floor_char_boundary(READ_BYTES)],
            |word, is_path| {
                let hash = self.by_hash.hasher().hash_one(word);
                let id = *self.by_hash.entry(hash).or_insert(self.all.len());
                if id == self.all.len() {
                    let start = self.letters.len();
                    self.letters.push_str(word);
                    let range = start..self.letters.len();
                    self.all.push(Name {
                        range,
                        is_path,
                        uses: 0,
                        last_line: 0,
                        is_shown: false,
                    });
                }
                let name = &mut self.all[id];
                if name.last_line != self.line {
                    name.last_line = self.line;
                    name.uses += 1;
                    used.push(id);
                }
            },
        );
    }
}

// What a byte can be in a word.
const LOWER: u8 = 1;
const UPPER: u8 = 2;
const DIGIT: u8 = 4;
const UNDERSCORE: u8 = 8;
const SLASH: u8 = 16;
const JOINER: u8 = 32;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' => LOWER,
            b'A'..=b'Z' => UPPER,
            b'0'..=b'9' => DIGIT,
            b'_' => UNDERSCORE,
            b'/' => SLASH,
            b'.' | b'-' => JOINER,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

fn class(byte: u8) -> u8 {
    CLASSES[usize::from(byte)]
}

/// Calls `found` with each path and identifier, and whether it is a path.
fn each_name(text: &str, mut found: impl FnMut(&str, bool)) {
    let bytes = text.as_bytes();
    let mut end = 0;
    while let Some(skipped) = bytes[end..].iter().position(|&byte| class(byte) != 0) {
        let mut start = end + skipped;
        // A capital at the start makes no identifier, so the first byte's class is not counted.
        let mut later = 0;
        end = start + 1;
        while end < bytes.len() && class(bytes[end]) != 0 {
            later |= class(bytes[end]);
            end += 1;
        }
        if later & !LOWER == 0 || end - start < NAME_BYTES.start {
            continue;
        }
        if text[..start].ends_with(':') {
            let scheme = ["https:", "http:"]
                .into_iter()
                .find(|scheme| text[..start].ends_with(scheme));
            start -= scheme.map_or(0, str::len);
        }
        let word = text[start..end]
            .trim_end_matches(['.', '-', '/'])
            .trim_start_matches('-');
        if later & (SLASH | JOINER) == 0 {
            if is_identifier(word) {
                found(word, false);
            }
        } else if is_path(word) {
            found(word, true);
        } else {
            word.split(['.', '-', '/'])
                .filter(|part| is_identifier(part))
                .for_each(|part| found(part, false));
        }
    }
}

/// A file's name with its ending, or steps that are more than a choice such as `and/or`.
fn is_path(word: &str) -> bool {
    const ENDINGS: [&str; 24] = [
        "c", "cpp", "cs", "css", "csv", "go", "h", "html", "java", "js", "json", "log", "md",
        "php", "py", "rb", "rs", "sh", "sql", "toml", "ts", "tsx", "txt", "yaml",
    ];
    let slashes = word.bytes().filter(|&byte| byte == b'/').count();
    let has_ending = || {
        word.rsplit_once('.')
            .is_some_and(|(_, ending)| ENDINGS.contains(&ending))
    };
    let is_rooted = word.starts_with(['/', '.']) || word.contains(['.', '_']);
    NAME_BYTES.contains(&word.len())
        && word.bytes().any(|byte| byte.is_ascii_lowercase())
        && (slashes > 1 || (slashes == 1 && is_rooted) || has_ending())
}

/// A word that nobody would write in a sentence: `get_doc`, `getDoc`, `HAT017` or `4920843625`.
fn is_identifier(word: &str) -> bool {
    const LONGEST: usize = 60;
    if !(NAME_BYTES.start..LONGEST).contains(&word.len()) {
        return false;
    }
    let all = word.bytes().fold(0, |all, byte| all | class(byte));
    let has_hump = || {
        word.as_bytes()
            .windows(2)
            .any(|pair| class(pair[0]) == LOWER && class(pair[1]) == UPPER)
    };
    let has_joint = || word.trim_matches('_').contains('_');
    all & DIGIT != 0 || (all & UNDERSCORE != 0 && has_joint()) || (all & UPPER != 0 && has_hump())
}
