//! Encodes any `Serialize` type and decodes any `Deserialize` type, with serde_json's data model and no heap.
//!
//! ```
//! use accp_core::serde::{draft_frame, from_payload};
//! use accp_core::{Codec, Form, Header, Intent, Node};
//!
//! #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
//! struct Job<'a> {
//!     priority: &'a str,
//!     note: &'a str,
//!     retries: Option<u8>,
//! }
//!
//! let job = Job { priority: "high", note: "say \"hi\"", retries: None };
//! let (codec, mut nodes, mut scratch, mut out) = (Codec::new(), [Node::EMPTY; 16], [0; 64], [0; 64]);
//! let header = Header::new("planner", Intent::Req, "run");
//!
//! let len = draft_frame(&codec, &header, &job, &mut nodes, &mut scratch)?.write(Form::Canonical, &mut out)?;
//! assert_eq!(&out[..len], br#"@planner>req:run{note:"say \"hi\""|pri:high|retries:~}"#);
//!
//! let frame = codec.decode(&out[..len], &mut nodes, &mut scratch)?;
//! assert_eq!(from_payload::<Job>(&frame)?, job);
//! # Ok::<(), accp_core::serde::SerdeError>(())
//! ```

mod de;
mod de_key;
mod error;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub mod field;
mod framed;
mod json_number;
mod number;
mod scalars;
mod ser;
mod ser_key;
mod typed;
mod values;

use serde::{Deserialize, Serialize};

pub use error::SerdeError;
pub use framed::Framed;

use crate::{Builder, Codec, Draft, Frame, Header, Node, Value};

/// Readies a frame whose payload is `payload`: a struct, a map, or anything else that serializes as a map.
pub fn draft_frame<'a, T: Serialize + ?Sized>(
    codec: &Codec<'a>,
    header: &Header<'a>,
    payload: &T,
    nodes: &'a mut [Node],
    scratch: &'a mut [u8],
) -> Result<Draft<'a>, SerdeError> {
    Ok(build(payload, nodes, scratch)?.finish_frame(codec, header)?)
}

/// Readies a lone value.
pub fn draft_value<'a, T: Serialize + ?Sized>(
    codec: &Codec<'_>,
    value: &T,
    nodes: &'a mut [Node],
    scratch: &'a mut [u8],
) -> Result<Draft<'a>, SerdeError> {
    Ok(build(value, nodes, scratch)?.finish_value(codec)?)
}

fn build<'a, T: Serialize + ?Sized>(
    value: &T,
    nodes: &'a mut [Node],
    scratch: &'a mut [u8],
) -> Result<Builder<'a>, SerdeError> {
    let mut builder = Builder::new(nodes, scratch);
    value
        .serialize(ser::Serializer::new(&mut builder))
        .map(|()| builder)
}

/// Reads a frame's payload, with its full keys and its defaults restored.
pub fn from_payload<'a, T: Deserialize<'a>>(frame: &Frame<'_, 'a>) -> Result<T, SerdeError> {
    from_value(frame.payload().as_value())
}

/// Reads a lone value, or any part of a message.
pub fn from_value<'a, T: Deserialize<'a>>(value: Value<'_, 'a>) -> Result<T, SerdeError> {
    de::read_type(value)
}

impl Builder<'_> {
    /// Adds any `Serialize` value.
    pub fn serialize<T: Serialize + ?Sized>(&mut self, value: &T) -> &mut Self {
        match value.serialize(ser::Serializer::new(self)) {
            Ok(()) => self,
            Err(error) => self.fail(error.into()),
        }
    }
}
