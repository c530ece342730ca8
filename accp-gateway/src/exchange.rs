//! One request of a client, and the requests to the upstream that it takes.
//!
//! [`Exchange::send`] makes one round. It sends again only after a refusal, which was not served:
//! without stale thinking, or else as the client wrote it.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bytes::Bytes;
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::http::request;
use hyper::{Request, Response, StatusCode};
use tokio::runtime::{Handle, RuntimeFlavor};

use crate::body::{self, Body};
use crate::history::{Chain, Conversation, Place, forbid_recall};
use crate::metrics::{Estimate, scale};
use crate::refusal::{Cause, Refusal};
use crate::reply::{Reply, State};
use crate::route::Endpoint;
use crate::shared::{Reservation, Shared};

const CREDENTIAL_HEADERS: [&str; 4] = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];
/// Headers that describe the client's bytes, and are wrong for any others.
const BODY_HEADERS: [&str; 4] = [
    "content-length",
    "content-encoding",
    "content-digest",
    "content-md5",
];
pub(crate) const MAX_ERROR_BYTES: usize = 1 << 20;
/// Work on a larger request would hold up the other streams of its thread for milliseconds.
const LARGE_REQUEST_BYTES: usize = 512 << 10;

/// A client's request, read whole.
pub(crate) struct Received {
    /// With the upstream's URL.
    pub(crate) head: request::Parts,
    pub(crate) original: Bytes,
    /// The body without its compression.
    pub(crate) text: Bytes,
    pub(crate) _reservation: Reservation,
}

/// A request for the upstream.
#[derive(Default)]
struct Outgoing {
    /// `None` for the client's own bytes.
    body: Option<Bytes>,
    headers: Vec<accp_fold::Header>,
    recall_name: Option<String>,
    /// Estimates of the client's request and of this one. Zero if it was not folded.
    plain_tokens: u64,
    tokens: u64,
}

pub(crate) struct Exchange {
    pub(crate) shared: Arc<Shared>,
    pub(crate) endpoint: Endpoint,
    pub(crate) conversation: Conversation,
    pub(crate) reply: Reply,
    received: Received,
    /// False once the gateway has fallen back on the client's own request.
    is_folding: bool,
    requests_sent: u64,
    rounds_accepted: u64,
    estimate: Estimate,
    is_saved: bool,
}

impl Exchange {
    /// Gives the request back if it cannot be folded.
    pub(crate) async fn open(
        shared: Arc<Shared>,
        endpoint: Endpoint,
        received: Received,
    ) -> Result<Self, Box<Received>> {
        let text = body::text(&received.text);
        let read = || Conversation::read(endpoint.format, text, identity(&received.head));
        let Some(mut conversation) = compute(text.len(), read).flatten() else {
            return Err(Box::new(received));
        };
        if !shared.settings.dry_run {
            let records = shared.store.load(&conversation.keys()).await;
            conversation.set_records(records);
        }
        let mut reply = Reply::new(endpoint.format);
        reply.provider_stores = conversation.provider_stores;
        Ok(Self {
            shared,
            endpoint,
            conversation,
            reply,
            received,
            is_folding: true,
            requests_sent: 0,
            rounds_accepted: 0,
            estimate: Estimate::default(),
            is_saved: false,
        })
    }

    /// Asks for the next round, and returns the response that stands.
    pub(crate) async fn send(&mut self) -> Response<Body> {
        if self.reply.state == State::Recalling {
            self.reply.next_round();
        }
        self.reply.may_recall = self.reply.record.rounds.len() < self.shared.settings.max_rounds;
        loop {
            let outgoing = self.prepare();
            let request = self.request(&outgoing);
            self.requests_sent += 1;
            let response = self.shared.upstream.send(request).await;
            if response.status().is_success() {
                self.accepted(outgoing);
                return response;
            }
            let is_refusal = matches!(
                response.status(),
                StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY
            );
            if !is_refusal || self.shared.settings.dry_run {
                return response;
            }
            let (head, body) = response.into_parts();
            let error = match body::read(body, MAX_ERROR_BYTES, |_| true).await {
                Ok(error) => error,
                Err(unread) => return Response::from_parts(head, unread.body),
            };
            let decoded = body::decoded(&head.headers, &error, MAX_ERROR_BYTES);
            let refusal = Refusal::read(body::text(&decoded.unwrap_or_default()));
            if !self.recover(&refusal, &outgoing) {
                return Response::from_parts(head, body::whole(error));
            }
        }
    }

    fn prepare(&mut self) -> Outgoing {
        if self.is_folding {
            match compute(self.received.text.len(), || self.fold()) {
                Some(Ok(outgoing)) => return outgoing,
                Some(Err(error)) => tracing::info!("cannot fold a request: {:?}", error.kind()),
                None => tracing::error!("folding failed: please report this"),
            }
            self.shared.totals().not_folded += 1;
            self.stop_folding();
        }
        let text = body::text(&self.received.text);
        let record = &self.reply.record;
        let body = match self.conversation.without_stale_thinking(text, record) {
            Cow::Borrowed(_) => None,
            Cow::Owned(stripped) => Some(stripped.into()),
        };
        Outgoing {
            body,
            ..Outgoing::default()
        }
    }

    fn fold(&self) -> Result<Outgoing, accp_fold::Error> {
        let format = self.endpoint.format;
        let mut options = self.shared.settings.fold.clone();
        options.format = Some(format);
        let text = body::text(&self.received.text);
        let record = &self.reply.record;
        let restored = self.conversation.restore(text, record, &options)?;
        let folded = accp_fold::fold(&restored, &options)?;
        let restored_tokens = folded.report.tokens_before as u64;
        let mut outgoing = Outgoing {
            // Without us, the hidden rounds would not have been there.
            plain_tokens: scale(restored_tokens, text.len() as u64, restored.len() as u64),
            tokens: folded.report.tokens_after as u64,
            ..Outgoing::default()
        };
        if self.shared.settings.dry_run {
            return Ok(outgoing);
        }
        // A client that lists our tool itself answers it too.
        let is_ours = |name: &String| !self.conversation.has_tool(name);
        outgoing.recall_name = folded.recall_name.filter(is_ours);
        outgoing.body = match &outgoing.recall_name {
            Some(name) if !self.reply.may_recall => {
                Some(forbid_recall(format, &folded.request, name).into())
            }
            _ if folded.request == text => None,
            _ => Some(folded.request.into_owned().into()),
        };
        outgoing.headers = folded.headers;
        Ok(outgoing)
    }

    fn request(&self, outgoing: &Outgoing) -> Request<Body> {
        let mut head = self.received.head.clone();
        let headers = &mut head.headers;
        if outgoing.body.is_some() {
            for name in BODY_HEADERS {
                headers.remove(name);
            }
        }
        if self.endpoint.has_reply && !self.shared.settings.dry_run {
            // The reply must be read as it comes.
            let identity = HeaderValue::from_static("identity");
            headers.insert(header::ACCEPT_ENCODING, identity);
        }
        for added in &outgoing.headers {
            add_to_list(headers, added.name, added.value);
        }
        // With the same key, a server would answer each round with the first.
        if self.requests_sent > 0
            && let Some(key) = headers.get_mut("idempotency-key")
        {
            let suffix = format!("-{}", self.requests_sent);
            let numbered = HeaderValue::from_bytes(&[key.as_bytes(), suffix.as_bytes()].concat());
            *key = numbered.expect("digits may follow any header's value");
        }
        let body = outgoing.body.as_ref().unwrap_or(&self.received.original);
        Request::from_parts(head, body::whole(body.clone()))
    }

    fn accepted(&mut self, outgoing: Outgoing) {
        if self.rounds_accepted == 0 {
            self.estimate.plain = outgoing.plain_tokens;
            self.estimate.first_round = outgoing.tokens;
        }
        self.estimate.all_rounds += outgoing.tokens;
        self.rounds_accepted += 1;
        self.reply.recall_name = outgoing.recall_name;
    }

    /// Chooses what to send after a refusal. Returns false if the client should have the refusal.
    fn recover(&mut self, refusal: &Refusal, refused: &Outgoing) -> bool {
        if refusal.cause == Cause::TooLong {
            return false;
        }
        if refusal.cause == Cause::StaleThinking && self.mark_stale(refusal, refused) {
            tracing::info!("sending a request again without stale thinking: {refusal}");
            self.shared.totals().thinking_retries += 1;
            return true;
        }
        if !self.is_folding || refused.body.is_none() {
            return false;
        }
        tracing::warn!("the upstream refused a folded request, so the original is sent: {refusal}");
        self.shared.totals().fallbacks += 1;
        self.stop_folding();
        true
    }

    /// Gives up the thinking from the part that was blamed on, and the next time all of it.
    /// Returns false if there is no more to give up.
    fn mark_stale(&mut self, refusal: &Refusal, refused: &Outgoing) -> bool {
        let record = &mut self.reply.record;
        let mut has_more = record.stale_from != Some(Place::default());
        for round in &mut record.rounds {
            has_more |= !std::mem::replace(&mut round.is_stale, true);
        }
        let sent = body::text(refused.body.as_ref().unwrap_or(&self.received.text));
        let blamed = refusal.stale_part(sent).and_then(|part| {
            let text = body::text(&self.received.text);
            self.conversation.find(text, &part)
        });
        let is_first_try = record.stale_from.is_none();
        record.stale_from = Some(blamed.filter(|_| is_first_try).unwrap_or_default());
        has_more
    }

    fn stop_folding(&mut self) {
        self.is_folding = false;
        self.reply.record.rounds.clear();
    }

    /// Stores what a finished reply hid. It must come before the client hears of the end, since the
    /// next request may go to another replica.
    pub(crate) async fn save(&mut self) {
        let reply = &self.reply;
        if reply.state == State::Finished && !self.is_saved && !reply.record.is_empty() {
            self.is_saved = true;
            let key = self.conversation.key_of_reply(&reply.shown);
            self.shared.store.save(key, &reply.record).await;
        }
    }
}

/// A reply is counted however it ends.
impl Drop for Exchange {
    fn drop(&mut self) {
        if !self.endpoint.has_reply || self.rounds_accepted == 0 {
            return;
        }
        tracing::info!(
            format = ?self.endpoint.format,
            tokens_before = self.estimate.plain,
            tokens_after = self.estimate.first_round,
            recalls = self.reply.recall_calls,
            finished = self.reply.state == State::Finished,
            "reply"
        );
        let rounds = self.reply.usage.rounds();
        let mut totals = self.shared.totals();
        totals.add_reply(self.estimate, &rounds, self.shared.settings.dry_run);
        totals.recalls += self.reply.recall_calls;
        totals.hidden_rounds += self.rounds_accepted - 1;
    }
}

/// The start of every key for a client: its credential, and where that is sent.
fn identity(head: &request::Parts) -> Chain {
    let mut chain = Chain::new();
    chain.add(head.uri.host().unwrap_or_default().as_bytes());
    chain.add(head.uri.query().unwrap_or_default().as_bytes());
    for name in CREDENTIAL_HEADERS {
        chain.add(name.as_bytes());
        for value in head.headers.get_all(name) {
            chain.add(value.as_bytes());
        }
    }
    chain
}

/// Adds a value to a header that is a list with commas, unless it is there.
fn add_to_list(headers: &mut HeaderMap, name: &str, value: &str) {
    let lists = headers.get_all(name).iter();
    let mut values: Vec<&str> = lists
        .filter_map(|list| list.to_str().ok())
        .flat_map(|list| list.split(',').map(str::trim))
        .filter(|present| *present != value)
        .collect();
    values.push(value);
    if let Ok(list) = HeaderValue::try_from(values.join(","))
        && let Ok(name) = HeaderName::try_from(name)
    {
        headers.insert(name, list);
    }
}

/// Runs work on a request of this size. `None` if it panics: a fault of ours must not fail a request.
fn compute<T>(request_bytes: usize, work: impl FnOnce() -> T) -> Option<T> {
    let guarded = || catch_unwind(AssertUnwindSafe(work)).ok();
    let has_other_threads = Handle::current().runtime_flavor() == RuntimeFlavor::MultiThread;
    if request_bytes > LARGE_REQUEST_BYTES && has_other_threads {
        tokio::task::block_in_place(guarded)
    } else {
        guarded()
    }
}
