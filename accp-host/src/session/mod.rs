//! Sessions that need nothing lent: the system's clock and entropy, buffers that grow, and a store in memory or on disk.
//!
//! ```
//! use accp_core::Intent;
//! use accp_host::session::{Message, OwnedValue, Session, Tier};
//!
//! let (mut planner, mut worker) = (Session::new(), Session::new());
//! worker.set("goal", &"ship on Friday".into(), Tier::Warm, None)?;
//!
//! let task = Message::new("planner", Intent::Req, "plan").with("goal", OwnedValue::Reference("$warm.goal".into()));
//! let frame = planner.encode(&task)?;
//! assert_eq!(worker.decode(frame.as_bytes())?.message.payload["goal"].as_str(), Some("ship on Friday"));
//! assert!(worker.decode(frame.as_bytes()).is_err(), "a repeat is refused");
//! # Ok::<(), accp_host::session::Error>(())
//! ```

mod adapter;
#[cfg(feature = "durable")]
mod disk;
#[cfg(feature = "durable")]
mod durable;
mod error;
mod exchange;
mod history;
mod hooks;
mod host;
mod memory;
mod message;
#[cfg(feature = "durable")]
mod sidecar;
mod storage;
mod system;
mod value;
mod values;

pub use accp_core::session::{
    Action, Audit, AuditEntry, BlockName, DenyColdReferences, DenySystemRole, Gap, MessageKind,
    Policy, Recall, Reference, Role, Settings, Stamp, Status, SummaryRequest, Tier, Tokenizer,
    Verdict,
};
#[cfg(feature = "durable")]
pub(crate) use disk::STORE_TITLE;
#[cfg(feature = "durable")]
pub use durable::{OpenOptions, SidecarPath};
pub use error::Error;
pub use exchange::{DecodeOptions, EncodeOptions, Received};
pub use history::{Block, ContextMessage};
pub use host::Session;
pub use memory::MemoryStore;
pub use message::{Message, OwnedEnvelope};
pub use system::{system_origin, system_time};
pub use value::OwnedValue;
pub use values::{Recalled, StoredValue};
