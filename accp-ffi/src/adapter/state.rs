//! An adapter's storage, which its own callbacks may enter again.

use core::ptr::{self, NonNull};

use accp_core::Error;
use accp_core::adapter::{Adapter, AdapterSession, Lent, Outbox};

use super::harness::{Callbacks, accp_harness};
use crate::memory::required;
use crate::status::out_of_order;

/// One end of a link to one peer: it does the handshake, answers pings, joins streams, sends error frames and keeps
/// a repeated tool call from running twice. It does no I/O. One thread at a time.
///
/// A call fails only where this side has: its storage, its buffers, or a message that cannot be written. A peer's bad
/// frame goes to `on_error`. The adapter can be used again afterwards.
#[repr(C)]
pub struct accp_adapter {
    private_mark: u64,
    private_words: [u64; 96],
}

const READY: u64 = 0x4ACC_9ADA;
/// A call is running, and holds the engine.
const BUSY: u64 = READY + 1;

pub(crate) type AnySession = &'static mut dyn AdapterSession;

pub(crate) enum Engine {
    Lent(Adapter<'static, AnySession, Lent<'static>>),
    #[cfg(feature = "host")]
    Growing {
        adapter: Adapter<'static, AnySession, accp_core::adapter::Growing>,
        _owned: crate::host::adapter::Owned,
    },
}

/// Evaluates `$body` with whichever adapter the engine is.
macro_rules! with_adapter {
    ($engine:expr, |$adapter:ident| $body:expr) => {
        match $engine {
            $crate::adapter::state::Engine::Lent($adapter) => $body,
            #[cfg(feature = "host")]
            $crate::adapter::state::Engine::Growing {
                adapter: $adapter, ..
            } => $body,
        }
    };
}
pub(super) use with_adapter;

#[repr(C)]
struct State {
    mark: u64,
    /// Set while a callback that may send is running.
    outbox: *mut Outbox<'static>,
    table: accp_harness,
    engine: Engine,
}

const _: () = assert!(
    size_of::<State>() <= size_of::<accp_adapter>() && align_of::<State>() <= align_of::<u64>()
);

/// A C caller's adapter. No reference to the whole of it is ever made, since a callback reaches it too.
#[derive(Clone, Copy)]
pub(crate) struct Handle(*mut State);

/// Puts a value back in its place when a call ends, also by a panic.
struct Restore<T: Copy>(*mut T, T);

impl<T: Copy> Restore<T> {
    /// # Safety
    /// `place` stays valid until the result is dropped.
    unsafe fn replacing(place: *mut T, value: T) -> Self {
        // SAFETY: the caller vouches for the place.
        Self(place, unsafe { place.replace(value) })
    }
}

impl<T: Copy> Drop for Restore<T> {
    fn drop(&mut self) {
        // SAFETY: `replacing` was promised this.
        unsafe { self.0.write(self.1) };
    }
}

impl Handle {
    /// `adapter` is a C caller's argument, or was just allocated.
    pub(crate) fn new(adapter: *mut accp_adapter) -> Result<Self, Error> {
        required(NonNull::new(adapter)).map(|adapter| Self(adapter.as_ptr().cast()))
    }

    pub(super) fn pointer(self) -> *mut accp_adapter {
        self.0.cast()
    }

    /// Leaves the adapter unusable, whatever its storage held.
    pub(crate) fn empty(self) {
        // SAFETY: there is room for a state.
        unsafe { (*self.0).mark = 0 };
    }

    pub(crate) fn start(self, table: accp_harness, engine: Engine) {
        // SAFETY: there is room for a state.
        unsafe {
            self.0.write(State {
                mark: READY,
                outbox: ptr::null_mut(),
                table,
                engine,
            })
        };
    }

    fn check_ready(self) -> Result<(), Error> {
        // SAFETY: the mark is the first member of the C caller's struct.
        match unsafe { (*self.0).mark } {
            READY => Ok(()),
            BUSY => Err(out_of_order(
                "this callback cannot make this call on its adapter",
            )),
            _ => Err(out_of_order("the adapter was not initialised")),
        }
    }

    /// Runs a call that no callback may make.
    pub(crate) fn run<T>(
        self,
        call: impl FnOnce(&mut Engine, &mut Callbacks) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.check_ready()?;
        // SAFETY: the state is there, and while it is marked busy nothing else touches the engine.
        unsafe {
            let _ready = Restore::replacing(&raw mut (*self.0).mark, BUSY);
            call(
                &mut (*self.0).engine,
                &mut Callbacks {
                    table: (*self.0).table,
                    handle: self,
                },
            )
        }
    }

    /// Runs a callback, whose calls on this adapter reach `outbox`.
    pub(super) fn lending<T>(self, outbox: &mut Outbox<'_>, callback: impl FnOnce() -> T) -> T {
        // SAFETY: the state is there while its callbacks run.
        let _none =
            unsafe { Restore::replacing(&raw mut (*self.0).outbox, ptr::from_mut(outbox).cast()) };
        callback()
    }

    /// Runs `inside` if a callback that may send is making the call, and else `outside`.
    pub(super) fn dispatch<T>(
        self,
        inside: impl FnOnce(&mut Outbox<'_>) -> Result<T, Error>,
        outside: impl FnOnce(&mut Engine, &mut Callbacks) -> Result<T, Error>,
    ) -> Result<T, Error> {
        // SAFETY: a busy state is there. Its outbox is lent by `lending`, and is taken away while it is in use.
        unsafe {
            if (*self.0).mark != BUSY || (*self.0).outbox.is_null() {
                return self.run(outside);
            }
            let lent = Restore::replacing(&raw mut (*self.0).outbox, ptr::null_mut());
            inside(&mut *lent.1)
        }
    }

    /// Moves out the engine of an adapter that was opened.
    #[cfg(feature = "host")]
    pub(crate) fn take_opened(self) -> Result<Engine, Error> {
        self.check_ready()?;
        // SAFETY: the state is there, and with the mark gone it is not read again.
        unsafe {
            if matches!((*self.0).engine, Engine::Lent(_)) {
                return Err(crate::status::invalid_argument(
                    "the adapter is not from `accp_adapter_open`",
                ));
            }
            self.empty();
            Ok((&raw const (*self.0).engine).read())
        }
    }
}
