//! The chat profile.

use super::message::{default_of, impl_message};
use crate::typed::AccpSchema;
use crate::{Error, Frame, Header, Intent};

const ROLE: &str = default_of(Chat::SCHEMA, "role");
const LANG: &str = default_of(Chat::SCHEMA, "lang");

/// One turn of a conversation: `done:chat`, schema `CH`. The [module's example](super) sends one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, accp_derive::AccpSchema)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[accp(code = "CH")]
pub struct Chat<'a> {
    /// Who speaks; `assistant` by default.
    pub role: &'a str,
    /// What is said.
    pub content: &'a str,
    /// The turn's number.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub turn: Option<u64>,
    /// The language; `en` by default.
    pub lang: &'a str,
    /// The id of the message that this one answers.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub reply_to: Option<&'a str>,
}

impl<'a> Chat<'a> {
    /// A turn with every default.
    pub const fn new(content: &'a str) -> Self {
        Self {
            role: ROLE,
            content,
            turn: None,
            lang: LANG,
            reply_to: None,
        }
    }

    /// Reads a frame on any route.
    pub fn read(frame: &'a Frame<'_, '_>) -> Result<Self, Error> {
        Self::from_frame(frame)
    }

    /// The profile's route, for [`AccpSchema::encode`].
    pub const fn header<'h>(&self, agent_id: &'h str) -> Header<'h> {
        Header::new(agent_id, Intent::Done, "chat")
    }
}

impl_message!(Chat);
