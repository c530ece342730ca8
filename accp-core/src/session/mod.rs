//! Sessions: envelopes, named values in tiers, checkpoints, and the context to give a model.
//!
//! A [`Session`] keeps its history in a [`Store`], and is lent everything else, call by call, in a
//! [`Loan`]. An [`EnvelopeSession`] keeps no history and needs neither.

mod arrival;
mod audit;
mod block;
mod bounded;
mod calls;
mod checkpoint;
mod context;
mod engine;
mod envelopes;
mod exchange;
mod hash;
mod hooks;
mod lines;
mod pointer;
mod recall;
mod records;
mod reference;
mod resolve;
mod room;
mod settings;
mod stamp;
mod store;
mod streams;
mod summary;
mod tokens;
mod values;

pub use arrival::Gap;
pub use audit::{Action, AuditEntry};
pub use block::{Block, BlockName};
pub use bounded::BoundedStore;
pub use context::{ContextMessage, MessageKind, Role};
pub use engine::{Loan, Session, Status};
pub use envelopes::EnvelopeSession;
pub use exchange::Received;
pub use hooks::{DenyColdReferences, Hooks, Policy, Summariser, SummaryRequest, Verdict};
pub use recall::{Recall, Recalled};
pub use records::FORMAT_VERSION;
pub use reference::{Reference, Tier};
pub use settings::{Audit, Settings};
pub use stamp::{Origin, Stamp};
pub use store::{Key, Store, copy_record};
pub use tokens::Tokenizer;
pub use values::StoredValue;
