//! An HTTP proxy that folds agents' requests to model providers, and answers the model's recall
//! calls itself. `accp serve` and `accp run` are thin layers over it.
//!
//! ```no_run
//! # async fn example() -> Result<(), accp_gateway::Error> {
//! use accp_gateway::{Gateway, Route, Settings};
//!
//! let settings = Settings::new(vec![Route::new("", "http://127.0.0.1:8000")?]);
//! let gateway = Gateway::bind("127.0.0.1:8787", settings).await?;
//! gateway.serve(std::future::pending()).await;
//! # Ok(())
//! # }
//! ```
//!
//! A request goes from `server` through `dispatch` to an `exchange`, which sends it until the
//! upstream accepts it, and `relay` carries the reply back. The modules that read and rewrite
//! requests and replies, `history` and `reply`, do no I/O.

mod body;
mod dispatch;
mod error;
mod exchange;
mod history;
mod json;
mod metrics;
mod parts;
mod refusal;
mod relay;
mod reply;
mod route;
mod server;
mod settings;
mod shared;
mod store;
mod upstream;

pub use error::Error;
pub use metrics::Totals;
#[doc(hidden)]
pub use reply::rewrite_offline;
pub use route::Route;
pub use server::Gateway;
pub use settings::Settings;
