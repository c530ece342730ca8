//! The buffers that the core borrows to read and write JSON that stands inside a request.

use accp_core::{Codec, ErrorKind, Form, KeyOrder, Limits, Node, Value};

/// The request's own limit has been applied already.
const CODEC: Codec<'_> = Codec::new()
    .with_limits(
        Limits::DEFAULT
            .with_size(usize::MAX)
            .with_expanded_size(usize::MAX),
    )
    .with_key_order(KeyOrder::Source);

#[derive(Default)]
pub(crate) struct Workspace {
    nodes: Vec<Node>,
    scratch: Vec<u8>,
}

impl Workspace {
    fn make_room_for(&mut self, json: &str) {
        let needs = CODEC.json_needs(json.as_bytes());
        self.nodes
            .resize(self.nodes.len().max(needs.nodes), Node::EMPTY);
        self.scratch
            .resize(self.scratch.len().max(needs.scratch), 0);
    }

    /// `json` in the compact form, with its keys in their order. `None` if that is no shorter, or
    /// would lose something, as with a repeated key.
    pub(crate) fn compact(&mut self, json: &str) -> Option<String> {
        let mut out = vec![0; json.len()];
        self.make_room_for(json);
        let draft = CODEC.draft_json_value(json.as_bytes(), &mut self.nodes, &mut self.scratch);
        let len = draft.ok()?.write(Form::Compact, &mut out).ok()?;
        out.truncate(len);
        String::from_utf8(out).ok()
    }

    /// Lends `text` to `read` as a value, if it is a JSON object or array.
    pub(crate) fn read<T>(
        &mut self,
        text: &str,
        read: impl FnOnce(Value<'_, '_>) -> T,
    ) -> Option<T> {
        if !may_be_json(text) {
            return None;
        }
        self.make_room_for(text);
        let document = CODEC.decode_json(text.as_bytes(), &mut self.nodes, &mut self.scratch);
        Some(read(document.ok()?.root()))
    }

    /// Calls `attempt` with more room for as long as it asks for that.
    pub(crate) fn retry<T>(
        &mut self,
        mut attempt: impl FnMut(&mut [Node], &mut [u8]) -> Result<T, accp_core::Error>,
    ) -> Result<T, accp_core::Error> {
        const LEAST: usize = 1024;
        loop {
            match attempt(&mut self.nodes, &mut self.scratch) {
                Err(error) if error.kind() == ErrorKind::NodesTooFew => {
                    self.nodes
                        .resize(LEAST.max(2 * self.nodes.len()), Node::EMPTY);
                }
                Err(error) if error.kind() == ErrorKind::ScratchTooSmall => {
                    self.scratch.resize(LEAST.max(2 * self.scratch.len()), 0);
                }
                result => return result,
            }
        }
    }
}

/// Whether `text` has the ends of a JSON object or array.
pub(crate) fn may_be_json(text: &str) -> bool {
    matches!(
        text.trim_ascii().as_bytes(),
        [b'{', .., b'}'] | [b'[', .., b']']
    )
}
