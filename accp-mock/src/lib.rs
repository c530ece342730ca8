//! A model provider on loopback, for the gateway's tests and benchmarks. It speaks Chat Completions,
//! Responses and Anthropic's Messages, refuses what they refuse, signs its thinking against the
//! history, and keeps a cache with breakpoints and a bill. It shares no code with the gateway.
//!
//! Each credential is an account, which `GET /account` describes. A request with the header
//! `x-bill-only` is billed, but neither checked nor answered.

pub mod agent;
mod bill;
pub mod http;
mod prompt;
mod rules;
mod wire;

use std::collections::HashMap;
use std::io::{self, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use self::bill::Cache;
use self::http::Message;
pub use self::prompt::{Block, Kind, Prompt};
pub use self::rules::refusal;
pub use self::wire::{Part, Reply, Usage};

/// A provider's request format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// OpenAI's Chat Completions.
    Chat,
    /// OpenAI's Responses.
    Responses,
    /// Anthropic's Messages.
    Anthropic,
}

impl Api {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Chat, Self::Responses, Self::Anthropic];

    /// Where its requests go.
    pub fn path(self) -> &'static str {
        match self {
            Self::Chat => "/v1/chat/completions",
            Self::Responses => "/v1/responses",
            Self::Anthropic => "/v1/messages",
        }
    }

    /// The member of a request that holds the history.
    pub fn history_key(self) -> &'static str {
        match self {
            Self::Responses => "input",
            _ => "messages",
        }
    }

    /// An error's body.
    pub fn error(self, message: &str) -> Value {
        let kind = "invalid_request_error";
        match self {
            Self::Anthropic => {
                json!({"type": "error", "error": {"type": kind, "message": message}})
            }
            _ => json!({"error": {"type": kind, "message": message, "param": null, "code": null}}),
        }
    }
}

/// What the model says to a prompt, or the status and message of an error.
pub type Answer = Result<Vec<Part>, (u16, String)>;

/// Whether a provider keeps the requests that it gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Log {
    /// For long runs.
    Nothing,
    /// For [`Provider::take_log`].
    Everything,
}

/// A request, and its reply or its error's message.
pub type Logged = (Message, Result<Reply, String>);

/// A running provider.
pub struct Provider {
    /// Where it listens.
    pub address: SocketAddr,
    state: Arc<State>,
}

struct State {
    model: Box<dyn Fn(&Prompt) -> Answer + Send + Sync>,
    accounts: Mutex<HashMap<String, Arc<Mutex<Account>>>>,
    log: Option<Mutex<Vec<Logged>>>,
}

#[derive(Default)]
struct Account {
    cache: Cache,
    replies: u64,
    recalls: usize,
    /// The requests that lost even their newest thinking, because the history had just changed.
    thinking_breaks: usize,
    errors: Vec<String>,
}

impl Provider {
    /// Starts one whose model is this function.
    pub fn start(model: impl Fn(&Prompt) -> Answer + Send + Sync + 'static, log: Log) -> Self {
        let state = Arc::new(State {
            model: Box::new(model),
            accounts: Mutex::default(),
            log: (log == Log::Everything).then(Mutex::default),
        });
        let served = Arc::clone(&state);
        Self {
            address: http::serve(move |request, socket| served.handle(request, socket)),
            state,
        }
    }

    /// Its base URL.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// What it has been sent since the last call.
    pub fn take_log(&self) -> Vec<Logged> {
        let log = self.state.log.as_ref().expect("the provider keeps a log");
        std::mem::take(&mut log.lock().unwrap())
    }
}

impl State {
    fn handle(&self, request: Message, socket: &mut TcpStream) -> io::Result<()> {
        let bearer = request.header("authorization");
        let bearer = bearer.and_then(|value| value.strip_prefix("Bearer "));
        let credential = request.header("x-api-key").or(bearer).unwrap_or_default();
        let mut accounts = self.accounts.lock().unwrap();
        let account = Arc::clone(accounts.entry(credential.to_owned()).or_default());
        drop(accounts);
        let mut account = account.lock().unwrap();

        let path = request.target().split('?').next().unwrap_or_default();
        let Some(api) = Api::ALL.into_iter().find(|api| path.ends_with(api.path())) else {
            return socket.write_all(&match path {
                "/account" => http::json_response(200, &account.describe()),
                _ => http::json_response(404, &Api::Chat.error("no such path")),
            });
        };
        let mut prompt = Prompt::read(api, request.json());
        if request.header("x-bill-only").is_some() {
            account.cache.charge(&prompt);
            return socket.write_all(&http::json_response(200, &json!({})));
        }
        let outcome = self.reply(&request, &mut prompt, &mut account);
        if let Err((_, message)) = &outcome {
            account.errors.push(message.clone());
        }
        drop(account);
        if let Some(log) = &self.log {
            let logged = outcome.clone().map_err(|(_, message)| message);
            log.lock().unwrap().push((request, logged));
        }
        match outcome {
            Err((status, text)) => {
                socket.write_all(&http::json_response(status, &api.error(&text)))
            }
            Ok(reply) if prompt.request["stream"] == true => {
                socket.write_all(http::STREAM_HEAD.as_bytes())?;
                for event in reply.events(&prompt.request) {
                    socket.write_all(&http::chunk(event))?;
                }
                socket.write_all(&http::chunk(""))
            }
            Ok(reply) => socket.write_all(&http::json_response(200, &reply.whole(&prompt.request))),
        }
    }

    fn reply(
        &self,
        request: &Message,
        prompt: &mut Prompt,
        account: &mut Account,
    ) -> Result<Reply, (u16, String)> {
        let refuse = |message| (400, message);
        rules::check(request, prompt).map_err(refuse)?;
        let newest_thinking = prompt.all(Kind::Thinking).next_back().map(Block::path);
        let (dropped, signer) = rules::drop_stale_thinking(prompt).map_err(refuse)?;
        let parts = (self.model)(prompt)?;
        let is_break = newest_thinking.is_some_and(|newest| dropped.contains(&newest));
        account.thinking_breaks += usize::from(is_break);
        account.replies += 1;
        account.recalls += parts.iter().filter(|part| agent::is_recall(part)).count();
        let usage = account.cache.charge(prompt);
        let mut reply = Reply::new(prompt.api, account.replies, parts, &signer, usage);
        reply.dropped = dropped;
        Ok(reply)
    }
}

impl Account {
    fn describe(&self) -> Value {
        json!({
            "bill": self.cache.bill,
            "replies": self.replies,
            "recalls": self.recalls,
            "thinking_breaks": self.thinking_breaks,
            "errors": self.errors,
        })
    }
}
