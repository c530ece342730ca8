//! Replacing a sidecar whole, and only if it is ours: [`inspect`] it, then write a [`Replacement`].

use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use tempfile::NamedTempFile;

use super::reader::BYTE_ORDER_MARK;
use super::{Block, PRODUCER_NAME, Producer, SCHEMA_VERSION, SUFFIX};
use crate::session::STORE_TITLE;

/// Unlike the sidecar's own ending, this keeps a temporary file from those who scan for sidecars.
const TEMPORARY_SUFFIX: &str = ".tmp";

/// JavaScript counts no higher, so a file that claims more ids is not believed.
const MOST_IDS: u64 = 1 << 53;

/// What a sidecar of ours has published.
pub(crate) struct Published {
    /// The highest number in a block id so far, in this file or in those that it replaced.
    pub(crate) used_ids: u64,
    pub(crate) last: Option<Block>,
}

/// The end of a list of blocks, read in bounded memory.
#[derive(Default)]
struct LastBlock(Option<Block>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<B> {
    schema_version: Option<u64>,
    producer: Option<Producer>,
    #[serde(default)]
    blocks: B,
    #[serde(default)]
    next_block_id: u64,
}

/// `None` if nothing usable is at `path`. Fails if the file there must be left alone.
pub(crate) fn inspect(path: &Path) -> io::Result<Option<Published>> {
    let envelope = read_if_ours::<LastBlock>(path)?.filter(|it| it.next_block_id <= MOST_IDS);
    Ok(envelope.map(|envelope| Published {
        used_ids: envelope.next_block_id.saturating_sub(1),
        last: envelope.blocks.0,
    }))
}

fn read_if_ours<B: Default + DeserializeOwned>(path: &Path) -> io::Result<Option<Envelope<B>>> {
    let occupied = |by: String| io::Error::new(io::ErrorKind::AlreadyExists, by);
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => {
            return Err(occupied("this is not a regular file".into()));
        }
        Ok(metadata) if metadata.len() == 0 => return Ok(None),
        other => other?,
    };
    let mut file = BufReader::new(File::open(path)?);
    if file.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        file.consume(BYTE_ORDER_MARK.len());
    }
    if file.fill_buf()?.starts_with(STORE_TITLE.as_bytes()) {
        return Err(occupied(
            "the file is a session store, and is left alone".into(),
        ));
    }
    let is_named_as_sidecar = path
        .as_os_str()
        .as_encoded_bytes()
        .ends_with(SUFFIX.as_bytes());
    match serde_json::from_reader(file) {
        Ok(Envelope {
            schema_version: Some(version),
            ..
        }) if version > SCHEMA_VERSION => Err(occupied(format!(
            "the file has the newer schemaVersion {version}, and is left alone"
        ))),
        Ok(envelope) if envelope.is_ours() => Ok(Some(envelope)),
        Err(error) if error.is_io() => Err(error.into()),
        // Every producer replaces its file whole, so broken JSON under this name is of use to nobody.
        Err(error) if is_named_as_sidecar && !error.is_data() => Ok(None),
        _ => Err(occupied(
            "the file is another program's, and is left alone".into(),
        )),
    }
}

impl<B> Envelope<B> {
    fn is_ours(&self) -> bool {
        self.producer
            .as_ref()
            .is_some_and(|it| it.name == PRODUCER_NAME)
    }
}

impl<'de> Deserialize<'de> for LastBlock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for LastBlock {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array of blocks")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut blocks: A) -> Result<Self, A::Error> {
        let mut last: Option<Box<RawValue>> = None;
        while let Some(block) = blocks.next_element()? {
            last = Some(block);
        }
        Ok(Self(
            last.and_then(|block| serde_json::from_str(block.get()).ok()),
        ))
    }
}

/// A temporary file, readable by its owner only, that takes the sidecar's place when it is complete.
pub(crate) struct Replacement {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl Replacement {
    pub(crate) fn begin(path: &Path) -> io::Result<Self> {
        read_if_ours::<IgnoredAny>(path)?;
        let (folder, prefix) = temporary_place(path);
        let file = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(TEMPORARY_SUFFIX)
            .tempfile_in(folder)?;
        Ok(Self {
            file: BufWriter::with_capacity(64 << 10, file),
            path: path.into(),
        })
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        let file = self.file.into_inner()?;
        file.as_file().sync_data()?;
        file.persist(&self.path)?;
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Removes the temporary files that a killed process left beside the sidecar.
pub(crate) fn remove_leftovers(path: &Path) {
    let (folder, prefix) = temporary_place(path);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_encoded_bytes();
        if name.starts_with(prefix.as_encoded_bytes())
            && name.ends_with(TEMPORARY_SUFFIX.as_bytes())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The folder of a sidecar's temporary files, and how their names start.
fn temporary_place(path: &Path) -> (PathBuf, OsString) {
    let mut prefix: OsString = ".".into();
    prefix.extend([path.file_name().unwrap_or_default(), ".accp-".as_ref()]);
    (path.with_file_name("."), prefix)
}
