//! The tool with which a model expands a reference, a page at a time.

use core::ops::Range;

use super::engine::{Engine, Loan, Session, plain};
use super::records::Table;
use super::room::{Room, Text, damaged, valid_start};
use super::store::Store;
use super::values::Found;
use crate::{Builder, Document, Error, ErrorKind, Form, Map, Value, View};

/// The room kept for a page's first line, and the least that is left for the page.
const HEADING_BYTES: usize = 128;
const MIN_OUTPUT_BYTES: usize = 2 * HEADING_BYTES;

macro_rules! description {
    () => {
        "Fetch what a reference such as $warm.ckpt_1 stands for, exactly. The summary beside a reference is only an \
         excerpt, and its lists do not line up with each other. Long values come a page at a time: \
         the first line says what the page holds and where the next one starts."
    };
}

macro_rules! input_schema {
    () => {
        concat!(
            r#"{"type":"object","properties":{"#,
            r#""reference":{"type":"string","description":"Such as $warm.ckpt_1"},"#,
            r#""path":{"type":"string","description":"JSON Pointer to a part, such as /2/payload/result"},"#,
            r#""start":{"type":"integer","minimum":0,"description":"First item, or first byte of a text"},"#,
            r#""count":{"type":"integer","minimum":1,"description":"Most items or bytes to fetch"}"#,
            r#"},"required":["reference"]}"#
        )
    };
}

/// One call of the recall tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recall<'a> {
    /// Such as `$warm.ckpt_1`.
    pub reference: &'a str,
    /// A JSON Pointer (RFC 6901) into the value; empty for all of it.
    pub path: &'a str,
    /// The first item of an array or a map, or the first byte of a text.
    pub start: usize,
    /// The most items or bytes wanted.
    pub count: Option<usize>,
}

impl<'a> Recall<'a> {
    /// The tool's name.
    pub const NAME: &'static str = "accp_recall";
    /// What the model is told of the tool.
    pub const DESCRIPTION: &'static str = description!();
    /// The JSON Schema of the tool's arguments.
    pub const INPUT_SCHEMA: &'static str = input_schema!();
    /// All three as JSON, under the keys `name`, `description` and `inputSchema`.
    pub const DEFINITION: &'static str = concat!(
        r#"{"name":"accp_recall","description":""#,
        description!(),
        r#"","inputSchema":"#,
        input_schema!(),
        "}"
    );

    /// A call for the start of the whole value.
    pub const fn new(reference: &'a str) -> Self {
        Self {
            reference,
            path: "",
            start: 0,
            count: None,
        }
    }

    /// Reads the arguments that a model gave. Null means absent.
    pub fn from_arguments(arguments: Map<'_, 'a>) -> Result<Self, Error> {
        let reference: Value<'_, 'a> = arguments.require("reference")?;
        let reference: Result<&str, Error> =
            reference.as_reference().or_else(|_| reference.as_str());
        let mut call: Self = Self::new(reference.map_err(|error| error.about("reference"))?);
        for (key, value) in arguments.iter().filter(|(_, value)| !value.is_null()) {
            match key {
                "reference" => Ok(()),
                "path" => value.as_str().map(|path| call.path = path),
                "start" => value.as_integer().map(|start| call.start = start),
                "count" => value.as_integer().map(|count| call.count = Some(count)),
                _ => Err(Error::new(ErrorKind::UnknownField)),
            }
            .map_err(|error| error.about(key))?;
        }
        Ok(call)
    }

    /// The part of `total` items or bytes that is asked for.
    fn range(&self, total: usize) -> Result<Range<usize>, Error> {
        if self.start > total {
            return Err(Error::new(ErrorKind::OutOfRange)
                .about("start")
                .with_detail("it is past the value's end"));
        }
        Ok(self.start
            ..total.min(
                self.start
                    .saturating_add(self.count.unwrap_or(total).max(1)),
            ))
    }
}

/// One page of the recall tool's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recalled<'o> {
    /// What to give the model: a line that says what the page holds, then `content`.
    pub text: &'o str,
    /// A text's own bytes, or else a lone value in the compact form.
    pub content: &'o str,
    /// How many items or bytes the whole has.
    pub total: usize,
    /// The `start` of the next page.
    pub next: Option<usize>,
    /// Whether the item at `start` is too large for a page, so that it must be fetched by its path. For a map,
    /// `content` is then its key.
    pub is_too_large: bool,
}

/// What a page holds.
struct Page {
    unit: &'static str,
    range: Range<usize>,
    total: usize,
    len: usize,
    is_too_large: bool,
}

impl<S: Store> Session<S> {
    /// Answers a call of the recall tool with as much as fits `out`, which has at least 256 bytes.
    ///
    /// References inside the value are left as they are. [`Policy::allows`](super::Policy::allows) is asked first.
    pub fn recall<'o>(
        &mut self,
        loan: Loan<'_>,
        call: &Recall<'_>,
        out: &'o mut [u8],
    ) -> Result<Recalled<'o>, Error> {
        if out.len() < MIN_OUTPUT_BYTES {
            return Err(Error::new(ErrorKind::OutputTooSmall).needing(MIN_OUTPUT_BYTES));
        }
        let Page {
            unit,
            range: Range { start, end },
            total,
            len,
            is_too_large,
        } = self.run(loan, |engine, mut room| {
            engine.settle(room.again())?;
            engine.recall(call, &mut out[HEADING_BYTES..], room)
        })?;
        let next: Option<usize> = (end < total).then_some(end);
        let mut heading: Text<'_> = Text::new(&mut out[..HEADING_BYTES]);
        match (is_too_large, len) {
            (false, _) => heading.show(format_args!("{unit} {start} to {end} of {total}")),
            (true, 0) => heading.show(format_args!(
                "item {start} of {total} is too large: add /{start} to the path"
            )),
            (true, _) => heading.show(format_args!(
                "item {start} of {total} is too large: add / and this key to the path"
            )),
        }
        if let Some(next) = next {
            heading.show(format_args!("; next start: {next}"));
        }
        heading.push("\n");
        let heading_len: usize = heading.as_bytes()?.len();
        out.copy_within(HEADING_BYTES..HEADING_BYTES + len, heading_len);
        let text: &'o str = super::room::stored_text(&out[..heading_len + len])?;
        Ok(Recalled {
            text,
            content: &text[heading_len..],
            total,
            next,
            is_too_large,
        })
    }
}

impl Engine<'_, '_> {
    fn recall(
        &mut self,
        call: &Recall<'_>,
        out: &mut [u8],
        mut room: Room<'_>,
    ) -> Result<Page, Error> {
        let found: Found = self.locate(call.reference, true, room.again())?;
        if let (Found::Text { id }, "") = (found, call.path) {
            let total: usize = self
                .store
                .read(Table::ValueText.key(id), call.start, out)?
                .ok_or_else(damaged)?;
            return text_page(call, total, out);
        }
        let mut source: Text<'_> = Text::new(room.share(3));
        self.write_found(found, &mut source, room.again())?;
        let document: Document<'_, '_> = room.half().document(plain(), source.as_bytes()?)?;
        let value: Value<'_, '_> = super::pointer::follow(document.root(), call.path)?;
        let text: &str = match value.view() {
            View::Array(array) => {
                return item_page(
                    call,
                    array.iter().map(|item| (None, item)),
                    false,
                    out,
                    room,
                );
            }
            View::Map(map) => {
                return item_page(
                    call,
                    map.iter().map(|(key, item)| (Some(key), item)),
                    true,
                    out,
                    room,
                );
            }
            View::Text(text) | View::Reference(text) => text,
            _ => room.keep(|text| text.fill(|to| value.write_json(to)))?,
        };
        text_page(
            call,
            super::store::copy_record(text.as_bytes(), call.start, out),
            out,
        )
    }
}

/// The page of whole characters among the bytes that `out` holds from `call.start` on.
fn text_page(call: &Recall<'_>, total: usize, out: &mut [u8]) -> Result<Page, Error> {
    let asked: Range<usize> = call.range(total)?;
    let held: &[u8] = &out[..out.len().min(total - asked.start)];
    let skipped: usize = held.iter().take_while(|&&byte| byte & 0xC0 == 0x80).count();
    let whole: &str = valid_start(&held[skipped..]);
    let len: usize = whole
        .floor_char_boundary(asked.len())
        .max(whole.ceil_char_boundary(1));
    out.copy_within(skipped..skipped + len, 0);
    let start: usize = asked.start + skipped;
    Ok(Page {
        unit: "bytes",
        range: start..start + len,
        total,
        len,
        is_too_large: false,
    })
}

fn item_page<'t, 'a: 't>(
    call: &Recall<'_>,
    items: impl ExactSizeIterator<Item = (Option<&'a str>, Value<'t, 'a>)> + Clone,
    is_map: bool,
    out: &mut [u8],
    mut room: Room<'_>,
) -> Result<Page, Error> {
    let total: usize = items.len();
    let asked: Range<usize> = call.range(total)?;
    let items = items.skip(asked.start).take(asked.len());
    // Tables often halve JSON, so start from twice what JSON would fit, and shrink.
    let sizes = items.clone().map(|(key, item)| {
        key.map_or(0, str::len) + super::room::full_len(item.write_json(&mut [])).unwrap_or(0)
    });
    let running = sizes.scan(0, |sum: &mut usize, size| {
        Some(core::mem::replace(sum, *sum + size) + size)
    });
    let mut count: usize = running.take_while(|&sum| sum <= 2 * out.len()).count();
    let mut text: Text<'_> = Text::new(out);
    while count > 0 || asked.is_empty() {
        room.again().write_built(
            plain(),
            Form::Compact,
            &mut text,
            |builder: &mut Builder<'_>| {
                if is_map {
                    builder.begin_map()
                } else {
                    builder.begin_array()
                };
                for (key, item) in items.clone().take(count) {
                    if let Some(key) = key {
                        builder.key(key);
                    }
                    builder.value(item);
                }
                builder.end();
            },
        )?;
        if text.fits() {
            let range: Range<usize> = asked.start..asked.start + count;
            return Ok(Page {
                unit: "items",
                range,
                total,
                len: text.len(),
                is_too_large: false,
            });
        }
        count = count * 3 / 4;
        text.clear();
    }
    if let Some((Some(key), _)) = items.clone().next() {
        text.show(super::pointer::step(key));
    }
    let len: usize = if text.fits() { text.len() } else { 0 };
    Ok(Page {
        unit: "items",
        range: asked.start..asked.start + 1,
        total,
        len,
        is_too_large: true,
    })
}
