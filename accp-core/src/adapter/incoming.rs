//! What the callbacks are given of a frame: [`Incoming`].

use crate::Frame;
use crate::session::{Gap, Stamp};

/// A message that the session has accepted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Incoming<'a> {
    /// The message, as the policies left it and with its references resolved. It has an envelope.
    pub frame: Frame<'a, 'a>,
    /// The frame as it arrived, without its line break.
    pub raw: &'a [u8],
    /// The sequence numbers that its sender skipped just before it.
    pub gap: Option<Gap>,
    /// The whole text of a stream. `frame` is then the chunk that completed it.
    pub stream: Option<&'a str>,
}

impl<'a> Incoming<'a> {
    /// The envelope's fields for a reply to this message.
    pub fn reply_stamp(&self) -> Stamp<'a> {
        self.frame
            .envelope()
            .as_ref()
            .map(Stamp::reply_to)
            .unwrap_or_default()
    }
}
