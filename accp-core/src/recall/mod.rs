//! The recall tool, apart from any store: a model's call, [`Recall`], and its answer, [`Recalled`].

// Sessions, the MCP proxy and folding all answer it with this code. `Recall::from_arguments` reads
// a call. One with a query is answered by feeding a `Search`, and any other by `page_text` or
// `page_value`. When one of them fails, `advice` is what to tell the model. Those are hidden one by
// one, since a hidden module would take the two promised types off the lists of the API.

mod advice;
mod call;
mod page;
mod pointer;
mod search;
mod words;

#[doc(hidden)]
pub use advice::{advice, explained};
pub use call::Recall;
pub use page::Recalled;
pub(crate) use page::page_read;
#[doc(hidden)]
pub use page::{MIN_PAGE_BYTES, page_text, page_value};
pub(crate) use pointer::scalar_text;
#[doc(hidden)]
pub use search::Search;
