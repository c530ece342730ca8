//! The tool profiles: a call and its result.

use super::message::{default_of, impl_message};
use crate::typed::AccpSchema;
use crate::{Dynamic, Error, ErrorCode, ErrorKind, Frame, Header, Intent, Value};

const STATUS: &str = default_of(<ToolResult<'_>>::SCHEMA, "status");
const FAILED: &str = "error";

/// A request to run a tool: `req:tool`, schema `TC`. The arguments are any value, or a type of your own.
///
/// ```
/// use accp_core::profile::{Message, ToolCall};
/// use accp_core::{Codec, Node};
///
/// let (codec, mut nodes, mut scratch, mut out) = (Codec::new(), [Node::EMPTY; 16], [0; 128], [0; 128]);
/// let from_model = r#"{"query": "desk lamp", "limit": 5}"#;
///
/// let len = ToolCall::verbatim("search", from_model).write(&codec, "a", None, &mut nodes, &mut scratch, &mut out)?;
/// assert_eq!(&out[..len], br#"@a>req:tool{args:"{\"query\": \"desk lamp\", \"limit\": 5}"|schema:TC|tool:search}"#);
///
/// let len = ToolCall::from_json("search", from_model).write(&codec, "a", None, &mut nodes, &mut scratch, &mut out)?;
/// assert_eq!(&out[..len], b"@a>req:tool{args:{limit:5,query:desk lamp}|schema:TC|tool:search}");
///
/// let frame = codec.decode(&out[..len], &mut nodes, &mut scratch)?;
/// assert_eq!(ToolCall::read(&frame)?.argument("limit")?.as_integer::<u8>()?, 5);
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, accp_derive::AccpSchema)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[accp(code = "TC")]
pub struct ToolCall<'a, A = Dynamic<'a>> {
    /// The tool.
    pub tool_name: &'a str,
    /// What to give it.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub arguments: Option<A>,
}

impl<'a, A> ToolCall<'a, A> {
    /// A call with these arguments.
    pub const fn new(tool_name: &'a str, arguments: A) -> Self {
        Self {
            tool_name,
            arguments: Some(arguments),
        }
    }

    /// The profile's route, for [`AccpSchema::encode`].
    pub const fn header<'h>(&self, agent_id: &'h str) -> Header<'h> {
        Header::new(agent_id, Intent::Req, "tool")
    }
}

impl<'a> ToolCall<'a> {
    /// Embeds the value that JSON text holds. Text that is not JSON is an error when the call is written.
    pub const fn from_json(tool_name: &'a str, json: &'a str) -> Self {
        Self::new(tool_name, Dynamic::Json(json))
    }

    /// Keeps the text byte for byte, as a string.
    pub const fn verbatim(tool_name: &'a str, text: &'a str) -> Self {
        Self::new(tool_name, Dynamic::Text(text))
    }

    /// Reads a frame on any route. [`AccpSchema::from_frame`] reads the arguments into a type of your own.
    pub fn read(frame: &'a Frame<'_, '_>) -> Result<Self, Error> {
        Self::from_frame(frame)
    }

    /// The arguments of a call that was read from a frame.
    pub fn arguments(&self) -> Result<Value<'a, 'a>, Error> {
        decoded(self.arguments, "arguments")
    }

    /// One of those arguments, by name.
    pub fn argument(&self, name: &str) -> Result<Value<'a, 'a>, Error> {
        let map = self.arguments()?.as_map();
        map.map_err(|error| error.about("arguments"))?.require(name)
    }
}

impl_message!(ToolCall, A);

/// What a tool gave: `done:tool`, or `fail:tool` if it has an error code; schema `TC`.
///
/// ```
/// use accp_core::profile::{Message, ToolResult};
/// use accp_core::{Codec, Envelope, Node};
///
/// let (codec, mut nodes, mut scratch, mut out) = (Codec::new(), [Node::EMPTY; 32], [0; 128], [0; 128]);
/// let reply = Envelope::new("m2", 1, 0).in_reply_to(&Envelope::new("m1", 7, 0));
///
/// let result = ToolResult::from_json("search", r#"["Desk lamp"]"#);
/// let len = result.write(&codec, "shop", Some(reply), &mut nodes, &mut scratch, &mut out)?;
/// assert_eq!(&out[..len], b"@shop>done:tool{res:[Desk lamp]|schema:TC|tool:search}[mid:m2,seq:1,ts:0,cid:m1,aid:m1]");
///
/// let frame = codec.decode(&out[..len], &mut nodes, &mut scratch)?;
/// let mut json = [0; 32];
/// let len = ToolResult::read(&frame)?.result()?.write_json(&mut json)?;
/// assert_eq!(&json[..len], br#"["Desk lamp"]"#);
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, accp_derive::AccpSchema)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[accp(code = "TC")]
pub struct ToolResult<'a, R = Dynamic<'a>> {
    /// The tool.
    pub tool_name: &'a str,
    /// What it gave.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub result: Option<R>,
    /// How it went; `ok` by default.
    pub status: &'a str,
    /// Why it failed.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub error_code: Option<ErrorCode>,
}

impl<'a, R> ToolResult<'a, R> {
    /// A success.
    pub const fn new(tool_name: &'a str, result: R) -> Self {
        Self {
            tool_name,
            result: Some(result),
            status: STATUS,
            error_code: None,
        }
    }

    /// The profile's route, for [`AccpSchema::encode`].
    pub const fn header<'h>(&self, agent_id: &'h str) -> Header<'h> {
        match self.error_code {
            Some(_) => Header::new(agent_id, Intent::Fail, "tool"),
            None => Header::new(agent_id, Intent::Done, "tool"),
        }
    }
}

impl<'a> ToolResult<'a> {
    /// Embeds the value that JSON text holds. Text that is not JSON is an error when the result is written.
    pub const fn from_json(tool_name: &'a str, json: &'a str) -> Self {
        Self::new(tool_name, Dynamic::Json(json))
    }

    /// Keeps the text byte for byte, as a string.
    pub const fn verbatim(tool_name: &'a str, text: &'a str) -> Self {
        Self::new(tool_name, Dynamic::Text(text))
    }

    /// A failure, with the status `error`.
    pub const fn failed(tool_name: &'a str, error_code: ErrorCode) -> Self {
        Self {
            tool_name,
            result: None,
            status: FAILED,
            error_code: Some(error_code),
        }
    }

    /// Reads a frame on any route. [`AccpSchema::from_frame`] reads the result into a type of your own.
    ///
    /// Where only its intent says that it failed, the status is `error`, so that it cannot pass for a success.
    pub fn read(frame: &'a Frame<'_, '_>) -> Result<Self, Error> {
        let mut result = Self::from_frame(frame)?;
        let looks_sound = result.status == STATUS && result.error_code.is_none();
        if frame.intent() == Intent::Fail && looks_sound {
            result.status = FAILED;
        }
        Ok(result)
    }

    /// The result, once read from a frame.
    pub fn result(&self) -> Result<Value<'a, 'a>, Error> {
        decoded(self.result, "result")
    }
}

impl_message!(ToolResult, R);

fn decoded<'a>(value: Option<Dynamic<'a>>, field: &str) -> Result<Value<'a, 'a>, Error> {
    match value {
        Some(Dynamic::Decoded(value)) => Ok(value),
        Some(_) => Err(Error::new(ErrorKind::WrongType)
            .about(field)
            .with_detail("it was not read from a frame")),
        None => Err(Error::new(ErrorKind::MissingField).about(field)),
    }
}
