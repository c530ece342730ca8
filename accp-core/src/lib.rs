//! The Agent Context Compression Protocol: messages as short text frames, and back without loss.
//!
//! This crate is `no_std` and never allocates. The caller lends every buffer, and decoded text is
//! borrowed from the input. Start with [`Codec`] to read, and with [`Builder`] to write.
//!
//! ```
//! use accp_core::{Codec, Form, Node};
//!
//! let json = br#"{"agent_id":"planner","intent":"req","operation":"schedule",
//!                 "payload":{"priority":"high","who":"@dev_team","points":5}}"#;
//! let (codec, mut nodes, mut scratch, mut out) = (Codec::new(), [Node::EMPTY; 32], [0; 64], [0; 128]);
//!
//! let len = codec.draft_json(json, &mut nodes, &mut scratch)?.write(Form::Canonical, &mut out)?;
//! assert_eq!(&out[..len], b"@planner>req:schedule{points:5|pri:high|who:@dev_team}");
//!
//! let frame = codec.decode(&out[..len], &mut nodes, &mut scratch)?;
//! assert_eq!(frame.payload().require("priority")?.as_str()?, "high");
//! assert_eq!(frame.payload().require("points")?.as_integer::<u8>()?, 5);
//! # Ok::<(), accp_core::Error>(())
//! ```

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;
// Derived code names this crate, also when it stands inside it.
extern crate self as accp_core;

mod digits;
mod error;
mod error_code;
mod error_kind;
mod error_subject;
mod float;
mod limits;
mod message;
mod registry;
mod text;
mod tokens;
mod wire;

pub mod adapter;
#[doc(hidden)]
pub mod excerpt;
pub mod profile;
#[doc(hidden)]
pub mod raw;
pub mod recall;
#[cfg(feature = "serde")]
pub mod serde;
pub mod session;
pub mod typed;

#[cfg(feature = "derive")]
pub use accp_derive::AccpSchema;
pub use accp_schemas::{Field, Schema};
pub use error::Error;
pub use error_code::ErrorCode;
pub use error_kind::ErrorKind;
/// The bounded text, lists and maps that fields may hold.
pub use heapless;
pub use limits::Limits;
pub use message::builder::Builder;
pub use message::codec::Codec;
pub use message::draft::Draft;
pub use message::dynamic::Dynamic;
pub use message::envelope::{Envelope, PartialEnvelope};
pub use message::frame::Frame;
pub use message::header::Header;
pub use message::intent::Intent;
pub use registry::Registry;
pub use registry::abbreviations::abbreviations;
pub use registry::entry::RegisteredSchema;
pub use registry::hash::RegistryHash;
pub use registry::owned::RegistryBuffer;
pub use typed::AccpSchema;
pub use wire::collections::{Array, Entries, Items, Map};
pub use wire::needs::Needs;
pub use wire::node::Node;
pub use wire::number::Number;
pub use wire::position::Position;
pub use wire::scan::scanner_name;
#[doc(hidden)]
pub use wire::skip::Nesting;
pub use wire::stream::{StreamBuffer, StreamReader};
pub use wire::value::{Document, Value, View};
pub use wire::write::{Form, KeyOrder};

#[cfg(doctest)]
#[doc = include_str!("../../docs/derive.md")]
struct DeriveManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/profiles.md")]
struct ProfilesManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/serde.md")]
struct SerdeManual;
