//! What messages cost as minified JSON and in both forms.

use accp_core::{Codec, Error, Form};
use serde::Serialize;

use super::count_o200k_tokens;
use crate::Workspace;

/// The size of some text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// In bytes of UTF-8.
    pub bytes: u64,
    /// In o200k_base tokens.
    pub tokens: u64,
}

impl Cost {
    fn plus(self, text: &str) -> Self {
        Self {
            bytes: self.bytes + text.len() as u64,
            tokens: self.tokens + count_o200k_tokens(text) as u64,
        }
    }
}

/// Running totals, without envelopes. A message that is refused adds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Savings {
    /// How many messages or lone values were added.
    pub messages: u64,
    /// As minified JSON, with keys in their own order and no needless escapes.
    pub json: Cost,
    /// In the canonical form.
    pub canonical: Cost,
    /// In the compact form.
    pub compact: Cost,
}

impl Savings {
    /// Adds a message, given as JSON.
    pub fn add_message(
        &mut self,
        workspace: &mut Workspace,
        codec: &Codec<'_>,
        json: &[u8],
    ) -> Result<(), Error> {
        let mut cost_in = |form: Form, total: Cost| -> Result<Cost, Error> {
            let frame = workspace.write(|buffers| {
                let mut draft = codec.draft_json(json, buffers.nodes, buffers.scratch)?;
                draft.set_envelope(None);
                draft.write(form, buffers.out)
            })?;
            Ok(total.plus(frame))
        };
        let canonical = cost_in(Form::Canonical, self.canonical)?;
        let compact = cost_in(Form::Compact, self.compact)?;
        let json = self
            .json
            .plus(&minified_without_envelope(workspace, codec, json)?);
        *self = Self {
            messages: self.messages + 1,
            json,
            canonical,
            compact,
        };
        Ok(())
    }

    /// Adds any JSON, as a lone value.
    pub fn add_value(
        &mut self,
        workspace: &mut Workspace,
        codec: &Codec<'_>,
        json: &[u8],
    ) -> Result<(), Error> {
        let canonical =
            self.canonical
                .plus(workspace.json_to_value(codec, json, Form::Canonical)?);
        let compact = self
            .compact
            .plus(workspace.json_to_value(codec, json, Form::Compact)?);
        let minified = workspace.write(|buffers| {
            codec
                .decode_json(json, buffers.nodes, buffers.scratch)?
                .root()
                .write_json(buffers.out)
        })?;
        *self = Self {
            messages: self.messages + 1,
            json: self.json.plus(minified),
            canonical,
            compact,
        };
        Ok(())
    }
}

/// The message is known to be valid, so its members' names need no escapes.
fn minified_without_envelope(
    workspace: &mut Workspace,
    codec: &Codec<'_>,
    json: &[u8],
) -> Result<String, Error> {
    workspace.run(|buffers| {
        let message = codec.decode_json(json, buffers.nodes, buffers.scratch)?;
        let mut members: Vec<String> = Vec::new();
        for (name, value) in message
            .root()
            .as_map()?
            .iter()
            .filter(|&(name, _)| name != "envelope")
        {
            let len = value.write_json(buffers.out)?;
            members.push(format!(
                "\"{name}\":{}",
                String::from_utf8_lossy(&buffers.out[..len])
            ));
        }
        Ok(format!("{{{}}}", members.join(",")))
    })
}
