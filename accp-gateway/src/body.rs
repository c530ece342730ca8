//! HTTP bodies: one type for all of them, a limit on silence, and reading one whole within limits.

use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, BodyStream, Full, StreamBody};
use hyper::HeaderMap;
use hyper::body::{Body as _, Frame, SizeHint};
use hyper::header::CONTENT_ENCODING;
use tokio::time::{Sleep, sleep};

pub(crate) type BodyError = Box<dyn std::error::Error + Send + Sync>;
pub(crate) type Body = UnsyncBoxBody<Bytes, BodyError>;

pub(crate) fn whole(bytes: impl Into<Bytes>) -> Body {
    Full::new(bytes.into()).map_err(Into::into).boxed_unsync()
}

/// Makes a body fail when it stays silent for `timeout`, and fail only after its bytes have left.
pub(crate) fn watched<B>(body: B, timeout: Duration) -> Body
where
    B: hyper::body::Body<Data = Bytes, Error: Into<BodyError>> + Send + 'static,
{
    Body::new(Watched {
        inner: body.map_err(Into::into).boxed_unsync(),
        timeout,
        timer: Box::pin(sleep(timeout)),
        is_waiting: false,
        failure: None,
    })
}

/// A body of these frames. Their source must have its own limit on silence.
pub(crate) fn streamed(
    frames: impl Stream<Item = Result<Frame<Bytes>, BodyError>> + Send + 'static,
) -> Body {
    watched(StreamBody::new(frames), Duration::MAX)
}

struct Watched {
    inner: Body,
    timeout: Duration,
    timer: Pin<Box<Sleep>>,
    is_waiting: bool,
    failure: Option<BodyError>,
}

impl hyper::body::Body for Watched {
    type Data = Bytes;
    type Error = BodyError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BodyError>>> {
        if let Some(failure) = self.failure.take() {
            return Poll::Ready(Some(Err(failure)));
        }
        match Pin::new(&mut self.inner).poll_frame(context) {
            Poll::Ready(Some(Err(failure))) => self.failure = Some(failure),
            Poll::Ready(frame) => {
                self.is_waiting = false;
                return Poll::Ready(frame);
            }
            Poll::Pending => {
                if !std::mem::replace(&mut self.is_waiting, true) {
                    let timer = sleep(self.timeout);
                    self.timer.set(timer);
                }
                ready!(self.timer.as_mut().poll(context));
                self.failure = Some(io::Error::from(io::ErrorKind::TimedOut).into());
            }
        }
        // On an error hyper drops what it has not yet written. A pause makes it write that first.
        context.waker().wake_by_ref();
        Poll::Pending
    }

    fn is_end_stream(&self) -> bool {
        self.failure.is_none() && self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

/// A body that was not read to its end.
pub(crate) struct Unread {
    pub(crate) reason: Reason,
    /// All of it again, with the failure if it had one.
    pub(crate) body: Body,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    TooLarge,
    NoRoom,
    Broken,
}

/// Reads a body of at most `max_bytes`. `reserve` is asked for room for each chunk.
pub(crate) async fn read(
    mut body: Body,
    max_bytes: usize,
    mut reserve: impl FnMut(usize) -> bool,
) -> Result<Bytes, Unread> {
    let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    if declared > max_bytes {
        let reason = Reason::TooLarge;
        return Err(Unread { reason, body });
    }
    let mut bytes = Vec::with_capacity(declared);
    let reason = loop {
        let chunk = match body.frame().await {
            None => return Ok(bytes.into()),
            Some(Ok(frame)) => frame.into_data().unwrap_or_default(),
            Some(Err(failure)) => {
                body = StreamBody::new(stream::iter([Err(failure)])).boxed_unsync();
                break Reason::Broken;
            }
        };
        bytes.extend_from_slice(&chunk);
        if bytes.len() > max_bytes {
            break Reason::TooLarge;
        }
        if !reserve(chunk.len()) {
            break Reason::NoRoom;
        }
    };
    let start = stream::iter([Ok(Frame::data(Bytes::from(bytes)))]);
    let body = streamed(start.chain(BodyStream::new(body)));
    Err(Unread { reason, body })
}

/// Undoes a body's `Content-Encoding`. It stops one byte past `max_bytes`.
pub(crate) fn decoded(headers: &HeaderMap, body: &Bytes, max_bytes: usize) -> Option<Bytes> {
    let encoding = headers.get(CONTENT_ENCODING);
    let encoding = encoding.map(|name| name.as_bytes().to_ascii_lowercase());
    let decoder: Box<dyn Read + '_> = match encoding.as_deref() {
        None | Some(b"identity") => return Some(body.clone()),
        Some(b"gzip") => Box::new(flate2::bufread::MultiGzDecoder::new(&body[..])),
        Some(b"deflate") => Box::new(flate2::bufread::ZlibDecoder::new(&body[..])),
        Some(b"zstd") => Box::new(ruzstd::decoding::StreamingDecoder::new(&body[..]).ok()?),
        Some(_) => return None,
    };
    let mut plain = Vec::new();
    let mut limited = decoder.take(max_bytes as u64 + 1);
    limited.read_to_end(&mut plain).ok()?;
    Some(plain.into())
}

/// A body as text, or empty if it is none.
pub(crate) fn text(body: &Bytes) -> &str {
    str::from_utf8(body).unwrap_or_default()
}
