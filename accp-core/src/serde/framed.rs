//! Whole messages, in the shape that they have as JSON: [`Framed`], and both traits for its parts.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::SerdeError;
use crate::profile::Message;
use crate::{Codec, Draft, Envelope, Error, Frame, Header, Intent, Node};

/// A header and a payload of any type. In any serde format it has the shape of a message as JSON.
///
/// ```
/// use accp_core::serde::Framed;
/// use accp_core::{Codec, Node};
///
/// let mut nodes = [Node::EMPTY; 16];
/// let frame = Codec::new().decode(b"@a>req:move{dst:dock}", &mut nodes, &mut [])?;
/// let message = Framed::<serde_json::Value>::read(&frame)?;
///
/// let json = serde_json::to_string(&message)?;
/// assert_eq!(json, r#"{"agent_id":"a","intent":"req","operation":"move","payload":{"destination":"dock"}}"#);
/// assert_eq!(serde_json::from_str::<Framed<serde_json::Value>>(&json)?, message);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framed<'a, P> {
    /// The route, the schema and the envelope.
    pub header: Header<'a>,
    /// Anything that serializes as a map.
    pub payload: P,
}

impl<'a, P: Deserialize<'a>> Framed<'a, P> {
    /// Reads a whole frame.
    pub fn read(frame: &Frame<'_, 'a>) -> Result<Self, SerdeError> {
        super::from_payload(frame).map(|payload| Self {
            header: frame.header(),
            payload,
        })
    }
}

/// The sender's name replaces the header's.
impl<P: Serialize> Message for Framed<'_, P> {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let mut header = self.header;
        header.agent_id = agent_id;
        super::draft_frame(codec, &header, &self.payload, nodes, scratch).map_err(Into::into)
    }
}

/// As JSON, the header's members stand beside the payload. `flatten` would need a heap.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Message", deny_unknown_fields)]
struct Members<'a, P> {
    agent_id: &'a str,
    intent: Intent,
    operation: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    schema_code: Option<&'a str>,
    payload: P,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    envelope: Option<Envelope<'a>>,
}

impl<P: Serialize> Serialize for Framed<'_, P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Members {
            agent_id: self.header.agent_id,
            intent: self.header.intent,
            operation: self.header.operation,
            schema_code: self.header.schema_code,
            payload: &self.payload,
            envelope: self.header.envelope,
        }
        .serialize(serializer)
    }
}

impl<'de: 'a, 'a, P: Deserialize<'de>> Deserialize<'de> for Framed<'a, P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let members = Members::deserialize(deserializer)?;
        let header = Header {
            agent_id: members.agent_id,
            intent: members.intent,
            operation: members.operation,
            schema_code: members.schema_code,
            envelope: members.envelope,
        };
        let payload = members.payload;
        Ok(Self { header, payload })
    }
}

/// A frame borrows its tape, so it is read back as a [`Framed`].
impl Serialize for Frame<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Framed {
            header: self.header(),
            payload: self.payload(),
        }
        .serialize(serializer)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Header", deny_unknown_fields)]
struct HeaderMembers<'a> {
    agent_id: &'a str,
    intent: Intent,
    operation: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    schema_code: Option<&'a str>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    envelope: Option<Envelope<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Envelope", deny_unknown_fields)]
struct EnvelopeMembers<'a> {
    msg_id: &'a str,
    sequence: u64,
    timestamp: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    correlation_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    causation_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_to_live: Option<u64>,
}

macro_rules! as_members {
    ($($type:ident: $members:ident,)*) => {$(
        impl Serialize for $type<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $members::serialize(self, serializer)
            }
        }

        impl<'de: 'a, 'a> Deserialize<'de> for $type<'a> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $members::deserialize(deserializer)
            }
        }
    )*};
}

as_members! {
    Header: HeaderMembers,
    Envelope: EnvelopeMembers,
}
