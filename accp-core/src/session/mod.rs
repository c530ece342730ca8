//! Sessions: envelopes, named values in tiers, checkpoints, and the context to give a model.
//!
//! A [`Session`] keeps its history in a [`Store`], and is lent everything else, call by call, in a
//! [`Loan`]. An [`EnvelopeSession`] keeps no history and needs neither.
//!
//! ```
//! use accp_core::session::{BoundedStore, Loan, Origin, Session, Settings, Tier};
//! use accp_core::{Codec, Node};
//!
//! let mut session = Session::open(BoundedStore::new([0; 4096]), Settings::DEFAULT, Origin::BootCount(1))?;
//! let (codec, now, mut nodes, mut scratch) = (Codec::new(), 0, [Node::EMPTY; 256], [0; 4096]);
//!
//! session.set(Loan::new(codec, now, &mut nodes, &mut scratch), "limit", b"42", Tier::Warm, None)?;
//! let frame = b"@hub>req:check{max:$warm.limit}[mid:a1,seq:1,ts:0]";
//! let received = session.decode(Loan::new(codec, now, &mut nodes, &mut scratch), frame)?;
//! assert_eq!(received.frame.payload().require("max")?.as_integer::<u8>()?, 42);
//!
//! let mut out = [0; 64];
//! let len = session.context(Loan::new(codec, now, &mut nodes, &mut scratch), &mut out)?;
//! assert_eq!(&out[..len], b"@hub>req:check{max:42}\n");
//! # Ok::<(), accp_core::Error>(())
//! ```

mod arena;
#[doc(hidden)]
pub mod budget;
mod context;
mod engine;
mod envelope;
mod history;
mod hooks;
mod reference;
mod roles;
mod settings;
mod storage;
mod summary;
mod values;

pub use crate::recall::{Recall, Recalled};
#[doc(hidden)]
pub use crate::text::controls_escaped;
pub use crate::tokens::Tokenizer;
pub use context::block::{Block, BlockName};
pub use context::entry::{ContextMessage, MessageKind, Role};
pub use engine::{Loan, Session, Status};
pub use envelope::arrival::Gap;
pub use envelope::fixed::EnvelopeSession;
#[doc(hidden)]
pub use envelope::stamp::Stamped;
pub use envelope::stamp::{Origin, Stamp};
pub use history::audit::{Action, AuditEntry};
#[doc(hidden)]
pub use history::exchange::Accepted;
pub use history::exchange::Received;
pub(crate) use history::exchange::is_refusal;
pub use hooks::{
    DenyColdReferences, DenySystemRole, Hooks, Policy, Summariser, SummaryRequest, Verdict,
};
pub use reference::{Reference, Tier};
pub use settings::{Audit, Settings};
pub use storage::bounded::BoundedStore;
pub use storage::records::{FORMAT_VERSION, message_key};
pub use storage::store::{Key, Store, copy_record};
pub use values::named::StoredValue;
