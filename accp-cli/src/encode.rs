//! `accp encode`: JSON in, frames out.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::process::ExitCode;
use std::time::SystemTime;

use accp_core::{Codec, Draft, Envelope, Form};
use accp_host::Workspace;

use crate::input::{Input, JsonSplitter};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Write the form for a model's prompt, with tables and real line breaks
    #[arg(long)]
    compact: bool,
    /// Leave every envelope off
    #[arg(long)]
    no_envelope: bool,
    /// Treat each document as a lone value, not as a message
    #[arg(long)]
    value: bool,
    /// Take strings such as "$warm.x" for references (not for untrusted text)
    #[arg(long)]
    refs: bool,
    /// Report each bad message and go on
    #[arg(long)]
    keep_going: bool,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let codec: Codec<'_> = Codec::new().with_json_references(arguments.refs);
    let form: Form = if arguments.compact { Form::Compact } else { Form::Canonical };
    let mut workspace: Workspace = Workspace::new();
    let mut stamper: Stamper = Stamper::new();
    arguments.input.for_each(JsonSplitter::new(arguments.value), arguments.keep_going, |json, out| {
        let text: &str = if arguments.value {
            workspace.json_to_value(&codec, json, form)?
        } else {
            stamper.encode(&mut workspace, &codec, json, form, !arguments.no_envelope)?
        };
        out.write_all(text.as_bytes())?;
        Ok(out.write_all(b"\n")?)
    })
}

/// Fills in the required members that a message's envelope lacks.
struct Stamper {
    next_id: u64,
    /// The highest sequence number so far, filled in or not.
    sequence: u64,
}

impl Stamper {
    fn new() -> Self {
        Self { next_id: RandomState::new().hash_one(()), sequence: 0 }
    }

    fn encode<'w>(
        &mut self,
        workspace: &'w mut Workspace,
        codec: &Codec<'_>,
        json: &[u8],
        form: Form,
        has_envelope: bool,
    ) -> Result<&'w str, accp_core::Error> {
        let id: String = format!("{:016x}", self.next_id);
        self.next_id = self.next_id.wrapping_add(1);
        let now: u64 = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs());
        let fresh: Envelope<'_> = Envelope::new(&id, self.sequence.saturating_add(1), now);
        workspace.write(|lent| {
            let mut draft: Draft<'_> = codec.draft_json(json, lent.nodes, lent.scratch)?;
            let envelope: Envelope<'_> = draft.envelope().unwrap_or_default().or(&fresh);
            draft.set_envelope(has_envelope.then_some(envelope));
            draft.write(form, lent.out).inspect(|_| self.sequence = self.sequence.max(envelope.sequence))
        })
    }
}
