//! What can be sent: a payload that knows its route.

use core::ffi::c_void;
use core::{mem, ptr};

use accp_core::profile::{Message, Plain};
use accp_core::{Codec, Draft, Dynamic, Error, Frame, Node};

use super::any::accp_any;
use crate::codec::document::accp_document;
use crate::codec::draft::accp_draft;
use crate::codec::header::{accp_intent, intent_of};
use crate::codec::settings::{accp_codec, codec_of};
use crate::error::{accp_error, guard};
use crate::growable::{Growable, growable};
use crate::memory::{accp_str, accp_workspace, required};
use crate::opaque::Opaque;
use crate::status::{accp_status, invalid_argument};

/// A payload with its intent, operation and schema, to draft or to give to an adapter. An `_as_message` function
/// makes one. It only points to its source, which is read and checked when the message is used.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_message {
    private_source: *const c_void,
    private_drafter: *const c_void,
}

/// What a draft is made with.
pub(crate) struct Drafting<'a> {
    codec: Codec<'a>,
    agent_id: &'a str,
    nodes: &'a mut [Node],
    scratch: &'a mut [u8],
}

impl<'a> Drafting<'a> {
    /// `message` holds only texts of the C caller's.
    pub(crate) fn draft(self, message: &dyn Message) -> Result<Draft<'a>, Error> {
        let draft = message.draft(&self.codec, self.agent_id, self.nodes, self.scratch)?;
        // SAFETY: a draft copies the payload. It borrows the route's and the envelope's texts, but not `message`.
        Ok(unsafe { mem::transmute::<Draft<'_>, Draft<'a>>(draft) })
    }
}

/// A function for each kind of source, so that firmware links only the profiles that it uses.
type Drafter = for<'a> fn(*const c_void, Drafting<'a>) -> Result<Draft<'a>, Error>;

/// A C struct that stands for a message.
pub(crate) trait Source: Sized {
    /// `this` is a C caller's argument.
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error>;

    fn message(this: *const Self) -> accp_message {
        let drafter: Drafter = |source, drafting| Self::draft(source.cast(), drafting);
        accp_message {
            private_source: this.cast(),
            private_drafter: drafter as *const c_void,
        }
    }
}

impl Message for accp_message {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        // SAFETY: the pointer is NULL, or was set by `Source::message`.
        let drafter =
            unsafe { mem::transmute::<*const c_void, Option<Drafter>>(self.private_drafter) };
        let drafter = drafter
            .ok_or_else(|| invalid_argument("no `_as_message` function made the message"))?;
        drafter(
            self.private_source,
            Drafting {
                codec: *codec,
                agent_id,
                nodes,
                scratch,
            },
        )
    }
}

/// The body of each profile's `_read` function.
#[inline(always)]
pub(super) fn read<T: Growable>(
    document: Option<&accp_document>,
    out: *mut T,
    error: Option<&mut accp_error>,
    convert: impl FnOnce(&Frame<'_, '_>, *const accp_document) -> Result<T, Error>,
) -> accp_status {
    guard(error, || {
        convert(
            accp_document::frame(document)?,
            ptr::from_ref(required(document)?),
        )?
        .store(out)
    })
}

/// Drafts a message from `agent_id`, with no envelope, to be written or given to a session. The draft borrows
/// `agent_id`, and an operation or an id that the source names.
#[unsafe(no_mangle)]
pub extern "C" fn accp_draft_from_message(
    codec: *const accp_codec,
    agent_id: accp_str,
    message: accp_message,
    workspace: accp_workspace,
    draft: Option<&mut accp_draft>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let draft = accp_draft::emptied(draft)?;
        let (nodes, scratch) = workspace.lend()?;
        let drafting = Drafting {
            codec: codec_of(codec)?,
            agent_id: agent_id.text()?,
            nodes,
            scratch,
        };
        drafting.draft(&message).map(|drafted| draft.hold(drafted))
    })
}

impl Source for accp_draft {
    fn draft(this: *const Self, _: Drafting<'_>) -> Result<Draft<'_>, Error> {
        // SAFETY: `accp_draft_as_message` took the pointer without const.
        Self::held_mut(unsafe { this.cast_mut().as_mut() }).map(Self::reborrow)
    }
}

/// A drafted frame as a message. It keeps its own `agent_id`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_draft_as_message(draft: *mut accp_draft) -> accp_message {
    accp_draft::message(draft)
}

/// A message on any route.
#[repr(C)]
pub struct accp_plain {
    /// `sizeof(accp_plain)`
    pub struct_size: usize,
    /// What the message is for.
    pub intent: accp_intent,
    /// The action that it is about.
    pub operation: accp_str,
    /// The schema whose short forms and defaults the payload uses. Optional.
    pub schema_code: accp_str,
    /// A map with full keys. Absent means empty.
    pub payload: accp_any,
}

growable!(accp_plain);

impl Source for accp_plain {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        let given = Self::argument(this)?;
        let payload = given.payload.checked()?.unwrap_or(Dynamic::Map(&[]));
        let plain = Plain::new(intent_of(given.intent)?, given.operation.text()?, payload);
        drafting.draft(
            &given
                .schema_code
                .optional()?
                .map_or(plain, |code| plain.with_schema(code)),
        )
    }
}

/// The message on the route that `plain` gives.
#[unsafe(no_mangle)]
pub extern "C" fn accp_plain_as_message(plain: *const accp_plain) -> accp_message {
    accp_plain::message(plain)
}
