//! The job with `Codec` and `Builder`, where a session checks the call and stamps the reply.

#![no_std]
#![no_main]

use accp_core::session::{EnvelopeSession, Origin, Stamp};
use accp_core::{Builder, Error, Form};
use budget::Buffers;
use budget::tape::{CODEC, REPLY, add_up};

#[inline(never)]
fn answer(
    input: &[u8],
    buffers: &mut Buffers,
    session: &mut EnvelopeSession,
) -> Result<usize, Error> {
    let call = CODEC.decode(input, &mut buffers.nodes, &mut buffers.scratch)?;
    let header = call.header();
    session.accept(&header, 0)?;
    let mut reply = Builder::new(&mut buffers.reply_nodes, &mut buffers.reply_scratch);
    add_up(call.payload(), &mut reply)?;
    let stamp = header
        .envelope
        .as_ref()
        .map_or(Stamp::NONE, Stamp::reply_to);
    session.encode(
        reply.finish_frame(CODEC, &REPLY)?,
        &stamp,
        0,
        Form::Canonical,
        &mut buffers.out,
    )
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut session = EnvelopeSession::new(Origin::BootCount(1));
    budget::run(|input, buffers| answer(input, buffers, core::hint::black_box(&mut session)).ok())
}
