//! The job's steps with `Codec` and `Builder`.

use accp_core::{Builder, Codec, Envelope, Error, ErrorKind, Form, Header, Intent, Map};

use crate::Buffers;

/// The built-in schemas and the default limits.
pub const CODEC: &Codec<'_> = &Codec::new();
/// The reply's route.
pub const REPLY: Header<'_> = Header::new("edge", Intent::Done, "tool").with_schema("TC");

/// Builds the reply's payload from the call's.
pub fn add_up(call: Map<'_, '_>, reply: &mut Builder<'_>) -> Result<(), Error> {
    let arguments = call.require("arguments")?.as_map()?;
    let mut total: i32 = 0;
    for reading in arguments.require("readings")?.as_array()? {
        total = total.saturating_add(reading.as_map()?.require("value")?.as_integer()?);
    }
    reply.begin_map();
    copy_text(call, "tool_name", reply)?;
    copy_text(call, "status", reply)?;
    reply.key("result").begin_map();
    copy_text(arguments, "label", reply)?;
    reply.key("total").integer(total).end().end();
    Ok(())
}

fn copy_text(map: Map<'_, '_>, key: &str, reply: &mut Builder<'_>) -> Result<(), Error> {
    reply.key(key).text(map.require(key)?.as_str()?);
    Ok(())
}

/// The whole job, without a session.
#[inline(never)]
pub fn answer(input: &[u8], buffers: &mut Buffers) -> Result<usize, Error> {
    let call = CODEC.decode(input, &mut buffers.nodes, &mut buffers.scratch)?;
    let mut reply = Builder::new(&mut buffers.reply_nodes, &mut buffers.reply_scratch);
    add_up(call.payload(), &mut reply)?;
    let request = call.envelope().ok_or(ErrorKind::MissingEnvelope)?;
    let header = REPLY.with_envelope(Envelope::new(crate::REPLY_ID, 1, 0).in_reply_to(&request));
    let mut draft = reply.finish_frame(CODEC, &header)?;
    draft.write(Form::Canonical, &mut buffers.out)
}
