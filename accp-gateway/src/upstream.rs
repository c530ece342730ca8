//! The HTTP client. It follows no redirect, and repeats no request that it has begun to send.

use std::error::Error as _;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::BoxFuture;
use hyper::header::{self, HeaderMap};
use hyper::{Request, Response, StatusCode, Uri};
use hyper_rustls::{HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tower_service::Service;

use crate::body::{self, Body, BodyError};
use crate::refusal::error_response;
use crate::{Error, Route, Settings};

/// The most that hyper buffers for one connection, and so the most that headers can take.
pub(crate) const BUFFER_BYTES: usize = 64 << 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// Below the five seconds after which common servers close an idle connection. A request that met
/// such a close could not be repeated.
const POOL_TIMEOUT: Duration = Duration::from_secs(4);
/// Keeps a connection alive in routers while a model thinks.
const KEEPALIVE: Duration = Duration::from_secs(60);

/// Headers that concern one connection, and not the message.
const HOP_BY_HOP: [&str; 10] = [
    "connection",
    "expect",
    "host",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
];

pub(crate) struct Upstream {
    client: Client<HttpsConnector<Dialer>, Body>,
    timeout: Duration,
}

impl Upstream {
    pub(crate) fn new(settings: &Settings) -> Result<Self, Error> {
        let mut roots = rustls::RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        if roots.is_empty() && settings.routes.iter().any(Route::is_https) {
            return Err(Error::NoCertificates);
        }
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds anywhere"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = rustls::ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions of TLS")
            .with_root_certificates(roots)
            .with_no_client_auth();
        let tls = Arc::new(tls);

        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
        tcp.set_keepalive(Some(KEEPALIVE));
        let dialer = Dialer {
            to_proxy: HttpsConnector::from((tcp.clone(), Arc::clone(&tls))),
            direct: tcp,
            proxies: settings.use_proxy.then(|| Arc::new(Matcher::from_system())),
        };
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .pool_idle_timeout(POOL_TIMEOUT)
            .http1_max_buf_size(BUFFER_BYTES)
            .build(HttpsConnector::from((dialer, tls)));
        Ok(Self {
            client,
            timeout: settings.upstream_timeout,
        })
    }

    /// The upstream's response, or ours if it gave none.
    pub(crate) async fn send(&self, mut request: Request<Body>) -> Response<Body> {
        remove_hop_by_hop(request.headers_mut());
        *request.version_mut() = hyper::Version::HTTP_11;
        let sent = tokio::time::timeout(self.timeout, self.client.request(request));
        let (status, reason) = match sent.await {
            Ok(Ok(mut response)) => {
                remove_hop_by_hop(response.headers_mut());
                *response.version_mut() = hyper::Version::HTTP_11;
                return response.map(|body| body::watched(body, self.timeout));
            }
            Ok(Err(error)) => {
                let causes = std::iter::successors(error.source(), |&cause| cause.source());
                let causes: Vec<String> = causes.map(ToString::to_string).collect();
                (StatusCode::BAD_GATEWAY, causes.join(": "))
            }
            Err(_) => (StatusCode::GATEWAY_TIMEOUT, "it stayed silent".to_owned()),
        };
        let message = format!("no response from the upstream: {reason}");
        tracing::warn!("{message}");
        error_response(status, &message)
    }
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    let connection = headers.get_all(header::CONNECTION).iter();
    let lists = connection.filter_map(|list| list.to_str().ok());
    let named: Vec<String> = lists
        .flat_map(|list| list.split(','))
        .map(|name| name.trim().to_owned())
        .collect();
    for name in named.iter().map(String::as_str).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
}

/// Opens a connection to an upstream, directly or by `CONNECT` through the system's proxy.
#[derive(Clone)]
struct Dialer {
    direct: HttpConnector,
    to_proxy: HttpsConnector<HttpConnector>,
    proxies: Option<Arc<Matcher>>,
}

impl Service<Uri> for Dialer {
    type Response = MaybeHttpsStream<TokioIo<TcpStream>>;
    type Error = BodyError;
    type Future = BoxFuture<'static, Result<Self::Response, BodyError>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BodyError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, upstream: Uri) -> Self::Future {
        let proxies = self.proxies.as_ref();
        let Some(proxy) = proxies.and_then(|proxies| proxies.intercept(&upstream)) else {
            let connecting = self.direct.call(upstream);
            return Box::pin(async { Ok(MaybeHttpsStream::Http(connecting.await?)) });
        };
        let mut tunnel = Tunnel::new(proxy.uri().clone(), self.to_proxy.clone());
        if let Some(credential) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credential.clone());
        }
        let connecting = tunnel.call(upstream);
        Box::pin(async { Ok(connecting.await?) })
    }
}
