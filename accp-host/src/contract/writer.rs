//! The envelope around the blocks.

use std::io::{self, Write};

use super::{Block, Producer, SCHEMA_VERSION};

/// Builds a sidecar around its blocks, one block a line, without holding them.
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    is_empty: bool,
    last_block: u64,
    last_run: u64,
}

impl<W: Write> Writer<W> {
    /// Starts a sidecar with our version and producer. `out` gets many small writes, so buffer a file.
    pub fn new(out: W) -> io::Result<Self> {
        Self::after_ids(0, out)
    }

    /// As [`new`](Self::new), where earlier files have used this many ids of blocks and runs.
    pub(crate) fn after_ids(used: u64, mut out: W) -> io::Result<Self> {
        write!(out, r#"{{"schemaVersion":{SCHEMA_VERSION},"producer":"#)?;
        serde_json::to_writer(&mut out, &Producer::ours())?;
        out.write_all(br#","blocks":["#)?;
        Ok(Self {
            out,
            is_empty: true,
            last_block: used,
            last_run: used,
        })
    }

    /// Adds a block. One that either published schema would reject is refused.
    pub fn push(&mut self, block: &Block) -> io::Result<()> {
        let invalid = |rule: &str| {
            io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("block {:?}: {rule}", block.block_id),
            )
        };
        let number =
            block_number(&block.block_id).ok_or_else(|| invalid("an id is `b` and a number"))?;
        if !(1..=3).contains(&block.tier) {
            return Err(invalid("a tier is 1, 2 or 3"));
        }
        if block
            .duration_ms
            .is_some_and(|duration| !duration.is_finite())
        {
            return Err(invalid("a duration is finite"));
        }
        self.out
            .write_all(if self.is_empty { b"\n" } else { b",\n" })?;
        self.is_empty = false;
        self.last_block = self.last_block.max(number);
        self.last_run = self.last_run.max(numbered('r', &block.run_id).unwrap_or(0));
        Ok(serde_json::to_writer(&mut self.out, block)?)
    }

    /// Ends the sidecar with the next free ids, and gives `out` back.
    pub fn finish(mut self) -> io::Result<W> {
        let next_block = self.last_block.saturating_add(1);
        let next_run = self.last_run.saturating_add(1);
        writeln!(
            self.out,
            "\n],\"nextBlockId\":{next_block},\"nextRunId\":{next_run}}}"
        )?;
        self.out.flush().map(|()| self.out)
    }
}

pub(crate) fn block_number(id: &str) -> Option<u64> {
    numbered('b', id)
}

fn numbered(prefix: char, id: &str) -> Option<u64> {
    id.strip_prefix(prefix)
        .filter(|digits| !digits.starts_with('+'))?
        .parse()
        .ok()
}
