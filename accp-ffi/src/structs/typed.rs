//! A generated struct as an `accp_message`, for a draft, a session or the adapter.

use core::ffi::c_void;

use accp_core::profile::Message;
use accp_core::typed::support::DirectWriter;
use accp_core::typed::{Stop, Writer, described};
use accp_core::{Builder, Codec, Draft, Error, ErrorKind, Header, Node};

use super::descriptor::{ACCP_MEMBER_OMITTED, accp_struct_schema, accp_type};
use super::place::Place;
use super::write;
use crate::codec::header::{accp_intent, intent_of};
use crate::growable::{Growable, growable};
use crate::memory::accp_str;
use crate::profile::message::{Drafting, Source, accp_message};

/// A generated struct on a route. The struct's own `_typed` function makes one, which borrows it.
#[repr(C)]
pub struct accp_typed {
    /// `sizeof(accp_typed)`
    pub struct_size: usize,
    /// What the message is for.
    pub intent: accp_intent,
    /// The action that it is about.
    pub operation: accp_str,
    /// Describes the struct.
    pub schema: Option<&'static accp_struct_schema>,
    /// The struct.
    pub message: *const c_void,
}

growable!(accp_typed);

impl Source for accp_typed {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        drafting.draft(&Self::argument(this)?)
    }
}

impl Message for accp_typed {
    /// The fields go through scratch under their full names, defaults and all. So the codec's own
    /// version of the schema, which may be a peer's, decides what is shortened and left out.
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let schema = accp_struct_schema::checked(self.schema)?;
        // SAFETY: the C caller vouches that the schema describes the struct.
        let message = unsafe { Place::of(self.message.cast_mut()) }?;
        let header = Header::new(agent_id, intent_of(self.intent)?, self.operation.text()?);
        let lack = |needed: usize| Error::new(ErrorKind::ScratchTooSmall).needing(needed);

        let size = scratch.len();
        let written =
            described::write_part(scratch, |writer| in_full(writer, schema.payload, message));
        let (fields, rest) = written.map_err(|error| match error.needed() {
            // The builder copies no more than that again.
            Some(len) => lack(len.saturating_mul(2)),
            None => error,
        })?;
        let used = size - rest.len();
        let mut builder = Builder::new(nodes, rest);
        builder.typed(&fields);
        let drafted = builder.finish_frame(codec, &header.with_schema(schema.code()));
        drafted.map_err(|error| match (error.kind(), error.needed()) {
            (ErrorKind::ScratchTooSmall, Some(len)) => lack(used.saturating_add(len)),
            _ => error,
        })
    }
}

fn in_full(writer: &mut DirectWriter<'_>, payload: &accp_type, place: Place) -> Result<(), Stop> {
    let mut map = writer.begin_map()?;
    for member in payload.members() {
        let place = place.at(member.offset);
        if let Some(value_type) = member.value_type()
            && (!member.has(ACCP_MEMBER_OMITTED) || write::has_value(value_type, place))
        {
            writer.key(&mut map, described::plain(member.name()));
            write::value(writer, value_type, place)
                .map_err(|stop| writer.blame(stop, member.name()))?;
        }
    }
    // The builder sorts.
    writer.end_map(map, true);
    Ok(())
}

/// The struct as a message. The codec that drafts it must know its schema: see the generated `_register`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_typed_as_message(typed: *const accp_typed) -> accp_message {
    accp_typed::message(typed)
}
