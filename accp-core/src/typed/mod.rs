//! Rust types as messages: the traits behind `#[derive(AccpSchema)]`, and the types that fields may hold.
//!
//! A derived type is written straight into a slice and read straight from the input, with no nodes
//! and no heap. Start at [`AccpSchema`] for a frame, and at [`Encode`] and [`Decode`] for a value.
//!
//! ```
//! use accp_core::{AccpSchema, Header, Intent};
//!
//! #[derive(AccpSchema, Debug, PartialEq)]
//! #[accp(code = "IR", name = "incident_report", version = 1, profile = "generic")]
//! struct Incident<'a> {
//!     #[accp(abbrev = "sev", default = "medium")]
//!     severity: &'a str,
//!     #[accp(abbrev = "svc")]
//!     affected_service: &'a str,
//!     owner: Option<&'a str>,
//!     #[accp(default = "open")]
//!     status: Status,
//! }
//!
//! #[derive(AccpSchema, Debug, PartialEq)]
//! #[accp(rename_all = "snake_case")]
//! enum Status {
//!     Open,
//!     Resolved,
//! }
//!
//! let incident = Incident { severity: "high", affected_service: "\"db\"", owner: None, status: Status::Open };
//! let mut out = [0; 96];
//! let len = incident.encode(&Header::new("ops", Intent::Esc, "page"), &mut out)?;
//! assert_eq!(&out[..len], br#"@ops>esc:page{owner:~|schema:IR|sev:high|svc:"\"db\""}"#);
//!
//! let mut scratch = [0; 16];
//! let (header, decoded) = Incident::decode(&out[..len], &mut scratch)?;
//! assert_eq!((header.agent_id, decoded), ("ops", incident));
//! # Ok::<(), accp_core::Error>(())
//! ```

// Derived code drives a `Reader` (in `read`) or a `Writer` (in `write`) through `support`. The impls
// for the types that fields hold are in `fields`.
mod any;
pub(crate) mod base64;
mod decimal;
#[doc(hidden)]
pub mod described;
mod digits;
mod fields;
#[cfg(feature = "alloc")]
mod json_schema;
mod outline;
mod read;
mod schema;
mod shape;
mod size;
mod text;
mod timestamp;
mod write;

pub use any::Any;
pub use decimal::Decimal;
pub use fields::bytes::Bytes;
pub use fields::reference::Reference;
pub use outline::JsonSchema;
pub use read::frame::decode_header;
pub use read::{Decode, Reader};
pub use schema::AccpSchema;
pub use size::{max_envelope_len, max_route_len};
pub use timestamp::Timestamp;
#[cfg(all(feature = "alloc", feature = "serde"))]
pub(crate) use write::builder::copy_onto_tape;
pub use write::{Encode, Writer};

/// Proof that a [`Reader`] or a [`Writer`] holds an error. Its `fail` makes one.
#[derive(Debug)]
pub struct Stop(());

mod sealed {
    pub trait Sealed {}
}

/// What derived code calls. None of it is stable.
#[doc(hidden)]
pub mod support {
    pub use super::base64::decode as decode_base64;
    pub use super::fields::bytes::read_bytes;
    #[cfg(feature = "alloc")]
    pub use super::fields::heap::owned_text;
    pub use super::fields::keys::{ByInteger, Inside, Own, ReadBy, WriteBy};
    pub use super::outline::{Member, Named, Object, Outline};
    pub use super::read::composite::*;
    pub use super::read::derived::*;
    pub use super::read::direct::DirectReader;
    pub use super::read::frame::decode_frame_or_value;
    pub use super::read::payload::{Payload, PayloadKeys};
    pub use super::read::quick::{Ahead, Quick, convert};
    pub use super::shape::{Shape, number};
    pub use super::size::{largest, sum};
    pub use super::text::Text;
    pub use super::write::direct::{DirectWriter, Open};
    pub use super::write::merging::{flatten, flatten_into_payload};
    pub use super::write::written;
}
