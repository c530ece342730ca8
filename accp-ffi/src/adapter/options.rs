//! How an adapter is started.

use accp_core::adapter::{Adapter, Buffers, Memory, Settings};
use accp_core::{Codec, Error};

use super::harness::accp_harness;
use super::state::{AnySession, Engine, Handle, accp_adapter};
use crate::codec::settings::{accp_codec, codec_of, or_default};
use crate::envelopes::accp_envelope_session;
use crate::error::{accp_error, guard};
use crate::growable::{Growable, growable};
use crate::memory::{accp_str, accp_workspace};
use crate::opaque::Opaque;
use crate::status::{accp_status, invalid_argument};

/// An adapter's name, bounds and choices. A member that is zero takes its default.
#[repr(C)]
pub struct accp_adapter_options {
    /// `sizeof(accp_adapter_options)`
    pub struct_size: usize,
    /// The name that it sends as. Required.
    pub agent_id: accp_str,
    /// Given to every frame that has no session id of its own. Optional.
    pub session_id: accp_str,
    /// Schemas and limits. Leave it NULL with an `accp_session`, which has its own.
    pub codec: *const accp_codec,
    /// How many of the last answered tool calls get their answer again when they are repeated: 64.
    pub remembered_calls: usize,
    /// How many tool calls may wait for their answer: 256. One more is refused with E1901, and does not run.
    pub max_open_calls: usize,
    /// How many streams may be unfinished: 256. One more makes the adapter give up the oldest.
    pub max_streams: usize,
    /// How many bytes unfinished streams may take, and remembered answers likewise: 64 MiB.
    pub max_held_bytes: usize,
    /// For how many seconds a stream may be silent before it is given up: 300. `UINT32_MAX` means for ever.
    pub stream_timeout: u32,
    /// Delivers each chunk as it comes, rather than joining them.
    pub delivers_chunks: bool,
    /// Takes a peer that has sent no handshake to have the schemas that you added.
    pub assumes_same_registry: bool,
}

growable!(accp_adapter_options);

impl accp_adapter_options {
    pub(crate) fn names<'a>(&self) -> Result<(&'a str, &'a str), Error> {
        let agent_id = self
            .agent_id
            .optional()?
            .ok_or_else(|| invalid_argument("`agent_id` is empty"))?;
        Ok((agent_id, self.session_id.text()?))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn adapter<M: Memory>(
        &self,
        (agent_id, session_id): (&'static str, &'static str),
        codec: Codec<'static>,
        session: AnySession,
        buffers: Buffers<M>,
    ) -> Adapter<'static, AnySession, M> {
        let mut settings = Settings::DEFAULT;
        settings.remembered_calls = or_default(self.remembered_calls, settings.remembered_calls);
        settings.max_open_calls = or_default(self.max_open_calls, settings.max_open_calls);
        settings.max_streams = or_default(self.max_streams, settings.max_streams);
        settings.max_held_bytes = or_default(self.max_held_bytes, settings.max_held_bytes);
        settings.stream_timeout = or_default(self.stream_timeout, settings.stream_timeout);
        settings.reassembles_streams = !self.delivers_chunks;
        settings.assumes_same_registry = self.assumes_same_registry;
        let adapter = Adapter::new(agent_id, session, buffers)
            .with_codec(codec)
            .with_settings(settings);
        if session_id.is_empty() {
            adapter
        } else {
            adapter.with_session_id(session_id)
        }
    }
}

pub(crate) fn table_of(harness: *const accp_harness) -> Result<accp_harness, Error> {
    let table = accp_harness::argument(harness)?;
    table
        .on_message_out
        .map(|_| table)
        .ok_or_else(|| invalid_argument("`on_message_out` is NULL"))
}

/// Starts an adapter with no heap, which needs no freeing. It copies `harness` and `options`, and borrows the
/// options' texts and registry, `session` and `workspace`. Each direction gets half of the nodes, and a frame may take
/// an eighth of the scratch: a larger one is refused with E1901.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_init(
    adapter: *mut accp_adapter,
    harness: *const accp_harness,
    options: *const accp_adapter_options,
    session: Option<&'static mut accp_envelope_session>,
    workspace: accp_workspace,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let handle = Handle::new(adapter)?;
        handle.empty();
        let options = accp_adapter_options::argument(options)?;
        let (nodes, bytes) = workspace.lend()?;
        let codec = codec_of(options.codec)?;
        let session = accp_envelope_session::held_mut(session)?;
        let table = table_of(harness)?;
        let names = options.names()?;
        handle.start(
            table,
            Engine::Lent(options.adapter(names, codec, session, Buffers::lent(nodes, bytes))),
        );
        Ok(())
    })
}
