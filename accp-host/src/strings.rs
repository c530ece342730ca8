//! Derived types to text and back, with no buffers to lend.

use accp_core::typed::{Decode, Encode};
use accp_core::{AccpSchema, Error, ErrorKind, Header};

/// Room for an everyday message, which is then written once.
const FIRST_LEN: usize = 512;

/// Calls `attempt` with more room for as long as it asks for more.
fn with_room<T>(
    room: &mut Vec<u8>,
    mut attempt: impl FnMut(&mut [u8]) -> Result<T, Error>,
) -> Result<T, Error> {
    loop {
        let outcome = attempt(room);
        match outcome.as_ref().err().and_then(Error::needed) {
            Some(needed) if needed > room.len() => *room = vec![0; needed],
            _ => return outcome,
        }
    }
}

fn written(write: impl FnMut(&mut [u8]) -> Result<usize, Error>) -> Result<String, Error> {
    let mut out = vec![0; FIRST_LEN];
    let len = with_room(&mut out, write)?;
    out.truncate(len);
    String::from_utf8(out).map_err(|_| ErrorKind::InvalidUtf8.into())
}

/// Writes a lone value in canonical form.
///
/// ```
/// # use accp_core::AccpSchema;
/// #[derive(AccpSchema, Debug, PartialEq)]
/// struct Lamp { name: String, watts: u8 }
///
/// let lamp = Lamp { name: "desk, left".into(), watts: 9 };
/// let text = accp_host::to_string(&lamp)?;
/// assert_eq!(text, r#"{name:"desk, left",watts:9}"#);
/// assert_eq!(accp_host::from_str::<Lamp>(&text)?, lamp);
/// # Ok::<(), accp_core::Error>(())
/// ```
pub fn to_string(value: &(impl Encode + ?Sized)) -> Result<String, Error> {
    written(|out| value.encode_value(out))
}

/// Writes a canonical frame whose payload is `message`, without a line break.
pub fn to_frame_string(header: &Header<'_>, message: &impl AccpSchema) -> Result<String, Error> {
    written(|out| message.encode(header, out))
}

/// Reads a lone value, or a frame's payload, in either form. `T` owns its text; for one that borrows, or
/// for the frame's header, use [`Decode::decode_value`] or [`AccpSchema::decode`].
pub fn from_str<T: for<'a> Decode<'a>>(text: &str) -> Result<T, Error> {
    with_room(&mut Vec::new(), |scratch| {
        accp_core::typed::support::decode_frame_or_value(text.as_bytes(), scratch)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use accp_core::Intent;

    use super::*;

    #[derive(AccpSchema, Debug, PartialEq, Eq, Hash)]
    struct Name(String);

    #[derive(AccpSchema, Debug, PartialEq)]
    #[accp(code = "RS")]
    struct Roster {
        source: HashMap<Name, u8>,
    }

    #[test]
    fn values_and_frames_of_any_size_come_back() {
        let source = HashMap::from([(Name("a\n".repeat(FIRST_LEN)), 1)]);
        let roster = Roster { source };
        let frame = to_frame_string(&Header::new("a", Intent::Req, "op"), &roster).unwrap();
        assert!(frame.starts_with("@a>req:op{schema:RS|src:{"));
        for text in [frame, to_string(&roster).unwrap()] {
            assert_eq!(from_str(&text).as_ref(), Ok(&roster));
        }
        assert_eq!(from_str(&to_string("@a").unwrap()), Ok(String::from("@a")));
        let error = from_str::<u8>("@a>req:op{}").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::WrongType);
    }
}
