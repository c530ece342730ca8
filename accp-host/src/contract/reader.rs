//! Reading the sidecar of any program.

use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::block::whole_number;
use super::{Block, Producer, SCHEMA_VERSION};

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// What a sidecar holds. Fields that the contract does not name are left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sidecar {
    /// Its `schemaVersion`; 1 if it has none.
    pub schema_version: u64,
    /// Who wrote it, if it says.
    pub producer: Option<Producer>,
    /// Its blocks, in order.
    pub blocks: Vec<Block>,
    /// What to tell the user, once: that the file is newer than this reader, and which blocks could not be read.
    pub warnings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    expecting = "a sidecar: an object with `blocks`"
)]
struct Envelope<'a> {
    schema_version: Option<Version>,
    producer: Option<Producer>,
    #[serde(borrow)]
    blocks: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Version(#[serde(deserialize_with = "whole_number")] u64);

impl Sidecar {
    /// Reads the file at `path`.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::parse(&fs::read(path)?)
    }

    /// Reads a file's bytes. A faulty block costs only itself, and half a surrogate pair reads as U+FFFD.
    ///
    /// What is not a sidecar is an error of the kind [`InvalidData`](io::ErrorKind::InvalidData).
    pub fn parse(json: &[u8]) -> io::Result<Self> {
        let mut json: Vec<u8> = json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json).into();
        replace_lone_surrogates(&mut json);
        let Envelope {
            schema_version,
            producer,
            blocks,
        } = serde_json::from_slice(&json).map_err(|error| {
            io::Error::new(
                io::ErrorKind::InvalidData,
                format!("not a sidecar: {error}"),
            )
        })?;
        let schema_version = schema_version.map_or(SCHEMA_VERSION, |Version(number)| number);
        let mut sidecar = Self {
            schema_version,
            producer,
            blocks: Vec::new(),
            warnings: Vec::new(),
        };
        if schema_version > SCHEMA_VERSION {
            sidecar.warnings.push(format!(
                "schemaVersion {schema_version} is newer than {SCHEMA_VERSION}: only the known fields are read"
            ));
        }
        for (place, block) in (1u64..).zip(blocks) {
            match serde_json::from_str(block.get()) {
                Ok(block) => sidecar.blocks.push(block),
                Err(error) => sidecar
                    .warnings
                    .push(format!("block {place} is left out: {error} of the block")),
            }
        }
        Ok(sidecar)
    }
}

/// JavaScript leaves such an escape where it cuts a string inside a character.
fn replace_lone_surrogates(json: &mut [u8]) {
    const ESCAPE_LEN: usize = r"\u0000".len();
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + ESCAPE_LEN)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(distance) = json
        .get(at..)
        .and_then(|rest| rest.iter().position(|&byte| byte == b'\\'))
    {
        at += distance;
        at += match (unit_at(json, at), unit_at(json, at + ESCAPE_LEN)) {
            // A high surrogate and a low one make a whole pair.
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE_LEN,
            (Some(0xD800..=0xDFFF), _) => {
                json[at..at + ESCAPE_LEN].copy_from_slice(br"\ufffd");
                ESCAPE_LEN
            }
            // The backslash and the byte after it, which may be a backslash too.
            _ => 2,
        };
    }
}
