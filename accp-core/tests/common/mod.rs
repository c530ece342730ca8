//! Every call gets buffers of exactly the size that the codec asks for, so the sizing is tested throughout.
#![allow(dead_code, unreachable_pub)]

use accp_core::{Codec, Draft, Error, ErrorKind, Form, Needs, Node};

pub const FORMS: [Form; 2] = [Form::Canonical, Form::Compact];

pub fn buffers(needs: Needs) -> (Vec<Node>, Vec<u8>) {
    (vec![Node::EMPTY; needs.nodes], vec![0; needs.scratch])
}

/// Asks for the size, then writes into exactly that and into more than that.
pub fn written(mut write: impl FnMut(&mut [u8]) -> Result<usize, Error>) -> Result<String, Error> {
    let needed = match write(&mut []).unwrap_err() {
        error if error.kind() == ErrorKind::OutputTooSmall => error.needed().unwrap(),
        error => return Err(error),
    };
    let (mut exact, mut roomy) = (vec![0; needed], vec![0; needed + 64]);
    assert_eq!(
        (write(&mut exact), write(&mut roomy)),
        (Ok(needed), Ok(needed))
    );
    assert_eq!(exact, roomy[..needed]);
    Ok(String::from_utf8(exact).unwrap())
}

pub fn write(draft: Result<Draft, Error>, form: Form) -> Result<String, Error> {
    let mut draft = draft?;
    written(|out| draft.write(form, out))
}

pub fn encode(codec: Codec, json: &str, form: Form) -> Result<String, Error> {
    let (mut nodes, mut scratch) = buffers(codec.json_needs(json.as_bytes()));
    write(
        codec.draft_json(json.as_bytes(), &mut nodes, &mut scratch),
        form,
    )
}

pub fn encode_value(codec: Codec, json: &str, form: Form) -> Result<String, Error> {
    let (mut nodes, mut scratch) = buffers(codec.json_needs(json.as_bytes()));
    write(
        codec.draft_json_value(json.as_bytes(), &mut nodes, &mut scratch),
        form,
    )
}

pub fn decode(codec: Codec, frame: impl AsRef<[u8]>) -> Result<String, Error> {
    let (mut nodes, mut scratch) = buffers(codec.decode_needs(frame.as_ref()));
    let frame = codec.decode(frame.as_ref(), &mut nodes, &mut scratch)?;
    written(|out| frame.write_json(out))
}

pub fn decode_value(codec: Codec, text: impl AsRef<[u8]>) -> Result<String, Error> {
    let (mut nodes, mut scratch) = buffers(codec.decode_needs(text.as_ref()));
    let document = codec.decode_value(text.as_ref(), &mut nodes, &mut scratch)?;
    written(|out| document.root().write_json(out))
}

pub fn canonical(codec: Codec, frame: impl AsRef<[u8]>) -> Result<String, Error> {
    let (mut nodes, mut scratch) = buffers(codec.decode_needs(frame.as_ref()));
    write(
        codec.draft_frame(frame.as_ref(), &mut nodes, &mut scratch),
        Form::Canonical,
    )
}

pub fn message(payload: &str) -> String {
    format!(r#"{{"agent_id":"a","intent":"req","operation":"op","payload":{payload}}}"#)
}

/// What a stream reports when it comes in pieces of `size`: canonical frames, and `None` for each error.
pub fn read_stream(stream: &[u8], size: usize) -> Vec<Option<String>> {
    let mut buffer = vec![0; stream.len()];
    let mut reader = accp_core::StreamReader::frames(&mut buffer[..]);
    let mut reports = Vec::new();
    for mut piece in stream.chunks(size) {
        while reader.advance(&mut piece).unwrap() {
            reports.push(
                canonical(Codec::new(), reader.text())
                    .inspect_err(|error| reader.reject(error))
                    .ok(),
            );
        }
    }
    if reader.finish() {
        reports.push(canonical(Codec::new(), reader.text()).ok());
    }
    reports
}
