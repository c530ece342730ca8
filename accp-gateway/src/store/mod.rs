//! Keeps the records of replies: in memory, and in Valkey or Redis if there is one.
//! Nothing here can fail. What cannot be found is a record that was never made.

mod memory;
mod remote;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use self::memory::Memory;
use self::remote::Remote;
use crate::history::{Key, Record};
use crate::{Error, Settings};

pub(crate) struct Store {
    memory: Mutex<Memory>,
    remote: Option<Remote>,
}

impl Store {
    pub(crate) fn new(settings: &Settings) -> Result<Self, Error> {
        let url = settings.store.as_deref();
        Ok(Self {
            memory: Mutex::new(Memory::new(settings.store_bytes, settings.store_age)),
            remote: url
                .map(|url| Remote::new(url, settings.store_age))
                .transpose()?,
        })
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Finds the record for each key, and renews it.
    pub(crate) async fn load(&self, keys: &[Key]) -> Vec<Option<Record>> {
        let mut found: Vec<Option<Vec<u8>>> = {
            let mut memory = self.memory();
            let now = Instant::now();
            keys.iter().map(|key| memory.get(key, now)).collect()
        };
        if let Some(remote) = &self.remote
            && let Some(shared) = remote.get(keys).await
        {
            // Each side fills the other's gaps, so either can be lost.
            let mut missing = Vec::new();
            for ((key, ours), theirs) in keys.iter().zip(&mut found).zip(shared) {
                match (&*ours, theirs) {
                    (Some(value), None) => missing.push((*key, value.clone())),
                    (None, Some(value)) => {
                        self.memory().put(*key, value.clone(), Instant::now());
                        *ours = Some(value);
                    }
                    _ => {}
                }
            }
            remote.put(&missing).await;
        }
        let parse = |value: Option<Vec<u8>>| serde_json::from_slice(&value?).ok();
        found.into_iter().map(parse).collect()
    }

    pub(crate) async fn save(&self, key: Key, record: &Record) {
        let mut value = encoded(record);
        if let Some(remote) = &self.remote
            && !remote.put(&[(key, value.clone())]).await
        {
            // Replicas that disagreed on a round would change the history at every turn, and lose
            // the thinking each time. So all of them go without it, which costs that only once.
            value = encoded(&Record {
                stale_from: record.stale_from.clone(),
                ..Record::default()
            });
        }
        self.memory().put(key, value, Instant::now());
    }

    pub(crate) fn bytes_in_memory(&self) -> usize {
        self.memory().bytes()
    }

    pub(crate) fn failures(&self) -> u64 {
        self.remote.as_ref().map_or(0, Remote::failures)
    }
}

fn encoded(record: &Record) -> Vec<u8> {
    serde_json::to_vec(record).expect("a record is only strings and numbers")
}
