//! `accp decode`: frames in, JSON out.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use accp_host::Workspace;
use accp_host::session::{DecodeOptions, DenyColdReferences, Error, Gap, Session};

use crate::indent::write_indented;
use crate::input::{FrameSplitter, Input};
use crate::report;
use crate::schema::{SchemaPaths, TypeCheck};
use crate::session::{Recorder, StoreOptions};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Read lone values, not frames
    #[arg(long)]
    value: bool,
    /// Indent the JSON
    #[arg(long)]
    pretty: bool,
    /// Report each bad frame and go on
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    schemas: SchemaPaths,
    /// Refuse messages whose values do not fit the types in their schema's file
    #[arg(long, requires = "schema_paths", conflicts_with = "value")]
    check_types: bool,
    /// Check, resolve and record each frame in this durable session, which is created if need be
    #[arg(
        long,
        value_name = "PATH",
        conflicts_with = "value",
        help_heading = "Session"
    )]
    session: Option<PathBuf>,
    /// Keep these messages in the context for good
    #[arg(long, requires = "session", help_heading = "Session")]
    pin: bool,
    /// Refuse frames that refer to cold state
    #[arg(long, requires = "session", help_heading = "Session")]
    deny_cold: bool,
    #[command(flatten)]
    store: StoreOptions,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let schemas = arguments.schemas.load()?;
    let codec = schemas.codec();
    let mut types = TypeCheck::new(arguments.check_types, &schemas, codec);
    let splitter = FrameSplitter::new(arguments.value);
    let mut workspace = Workspace::new();
    if let Some(path) = &arguments.session {
        return arguments.store.with_session(path, true, |session| {
            session.set_codec(&codec);
            if arguments.deny_cold {
                session.add_policy(DenyColdReferences);
            }
            let mut recorder = Recorder::new(session, |session, frame, held| {
                if let Err(error) = types.frame(frame) {
                    session.refuse(frame, &error)?;
                    return Err(error.into());
                }
                arguments.receive(session, frame, &mut workspace, held)
            })
            .auditing_bad_input();
            arguments
                .input
                .feed(splitter, arguments.keep_going, &mut recorder)
        });
    }
    arguments
        .input
        .for_each(splitter, arguments.keep_going, |text, out| {
            types.frame(text)?;
            let json = if arguments.value {
                workspace.value_to_json(&codec, text)?
            } else {
                workspace.frame_to_json(&codec, text)?
            };
            arguments.write_json(out, json)?;
            Ok(out.write_all(b"\n")?)
        })
}

impl Arguments {
    fn write_json(&self, out: &mut impl Write, json: &str) -> io::Result<()> {
        if self.pretty {
            write_indented(out, json.as_bytes())
        } else {
            out.write_all(json.as_bytes())
        }
    }

    fn receive(
        &self,
        session: &mut Session,
        frame: &[u8],
        workspace: &mut Workspace,
        held: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let mut options = DecodeOptions::default();
        options.pins = self.pin;
        Ok(session.decode_with(frame, &options, |frame, gap| {
            if let Some(Gap { first, count, .. }) = gap {
                let sender = frame.agent_id();
                let last = first + (count - 1);
                report::print(format_args!(
                    "accp: warning: {sender:?} skipped sequence numbers {first} to {last}"
                ));
            }
            let json = workspace.write(|buffers| frame.write_json(buffers.out))?;
            self.write_json(held, json)
                .map_err(|_| accp_core::Error::new(accp_core::ErrorKind::Internal))
        })??)
    }
}
