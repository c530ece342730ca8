//! Accepts connections, and hands their requests to `dispatch`. Entered by [`Gateway`].

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use tokio::net::{TcpListener, TcpStream, ToSocketAddrs};
use tokio::task::JoinSet;
use tokio_io_timeout::TimeoutWriter;

use crate::dispatch::dispatch;
use crate::shared::Shared;
use crate::upstream::BUFFER_BYTES;
use crate::{Error, Settings, Totals};

/// Accepting fails when the process has no file left, and one may be free after this.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

/// A gateway that has its port.
pub struct Gateway {
    listener: TcpListener,
    address: SocketAddr,
    shared: Arc<Shared>,
}

impl Gateway {
    /// Checks the settings and takes the port. Port 0 is any free one.
    pub async fn bind(address: impl ToSocketAddrs, mut settings: Settings) -> Result<Self, Error> {
        settings.max_request_bytes = settings.max_request_bytes.min(accp_fold::MAX_REQUEST_BYTES);
        settings.fold.check().map_err(Error::Fold)?;
        let shared = Shared::new(settings)?;
        let listener = TcpListener::bind(address).await.map_err(Error::Listen)?;
        Ok(Self {
            address: listener.local_addr().map_err(Error::Listen)?,
            listener,
            shared: Arc::new(shared),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop` is ready, then lets the replies under way finish.
    pub async fn serve(self, stop: impl Future<Output = ()>) -> Totals {
        let settings = &self.shared.settings;
        let graceful = GracefulShutdown::new();
        let mut connections = JoinSet::new();
        let mut stop = pin!(stop);
        loop {
            let has_room = connections.len() < settings.max_connections;
            tokio::select! {
                () = &mut stop => break,
                Some(_) = connections.join_next() => {}
                accepted = self.listener.accept(), if has_room => match accepted {
                    Ok((socket, _)) => {
                        let shared = Arc::clone(&self.shared);
                        connections.spawn(serve_connection(socket, shared, graceful.watcher()));
                    }
                    Err(error) => {
                        tracing::warn!("cannot accept a connection: {error}");
                        tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                    }
                },
            }
        }
        drop(self.listener);
        let finished = tokio::time::timeout(settings.shutdown_timeout, graceful.shutdown());
        if finished.await.is_err() {
            tracing::warn!("replies were still under way, and have been cut");
        }
        connections.shutdown().await;
        *self.shared.totals()
    }
}

/// When the client leaves, hyper drops the reply, and with it the request to the upstream.
async fn serve_connection(socket: TcpStream, shared: Arc<Shared>, watcher: Watcher) {
    let _counted = Arc::clone(&shared.connections);
    let timeout = shared.settings.client_timeout;
    // Without it, an event could wait for the acknowledgement of the one before.
    let _ = socket.set_nodelay(true);
    let mut socket = TimeoutWriter::new(socket);
    socket.set_timeout(Some(timeout));
    let service = service_fn(|request| {
        let shared = Arc::clone(&shared);
        async { Ok::<_, Infallible>(dispatch(shared, request).await) }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(timeout)
        .max_buf_size(BUFFER_BYTES)
        .serve_connection(TokioIo::new(Box::pin(socket)), service);
    if let Err(error) = watcher.watch(connection).await {
        tracing::debug!("a connection ended: {error}");
    }
}
