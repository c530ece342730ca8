//! A derived type's field that is marked `#[accp(serde)]`: [`write_with`] and [`read_with`] pass it to
//! serde through a tape on the heap.

use alloc::vec;

pub use serde::de::DeserializeOwned;
pub use serde::{Deserialize, Serialize};

use super::SerdeError;
use super::ser::Serializer;
use crate::typed::{self, Encode, Reader, Stop, Writer};
use crate::{Builder, Codec, Error, ErrorKind, Node, Value};

/// Enough for an address or a small map, which then takes one pass.
const FIRST_NODES: usize = 32;
const FIRST_SCRATCH: usize = 256;

/// Calls `fill` until the tape has room for its value, and then lends that to `take`.
fn with_tape<C, T>(
    context: &mut C,
    mut fill: impl FnMut(&mut C, &mut Builder<'_>) -> Result<(), Stop>,
    take: impl FnOnce(&mut C, Result<Value<'_, '_>, Error>) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let mut node_count = FIRST_NODES;
    let mut scratch_len = FIRST_SCRATCH;
    loop {
        let mut nodes = vec![Node::EMPTY; node_count];
        let mut scratch = vec![0; scratch_len];
        let mut builder = Builder::new(&mut nodes, &mut scratch);
        fill(context, &mut builder)?;
        let error = match builder.finish_value(&Codec::new()) {
            Ok(draft) => {
                return take(
                    context,
                    draft.lone_value().ok_or(ErrorKind::Internal.into()),
                );
            }
            Err(error) => error,
        };
        match (error.kind(), error.needed()) {
            (ErrorKind::NodesTooFew, Some(needed)) if needed > node_count => node_count = needed,
            (ErrorKind::ScratchTooSmall, Some(needed)) if needed > scratch_len => {
                scratch_len = needed
            }
            _ => return take(context, Err(error)),
        }
    }
}

/// An [`Error`] has no room for the type's own words beside the field's path.
fn without_reason(error: SerdeError) -> Error {
    match error.reason() {
        Some(_) => error.error().with_detail("its serde impl refuses it"),
        None => *error.error(),
    }
}

/// Writes what `serialize` does.
pub fn write_with<W: Writer>(
    writer: &mut W,
    serialize: impl Fn(Serializer<'_, '_>) -> Result<(), SerdeError>,
) -> Result<(), Stop> {
    let fill = |writer: &mut W, builder: &mut Builder<'_>| {
        serialize(Serializer::new(builder)).map_err(|error| writer.fail(without_reason(error)))
    };
    with_tape(writer, fill, |writer, value| {
        value.map_err(|error| writer.fail(error))?.write_to(writer)
    })
}

/// Reads one value with `deserialize`.
pub fn read_with<'a, R: Reader<'a>, T>(
    reader: &mut R,
    deserialize: impl FnOnce(Value<'_, '_>) -> Result<T, SerdeError>,
) -> Result<T, Stop> {
    let start = reader.mark();
    let fill = |reader: &mut R, builder: &mut Builder<'_>| {
        reader.rewind(start);
        typed::copy_onto_tape(reader, builder)
    };
    with_tape(reader, fill, |reader, value| {
        let outcome = value.and_then(|value| deserialize(value).map_err(without_reason));
        outcome.map_err(|error| reader.fail(error))
    })
}

/// Reads a type by its own impl.
pub fn read<'a, T: DeserializeOwned>(reader: &mut impl Reader<'a>) -> Result<T, Stop> {
    read_with(reader, |value| super::from_value(value))
}
