//! Puts ACCP into a harness with three callbacks. The [`Adapter`] owns the session and does the rest: the
//! handshake, tool calls, pings, streams and error frames. It does no I/O and needs no runtime and no heap.
//!
//! ```
//! use accp_core::adapter::{Adapter, Answer, Buffers, Harness, Incoming, Outbox, Reply};
//! use accp_core::profile::ToolCall;
//! use accp_core::session::{EnvelopeSession, Origin};
//! use accp_core::{Error, ErrorKind, Node};
//!
//! struct Calculator(Vec<u8>);
//!
//! impl Harness for Calculator {
//!     fn on_message_out(&mut self, frame: &[u8]) {
//!         self.0.extend(frame);
//!     }
//!
//!     fn on_message_in(&mut self, message: &Incoming, _: &mut Outbox) -> Result<(), Error> {
//!         println!("{:?}", message.frame);
//!         Ok(())
//!     }
//!
//!     fn on_tool_call(&mut self, call: &ToolCall, reply: &mut Reply) -> Result<(), Error> {
//!         match call.tool_name {
//!             "negate" => reply.answer(Answer::Result((-call.argument("x")?.as_f64()?).into())),
//!             _ => Err(ErrorKind::ToolNotFound.into()),
//!         }
//!     }
//! }
//!
//! let (mut nodes, mut bytes, mut harness) = ([Node::EMPTY; 128], [0; 4096], Calculator(Vec::new()));
//! let session: EnvelopeSession = EnvelopeSession::new(Origin::BootCount(1));
//! let mut adapter = Adapter::new("calc", session, Buffers::lent(&mut nodes, &mut bytes));
//!
//! adapter.on_session_start(&mut harness)?;
//! adapter.receive(&mut harness, b"@a>req:tool{args:{x:2.5}|schema:TC|to")?;
//! adapter.receive(&mut harness, b"ol:negate}[mid:m1,seq:1,ts:0]\n")?;
//! adapter.on_session_end(&mut harness)?;
//!
//! assert_eq!(
//!     String::from_utf8_lossy(&harness.0).lines().last(),
//!     Some("@calc>done:tool{res:-2.5|schema:TC|tool:negate}[mid:0000000100000001,seq:2,ts:0,cid:m1,aid:m1]")
//! );
//! # Ok::<(), Error>(())
//! ```

mod buffers;
mod calls;
mod dispatch;
mod engine;
mod handshake;
mod harness;
mod incoming;
mod link;
mod outbox;
mod salvage;
mod sessions;
mod settings;
mod streams;

#[doc(hidden)]
pub use crate::session::{Accepted, Stamped};
#[cfg(feature = "alloc")]
pub use buffers::Growing;
pub use buffers::{Buffers, Lent, Memory};
pub use engine::Adapter;
pub use harness::Harness;
pub use incoming::Incoming;
pub use outbox::{Answer, CallId, MessageId, Outbox, Reply};
#[doc(hidden)]
pub use sessions::Work;
pub use sessions::{AdapterSession, Hooked};
pub use settings::Settings;
