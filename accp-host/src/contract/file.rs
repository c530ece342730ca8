//! Replacing a sidecar whole, and only if it is ours.

use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use tempfile::NamedTempFile;

use super::reader::BYTE_ORDER_MARK;
use super::{Block, PRODUCER_NAME, Producer, SCHEMA_VERSION, SUFFIX};
use crate::session::STORE_TITLE;

/// Unlike the sidecar's own ending, this keeps a temporary file from those who scan for sidecars.
const TEMPORARY_SUFFIX: &str = ".tmp";

/// What is at a sidecar's path, where that may be replaced.
pub(crate) enum Found {
    Ours(Box<Tail>),
    NothingUsable,
}

/// A list of blocks, read in bounded memory.
#[derive(Default)]
pub(crate) struct Tail {
    pub(crate) count: u64,
    pub(crate) last: Option<Block>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<B> {
    schema_version: Option<u64>,
    producer: Option<Producer>,
    #[serde(default)]
    blocks: B,
}

/// Fails if the file at `path` must be left alone.
pub(crate) fn inspect(path: &Path) -> io::Result<Found> {
    inspect_blocks(path).map(|tail| tail.map_or(Found::NothingUsable, Found::Ours))
}

fn inspect_blocks<B: Default + for<'de> Deserialize<'de>>(path: &Path) -> io::Result<Option<B>> {
    let occupied = |by: String| -> io::Error { io::Error::new(io::ErrorKind::AlreadyExists, by) };
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => {
            return Err(occupied("this is not a regular file".into()));
        }
        Ok(metadata) if metadata.len() == 0 => return Ok(None),
        other => other?,
    };
    let mut file: BufReader<File> = BufReader::new(File::open(path)?);
    if file.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        file.consume(BYTE_ORDER_MARK.len());
    }
    if file.fill_buf()?.starts_with(STORE_TITLE.as_bytes()) {
        return Err(occupied(
            "the file is a session store, and is left alone".into(),
        ));
    }
    let is_named_as_sidecar: bool = path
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
        Ok(Envelope {
            producer: Some(producer),
            blocks,
            ..
        }) if producer.name == PRODUCER_NAME => Ok(Some(blocks)),
        Err(error) if error.is_io() => Err(error.into()),
        // Every producer replaces its file whole, so broken JSON under this name is of use to nobody.
        Err(error) if is_named_as_sidecar && !error.is_data() => Ok(None),
        _ => Err(occupied(
            "the file is another program's, and is left alone".into(),
        )),
    }
}

impl<'de> Deserialize<'de> for Tail {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Tail {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array of blocks")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut blocks: A) -> Result<Self, A::Error> {
        let mut last: Option<Box<RawValue>> = None;
        while let Some(block) = blocks.next_element()? {
            (self.count, last) = (self.count + 1, Some(block));
        }
        self.last = last.and_then(|block| serde_json::from_str(block.get()).ok());
        Ok(self)
    }
}

/// A temporary file, readable by its owner only, that takes the sidecar's place when it is complete.
pub(crate) struct Replacement {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl Replacement {
    pub(crate) fn begin(path: &Path) -> io::Result<Self> {
        inspect_blocks::<IgnoredAny>(path)?;
        let (folder, prefix): (PathBuf, OsString) = temporary_place(path);
        let file: NamedTempFile = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(TEMPORARY_SUFFIX)
            .tempfile_in(folder)?;
        Ok(Self {
            file: BufWriter::with_capacity(64 << 10, file),
            path: path.into(),
        })
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        let file: NamedTempFile = self.file.into_inner()?;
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
    let (folder, prefix): (PathBuf, OsString) = temporary_place(path);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name: Vec<u8> = entry.file_name().into_encoded_bytes();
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
