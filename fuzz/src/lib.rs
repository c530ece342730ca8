//! What the targets share with the tests: calls that lend exactly the buffers asked for, and a
//! model of JSON.

#[path = "../../accp-core/tests/common/mod.rs"]
pub mod calls;
#[path = "../../accp-testkit/src/json.rs"]
mod json;

use accp_core::{Codec, Error};

pub use json::Json;

pub const CODEC: Codec<'static> = Codec::new();

/// A seed that the input itself decides, so that a finding repeats.
pub fn seed_of(input: &[u8]) -> u8 {
    input.iter().fold(0, |sum, &byte| sum.wrapping_add(byte))
}

/// Cuts `bytes` at places that `seed` chooses, into pieces that are mostly short.
pub fn pieces(mut bytes: &[u8], seed: u8) -> Vec<&[u8]> {
    let mut state: u32 = seed.into();
    let next = || -> Option<&[u8]> {
        // A linear congruential generator, whose high bits are the random ones.
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let longest = 1 << (seed % 8);
        let len = 1 + (state >> 24) as usize % longest;
        bytes
            .split_off(..len.min(bytes.len()))
            .filter(|piece| !piece.is_empty())
    };
    std::iter::from_fn(next).collect()
}

/// The buffers were as large as the codec asked, so the error must be the input's, and lie within
/// it.
pub fn assert_blames(error: &Error, input: &[u8]) {
    assert!(
        error.code().is_some() && error.offset() <= Some(input.len()),
        "{error:?}"
    );
}
