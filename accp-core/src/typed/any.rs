//! Fields that hold any value: [`Any`], [`Value`] and [`Dynamic`]. All are written by [`copy`], which
//! leads a reader into a writer.

use core::fmt;

use super::read::Kind;
use super::read::direct::DirectReader;
use super::read::tree::TreeReader;
use super::shape::Shape;
use super::text::Text;
use super::write::direct::DirectWriter;
use super::{Decode, Encode, Reader, Stop, Writer};
use crate::{Dynamic, Error, ErrorKind, Limits, Number, Value};

/// Any one value, to pass on or to read later, such as the arguments of a tool that is not yet known.
///
/// It borrows from the input where that is canonical, and from scratch where it is not.
///
/// ```
/// # use accp_core::AccpSchema;
/// use accp_core::typed::Any;
///
/// #[derive(AccpSchema)]
/// struct Call<'a> { tool_name: &'a str, arguments: Any<'a> }
/// #[derive(AccpSchema)]
/// struct Blink { times: u8 }
///
/// let (_, call) = Call::decode(b"@hub>req:tool{args:{times:3}|tool:blink}", &mut [])?;
/// assert_eq!(call.arguments.decode::<Blink>(&mut [])?.times, 3);
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Any<'a>(Source<'a>);

#[derive(Clone, Copy)]
enum Source<'a> {
    Canonical(&'a str),
    /// A decoded value or a default.
    Tree(Dynamic<'a>),
}

impl<'a> Any<'a> {
    /// Null.
    pub const NULL: Self = Self::canonical("~");

    pub(super) const fn canonical(text: &'a str) -> Self {
        Self(Source::Canonical(text))
    }

    /// Its canonical text, if it was read straight from the input.
    pub(super) const fn text(self) -> Option<&'a str> {
        match self.0 {
            Source::Canonical(text) => Some(text),
            Source::Tree(_) => None,
        }
    }

    pub(super) const fn tree(tree: Dynamic<'a>) -> Self {
        Self(Source::Tree(tree))
    }

    /// Holds `value`, as its text in `buffer`.
    pub fn new(value: &(impl Encode + ?Sized), buffer: &'a mut [u8]) -> Result<Self, Error> {
        DirectWriter::part(buffer, |writer| value.write_to(writer))
            .map(|(text, _)| Self::canonical(text))
    }

    /// Reads the value as a `T`. `scratch` takes borrowed text that has escapes.
    pub fn decode<T: Decode<'a>>(self, scratch: &'a mut [u8]) -> Result<T, Error> {
        match self.0 {
            Source::Canonical(text) => {
                DirectReader::new(text, 0, &Limits::DEFAULT, scratch).read_all(T::read_from)
            }
            Source::Tree(tree) => TreeReader::read(tree, T::read_from),
        }
    }
}

pub(super) fn reader_of(canonical: &str) -> DirectReader<'_> {
    DirectReader::new(canonical, 0, &Limits::DEFAULT, &mut [])
}

impl<'a> From<Value<'a, 'a>> for Any<'a> {
    fn from(value: Value<'a, 'a>) -> Self {
        Self::tree(Dynamic::Decoded(value))
    }
}

impl Default for Any<'_> {
    fn default() -> Self {
        Self::NULL
    }
}

impl fmt::Debug for Any<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Source::Canonical(text) => formatter.write_str(text),
            Source::Tree(Dynamic::Decoded(value)) => value.fmt(formatter),
            Source::Tree(tree) => tree.fmt(formatter),
        }
    }
}

/// Two values are equal when their canonical texts are.
impl PartialEq for Any<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.0, other.0) {
            (Source::Canonical(left), Source::Canonical(right)) => left == right,
            (Source::Canonical(text), Source::Tree(tree))
            | (Source::Tree(tree), Source::Canonical(text)) => {
                DirectWriter::matches(text, |writer| in_order(tree, writer))
            }
            (Source::Tree(left), Source::Tree(right)) => same_trees(left, right),
        }
    }
}

/// The entries of a map by rising key, the last of equal ones alone. With no room to sort in, this takes a pass each.
fn sorted_entries(map: Dynamic<'_>) -> impl Iterator<Item = (&str, Dynamic<'_>)> {
    let mut previous: Option<&str> = None;
    core::iter::from_fn(move || {
        let mut least: Option<(&str, Dynamic<'_>)> = None;
        let outcome = TreeReader::read(map, |reader| {
            reader.map(|reader, key| {
                if Some(key) > previous && least.is_none_or(|(least, _)| key <= least) {
                    least = Some((key, reader.dynamic()?));
                }
                Ok(())
            })
        });
        let (key, value) = outcome.ok().and(least)?;
        previous = Some(key);
        Some((key, value))
    })
}

fn items(array: Dynamic<'_>) -> impl Iterator<Item = Dynamic<'_>> {
    let (listed, decoded) = match array {
        Dynamic::Array(items) => (items, None),
        Dynamic::Decoded(value) => (&[][..], value.as_array().ok()),
        _ => (&[][..], None),
    };
    let decoded = decoded.into_iter().flatten().map(Dynamic::Decoded);
    listed.iter().copied().chain(decoded)
}

fn kind(tree: Dynamic<'_>) -> Option<Kind> {
    TreeReader::read(tree, |reader| Ok(reader.kind())).ok()
}

/// Writes a tree with its keys in order, for a writer that only compares and so cannot sort.
struct InOrder<'a>(Dynamic<'a>);

impl Encode for InOrder<'_> {
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        in_order(self.0, writer)
    }
}

fn in_order(tree: Dynamic<'_>, writer: &mut impl Writer) -> Result<(), Stop> {
    match kind(tree) {
        Some(Kind::Array) => writer.array(items(tree).map(InOrder)),
        Some(Kind::Map) => {
            writer.map(sorted_entries(tree).map(|(key, value)| (key, InOrder(value))))
        }
        _ => tree.write_to(writer),
    }
}

fn same_trees<'a>(left: Dynamic<'a>, right: Dynamic<'a>) -> bool {
    let scalar = |tree: Dynamic<'a>| -> Result<(bool, &'a str), Error> {
        TreeReader::read(tree, |reader| match reader.kind() {
            Kind::Null => Ok((false, "")),
            Kind::Bool => reader.bool().map(|value| (value, "")),
            Kind::Number => reader.number("").map(|number| (false, number.as_str())),
            Kind::Reference => reader.reference().map(|text| (false, text)),
            _ => reader.str().map(|text| (false, text)),
        })
    };
    let entries =
        |map: Dynamic<'a>| sorted_entries(map).map(|(key, value)| (key, Any::tree(value)));
    match kind(left) {
        left_kind if left_kind != kind(right) => false,
        Some(Kind::Array) => items(left).map(Any::tree).eq(items(right).map(Any::tree)),
        Some(Kind::Map) => entries(left).eq(entries(right)),
        _ => scalar(left) == scalar(right),
    }
}

/// Writes the value that `reader` is at. It is valid, so only the writer can fail.
pub(super) fn copy<'a, R: Reader<'a>>(
    reader: &mut R,
    writer: &mut impl Writer,
) -> Result<(), Stop> {
    match reader.kind() {
        Kind::Null => <()>::read_from(reader).map(|()| writer.null()),
        Kind::Bool => reader.bool().map(|value| writer.bool(value)),
        Kind::Number => reader.number("").map(|Number(text)| writer.number(text)),
        Kind::Reference => reader.reference().map(|text| writer.reference(text)),
        Kind::Text => reader.text("").map(|text| writer.text(text)),
        Kind::Array => {
            let mut source = reader.begin_array()?;
            let mut array = writer.begin_array()?;
            while reader.next_item(&mut source)? {
                writer.item(&mut array);
                copy(reader, writer)?;
            }
            writer.end_array(array);
            Ok(())
        }
        Kind::Map => {
            let mut source = reader.begin_map()?;
            let mut map = writer.begin_map()?;
            let mut previous: Option<Text<'a>> = None;
            let mut is_sorted = true;
            while let Some(key) = reader.next_key(&mut source)? {
                is_sorted &= previous.is_none_or(|previous| previous.compare(key).is_lt());
                previous = Some(key);
                writer.key(&mut map, key);
                copy(reader, writer)?;
            }
            writer.end_map(map, is_sorted);
            Ok(())
        }
    }
}

impl Encode for Any<'_> {
    const SHAPE: Shape = Shape::Any;

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        match self.0 {
            Source::Canonical(text) if writer.canonical(text) => Ok(()),
            Source::Canonical(text) => copy(&mut reader_of(text), writer),
            Source::Tree(tree) => tree.write_to(writer),
        }
    }
}

impl<'de: 'a, 'a> Decode<'de> for Any<'a> {
    fn read_from<R: Reader<'de>>(reader: &mut R) -> Result<Self, Stop> {
        reader.any()
    }
}

impl Encode for Value<'_, '_> {
    const SHAPE: Shape = Shape::Any;

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        TreeReader::read(Dynamic::Decoded(*self), |reader| Ok(copy(reader, writer)))
            .unwrap_or(Err(Stop(())))
    }
}

/// It is read only from a value that is already decoded, and cannot have a default.
impl<'de: 'a, 'a> Decode<'de> for Value<'a, 'a> {
    fn read_from<R: Reader<'de>>(reader: &mut R) -> Result<Self, Stop> {
        let Dynamic::Decoded(value) = reader.dynamic()? else {
            return Err(reader.fail(Error::new(ErrorKind::MissingField)));
        };
        Ok(value)
    }
}

/// [`Dynamic::Json`] is written only through a draft.
impl Encode for Dynamic<'_> {
    const SHAPE: Shape = Shape::Any;

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        match *self {
            Self::Null => ().write_to(writer),
            Self::Bool(value) => value.write_to(writer),
            Self::Signed(value) => value.write_to(writer),
            Self::Unsigned(value) => value.write_to(writer),
            Self::F32(value) => value.write_to(writer),
            Self::F64(value) => value.write_to(writer),
            Self::Number(number) => number.write_to(writer),
            Self::Text(text) => text.write_to(writer),
            Self::Reference(text) => super::Reference::new(text)
                .map_err(|error| writer.fail(error))?
                .write_to(writer),
            Self::Array(items) => writer.array(items),
            Self::Map(entries) => writer.map(entries.iter().map(|(key, value)| (*key, value))),
            Self::Decoded(value) => value.write_to(writer),
            Self::Json(json) => writer.json(json),
        }
    }
}

/// It is read only from a value that is already decoded.
impl<'de: 'a, 'a> Decode<'de> for Dynamic<'a> {
    fn read_from<R: Reader<'de>>(reader: &mut R) -> Result<Self, Stop> {
        reader.dynamic()
    }
}
