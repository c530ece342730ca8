//! The answer to a query: [`Search`] is fed texts and values, and writes one line for each match.
//!
//! ```text
//! matches 0 to 2 of 2
//! $warm.log start 5120: error: disk full
//! $warm.ckpt_1 path "/2/payload/result/0": disk: sda, state: full
//! ```

use core::fmt::{self, Display, Write};

use super::call::Recall;
use super::page::{Page, Recalled, Unit, content_area};
use super::pointer::{self, scalar_text};
use super::words::Words;
use crate::text::Text;
use crate::{Error, Map, Value, View};

/// The matches on a page, where the call does not say.
const USUAL_COUNT: usize = 40;
/// The most that is shown of one line.
const WINDOW_BYTES: usize = 300;
const CUT: &str = "…";

/// A search under way. Feed it the same texts in the same order for each page.
pub struct Search<'c, 'o> {
    call: Recall<'c>,
    words: Words,
    out: &'o mut [u8],
    window_bytes: usize,
    /// The matches so far, shown or not.
    total: usize,
    shown: usize,
    /// The bytes of the lines shown.
    len: usize,
    is_full: bool,
}

impl<'c, 'o> Search<'c, 'o> {
    /// Starts the search for `call`'s query, whose page goes to `out`.
    pub fn new(call: &Recall<'c>, out: &'o mut [u8]) -> Result<Self, Error> {
        Ok(Self {
            call: *call,
            words: Words::new(call.query)?,
            window_bytes: WINDOW_BYTES.min(content_area(out)?.len() / 3),
            out,
            total: 0,
            shown: 0,
            len: 0,
            is_full: false,
        })
    }

    /// Searches the lines of `text`, which is what `reference` and `path` fetch. `path` may be empty.
    pub fn text(&mut self, reference: &str, path: &str, text: &str) {
        self.lines(reference, (!path.is_empty()).then_some(&path), text);
    }

    /// Searches all of `root`, which is what `reference` fetches; or, if the call has a reference, the part at its path.
    ///
    /// A map's short members together count as one line, so that the words may be spread over a record.
    pub fn value(&mut self, reference: &str, root: Value<'_, '_>) -> Result<(), Error> {
        let path = self.call.path;
        if self.call.reference.is_empty() || self.call.is_for_whole() {
            self.walk(reference, None, root);
        } else {
            self.walk(reference, Some(&path), pointer::follow(root, path)?);
        }
        Ok(())
    }

    /// The page of matches.
    pub fn finish(self) -> Result<Recalled<'o>, Error> {
        let start = self.call.range(self.total)?.start;
        let page = Page {
            unit: Unit::Matches,
            range: start..start + self.shown,
            total: self.total,
            len: self.len,
        };
        page.finish(self.out)
    }

    fn walk(&mut self, reference: &str, path: Option<&dyn Display>, value: Value<'_, '_>) {
        let parent = path.unwrap_or(&"");
        match value.view() {
            View::Array(array) => {
                for (place, item) in array.iter().enumerate() {
                    self.walk(reference, Some(&format_args!("{parent}/{place}")), item);
                }
            }
            View::Map(map) => {
                if self.is_matching_record(map) {
                    return self.record(reference, path, map);
                }
                self.members(reference, parent, map, |_| true);
            }
            _ => self.lines(reference, path, scalar_text(value).unwrap_or_default()),
        }
    }

    fn members(
        &mut self,
        reference: &str,
        parent: &dyn Display,
        map: Map<'_, '_>,
        is_wanted: fn(Value<'_, '_>) -> bool,
    ) {
        for (place, (key, item)) in map
            .iter()
            .enumerate()
            .filter(|(_, (_, item))| is_wanted(*item))
        {
            let by_key = pointer::step(key);
            let step: &dyn Display = if pointer::is_named_by_place(key) {
                &place
            } else {
                &by_key
            };
            self.walk(reference, Some(&format_args!("{parent}/{step}")), item);
        }
    }

    /// Whether the keys and short members hold every word between them, though no such member does by itself.
    fn is_matching_record(&self, map: Map<'_, '_>) -> bool {
        let mut held = 0;
        for (key, item) in map.iter() {
            let by_member = self.words.held_by(short_text(item).unwrap_or_default());
            if self.words.is_all(by_member) {
                return false;
            }
            held |= by_member | self.words.held_by(key);
        }
        self.words.is_all(held)
    }

    /// Shows the members that bring a word, then searches those that were too long to be part of the record.
    fn record(&mut self, reference: &str, path: Option<&dyn Display>, map: Map<'_, '_>) {
        self.add(reference, path, |line, words| {
            let mut held = 0;
            for (key, item) in map.iter() {
                let text = short_text(item);
                let by_member = words.held_by(key) | words.held_by(text.unwrap_or_default());
                if held | by_member != held {
                    line.push(if held == 0 { ": " } else { ", " });
                    line.show(format_args!(
                        "{}: {}",
                        one_line(key),
                        one_line(text.unwrap_or(CUT))
                    ));
                    held |= by_member;
                }
            }
        });
        self.members(reference, path.unwrap_or(&""), map, |item| {
            short_text(item).is_none()
        });
    }

    fn lines(&mut self, reference: &str, path: Option<&dyn Display>, text: &str) {
        let mut line_start = 0;
        for whole in text.split_inclusive('\n') {
            let line = whole.trim_end_matches(['\n', '\r']);
            if let Some(found) = self.words.find_all(line) {
                let latest_start = line.len().saturating_sub(self.window_bytes);
                let start = line.floor_char_boundary(
                    found
                        .saturating_sub(self.window_bytes / 2)
                        .min(latest_start),
                );
                let end = line.ceil_char_boundary(start + self.window_bytes);
                self.add(reference, path, |out, _| {
                    out.show(format_args!(" start {}: ", line_start + start));
                    out.push(if start > 0 { CUT } else { "" });
                    out.show(one_line(&line[start..end]));
                    out.push(if end < line.len() { CUT } else { "" });
                });
            }
            line_start += whole.len();
        }
    }

    /// Counts a match, and writes its line if it belongs on this page.
    fn add(
        &mut self,
        reference: &str,
        path: Option<&dyn Display>,
        write_rest: impl FnOnce(&mut Text<'_>, &Words),
    ) {
        self.total += 1;
        let count = self.call.count.unwrap_or(USUAL_COUNT).max(1);
        if self.total <= self.call.start || self.shown == count || self.is_full {
            return;
        }
        let area = content_area(self.out).unwrap_or_default();
        let mut line = Text::new(&mut area[self.len..]);
        line.push(if self.shown == 0 { "" } else { "\n" });
        line.push(reference);
        if let Some(path) = path {
            line.show(format_args!(" path \"{}\"", escaping(path, &['"', '\\'])));
        }
        write_rest(&mut line, &self.words);
        self.is_full = !line.fits();
        if self.is_full && self.shown > 0 {
            return;
        }
        // A page's first match is shown even if it must be cut, so that paging always advances.
        line.cut_to_fit(CUT);
        self.len += line.len();
        self.shown += 1;
    }
}

fn short_text<'a>(value: Value<'_, 'a>) -> Option<&'a str> {
    scalar_text(value).filter(|text| text.len() <= WINDOW_BYTES && !text.contains('\n'))
}

fn one_line(text: &str) -> impl Display {
    escaping(text, &[])
}

/// `item` with JSON's escapes for `also`, and for all that could start a line or steer a terminal.
fn escaping(item: impl Display, also: &'static [char]) -> impl Display {
    struct Escaping<'f, 'o>(&'f mut fmt::Formatter<'o>, &'static [char]);

    impl Write for Escaping<'_, '_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().try_for_each(|letter| match letter {
                '\t' => self.0.write_char(letter),
                _ if self.1.contains(&letter) => write!(self.0, "\\{letter}"),
                _ if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') => {
                    write!(self.0, "\\u{:04x}", u32::from(letter))
                }
                _ => self.0.write_char(letter),
            })
        }
    }

    fmt::from_fn(move |out| write!(Escaping(out, also), "{item}"))
}
