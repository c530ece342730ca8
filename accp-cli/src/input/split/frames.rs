//! Cuts input into frames or lone values.

use accp_core::{Error, ErrorKind, Position, StreamReader};

use super::Splitter;

pub(crate) struct FrameSplitter(StreamReader<Vec<u8>>);

impl FrameSplitter {
    pub(crate) fn new(holds_values: bool) -> Self {
        Self(if holds_values {
            StreamReader::values(Vec::new())
        } else {
            StreamReader::frames(Vec::new())
        })
    }
}

impl Splitter for FrameSplitter {
    fn advance(&mut self, input: &mut &[u8], is_last: bool) -> Result<bool, Error> {
        Ok(self.0.advance(input)? || (is_last && self.0.finish()))
    }

    fn message(&self) -> (&[u8], Position) {
        (self.0.text(), self.0.position())
    }

    fn reject(&mut self, error: &Error) -> bool {
        self.0.reject(error);
        !self.0.is_stopped()
    }

    fn hint(&self, error: &Error) -> Option<&'static str> {
        match (error.kind(), error.offset()) {
            (ErrorKind::ExpectedFrame, _) => {
                Some("to read lone values, add --value; to read JSON, use `accp encode`")
            }
            (ErrorKind::FrameStartInside, Some(0)) => Some("to read frames, leave out --value"),
            _ => None,
        }
    }
}
