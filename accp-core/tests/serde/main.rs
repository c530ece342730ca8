//! serde's path, against serde_json and against the derived and the dynamic paths.

mod agreement;
mod collisions;
#[path = "../common/mod.rs"]
mod common;
mod digits;
mod errors;
mod model;
mod own_types;
mod peers;

use accp_core::serde::{SerdeError, draft_value, from_value};
use accp_core::{Codec, Form, Node};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[global_allocator]
static ALLOCATOR: accp_testkit::CountingAllocator = accp_testkit::CountingAllocator;

fn to_text<T: Serialize + ?Sized>(value: &T, form: Form) -> Result<String, SerdeError> {
    let (mut nodes, mut scratch) = (vec![Node::EMPTY; 8192], vec![0; 1 << 16]);
    let draft = draft_value(&Codec::new(), value, &mut nodes, &mut scratch)?;
    Ok(common::write(Ok(draft), form)?)
}

fn from_text<T: DeserializeOwned>(text: &str) -> Result<T, SerdeError> {
    let (mut nodes, mut scratch) = common::buffers(Codec::new().decode_needs(text.as_bytes()));
    from_value(
        Codec::new()
            .decode_value(text.as_bytes(), &mut nodes, &mut scratch)?
            .root(),
    )
}
