//! Two agents on a pipe.
//!
//! `pipe-agent serve` is an assistant on standard input and output. `pipe-agent ask COMMAND…` starts one, sends it
//! each kind of request and prints the replies. With no arguments, it asks itself.
//!
//! `INCIDENT_LEVEL=low` adds a schema with that default, to show what peers with different registries do.

use std::collections::HashMap;
use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use accp_core::adapter::{Answer, Harness, Incoming, MessageId, Outbox, Reply};
use accp_core::profile::{Chat, Failure, Message, Plain, ToolCall, ToolResult};
use accp_core::session::Stamp;
use accp_core::{
    Dynamic, Error, ErrorCode, ErrorKind, Field, Intent, Registry, RegistryBuffer, Schema,
};
use accp_example_agents::{Agent, agent, respond, run_tool, unix_seconds};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let mut schemas = RegistryBuffer::<256>::new();
    if let Ok(level) = env::var("INCIDENT_LEVEL") {
        let fields = [Field::new("level").with_default(&level)];
        schemas.register(&Schema::new("IR", &fields))?;
    }
    let registry = schemas.registry();
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
        [] => ask(Command::new(env::current_exe()?).arg("serve"), registry),
        ["ask", program, ref rest @ ..] => ask(Command::new(program).args(rest), registry),
        ["serve"] => serve(registry),
        _ => Err("usage: pipe-agent [serve | ask COMMAND…]".into()),
    }
}

/// Gives the adapter what `input` has. Returns whether there may be more.
fn pump(
    agent: &mut Agent<'_>,
    harness: &mut dyn Harness,
    input: &mut impl BufRead,
) -> io::Result<bool> {
    let bytes = input.fill_buf()?;
    let len = bytes.len();
    agent.receive(harness, bytes).map_err(io::Error::other)?;
    input.consume(len);
    Ok(len > 0)
}

fn flush(outgoing: &mut Vec<u8>, output: &mut impl Write) -> io::Result<()> {
    output.write_all(&std::mem::take(outgoing))?;
    output.flush()
}

#[derive(Default)]
struct Assistant {
    outgoing: Vec<u8>,
}

impl Harness for Assistant {
    fn on_message_out(&mut self, frame: &[u8]) {
        self.outgoing.extend(frame);
    }

    fn on_message_in(
        &mut self,
        message: &Incoming<'_>,
        outbox: &mut Outbox<'_>,
    ) -> Result<(), Error> {
        respond(message, outbox)
    }

    fn on_tool_call(&mut self, call: &ToolCall<'_>, reply: &mut Reply<'_>) -> Result<(), Error> {
        reply.answer(Answer::Result(run_tool(call)?.into()))
    }

    fn now(&mut self) -> u64 {
        unix_seconds()
    }
}

fn serve(registry: Registry<'_>) -> Outcome {
    let mut agent = agent("assistant", registry);
    let mut assistant = Assistant::default();
    agent.on_session_start(&mut assistant)?;
    loop {
        flush(&mut assistant.outgoing, &mut io::stdout())?;
        if !pump(&mut agent, &mut assistant, &mut io::stdin().lock())? {
            agent.on_session_end(&mut assistant)?;
            return Ok(flush(&mut assistant.outgoing, &mut io::stdout())?);
        }
    }
}

#[derive(Default)]
struct User {
    outgoing: Vec<u8>,
    /// By correlation id.
    replies: HashMap<String, String>,
}

impl Harness for User {
    fn on_message_out(&mut self, frame: &[u8]) {
        self.outgoing.extend(frame);
    }

    fn on_message_in(&mut self, message: &Incoming<'_>, _: &mut Outbox<'_>) -> Result<(), Error> {
        let frame = &message.frame;
        let reply = match (message.stream, frame.schema_code()) {
            (Some(text), _) => text.to_owned(),
            (_, Some("CH")) => Chat::read(frame)?.content.to_owned(),
            (_, Some("TC")) => ToolResult::read(frame)?.result()?.as_number()?.to_string(),
            (_, Some("ER")) => match Failure::read(frame)?.error_code {
                // The link repeated a request; the first copy has its reply.
                ErrorCode::DUPLICATE => return Ok(()),
                code => code.to_string(),
            },
            _ => frame.intent().to_string(),
        };
        if let Some(id) = message.reply_stamp().correlation_id {
            self.replies.insert(id.to_owned(), reply);
        }
        Ok(())
    }

    fn on_tool_call(&mut self, _: &ToolCall<'_>, _: &mut Reply<'_>) -> Result<(), Error> {
        Err(ErrorKind::ToolNotFound.into())
    }

    fn now(&mut self) -> u64 {
        unix_seconds()
    }
}

fn send_requests(
    agent: &mut Agent<'_>,
    user: &mut User,
    has_incidents: bool,
) -> Result<Vec<(&'static str, MessageId)>, Error> {
    let ping = Plain::new(Intent::Ping, "health", Dynamic::Map(&[]));
    let mut chat = Chat::new("Hello, agent");
    chat.role = "user";
    let divide = ToolCall::from_json("divide", r#"{"a": 84, "b": 2}"#);
    let divide_by_zero = ToolCall::from_json("divide", r#"{"a": 1, "b": 0}"#);
    let fly = ToolCall::from_json("fly", "{}");
    let incident = Plain::new(Intent::Req, "incident", Dynamic::Map(&[])).with_schema("IR");

    let mut requests: Vec<(&str, &dyn Message)> = vec![
        ("ping", &ping),
        ("chat", &chat),
        ("tool", &divide),
        ("failing tool", &divide_by_zero),
        ("unknown tool", &fly),
    ];
    if has_incidents {
        requests.push(("incident", &incident));
    }
    let mut sent = Vec::new();
    for (label, request) in requests {
        sent.push((label, agent.send(user, request, &Stamp::NONE)?));
    }
    let story = "Once upon a time, in a café far away";
    let id = agent.send_stream(user, "story", story, 8, &Stamp::NONE)?;
    sent.push(("stream", id));
    Ok(sent)
}

fn ask(command: &mut Command, registry: Registry<'_>) -> Outcome {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut output = child.stdin.take().ok_or("the assistant has no input")?;
    let input = child.stdout.take().ok_or("the assistant has no output")?;
    let mut agent = agent("user", registry);
    let mut user = User::default();
    let mut input = BufReader::new(input);

    agent.on_session_start(&mut user)?;
    for (label, id) in send_requests(&mut agent, &mut user, registry.schema("IR").is_some())? {
        while !user.replies.contains_key(id.as_str()) {
            flush(&mut user.outgoing, &mut output)?;
            if !pump(&mut agent, &mut user, &mut input)? {
                return Err(format!("the assistant left without a reply to the {label}").into());
            }
        }
        println!("{label}: {}", user.replies[id.as_str()]);
    }
    agent.on_session_end(&mut user)?;
    flush(&mut user.outgoing, &mut output)?;

    drop(output);
    io::copy(&mut input, &mut io::sink())?;
    if child.wait()?.success() {
        Ok(())
    } else {
        Err("the assistant failed".into())
    }
}
