//! Finds long runs of lines that the prompt already shows: [`Repeats::point`].
//!
//! A run keeps its first and last line, and a pointer stands between them. So a model can find the
//! place by its text, and need not count lines.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;

use super::arrival::Shown;
use crate::conversation::Conversation;
use crate::marker::{self, Repeat};

/// A pointer takes about 30 tokens. It is more work to read than the lines, so it must halve them.
const LEAST_BYTES: usize = 200;
const LEAST_LINES: usize = 2;
/// A shorter line, such as `}`, says too little to find a place by.
const LEAST_LANDMARK_BYTES: usize = 12;

pub(crate) struct Pointer {
    /// The bytes that it stands for.
    pub(crate) range: Range<usize>,
    pub(crate) marker: String,
    pub(super) saved_tokens: usize,
}

/// A place in an earlier text.
#[derive(Clone, Copy)]
struct Place {
    shown: u32,
    start: u32,
}

#[derive(Default)]
pub(super) struct Repeats {
    /// By its hash, where each line was last written out, and each whole text.
    places: HashMap<u64, Place>,
    /// The lines of the text at hand. They are added last, since a text never points to itself.
    new_lines: Vec<(u64, usize)>,
}

impl Repeats {
    /// Forgets every text, so that nothing points to one.
    pub(super) fn clear(&mut self) {
        self.places.clear();
    }

    /// Gives the last of `all` its pointers to the others.
    pub(super) fn point(&mut self, conversation: &Conversation<'_>, all: &mut [Shown<'_>]) {
        let Some((shown, earlier)) = all.split_last_mut() else {
            return;
        };

        // Beside what looks like a marker, a real one would lend it credit.
        let has_marker =
            || memchr::memmem::find(shown.text.as_bytes(), marker::OPENING.as_bytes()).is_some();
        if shown.text.len() < LEAST_BYTES || has_marker() {
            return;
        }
        let pointer =
            |range: Range<usize>, lines: Option<usize>, source: &Shown<'_>, is_first: bool| {
                let has_tool = !conversation.request.tools.is_empty();
                let reference =
                    (has_tool && is_first).then(|| conversation.references.of_block(shown.block));
                let repeat = Repeat {
                    lines,
                    tool: source.tool,
                    turns_back: shown.turn - source.turn,
                    reference,
                };
                let marker = repeat.to_string();
                let tokens = conversation.estimate(&shown.text[range.clone()]);
                let marker_tokens = conversation.estimate(&marker);
                let saved_tokens = tokens
                    .checked_sub(marker_tokens)
                    .filter(|&saved| saved >= marker_tokens)?;
                shown.may_point.then_some(Pointer {
                    range,
                    marker,
                    saved_tokens,
                })
            };

        let text = &*shown.text;
        let whole_hash = !self.places.hasher().hash_one(text);
        let twin = self
            .places
            .get(&whole_hash)
            .map(|place| &earlier[place.shown as usize]);
        let twin = twin.filter(|twin| twin.text == text && is_only_text(conversation, twin));
        if let Some(pointer) = twin.and_then(|twin| pointer(0..text.len(), None, twin, true)) {
            return shown.pointers.push(pointer);
        }

        let mut pointers = Vec::new();
        self.new_lines.push((whole_hash, 0));
        let mut start = 0;
        while start < text.len() {
            let mut end = line_end(text, start);
            if is_landmark(&text[start..end]) {
                let hash = self.places.hasher().hash_one(&text[start..end]);
                self.new_lines.push((hash, start));
                if let Some(&place) = self.places.get(&hash) {
                    let source = &earlier[place.shown as usize];
                    let run = shared_lines(&text[start..], &source.text[place.start as usize..]);
                    if run.len() >= LEAST_BYTES {
                        let inner = between_landmarks(run);
                        let found = inner.and_then(|(inner, lines)| {
                            pointer(
                                start + inner.start..start + inner.end,
                                Some(lines),
                                source,
                                pointers.is_empty(),
                            )
                        });
                        pointers.extend(found);
                        end = line_end(text, start + run.len());
                    }
                }
            }
            start = end + 1;
        }
        if !pointers.is_empty() {
            // No pointer leads to lines that have a pointer among them. The whole text may still repeat.
            self.new_lines.truncate(1);
        }
        let place = |start: usize| Place {
            shown: earlier.len() as u32,
            start: start as u32,
        };
        self.places.extend(
            self.new_lines
                .drain(..)
                .map(|(hash, start)| (hash, place(start))),
        );
        shown.pointers = pointers;
    }
}

fn is_only_text(conversation: &Conversation<'_>, shown: &Shown<'_>) -> bool {
    let block = &conversation.request.blocks[shown.block];
    block.texts().len() == 1
}

fn line_end(text: &str, start: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[start..]).map_or(text.len(), |len| start + len)
}

fn is_landmark(line: &str) -> bool {
    line.trim_ascii().len() >= LEAST_LANDMARK_BYTES
}

/// The whole lines with which both texts start, without the last one's line break.
fn shared_lines<'t>(text: &'t str, other: &str) -> &'t str {
    let same = text
        .bytes()
        .zip(other.bytes())
        .take_while(|(one, other)| one == other)
        .count();
    let ends_line = |text: &str| matches!(text.as_bytes().get(same), None | Some(b'\n'));
    if ends_line(text) && ends_line(other) {
        return &text[..same];
    }
    &text[..memchr::memrchr(b'\n', &text.as_bytes()[..same]).unwrap_or(0)]
}

/// The bytes between the first line of `run` and its last landmark, and how many lines they are.
fn between_landmarks(mut run: &str) -> Option<(Range<usize>, usize)> {
    let start = run.find('\n')? + 1;
    loop {
        let (before, last) = run.rsplit_once('\n')?;
        run = before;
        if is_landmark(last) {
            break;
        }
    }
    let inner = run.get(start..)?;
    let lines = memchr::memchr_iter(b'\n', inner.as_bytes()).count() + 1;
    (inner.len() >= LEAST_BYTES && lines >= LEAST_LINES).then_some((start..run.len(), lines))
}
