//! The built-in kinds of message, each on its own route and with a typed reader; error frames; and streams.
//!
//! ```
//! use accp_core::profile::{Chat, Message};
//! use accp_core::{Codec, Node};
//!
//! let (codec, mut nodes, mut scratch, mut out) = (Codec::new(), [Node::EMPTY; 16], [0; 64], [0; 64]);
//! let chat = Chat { turn: Some(2), ..Chat::new("Hello there") };
//!
//! let len = chat.write(&codec, "bot", None, &mut nodes, &mut scratch, &mut out)?;
//! assert_eq!(&out[..len], b"@bot>done:chat{content:Hello there|schema:CH|turn:2}");
//!
//! let frame = codec.decode(&out[..len], &mut nodes, &mut scratch)?;
//! assert_eq!(Chat::read(&frame)?.role, "assistant");
//! # Ok::<(), accp_core::Error>(())
//! ```

mod business;
mod chat;
mod chunk;
mod failure;
mod message;
mod partial;
mod reassembly;
pub(crate) mod records;
mod runs;
mod tool;

pub use business::{Report, Task, Transaction};
pub use chat::Chat;
pub use chunk::{Chunk, split};
pub use failure::Failure;
pub use message::{Message, Plain, Typed};
pub use reassembly::{Reassembler, Unfinished};
pub use tool::{ToolCall, ToolResult};
