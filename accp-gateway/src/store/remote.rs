//! The Valkey or Redis server that replicas share. While it fails, it is left alone for a time,
//! so that it delays few requests.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use redis::aio::MultiplexedConnection;
use redis::{FromRedisValue, Pipeline, RedisResult};
use tokio::sync::Mutex;

use crate::Error;
use crate::history::Key;

/// The number is the version of a record's format.
const KEY_PREFIX: &str = "accp:round:1:";
const TIMEOUT: Duration = Duration::from_millis(500);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(3);

pub(super) struct Remote {
    client: redis::Client,
    link: Mutex<Link>,
    life_seconds: u64,
    failures: AtomicU64,
}

enum Link {
    Up(MultiplexedConnection),
    Down { until: Instant },
}

impl Remote {
    pub(super) fn new(url: &str, life: Duration) -> Result<Self, Error> {
        Ok(Self {
            client: redis::Client::open(url.trim()).map_err(|_| Error::Store)?,
            link: Mutex::new(Link::Down {
                until: Instant::now(),
            }),
            life_seconds: life.as_secs().max(1),
            failures: AtomicU64::new(0),
        })
    }

    pub(super) fn failures(&self) -> u64 {
        self.failures.load(Ordering::Relaxed)
    }

    pub(super) async fn get(&self, keys: &[Key]) -> Option<Vec<Option<Vec<u8>>>> {
        let mut commands = redis::pipe();
        for key in keys {
            let command = commands.cmd("GETEX").arg(name(key));
            command.arg("EX").arg(self.life_seconds);
        }
        self.run(&commands).await
    }

    /// Returns whether the server took them.
    pub(super) async fn put(&self, entries: &[(Key, Vec<u8>)]) -> bool {
        let mut commands = redis::pipe();
        for (key, value) in entries {
            commands.set_ex(name(key), value, self.life_seconds);
        }
        self.run::<()>(&commands).await.is_some()
    }

    async fn run<T: FromRedisValue>(&self, commands: &Pipeline) -> Option<T> {
        if commands.is_empty() {
            return None;
        }
        let reason = match tokio::time::timeout(TIMEOUT, self.query(commands)).await {
            Ok(Ok(answer)) => return answer,
            // A server's own message may quote the command, and so the record.
            Ok(Err(error)) if !error.is_io_error() => error.category().to_owned(),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "no answer in time".to_owned(),
        };
        tracing::warn!("the store failed, so this gateway relies on its memory: {reason}");
        self.failures.fetch_add(1, Ordering::Relaxed);
        let until = Instant::now() + PAUSE_AFTER_FAILURE;
        *self.link.lock().await = Link::Down { until };
        None
    }

    /// Servers and routers close idle connections, so one that has gone is replaced at once. Our
    /// commands can safely be repeated.
    async fn query<T: FromRedisValue>(&self, commands: &Pipeline) -> RedisResult<Option<T>> {
        let mut may_reconnect = true;
        while let Some(mut connection) = self.connection().await? {
            match commands.query_async(&mut connection).await {
                Err(error) if error.is_io_error() && !error.is_timeout() && may_reconnect => {
                    may_reconnect = false;
                    let until = Instant::now();
                    *self.link.lock().await = Link::Down { until };
                }
                answer => return answer.map(Some),
            }
        }
        Ok(None)
    }

    /// `None` during the pause after a failure.
    async fn connection(&self) -> RedisResult<Option<MultiplexedConnection>> {
        let mut link = self.link.lock().await;
        match &*link {
            Link::Up(connection) => Ok(Some(connection.clone())),
            Link::Down { until } if Instant::now() < *until => Ok(None),
            Link::Down { .. } => {
                // Those who wait for the lock must not each try again if this fails.
                let until = Instant::now() + PAUSE_AFTER_FAILURE;
                *link = Link::Down { until };
                let connection = self.client.get_multiplexed_async_connection().await?;
                *link = Link::Up(connection.clone());
                Ok(Some(connection))
            }
        }
    }
}

fn name(key: &Key) -> String {
    let digits: String = key.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{KEY_PREFIX}{digits}")
}
