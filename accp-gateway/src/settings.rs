//! What a gateway can be told.

use std::time::Duration;

use crate::Route;

/// A gateway's upstreams, store and limits. Start from [`Settings::new`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// A request takes the first route that matches it.
    pub routes: Vec<Route>,
    /// How to fold. The format is taken from each request's path.
    pub fold: accp_fold::Options,
    /// Forward everything unchanged, and only count what would be saved.
    pub dry_run: bool,
    /// Reach upstreams through the proxy that the environment or the system names. On by default.
    pub use_proxy: bool,
    /// The URL of a Valkey or Redis server, in which replicas share their hidden rounds.
    pub store: Option<String>,
    /// The most bytes of hidden rounds kept in memory. 64 MiB by default.
    pub store_bytes: usize,
    /// How long a hidden round is kept after its last use. A day by default.
    pub store_age: Duration,
    /// The most hidden rounds in one reply. 8 by default.
    pub max_rounds: usize,
    /// The largest request that is folded. By default, and at most, the largest that can be.
    pub max_request_bytes: usize,
    /// The most bytes of requests held at once. 1 GiB by default.
    pub max_held_bytes: usize,
    /// The most clients' connections open at once. Further ones wait. 4,096 by default.
    pub max_connections: usize,
    /// How long an upstream may stay silent. An hour by default.
    pub upstream_timeout: Duration,
    /// How long a client may stay silent, or leave its reply unread. Two minutes by default.
    pub client_timeout: Duration,
    /// How long a shutdown waits for replies to end. Ten minutes by default.
    pub shutdown_timeout: Duration,
}

impl Settings {
    /// The defaults, for these routes.
    pub fn new(routes: Vec<Route>) -> Self {
        Self {
            routes,
            fold: accp_fold::Options::default(),
            dry_run: false,
            use_proxy: true,
            store: None,
            store_bytes: 64 << 20,
            store_age: Duration::from_hours(24),
            max_rounds: 8,
            max_request_bytes: accp_fold::MAX_REQUEST_BYTES,
            max_held_bytes: 1 << 30,
            max_connections: 4096,
            upstream_timeout: Duration::from_hours(1),
            client_timeout: Duration::from_mins(2),
            shutdown_timeout: Duration::from_mins(10),
        }
    }
}
