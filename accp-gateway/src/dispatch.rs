//! The first look at a request: answer it here, pass it through, or read it for an exchange.

use std::sync::Arc;

use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::http::request;
use hyper::{Method, Request, Response, StatusCode};

use crate::body::{self, Body, Reason, Unread};
use crate::exchange::{Exchange, Received};
use crate::refusal::{error_response, too_long};
use crate::relay::relay;
use crate::route::Endpoint;
use crate::shared::{Reservation, Shared};

pub(crate) async fn dispatch(shared: Arc<Shared>, request: Request<Incoming>) -> Response<Body> {
    let (mut head, body) = request.into_parts();
    if let Some(response) = own_response(&shared, &head) {
        return response;
    }
    let mut routes = shared.settings.routes.iter();
    let Some(target) = routes.find_map(|route| route.target(&head)) else {
        return error_response(StatusCode::NOT_FOUND, "no upstream serves this path");
    };
    head.uri = target;
    shared.totals().requests += 1;
    let body = body::watched(body, shared.settings.client_timeout);
    match Endpoint::of(&head) {
        Some(endpoint) => read_and_fold(shared, endpoint, head, body).await,
        None => shared.upstream.send(Request::from_parts(head, body)).await,
    }
}

fn own_response(shared: &Shared, head: &request::Parts) -> Option<Response<Body>> {
    // Java's client offers h2c with every request, and goes on when that is ignored.
    let upgrade = head.headers.get(header::UPGRADE);
    if upgrade.is_some_and(|protocol| protocol != "h2c") {
        // On this status, and on no other, Codex turns to plain HTTP at once.
        let message = "upgrades such as WebSocket are not carried: use plain HTTP";
        return Some(error_response(StatusCode::UPGRADE_REQUIRED, message));
    }
    let text = match (&head.method, head.uri.path()) {
        (&Method::CONNECT, _) => {
            let message = "this is a base URL, and not a proxy";
            return Some(error_response(StatusCode::METHOD_NOT_ALLOWED, message));
        }
        (&Method::GET | &Method::HEAD, "/healthz") => "ok\n".to_owned(),
        (&Method::GET, "/metrics") => shared.metrics(),
        _ => return None,
    };
    let mut response = Response::new(body::whole(text));
    let plain_text = HeaderValue::from_static("text/plain; version=0.0.4");
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, plain_text);
    Some(response)
}

async fn read_and_fold(
    shared: Arc<Shared>,
    endpoint: Endpoint,
    head: request::Parts,
    body: Body,
) -> Response<Body> {
    let mut reservation = Reservation::new(Arc::clone(&shared));
    let max_bytes = shared.settings.max_request_bytes;
    let (original, text) = match read_request(&head, body, max_bytes, &mut reservation).await {
        Ok(bodies) => bodies,
        Err(Unread { body, .. }) if shared.settings.dry_run => {
            return shared.upstream.send(Request::from_parts(head, body)).await;
        }
        Err(unread) => return refuse(&shared, endpoint, unread),
    };
    let received = Received {
        head,
        original,
        text,
        _reservation: reservation,
    };
    match Exchange::open(Arc::clone(&shared), endpoint, received).await {
        Ok(exchange) => relay(exchange).await,
        Err(received) => {
            shared.totals().not_folded += 1;
            tracing::debug!("a request that cannot be folded goes on unchanged");
            let request = Request::from_parts(received.head, body::whole(received.original));
            shared.upstream.send(request).await
        }
    }
}

/// The body as it came, and decoded. The second is empty if the encoding is unknown.
async fn read_request(
    head: &request::Parts,
    body: Body,
    max_bytes: usize,
    reservation: &mut Reservation,
) -> Result<(Bytes, Bytes), Unread> {
    let original = body::read(body, max_bytes, |bytes| reservation.grow(bytes)).await?;
    let text = body::decoded(&head.headers, &original, max_bytes).unwrap_or_default();
    let is_copy = head.headers.contains_key(header::CONTENT_ENCODING);
    let reason = if text.len() > max_bytes {
        Reason::TooLarge
    } else if is_copy && !reservation.grow(text.len()) {
        Reason::NoRoom
    } else {
        return Ok((original, text));
    };
    let body = body::whole(original);
    Err(Unread { reason, body })
}

fn refuse(shared: &Shared, endpoint: Endpoint, unread: Unread) -> Response<Body> {
    // Most clients read the response only once they have sent everything.
    let mut rest = unread.body;
    let discard = async move { while let Some(Ok(_)) = rest.frame().await {} };
    tokio::spawn(tokio::time::timeout(
        shared.settings.client_timeout,
        discard,
    ));
    match unread.reason {
        Reason::TooLarge => too_long(endpoint.format, shared.settings.max_request_bytes),
        Reason::Broken => error_response(StatusCode::REQUEST_TIMEOUT, "the request did not end"),
        Reason::NoRoom => {
            let message = "too many bytes of requests are under way";
            tracing::warn!("{message}");
            let mut response = error_response(StatusCode::SERVICE_UNAVAILABLE, message);
            response.headers_mut().insert(header::RETRY_AFTER, 1.into());
            response
        }
    }
}
