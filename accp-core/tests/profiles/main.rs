//! The profiles, error frames and streams.

#[path = "../common/mod.rs"]
mod common;
mod messages;
mod streams;

use accp_core::profile::Message;
use accp_core::{Codec, Envelope, Error, Frame, Node};

fn frame_of(message: &dyn Message, envelope: Option<Envelope>) -> Result<String, Error> {
    let (mut nodes, mut scratch) = ([Node::EMPTY; 64], [0; 2048]);
    common::written(|out| {
        message.write(&Codec::new(), "a", envelope, &mut nodes, &mut scratch, out)
    })
}

fn with_frame<T>(text: &str, read: impl FnOnce(&Frame) -> T) -> T {
    let (mut nodes, mut scratch) = common::buffers(Codec::new().decode_needs(text.as_bytes()));
    read(
        &Codec::new()
            .decode(text.as_bytes(), &mut nodes, &mut scratch)
            .unwrap(),
    )
}
