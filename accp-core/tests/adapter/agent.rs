//! An adapter with a harness that notes all that happens.

use std::mem::take;

use accp_core::adapter::{
    Adapter, AdapterSession, Answer, Buffers, CallId, Growing, Harness, Incoming, Memory,
};
use accp_core::adapter::{MessageId, Outbox, Reply, Settings};
use accp_core::profile::{Chat, Message, ToolCall};
use accp_core::session::{EnvelopeSession, Origin, Stamp};
use accp_core::{Codec, Dynamic, Error, ErrorKind, Registry};

#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) now: u64,
    pub(crate) sent: Vec<String>,
    /// Whole streams as they are, and other messages as JSON payloads behind their route.
    pub(crate) heard: Vec<String>,
    pub(crate) errors: Vec<Error>,
    pub(crate) runs: usize,
    pub(crate) waiting: Vec<CallId>,
}

impl Harness for Notes {
    fn on_message_out(&mut self, frame: &[u8]) {
        self.sent.push(
            str::from_utf8(frame)
                .unwrap()
                .strip_suffix('\n')
                .unwrap()
                .to_owned(),
        );
    }

    fn on_message_in(&mut self, message: &Incoming, outbox: &mut Outbox) -> Result<(), Error> {
        let frame = message.frame;
        let payload = serde_json::to_string(&frame.payload()).unwrap();
        self.heard.push(message.stream.map_or(
            format!("{}:{} {payload}", frame.intent(), frame.operation()),
            Into::into,
        ));
        match frame.operation() {
            "forbidden" => Err(ErrorKind::PolicyDenied.into()),
            "greet" => ["one", "two"].iter().try_for_each(|word| {
                outbox
                    .send(&Chat::new(word), &message.reply_stamp())
                    .map(drop)
            }),
            _ => Ok(()),
        }
    }

    fn on_tool_call(&mut self, call: &ToolCall, reply: &mut Reply) -> Result<(), Error> {
        self.runs += 1;
        match call.tool_name {
            "echo" => reply.answer(Answer::Result(call.arguments()?.into())),
            "long" => reply.answer(Answer::Result(Dynamic::Text(
                &"x".repeat(call.argument("len")?.as_integer()?),
            ))),
            "broken" => reply.answer(Answer::Failed("web_search timed out")),
            "silent" => Ok(()),
            "slow" => {
                self.waiting.push(reply.later());
                Ok(())
            }
            _ => Err(ErrorKind::ToolNotFound.into()),
        }
    }

    fn now(&mut self) -> u64 {
        self.now
    }

    fn on_error(&mut self, error: &Error, _: &[u8]) {
        self.errors.push(*error);
    }
}

pub(crate) struct Agent<S = EnvelopeSession<4, 256>, M: Memory = Growing> {
    pub(crate) adapter: Adapter<'static, S, M>,
    pub(crate) notes: Notes,
}

pub(crate) fn agent() -> Agent {
    agent_with("me", 0, Registry::BUILTIN, Settings::DEFAULT)
}

pub(crate) fn agent_with(
    name: &'static str,
    boot: u32,
    registry: Registry<'static>,
    settings: Settings,
) -> Agent {
    let adapter = Adapter::new(
        name,
        EnvelopeSession::new(Origin::BootCount(boot)),
        Buffers::growing(),
    );
    Agent::new(
        adapter
            .with_codec(Codec::new().with_registry(registry))
            .with_settings(settings),
    )
}

impl<S: AdapterSession, M: Memory> Agent<S, M> {
    pub(crate) fn new(adapter: Adapter<'static, S, M>) -> Self {
        Self {
            adapter,
            notes: Notes::default(),
        }
    }

    pub(crate) fn start(&mut self) {
        self.adapter.on_session_start(&mut self.notes).unwrap();
    }

    pub(crate) fn send(&mut self, message: &dyn Message) -> MessageId {
        self.adapter
            .send(&mut self.notes, message, &Stamp::NONE)
            .unwrap()
    }

    pub(crate) fn receive(&mut self, line: &str) {
        self.adapter
            .receive(&mut self.notes, format!("{line}\n").as_bytes())
            .unwrap();
    }

    /// What has been sent since the last look, without the envelopes' `mid`, `seq` and `ts`.
    pub(crate) fn said(&mut self) -> Vec<String> {
        let shorten = |frame: String| {
            let (body, envelope) = frame.split_once("[mid:").unwrap();
            body.to_owned()
                + &envelope
                    .splitn(4, ',')
                    .nth(3)
                    .map_or(String::new(), |rest| format!("[{rest}"))
        };
        take(&mut self.notes.sent)
            .into_iter()
            .map(shorten)
            .collect()
    }

    pub(crate) fn reply_to(&mut self, line: &str) -> Vec<String> {
        self.receive(line);
        self.said()
    }

    pub(crate) fn error_kinds(&self) -> Vec<ErrorKind> {
        self.notes.errors.iter().map(Error::kind).collect()
    }
}

/// Passes frames both ways until neither side has more to say.
pub(crate) fn converse(left: &mut Agent, right: &mut Agent) {
    for _ in 0..8 {
        let (from_left, from_right) = (take(&mut left.notes.sent), take(&mut right.notes.sent));
        from_left.iter().for_each(|frame| right.receive(frame));
        from_right.iter().for_each(|frame| left.receive(frame));
    }
    assert_eq!(
        (left.notes.sent.len(), right.notes.sent.len()),
        (0, 0),
        "the exchange does not end"
    );
}

pub(crate) fn call(id: &str, tool: &str, arguments: &str) -> String {
    format!("@peer>req:tool{{args:{arguments}|schema:TC|tool:{tool}}}[mid:{id},seq:1,ts:0]")
}

/// A fixed adapter of `bytes` bytes.
pub(crate) fn lent(nodes: usize, bytes: usize) -> Buffers<accp_core::adapter::Lent<'static>> {
    Buffers::lent(
        vec![accp_core::Node::EMPTY; nodes].leak(),
        vec![0; bytes].leak(),
    )
}
