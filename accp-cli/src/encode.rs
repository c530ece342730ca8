//! `accp encode`: JSON in, frames out.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use accp_core::{Codec, Envelope, Form, KeyOrder};
use accp_host::Workspace;
use accp_host::session::{EncodeOptions, system_time};

use crate::input::{Input, JsonSplitter};
use crate::schema::{SchemaPaths, TypeCheck};
use crate::session::{Recorder, StoreOptions};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Write the form for a model's prompt, with tables and real line breaks
    #[arg(long)]
    compact: bool,
    /// Keep keys in their order, and refuse JSON in which one stands twice
    #[arg(long, conflicts_with = "session")]
    keep_order: bool,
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
    #[command(flatten)]
    schemas: SchemaPaths,
    /// Refuse messages whose values do not fit the types in their schema's file
    #[arg(long, requires = "schema_paths", conflicts_with = "value")]
    check_types: bool,
    /// Stamp and record each message in this durable session, which is created if need be
    #[arg(long, value_name = "PATH", conflicts_with_all = ["value", "no_envelope"], help_heading = "Session")]
    session: Option<PathBuf>,
    /// Keep these messages in the context for good
    #[arg(long, requires = "session", help_heading = "Session")]
    pin: bool,
    #[command(flatten)]
    store: StoreOptions,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let schemas = arguments.schemas.load()?;
    let key_order = if arguments.keep_order {
        KeyOrder::Source
    } else {
        KeyOrder::Sorted
    };
    let codec = schemas
        .codec()
        .with_json_references(arguments.refs)
        .with_key_order(key_order);
    let mut types = TypeCheck::new(arguments.check_types, &schemas, codec);
    let form = if arguments.compact {
        Form::Compact
    } else {
        Form::Canonical
    };
    if let Some(path) = &arguments.session {
        let mut options = EncodeOptions::default().with_form(form);
        options.pins = arguments.pin;
        return arguments.store.with_session(path, true, |session| {
            session.set_codec(&codec);
            let mut recorder = Recorder::new(session, |session, json, held| {
                types.json(json)?;
                session
                    .encode_json(json, &options)
                    .map(|frame| held.extend(frame.bytes()))
            });
            arguments.input.feed(
                JsonSplitter::new(false),
                arguments.keep_going,
                &mut recorder,
            )
        });
    }
    let mut workspace = Workspace::new();
    let mut stamper = Stamper::new();
    arguments.input.for_each(
        JsonSplitter::new(arguments.value),
        arguments.keep_going,
        |json, out| {
            types.json(json)?;
            let text = if arguments.value {
                workspace.json_to_value(&codec, json, form)?
            } else {
                stamper.encode(&mut workspace, &codec, json, form, !arguments.no_envelope)?
            };
            out.write_all(text.as_bytes())?;
            Ok(out.write_all(b"\n")?)
        },
    )
}

/// Fills in the required members that a message's envelope lacks.
struct Stamper {
    next_id: u64,
    /// The highest sequence number so far, filled in or not.
    sequence: u64,
}

impl Stamper {
    fn new() -> Self {
        Self {
            next_id: RandomState::new().hash_one(()),
            sequence: 0,
        }
    }

    fn encode<'w>(
        &mut self,
        workspace: &'w mut Workspace,
        codec: &Codec<'_>,
        json: &[u8],
        form: Form,
        has_envelope: bool,
    ) -> Result<&'w str, accp_core::Error> {
        let id = format!("{:016x}", self.next_id);
        self.next_id = self.next_id.wrapping_add(1);
        let fresh = Envelope::new(&id, self.sequence.saturating_add(1), system_time());
        workspace.write(|lent| {
            let mut draft = codec.draft_json(json, lent.nodes, lent.scratch)?;
            let envelope = draft.envelope().unwrap_or_default().or(&fresh);
            draft.set_envelope(has_envelope.then_some(envelope));
            draft
                .write(form, lent.out)
                .inspect(|_| self.sequence = self.sequence.max(envelope.sequence))
        })
    }
}
