//! What the example agents share: how an adapter is set up, and how the assistant replies.

use std::hash::{BuildHasher, RandomState};
use std::time::{SystemTime, UNIX_EPOCH};

use accp_core::adapter::{Adapter, Buffers, Growing, Incoming, Outbox};
use accp_core::profile::{Chat, Plain, ToolCall, split};
use accp_core::session::{EnvelopeSession, Origin};
use accp_core::{Codec, Dynamic, Error, ErrorKind, Intent, Registry};

/// An adapter whose session keeps envelopes and no history.
pub type Agent<'r> = Adapter<'r, EnvelopeSession, Growing>;

/// An adapter that sends as `name`.
pub fn agent<'r>(name: &'r str, registry: Registry<'r>) -> Agent<'r> {
    let session = EnvelopeSession::new(Origin::Entropy(RandomState::new().hash_one(name)));
    Adapter::new(name, session, Buffers::growing()).with_codec(Codec::new().with_registry(registry))
}

/// The time in Unix seconds.
pub fn unix_seconds() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |elapsed| elapsed.as_secs())
}

/// Streams a stream back in capitals, echoes a chat, and acknowledges any other request.
pub fn respond(message: &Incoming<'_>, outbox: &mut Outbox<'_>) -> Result<(), Error> {
    let frame = &message.frame;
    let stamp = message.reply_stamp();
    if let Some(text) = message.stream {
        for chunk in split(frame.operation(), &text.to_uppercase(), 16) {
            outbox.send(&chunk, &stamp)?;
        }
    } else if frame.schema_code() == Some("CH") {
        let echo = format!("You said: {}", Chat::read(frame)?.content);
        outbox.send(&Chat::new(&echo), &stamp)?;
    } else if frame.intent() == Intent::Req {
        let ack = Plain::new(Intent::Ack, frame.operation(), Dynamic::Map(&[]));
        outbox.send(&ack, &stamp)?;
    }
    Ok(())
}

/// The one tool, `divide{a,b}`.
pub fn run_tool(call: &ToolCall<'_>) -> Result<i64, Error> {
    if call.tool_name != "divide" {
        return Err(ErrorKind::ToolNotFound.into());
    }
    let a: i64 = call.argument("a")?.as_integer()?;
    let b = call.argument("b")?.as_integer()?;
    a.checked_div(b)
        .ok_or(Error::new(ErrorKind::ToolFailed).with_detail("the quotient is not defined"))
}
