//! The recall tool, apart from any store: sessions, the MCP proxy and folding answer it with this code.
//!
//! [`Recall::from_arguments`] reads a call. One with a query is answered by feeding a [`Search`]; any other by
//! [`page_text`] or [`page_value`]. When one of them fails, [`advice`] is what to tell the model.

mod advice;
mod call;
mod page;
mod pointer;
mod search;
mod words;

pub use advice::{advice, explained};
pub use call::Recall;
pub(crate) use page::page_read;
pub use page::{MIN_PAGE_BYTES, Recalled, page_text, page_value};
pub(crate) use pointer::scalar_text;
pub use search::Search;
