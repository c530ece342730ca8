//! Finds where each message starts and ends. The fuzz targets include this module, so it uses no other of the program.

mod brackets;
mod frames;
mod json;

use accp_core::{Error, Position};

pub(crate) use frames::FrameSplitter;
pub(crate) use json::JsonSplitter;

/// Cuts input into messages.
pub(crate) trait Splitter {
    /// Takes bytes off `input` until a message ends (`true`) or they run out. `is_last` says that no more will come.
    fn advance(&mut self, input: &mut &[u8], is_last: bool) -> Result<bool, Error>;

    /// The message that has just ended or failed, and where it starts.
    fn message(&self) -> (&[u8], Position);

    /// Says that the message was bad. Returns whether reading can go on.
    fn reject(&mut self, error: &Error) -> bool;

    /// What the user may have meant to do.
    fn hint(&self, error: &Error) -> Option<&'static str>;
}
