//! The ACP block sidecar, `<session>.acp.json`: how a session's summaries are published for other programs.
//!
//! ```
//! use accp_host::contract::{Block, Sidecar, Writer};
//!
//! let mut writer = Writer::new(Vec::new())?;
//! writer.push(&Block::new(1, 1, "The user asked for a window seat.", 412, 1_714_000_000_000))?;
//! let file = writer.finish()?;
//!
//! let sidecar = Sidecar::parse(&file)?;
//! assert_eq!(sidecar.producer.unwrap().name, accp_host::contract::PRODUCER_NAME);
//! assert_eq!(sidecar.blocks[0].block_id, "b1");
//! # Ok::<(), std::io::Error>(())
//! ```

mod block;
#[cfg(feature = "durable")]
pub(crate) mod file;
mod producer;
mod reader;
mod writer;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use block::{Block, Generation, block_id};
pub use producer::Producer;
pub use reader::Sidecar;
pub use writer::Writer;
#[cfg(feature = "durable")]
pub(crate) use writer::block_number;

/// The `schemaVersion` that is written, and that a file without one has.
pub const SCHEMA_VERSION: u64 = 1;

/// The name in the `producer` of our files.
pub const PRODUCER_NAME: &str = "accp";

/// How a sidecar's file name ends.
pub const SUFFIX: &str = ".acp.json";

/// The JSON Schema (draft 2020-12) of the files that [`Writer`] writes.
pub const JSON_SCHEMA: &str = include_str!("sidecar-v1.schema.json");

/// The usual sidecar of the session at `session`.
pub fn path_beside(session: &Path) -> PathBuf {
    let mut path: OsString = session.into();
    path.push(SUFFIX);
    path.into()
}
