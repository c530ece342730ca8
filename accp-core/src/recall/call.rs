//! The tool's definition, and the reader of its arguments: [`Recall::from_arguments`].

use core::ops::Range;

use crate::{Error, ErrorKind, Map, Number, Value, View};

macro_rules! description {
    () => {
        "Fetch what a reference such as $warm.ckpt_1 stands for, exactly; the summary beside it is only an excerpt. \
         Or give a query alone, to search all that is stored. Long answers come a page at a time: \
         the first line says what the page holds and where the next one starts."
    };
}

macro_rules! input_schema {
    () => {
        concat!(
            r#"{"type":"object","properties":{"#,
            r#""reference":{"type":"string","description":"The reference, as it was shown"},"#,
            r#""query":{"type":"string","description":"Words that a line must all hold, in any case"},"#,
            r#""path":{"type":"string","description":"JSON Pointer to a part, such as /2/payload/result"},"#,
            r#""start":{"type":"integer","minimum":0,"description":"First item, byte of a text, or match"},"#,
            r#""count":{"type":"integer","minimum":1,"description":"Most items, bytes or matches"}"#,
            "}}"
        )
    };
}

/// One call of the recall tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recall<'a> {
    /// Such as `$warm.ckpt_1`. Empty in a search of everything.
    pub reference: &'a str,
    /// The words to search for; empty to fetch. With a reference, only its value is searched.
    pub query: &'a str,
    /// A JSON Pointer (RFC 6901) into the value; empty for all of it.
    pub path: &'a str,
    /// The first item of an array or a map, the first byte of a text, or the first match.
    pub start: usize,
    /// The most items, bytes or matches wanted.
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
            query: "",
            path: "",
            start: 0,
            count: None,
        }
    }

    /// A call for the first lines, of all that is stored, that hold every word of `query`.
    pub const fn search(query: &'a str) -> Self {
        Self {
            query,
            ..Self::new("")
        }
    }

    /// Reads the arguments that a model gave. A whole number may be written `2`, `2.0` or `"2"`.
    ///
    /// Null, an empty text and a `count` of 0 mean absent: models send them for arguments that they do not use.
    pub fn from_arguments(arguments: Map<'_, 'a>) -> Result<Self, Error> {
        let mut call = Self::new("");
        for (key, value) in arguments.iter() {
            call.read_argument(key, value)
                .map_err(|error| error.about(key))?;
        }
        if call.reference.is_empty() && call.query.is_empty() {
            return Err(Error::new(ErrorKind::MissingField)
                .about("reference")
                .with_detail("give a `reference` to fetch, or a `query` to search for"));
        }
        Ok(call)
    }

    fn read_argument(&mut self, key: &str, value: Value<'_, 'a>) -> Result<(), Error> {
        let text = match value.view() {
            View::Null => return Ok(()),
            View::Text(text) if text.trim().is_empty() => return Ok(()),
            View::Text(text) | View::Reference(text) => Ok(text),
            View::Number(number) => Ok(number.as_str()),
            _ => Err(Error::new(ErrorKind::WrongType).with_detail("give one string")),
        };
        match key {
            "reference" => self.reference = text?.trim(),
            "query" => self.query = text?,
            "path" => self.path = text?,
            "start" => self.start = whole_number(text.unwrap_or_default())?,
            "count" => {
                self.count =
                    Some(whole_number(text.unwrap_or_default())?).filter(|&count| count > 0)
            }
            _ => {
                return Err(Error::new(ErrorKind::UnknownField).with_detail(
                    "the arguments are `reference`, `query`, `path`, `start` and `count`",
                ));
            }
        }
        Ok(())
    }

    /// Whether the path names no part. Models write `/` for that too.
    pub(crate) fn is_for_whole(&self) -> bool {
        matches!(self.path, "" | "/")
    }

    /// The part of `total` items, bytes or matches that is asked for.
    pub(super) fn range(&self, total: usize) -> Result<Range<usize>, Error> {
        if self.start > total {
            return Err(Error::new(ErrorKind::OutOfRange)
                .about("start")
                .with_detail("it is past the end: with `start` 0, the first line gives the size"));
        }
        let count = self.count.unwrap_or(total).max(1);
        Ok(self.start..total.min(self.start.saturating_add(count)))
    }
}

fn whole_number(text: &str) -> Result<usize, Error> {
    let text = text.trim();
    let digits = match text.split_once('.') {
        Some((digits, fraction)) if fraction.bytes().all(|digit| digit == b'0') => digits,
        _ => text,
    };
    let number = Number::new(digits).and_then(Number::to_integer::<u64>);
    number
        .map(|number| usize::try_from(number).unwrap_or(usize::MAX))
        .map_err(|_| Error::new(ErrorKind::WrongType).with_detail("give a whole number, 0 or more"))
}
