//! An adapter on the heap, from `accp_adapter_open` to `accp_adapter_close`. Its other calls are in `crate::adapter`.

use core::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Arc;

use accp_core::adapter::{AdapterSession, Buffers};
use accp_core::session::EnvelopeSession;
use accp_core::{Codec, Error, Registry};
use accp_host::session::{system_origin, system_time};

use super::session::accp_session;
use super::shared::SharedSession;
use crate::adapter::harness::accp_harness;
use crate::adapter::options::{accp_adapter_options, table_of};
use crate::adapter::state::{Engine, Handle, accp_adapter};
use crate::codec::settings::codec_of;
use crate::error::{accp_error, guard};
use crate::growable::Growable;
use crate::memory::required;
use crate::status::{accp_status, invalid_argument};

/// What the core's adapter borrows for as long as it lives.
struct Parts {
    session: Box<dyn AdapterSession>,
    agent_id: String,
    session_id: String,
    schemas: String,
}

/// Frees what the adapter borrows. It stands after the adapter, and so is dropped after it.
pub(crate) struct Owned(*mut Parts);

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `Box::into_raw`, and nothing borrows the parts any more.
        drop(unsafe { Box::from_raw(self.0) });
    }
}

extern "C" fn system_now(_: *mut c_void) -> u64 {
    system_time()
}

/// The codec without its registry, and the registry's packed form.
fn detached(codec: Codec<'_>) -> (Codec<'static>, String) {
    (
        codec.with_registry(Registry::BUILTIN),
        codec.registry().packed().into(),
    )
}

fn engine(options: &accp_adapter_options, session: Option<&accp_session>) -> Result<Engine, Error> {
    let (agent_id, session_id) = options.names()?;
    let session = session.map(|session| SharedSession(Arc::clone(&session.shared)));
    let (codec, schemas) = match &session {
        None => detached(codec_of(options.codec)?),
        Some(_) if !options.codec.is_null() => {
            return Err(invalid_argument("a session brings its own codec"));
        }
        Some(session) => session.with(|session| Ok(detached(session.codec())))?,
    };
    let session: Box<dyn AdapterSession> = match session {
        Some(session) => Box::new(session),
        None => Box::new(EnvelopeSession::<16, 256>::new(system_origin())),
    };
    let parts = Parts {
        session,
        agent_id: agent_id.into(),
        session_id: session_id.into(),
        schemas,
    };
    let owned = Owned(Box::into_raw(Box::new(parts)));
    // SAFETY: only the adapter uses the parts, and it is dropped first.
    let Parts {
        session,
        agent_id,
        session_id,
        schemas,
    } = unsafe { &mut *owned.0 };
    let codec = codec.with_registry(Registry::from_packed(schemas));
    let adapter = options.adapter(
        (agent_id, session_id),
        codec,
        &mut **session,
        Buffers::growing(),
    );
    Ok(Engine::Growing {
        adapter,
        _owned: owned,
    })
}

/// Opens an adapter whose buffers grow, and stores it or else NULL. It copies `harness`, and `options` with all that
/// they point to.
///
/// It records every message in `session`, which stays yours to use, also from `on_message_in` and `on_tool_call`,
/// and to close: the adapter's calls then fail. With NULL it keeps only envelopes, the last 256 of each of 16 senders.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_open(
    harness: *const accp_harness,
    options: *const accp_adapter_options,
    session: *mut accp_session,
    adapter: Option<&mut MaybeUninit<*mut accp_adapter>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let out = required(adapter)?.write(ptr::null_mut());
        let mut table = table_of(harness)?;
        table.now = table.now.or(Some(system_now));
        // SAFETY: the pointer is NULL or came from `accp_session_open`.
        let session = unsafe { session.as_ref() };
        let engine = engine(&accp_adapter_options::argument(options)?, session)?;
        *out = Box::into_raw(Box::<accp_adapter>::new_uninit()).cast();
        Handle::new(*out).map(|handle| handle.start(table, engine))
    })
}

/// Frees an adapter from `accp_adapter_open`, which may be NULL. It sends nothing, so call
/// `accp_adapter_on_session_end` first. After a failure it is not freed.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_close(
    adapter: *mut accp_adapter,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let Ok(handle) = Handle::new(adapter) else {
            return Ok(());
        };
        drop(handle.take_opened()?);
        // SAFETY: only `accp_adapter_open` makes such an engine, and the C caller gives the adapter up.
        drop(unsafe { Box::<MaybeUninit<accp_adapter>>::from_raw(adapter.cast()) });
        Ok(())
    })
}
