//! Pages of a text, by bytes, and of a value, by items. Entered by [`page_text`] and [`page_value`].

use core::fmt;
use core::ops::Range;

use super::call::Recall;
use super::pointer;
use crate::text::{Text, full_len, stored_text, valid_start};
use crate::{Builder, Codec, Error, ErrorKind, Form, KeyOrder, Limits, Node, Value, View};

/// The room kept for a page's first line.
const HEADING_BYTES: usize = 128;
/// The least that a buffer for a page must hold.
pub const MIN_PAGE_BYTES: usize = 2 * HEADING_BYTES;

/// One page of the recall tool's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recalled<'o> {
    /// What to give the model: a line that says what the page holds, then `content`.
    pub text: &'o str,
    /// A text's own bytes, a lone value in the compact form, or a search's lines.
    pub content: &'o str,
    /// How many items, bytes or matches the whole has.
    pub total: usize,
    /// The `start` of the next page.
    pub next: Option<usize>,
    /// Whether the item at `start` is too large for a page, so that it must be fetched by its path. For a map,
    /// `content` is then its key.
    pub is_too_large: bool,
}

/// The part of `out` that a page's content is written to, before [`Page::finish`] puts the heading in front.
pub(super) fn content_area(out: &mut [u8]) -> Result<&mut [u8], Error> {
    if out.len() < MIN_PAGE_BYTES {
        return Err(Error::new(ErrorKind::OutputTooSmall).needing(MIN_PAGE_BYTES));
    }
    Ok(&mut out[HEADING_BYTES..])
}

/// What a page counts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Bytes,
    Items,
    /// One item that no page can hold.
    LargeItem,
    Matches,
}

/// What has been written to the content area.
pub(super) struct Page {
    pub(super) unit: Unit,
    pub(super) range: Range<usize>,
    pub(super) total: usize,
    pub(super) len: usize,
}

impl Page {
    pub(super) fn finish(self, out: &mut [u8]) -> Result<Recalled<'_>, Error> {
        let next = (self.range.end < self.total).then_some(self.range.end);
        let mut heading = Text::new(&mut out[..HEADING_BYTES]);
        heading.show(&self);
        if let Some(next) = next {
            heading.show(format_args!("; next start: {next}"));
        }
        heading.push("\n");
        let heading_len = heading.as_str()?.len();
        out.copy_within(HEADING_BYTES..HEADING_BYTES + self.len, heading_len);
        let text = stored_text(&out[..heading_len + self.len])?;
        Ok(Recalled {
            text,
            content: &text[heading_len..],
            total: self.total,
            next,
            is_too_large: self.unit == Unit::LargeItem,
        })
    }
}

impl fmt::Display for Page {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            range: Range { start, end },
            total,
            ..
        } = self;
        match self.unit {
            Unit::Bytes => write!(out, "bytes {start} to {end} of {total}"),
            Unit::Items => write!(out, "items {start} to {end} of {total}"),
            Unit::LargeItem if self.len == 0 => write!(
                out,
                "item {start} of {total} is too large: add /{start} to the path"
            ),
            Unit::LargeItem => write!(
                out,
                "item {start} of {total} is too large: add / and this key to the path"
            ),
            Unit::Matches if *total == 0 => {
                out.write_str("no line has every word: try fewer or shorter words")
            }
            Unit::Matches => write!(out, "matches {start} to {end} of {total}"),
        }
    }
}

/// The page of `text` that `call` asks for, in `out`. A text has no parts, so a path is an error.
pub fn page_text<'o>(
    call: &Recall<'_>,
    text: &str,
    out: &'o mut [u8],
) -> Result<Recalled<'o>, Error> {
    if !call.is_for_whole() {
        return Err(Error::new(ErrorKind::ReferenceNotFound)
            .about(call.path)
            .with_detail("this is a text, which has no parts: leave `path` out"));
    }
    page_read(call, out, |area| {
        let rest = text.as_bytes().get(call.start..).unwrap_or_default();
        let len = rest.len().min(area.len());
        area[..len].copy_from_slice(&rest[..len]);
        Ok(text.len())
    })
}

/// A page of a text that is kept elsewhere. `read` copies what fits from `call.start` on, and returns the whole length.
pub(crate) fn page_read<'o>(
    call: &Recall<'_>,
    out: &'o mut [u8],
    read: impl FnOnce(&mut [u8]) -> Result<usize, Error>,
) -> Result<Recalled<'o>, Error> {
    let area = content_area(out)?;
    let total = read(area)?;
    let asked = call.range(total)?;
    let held = &area[..area.len().min(total - asked.start)];
    // A start inside a character moves on to the next: UTF-8's later bytes are 0x80 to 0xBF.
    let skipped = held
        .iter()
        .take_while(|byte| matches!(byte, 0x80..=0xBF))
        .count();
    let whole = valid_start(&held[skipped..]);
    // At least one character, so that paging always advances.
    let len = whole
        .floor_char_boundary(asked.len())
        .max(whole.ceil_char_boundary(1));
    area.copy_within(skipped..skipped + len, 0);
    let start = asked.start + skipped;
    Page {
        unit: Unit::Bytes,
        range: start..start + len,
        total,
        len,
    }
    .finish(out)
}

/// The page that `call` asks for of the part of `root` at its path: a container's items in the compact form, or else
/// bytes of text.
///
/// `nodes` and `scratch` hold one page's items while they are written. Either may be reported as too small.
pub fn page_value<'o>(
    call: &Recall<'_>,
    root: Value<'_, '_>,
    nodes: &mut [Node],
    scratch: &mut [u8],
    out: &'o mut [u8],
) -> Result<Recalled<'o>, Error> {
    let value = pointer::follow(root, call.path)?;
    let call = &Recall { path: "", ..*call };
    let area = content_area(out)?;
    let page = match value.view() {
        View::Array(array) => {
            let items = array.iter().map(|item| (None, item));
            page_items(call, items, false, nodes, scratch, area)?
        }
        View::Map(map) => {
            let items = map.iter().map(|(key, item)| (Some(key), item));
            page_items(call, items, true, nodes, scratch, area)?
        }
        _ => return page_text(call, pointer::scalar_text(value).unwrap_or_default(), out),
    };
    page.finish(out)
}

fn page_items<'t, 'a: 't>(
    call: &Recall<'_>,
    items: impl ExactSizeIterator<Item = (Option<&'a str>, Value<'t, 'a>)> + Clone,
    is_map: bool,
    nodes: &mut [Node],
    scratch: &mut [u8],
    area: &mut [u8],
) -> Result<Page, Error> {
    let total = items.len();
    let asked = call.range(total)?;
    let items = items.skip(asked.start).take(asked.len());
    let page = |unit, count, len| Page {
        unit,
        range: asked.start..asked.start + count,
        total,
        len,
    };

    // Tables often halve JSON, so start from twice what JSON would fit, and shrink.
    let mut json_len = 0;
    let mut count = items
        .clone()
        .take_while(|(key, item)| {
            json_len += key.map_or(0, str::len) + full_len(item.write_json(&mut [])).unwrap_or(0);
            json_len <= 2 * area.len()
        })
        .count();
    let codec = Codec::new().with_limits(
        Limits::DEFAULT
            .with_size(usize::MAX)
            .with_expanded_size(usize::MAX),
    );
    while count > 0 || asked.is_empty() {
        let mut write = |order| {
            let mut builder = Builder::new(nodes, scratch);
            if is_map {
                builder.begin_map();
            } else {
                builder.begin_array();
            }
            for (key, item) in items.clone().take(count) {
                if let Some(key) = key {
                    builder.key(key);
                }
                builder.value(item);
            }
            builder.end();
            full_len(
                builder
                    .finish_value(&codec.with_key_order(order))?
                    .write(Form::Compact, area),
            )
        };
        // The value has the order that its store chose. Only sorting can settle a repeated key.
        let len = match write(KeyOrder::Source) {
            Err(error) if error.kind() == ErrorKind::RepeatedKey => write(KeyOrder::Sorted)?,
            len => len?,
        };
        if len <= area.len() {
            return Ok(page(Unit::Items, count, len));
        }
        count = count * 3 / 4;
    }

    let mut step = Text::new(area);
    if let Some((Some(key), _)) = items.clone().next() {
        step.show(pointer::step(key));
    }
    Ok(page(
        Unit::LargeItem,
        1,
        if step.fits() { step.len() } else { 0 },
    ))
}
