//! Output that waits until the store is closed, so that a slow reader of it keeps nobody out.

use std::io::{self, BufWriter, Seek, Write};
use std::process::ExitCode;

use anyhow::Context;
use tempfile::SpooledTempFile;

/// More than this waits in a temporary file that has no name.
const MOST_BYTES_IN_MEMORY: usize = 16 << 20;

pub(super) type Output = BufWriter<SpooledTempFile>;

/// Runs `work`, and then prints what it wrote, even if it failed.
pub(super) fn print_after(
    work: impl FnOnce(&mut Output) -> anyhow::Result<()>,
) -> anyhow::Result<ExitCode> {
    let mut held = BufWriter::new(SpooledTempFile::new(MOST_BYTES_IN_MEMORY));
    let outcome = work(&mut held);
    held.rewind()
        .context("cannot hold the output in a temporary file")?;
    let mut out = io::stdout().lock();
    let printed = io::copy(held.get_mut(), &mut out).and_then(|_| out.flush());
    outcome?;
    printed?;
    Ok(ExitCode::SUCCESS)
}
