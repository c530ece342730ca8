//! Why schemas could not be added.

use std::path::Path;
use std::{fmt, io};

/// A schema file that cannot be read, or a schema with a mistake. Its text names the file, the entry and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaError {
    message: String,
    is_io: bool,
}

impl SchemaError {
    pub(super) fn io(path: &Path, error: &io::Error) -> Self {
        // Bytes that are not UTF-8 were read well enough: the mistake is in the file.
        Self {
            message: format!("{}: {error}", path.display()),
            is_io: error.kind() != io::ErrorKind::InvalidData,
        }
    }

    pub(super) fn invalid(mistake: impl fmt::Display) -> Self {
        Self {
            message: mistake.to_string(),
            is_io: false,
        }
    }

    /// Whether a file or folder could not be read, as opposed to holding a mistake.
    pub fn is_io(&self) -> bool {
        self.is_io
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SchemaError {}
