//! An assistant on standard input and output whose tools run as tokio tasks, and answer when they are done.
//! Try it with `pipe-agent ask tokio-agent`.

use std::time::Duration;

use accp_core::adapter::{Answer, CallId, Harness, Incoming, Outbox, Reply};
use accp_core::profile::ToolCall;
use accp_core::{Error, Registry};
use accp_example_agents::{agent, respond, run_tool, unix_seconds};
use tokio::io::{self, AsyncReadExt, AsyncWriteExt, Stdout};
use tokio::task::JoinSet;

type Outcome = Result<(), Box<dyn std::error::Error + Send + Sync>>;

#[derive(Default)]
struct Assistant {
    outgoing: Vec<u8>,
    tools: JoinSet<(CallId, i64)>,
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
        // The call borrows the adapter's buffers, so a task takes its own copy of what it needs.
        let quotient = run_tool(call)?;
        let id = reply.later();
        self.tools.spawn(async move {
            tokio::time::sleep(Duration::from_millis(20)).await;
            (id, quotient)
        });
        Ok(())
    }

    fn now(&mut self) -> u64 {
        unix_seconds()
    }
}

async fn flush(outgoing: &mut Vec<u8>, output: &mut Stdout) -> io::Result<()> {
    output.write_all(&std::mem::take(outgoing)).await?;
    output.flush().await
}

async fn serve() -> Outcome {
    let mut agent = agent("assistant", Registry::BUILTIN);
    let mut assistant = Assistant::default();
    let mut input = io::stdin();
    let mut output = io::stdout();
    let mut buffer = [0; 4096];
    let mut is_open = true;
    agent.on_session_start(&mut assistant)?;
    loop {
        flush(&mut assistant.outgoing, &mut output).await?;
        tokio::select! {
            read = input.read(&mut buffer), if is_open => match read? {
                0 => is_open = false,
                len => agent.receive(&mut assistant, &buffer[..len])?,
            },
            Some(finished) = assistant.tools.join_next() => {
                let (id, quotient) = finished?;
                agent.answer(&mut assistant, id, Answer::Result(quotient.into()))?;
            }
            else => break,
        }
    }
    agent.on_session_end(&mut assistant)?;
    Ok(flush(&mut assistant.outgoing, &mut output).await?)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome {
    tokio::spawn(serve()).await?
}
