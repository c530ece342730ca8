//! The job with derived types, which need no nodes.

use accp_core::typed::{Decode, Encode};
use accp_core::{AccpSchema, Envelope, Error, ErrorKind, Header, Intent};

use crate::Buffers;

#[derive(AccpSchema)]
#[accp(code = "TC")]
struct Call<'a, T> {
    tool_name: &'a str,
    status: &'a str,
    arguments: Arguments<'a, T>,
}

#[derive(AccpSchema)]
struct Arguments<'a, T> {
    label: &'a str,
    readings: heapless::Vec<Reading<T>, 8>,
}

#[derive(AccpSchema)]
struct Reading<T> {
    value: T,
}

#[derive(AccpSchema)]
#[accp(code = "TC")]
struct Reply<'a, T> {
    tool_name: &'a str,
    status: &'a str,
    result: Outcome<'a, T>,
}

#[derive(AccpSchema)]
struct Outcome<'a, T> {
    label: &'a str,
    total: T,
}

/// The whole job, where `plus` adds two readings.
#[inline(never)]
pub fn answer<T>(
    input: &[u8],
    buffers: &mut Buffers,
    plus: impl Fn(T, T) -> T,
) -> Result<usize, Error>
where
    T: for<'a> Decode<'a> + Copy + Default,
{
    let decoded = Call::decode(input, &mut buffers.scratch);
    let (header, call): &(Header<'_>, Call<'_, T>) = decoded.as_ref().map_err(|error| *error)?;
    reply(header, call, plus, &mut buffers.out)
}

/// Apart from the decoding, so that the two do not hold their stack at once.
#[inline(never)]
fn reply<T: Encode + Copy + Default>(
    header: &Header<'_>,
    call: &Call<'_, T>,
    plus: impl Fn(T, T) -> T,
    out: &mut [u8],
) -> Result<usize, Error> {
    let total = call
        .arguments
        .readings
        .iter()
        .map(|reading| reading.value)
        .fold(T::default(), plus);
    let result = Outcome {
        label: call.arguments.label,
        total,
    };
    let request = header.envelope.as_ref().ok_or(ErrorKind::MissingEnvelope)?;
    let envelope = Envelope::new(crate::REPLY_ID, 1, 0).in_reply_to(request);
    let header = Header::new("edge", Intent::Done, "tool").with_envelope(envelope);
    Reply {
        tool_name: call.tool_name,
        status: call.status,
        result,
    }
    .encode(&header, out)
}
