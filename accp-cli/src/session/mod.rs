//! `accp session`, and what `encode` and `decode` share with it.

mod held;
mod options;
mod recall;
mod recorder;
mod replay;
mod show;

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use accp_core::session::controls_escaped;
use accp_core::{Codec, Form};
use accp_host::Workspace;
use accp_host::session::{Session, Tier};
use anyhow::Context;

pub(crate) use options::StoreOptions;
pub(crate) use recorder::Recorder;

use self::held::{Output, print_after};
use crate::report;

/// How long a command waits for a store that is in use.
pub(crate) const LOCK_WAIT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
struct Store {
    /// The session's store
    #[arg(value_name = "PATH")]
    session: PathBuf,
    #[command(flatten)]
    options: StoreOptions,
}

#[derive(clap::Args)]
struct Listing {
    #[command(flatten)]
    store: Store,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Set {
    #[command(flatten)]
    store: Store,
    /// The name: ASCII letters, digits and `_.-`
    key: String,
    /// The value; `-` reads it from standard input
    #[arg(allow_negative_numbers = true)]
    json: String,
    /// hot (in the prompt), warm (at hand) or cold (archived)
    #[arg(long, default_value = "warm", value_parser = parse_tier)]
    tier: Tier,
    /// Let the value expire after this long
    #[arg(long, value_name = "SECONDS")]
    ttl: Option<u64>,
    /// Take strings such as "$warm.x" for references (not for untrusted text)
    #[arg(long)]
    refs: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Store a value and print its reference; the store is created if need be
    Set(Set),
    /// Print a value as JSON
    Get {
        #[command(flatten)]
        store: Store,
        /// Such as '$warm.x', in single quotes; a bare name finds its value in any tier
        reference: String,
    },
    /// Print how much the session holds, and the names of its values
    Show(Listing),
    /// Print what to give a model: one text, or with --json an array of chat messages
    Context(Listing),
    /// Move hot state to a checkpoint now, and print its reference and summary
    Checkpoint(Store),
    /// Print the audit log: readable text, or with --json JSON Lines
    Audit(Listing),
    /// Print original messages as JSON Lines
    Expand {
        #[command(flatten)]
        store: Store,
        /// Such as ckpt_1, or just 1 [default: all messages]
        checkpoint: Option<String>,
    },
    /// Print what the recall tool would answer: a page of a value, or the lines that match a query
    Recall {
        #[command(flatten)]
        store: Store,
        #[command(flatten)]
        call: recall::Call,
    },
    /// Take a pinned message out of the context; it stays in the history
    Unpin {
        #[command(flatten)]
        store: Store,
        /// The message's number, as `session show` lists it
        message: u64,
    },
    /// Measure what sessions would save on a recorded log
    Replay(replay::Arguments),
}

fn parse_tier(name: &str) -> Result<Tier, &'static str> {
    name.parse().map_err(|_| "expected hot, warm or cold")
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    match arguments.command {
        Command::Set(arguments) => set(&arguments),
        Command::Get { store, reference } => {
            store.read(|session, out| get(session, &reference, out))
        }
        Command::Show(Listing { store, json }) => {
            store.read(|session, out| show::status(session, json, out))
        }
        Command::Context(Listing { store, json }) => {
            store.read(|session, out| show::context(session, json, out))
        }
        Command::Checkpoint(store) => store.write(false, checkpoint),
        Command::Audit(Listing { store, json }) => {
            store.read(|session, out| show::audit(session, json, out))
        }
        Command::Expand { store, checkpoint } => {
            store.read(|session, out| expand(session, checkpoint, out))
        }
        Command::Recall { store, call } => store.read(|session, out| call.answer(session, out)),
        Command::Unpin { store, message } => {
            store.write(false, |session, _| unpin(session, message))
        }
        Command::Replay(arguments) => replay::run(arguments),
    }
}

impl Store {
    fn read(
        &self,
        work: impl FnOnce(&mut Session, &mut Output) -> anyhow::Result<()>,
    ) -> anyhow::Result<ExitCode> {
        let Self { session, options } = self;
        print_after(|out| options.with_reader(session, |session| work(session, out)))
    }

    fn write(
        &self,
        creates: bool,
        work: impl FnOnce(&mut Session, &mut Output) -> anyhow::Result<()>,
    ) -> anyhow::Result<ExitCode> {
        let Self { session, options } = self;
        print_after(|out| options.with_session(session, creates, |session| work(session, out)))
    }
}

/// The value is read before the store is opened: a mistake creates nothing, and a pipe from `get` finds no lock.
fn set(
    Set {
        store,
        key,
        json,
        tier,
        ttl,
        refs,
    }: &Set,
) -> anyhow::Result<ExitCode> {
    let mut text: Vec<u8> = Vec::new();
    if json == "-" {
        io::stdin()
            .read_to_end(&mut text)
            .context("cannot read standard input")?;
    } else {
        text.extend(json.bytes());
    }
    let mut workspace = Workspace::new();
    let value = workspace
        .json_to_value(
            &Codec::new().with_json_references(*refs),
            &text,
            Form::Canonical,
        )
        .context(
            r#"cannot read the value as JSON, in which text has double quotes: '"like this"'"#,
        )?;
    store.write(true, |session, out| {
        session.set_encoded(key, value.as_bytes(), *tier, *ttl)?;
        Ok(writeln!(out, "${}.{key}", tier.name())?)
    })
}

/// A bare name finds its value in any tier, since a reference also finds one below the tier that it names.
fn full_reference(given: &str) -> String {
    let tier = if given.starts_with('$') { "" } else { "$hot." };
    format!("{tier}{given}")
}

/// Adds a hint where `given` is what a shell leaves of `$warm.x`.
fn with_shell_hint(given: &str, error: accp_host::session::Error) -> anyhow::Error {
    if !given.starts_with('.') {
        return error.into();
    }
    let hint = "the shell took `$` for a variable: put the reference in single quotes";
    anyhow::anyhow!("{error}\n  hint: {hint}")
}

fn get(session: &mut Session, given: &str, out: &mut Output) -> anyhow::Result<()> {
    let json = session
        .get_json(&full_reference(given))
        .map_err(|error| with_shell_hint(given, error))?;
    Ok(writeln!(out, "{}", controls_escaped(&json))?)
}

fn unpin(session: &mut Session, message: u64) -> anyhow::Result<()> {
    anyhow::ensure!(
        session.unpin(message)?,
        "message {message} is not pinned; `accp session show` lists those that are"
    );
    Ok(())
}

fn checkpoint(session: &mut Session, out: &mut Output) -> anyhow::Result<()> {
    match session.checkpoint()? {
        Some(block) => writeln!(out, "$warm.{} {}", block.name, block.summary)?,
        None => report::print("accp: hot state holds nothing that can move to a checkpoint"),
    }
    Ok(())
}

fn expand(
    session: &mut Session,
    checkpoint: Option<String>,
    out: &mut Output,
) -> anyhow::Result<()> {
    let numbers = match checkpoint {
        Some(number) if number.parse::<u64>().is_ok() => {
            session.find_block(&format!("ckpt_{number}"))?.messages
        }
        Some(name) => session.find_block(&name)?.messages,
        None => 1..=session.status()?.messages,
    };
    for number in numbers {
        writeln!(out, "{}", controls_escaped(&session.message_json(number)?))?;
    }
    Ok(())
}
