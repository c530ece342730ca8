//! What all connections share, and each request's part of the memory that they may take.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::metrics::{Readings, prometheus_text};
use crate::store::Store;
use crate::upstream::Upstream;
use crate::{Error, Settings, Totals};

pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) upstream: Upstream,
    pub(crate) store: Store,
    /// Has one owner for each open connection, and this one.
    pub(crate) connections: Arc<()>,
    /// The bytes of requests in memory.
    held_bytes: AtomicUsize,
    totals: Mutex<Totals>,
}

impl Shared {
    pub(crate) fn new(settings: Settings) -> Result<Self, Error> {
        Ok(Self {
            upstream: Upstream::new(&settings)?,
            store: Store::new(&settings)?,
            connections: Arc::default(),
            held_bytes: AtomicUsize::new(0),
            totals: Mutex::default(),
            settings,
        })
    }

    pub(crate) fn totals(&self) -> MutexGuard<'_, Totals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn metrics(&self) -> String {
        let readings = Readings {
            store_failures: self.store.failures(),
            store_bytes: self.store.bytes_in_memory() as u64,
            held_bytes: self.held_bytes.load(Ordering::Relaxed) as u64,
            connections: Arc::strong_count(&self.connections) as u64 - 1,
        };
        prometheus_text(&self.totals(), &readings)
    }
}

/// One request's share of the bytes that may be held, given back when it is dropped.
pub(crate) struct Reservation {
    shared: Arc<Shared>,
    bytes: usize,
}

impl Reservation {
    pub(crate) fn new(shared: Arc<Shared>) -> Self {
        Self { shared, bytes: 0 }
    }

    /// Returns whether there was room. It never waits: requests that each held a part could wait
    /// for each other.
    pub(crate) fn grow(&mut self, bytes: usize) -> bool {
        self.bytes += bytes;
        let held = self.shared.held_bytes.fetch_add(bytes, Ordering::Relaxed);
        held + bytes <= self.shared.settings.max_held_bytes
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let held = &self.shared.held_bytes;
        held.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
