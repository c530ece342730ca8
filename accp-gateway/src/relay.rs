//! Carries an exchange's reply to the client, and asks for a further round when the model recalls.

use std::time::Duration;

use bytes::Bytes;
use futures_util::stream;
use http_body_util::BodyExt;
use hyper::Response;
use hyper::body::Frame;
use hyper::header::{CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE};

use crate::body::{self, Body, BodyError};
use crate::exchange::{Exchange, MAX_ERROR_BYTES};
use crate::json::{Object, quote};
use crate::reply::{State, Stream};

/// A longer plain reply passes unread.
const MAX_REPLY_BYTES: usize = 64 << 20;
/// How long the rest of a round is waited for, once its recall calls are known. It holds the usage.
const LINGER: Duration = Duration::from_secs(2);

pub(crate) async fn relay(mut exchange: Exchange) -> Response<Body> {
    let response = exchange.send().await;
    if !exchange.endpoint.has_reply || !response.status().is_success() {
        return response;
    }
    if !is_stream(&exchange, &response) {
        return relay_whole(exchange, response).await;
    }
    if is_compressed(&response) {
        return response;
    }
    let (mut head, body) = response.into_parts();
    head.headers.remove(CONTENT_LENGTH);
    let events = Events {
        stream: Stream::new(exchange.endpoint.format),
        exchange,
        upstream: Some(body),
        failure: None,
    };
    let frames = stream::unfold(events, |mut events| async {
        let frame = events.next().await?.map(Frame::data);
        Some((frame, events))
    });
    Response::from_parts(head, body::streamed(frames))
}

/// Some upstreams stream without saying so, and some ignore a request to stream.
fn is_stream(exchange: &Exchange, response: &Response<Body>) -> bool {
    let kind = response.headers().get(CONTENT_TYPE);
    let kind = kind.and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    kind.starts_with("text/event-stream")
        || (exchange.conversation.is_streamed && !kind.contains("json"))
}

fn is_compressed(response: &Response<Body>) -> bool {
    let encoding = response.headers().get(CONTENT_ENCODING);
    encoding.is_some_and(|encoding| encoding != "identity")
}

async fn relay_whole(mut exchange: Exchange, mut response: Response<Body>) -> Response<Body> {
    while response.status().is_success() {
        let (mut head, body) = response.into_parts();
        let bytes = match body::read(body, MAX_REPLY_BYTES, |_| true).await {
            Ok(bytes) => bytes,
            Err(unread) => return Response::from_parts(head, unread.body),
        };
        let decoded = body::decoded(&head.headers, &bytes, MAX_REPLY_BYTES).unwrap_or_default();
        let rewritten = exchange.reply.rewrite_whole(body::text(&decoded));
        if exchange.reply.state != State::Recalling {
            exchange.save().await;
            if rewritten.is_some() {
                head.headers.remove(CONTENT_LENGTH);
                head.headers.remove(CONTENT_ENCODING);
            }
            return Response::from_parts(head, body::whole(rewritten.map_or(bytes, Bytes::from)));
        }
        response = exchange.send().await;
    }
    response
}

/// A streamed reply under way. It reads from the upstream only as fast as the client does.
struct Events {
    exchange: Exchange,
    stream: Stream,
    /// `None` when the last round has ended.
    upstream: Option<Body>,
    /// How the upstream's stream broke. The client's breaks in the same place.
    failure: Option<BodyError>,
}

impl Events {
    async fn next(&mut self) -> Option<Result<Bytes, BodyError>> {
        let mut output = Vec::new();
        while output.is_empty() {
            let Some(upstream) = &mut self.upstream else {
                return self.failure.take().map(Err);
            };
            let reply = &mut self.exchange.reply;
            let frame = if reply.state == State::Recalling {
                let rest = tokio::time::timeout(LINGER, upstream.frame());
                rest.await.unwrap_or(None)
            } else {
                upstream.frame().await
            };
            if let Some(Ok(frame)) = frame {
                let chunk = frame.into_data().unwrap_or_default();
                self.stream.push(&chunk, reply, &mut output);
            } else {
                self.upstream = None;
                self.stream.end_round(reply, &mut output);
                if reply.state == State::Recalling {
                    self.next_round(&mut output).await;
                } else {
                    self.failure = frame.and_then(Result::err);
                }
            }
            self.exchange.save().await;
        }
        Some(Ok(output.into()))
    }

    /// The client has had its status, so an error can only reach it as an event.
    async fn next_round(&mut self, output: &mut Vec<u8>) {
        let response = self.exchange.send().await;
        let status = response.status();
        if status.is_success() && is_stream(&self.exchange, &response) && !is_compressed(&response)
        {
            self.upstream = Some(response.into_body());
            return;
        }
        let (head, body) = response.into_parts();
        let bytes = body::read(body, MAX_ERROR_BYTES, |_| true).await.ok();
        let decoded = bytes.and_then(|it| body::decoded(&head.headers, &it, MAX_ERROR_BYTES));
        let decoded = decoded.unwrap_or_default();
        let root = Object::or_empty(body::text(&decoded));
        let mut error = root.object("error");
        if error.get("message").is_none() {
            let message = format!("accp: the upstream answered a recall's result with {status}");
            error.set("type", quote("api_error"));
            error.set("message", quote(&message));
        }
        self.stream.fail(&error, output);
    }
}
