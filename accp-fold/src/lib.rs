//! Folding: a request to a model's API goes in, and a shorter one comes out.
//!
//! [`fold`] lets old turns leave for a trail, and gives the model a tool that fetches them again.
//! [`recall`] answers that tool from the same, unfolded request. Neither keeps any state.
//!
//! ```
//! use accp_fold::{Options, fold, recall};
//!
//! let request = r#"{"model":"gpt-5","tools":[{"type":"function","function":{"name":"df"}}],"messages":[
//!     {"role":"user","content":"Is a disk full?"},
//!     {"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"df","arguments":"{}"}}]},
//!     {"role":"tool","tool_call_id":"1","content":"sda 12%\nsdb 100%"}]}"#;
//! let options = Options::default();
//!
//! let folded = fold(request, &options)?;
//! assert!(folded.request.contains("accp_recall"));
//!
//! let answer = recall(request, r#"{"query":"sdb"}"#, &options)?;
//! assert!(answer.text.ends_with("sdb 100%"));
//! # Ok::<(), accp_fold::Error>(())
//! ```

mod conversation;
mod error;
mod folded;
#[doc(hidden)]
pub mod inspect;
mod json;
mod marker;
mod model;
mod options;
mod policy;
mod recall;
mod reference;
mod request;
mod tool;
mod trail;
mod workspace;
mod write;

pub use error::{Error, ErrorKind};
pub use folded::{Folded, Header, Report, fold};
pub use model::Prices;
pub use options::{Format, Options};
pub use recall::{Answer, History, recall};
pub use tool::recall_tool;

/// The longest request that is read.
pub const MAX_REQUEST_BYTES: usize = 64 << 20;

#[cfg(doctest)]
#[doc = include_str!("../../docs/fold.md")]
struct Manual;
