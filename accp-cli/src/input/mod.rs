//! Streams a file or standard input through a command, one message at a time.
//!
//! A command calls [`Input::for_each`] or [`Input::feed`] with the [`Splitter`] for what it reads.

mod split;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use accp_core::Error;
use anyhow::{Context, bail};

pub(crate) use split::{FrameSplitter, JsonSplitter, Splitter};

use crate::report::{self, BadInput};

const CHUNK_BYTES: usize = 64 << 10;

pub(crate) type Stdout = BufWriter<StdoutLock<'static>>;

/// Why a command could not handle one message.
pub(crate) enum Failure {
    /// The message is bad, and the next may be good.
    Message(Error),
    /// A request to a model is bad. Outputs are told apart by their order, so none may follow.
    Request(accp_fold::Error),
    /// Nothing more can be done.
    Fatal(anyhow::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Message(error)
    }
}

impl From<accp_fold::Error> for Failure {
    fn from(error: accp_fold::Error) -> Self {
        Self::Request(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Fatal(anyhow::Error::new(error).context("cannot write the output"))
    }
}

/// What a command does with its input. A closure that handles one message is one.
pub(crate) trait Handler {
    fn handle(&mut self, text: &[u8], out: &mut Stdout) -> Result<(), Failure>;

    /// Notes input that was too bad to reach `handle`.
    fn refuse(&mut self, _text: &[u8], _error: &Error) -> anyhow::Result<()> {
        Ok(())
    }

    /// Writes the results that it has held back. Called before each report, and before each wait for input.
    fn release(&mut self, _out: &mut Stdout) -> anyhow::Result<()> {
        Ok(())
    }
}

impl<F: FnMut(&[u8], &mut Stdout) -> Result<(), Failure>> Handler for F {
    fn handle(&mut self, text: &[u8], out: &mut Stdout) -> Result<(), Failure> {
        self(text, out)
    }
}

#[derive(clap::Args)]
pub(crate) struct Input {
    /// The file to read; standard input if absent or `-`
    file: Option<PathBuf>,
}

impl Input {
    pub(crate) fn of(file: PathBuf) -> Self {
        Self { file: Some(file) }
    }

    fn open(&self) -> anyhow::Result<(String, Box<dyn Read>)> {
        let Some(path) = self.file.as_deref().filter(|&path| path != Path::new("-")) else {
            return Ok(("<stdin>".into(), Box::new(io::stdin())));
        };
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok((path.display().to_string(), Box::new(file)))
    }

    /// Calls `handle` for each message, and reports the bad ones. Fails if there was one.
    pub(crate) fn for_each(
        &self,
        splitter: impl Splitter,
        keeps_going: bool,
        mut handle: impl FnMut(&[u8], &mut Stdout) -> Result<(), Failure>,
    ) -> anyhow::Result<ExitCode> {
        self.feed(splitter, keeps_going, &mut handle)
    }

    /// As [`for_each`](Self::for_each), for any handler.
    pub(crate) fn feed(
        &self,
        splitter: impl Splitter,
        keeps_going: bool,
        handler: &mut impl Handler,
    ) -> anyhow::Result<ExitCode> {
        let mut status = ExitCode::SUCCESS;
        match self.pump(splitter, keeps_going, handler, &mut status) {
            Err(error) if status == ExitCode::SUCCESS || !report::is_closed_pipe(&error) => {
                Err(error)
            }
            _ => Ok(status),
        }
    }

    fn pump(
        &self,
        mut splitter: impl Splitter,
        keeps_going: bool,
        handler: &mut impl Handler,
        status: &mut ExitCode,
    ) -> anyhow::Result<()> {
        let (name, source) = self.open()?;
        let mut source = BufReader::with_capacity(CHUNK_BYTES, source);
        let mut out = BufWriter::with_capacity(CHUNK_BYTES, io::stdout().lock());
        loop {
            let mut chunk = source
                .fill_buf()
                .with_context(|| format!("cannot read {name}"))?;
            let len = chunk.len();
            loop {
                let error = match splitter.advance(&mut chunk, len == 0) {
                    Ok(false) => break,
                    Err(error) => handler
                        .refuse(splitter.message().0, &error)
                        .map(|()| error)?,
                    Ok(true) => match handler.handle(splitter.message().0, &mut out) {
                        Ok(()) => continue,
                        Err(Failure::Message(error)) => error,
                        Err(Failure::Request(error)) => {
                            let (text, start) = splitter.message();
                            let at = start.after(&text[..error.offset().unwrap_or(0)]);
                            bail!("{name}:{}:{}: {}", at.line, at.column, error.cause());
                        }
                        Err(Failure::Fatal(error)) => return Err(error),
                    },
                };
                handler.release(&mut out)?;
                // The report matters even where the output is gone, and the next flush meets that error again.
                let _ = out.flush();
                let (text, start) = splitter.message();
                report::print(BadInput {
                    file: &name,
                    text,
                    start,
                    error,
                    hint: splitter.hint(&error),
                });
                *status = ExitCode::FAILURE;
                if !keeps_going {
                    return Ok(());
                }
                if !splitter.reject(&error) {
                    report::print("accp: stopped, since lone values have no mark to recover by");
                    return Ok(());
                }
            }
            // The next read may wait, and results must not wait with it.
            handler.release(&mut out)?;
            out.flush().context("cannot write the output")?;
            if len == 0 {
                return Ok(());
            }
            source.consume(len);
        }
    }
}
