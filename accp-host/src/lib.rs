//! ACCP on a host with `std`: buffers that grow by themselves, a real tokenizer, schema files and durable sessions.
//!
//! ```
//! use accp_core::{Codec, Form};
//! use accp_host::Workspace;
//!
//! let codec = Codec::new();
//! let mut workspace = Workspace::new();
//! let json = br#"[{"id":1,"name":"Desk lamp"},{"id":2,"name":"Shelf, oak"}]"#;
//! assert_eq!(workspace.json_to_value(&codec, json, Form::Compact)?, "[{id,name}\n1,Desk lamp\n2,\"Shelf, oak\"]");
//! # Ok::<(), accp_core::Error>(())
//! ```

mod strings;
#[cfg(feature = "tokenizer")]
mod tokenizer;
mod workspace;

pub mod contract;
pub mod schemas;
pub mod session;

pub use accp_fold as fold;
pub use session::{MemoryStore, Message, Session};
pub use strings::{from_str, to_frame_string, to_string};
#[cfg(feature = "tokenizer")]
pub use tokenizer::{Cost, Savings, count_o200k_tokens};
pub use workspace::{Buffers, Workspace};

/// A short text that teaches a model to read compact frames.
pub const PRIMER: &str = include_str!("primer.txt");

#[cfg(all(doctest, feature = "durable", feature = "tokenizer"))]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;

    #[doc = include_str!("../../docs/rust.md")]
    struct Rust;

    #[doc = include_str!("../../docs/sessions.md")]
    struct Sessions;

    #[doc = include_str!("../../docs/store.md")]
    struct Store;

    #[doc = include_str!("../../docs/sidecar.md")]
    struct Sidecar;
}
