//! What can go wrong in a session on a host.

use std::path::PathBuf;
use std::{fmt, io};

use accp_core::{ErrorCode, ErrorKind};

/// A refused message or value, or a fault of one of the session's files.
#[derive(Debug)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "each `path` is the file that its variant speaks of"
)]
pub enum Error {
    /// A message, a value or a reference was refused.
    Protocol(accp_core::Error),
    /// Another session has the store open.
    #[non_exhaustive]
    Locked { path: PathBuf },
    /// The store, or the database in it, has a higher format version than this library reads.
    #[non_exhaustive]
    Newer { path: PathBuf, version: u64 },
    /// The file is something other than a store.
    #[non_exhaustive]
    NotAStore { path: PathBuf },
    /// The store fails its checks.
    #[non_exhaustive]
    Damaged { path: PathBuf, cause: String },
    /// The system could not read or write the store.
    Io { path: PathBuf, source: io::Error },
    /// The sidecar could not be published. The store is not affected.
    Sidecar { path: PathBuf, source: io::Error },
}

impl Error {
    /// The cause in the core's terms: for a fault of a file, `StorageFull` or `Storage`.
    pub fn kind(&self) -> ErrorKind {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match self {
            Self::Protocol(error) => error.kind(),
            Self::Io { source, .. } | Self::Sidecar { source, .. }
                if matches!(source.kind(), StorageFull | QuotaExceeded | FileTooLarge) =>
            {
                ErrorKind::StorageFull
            }
            _ => ErrorKind::Storage,
        }
    }

    /// The protocol code.
    pub fn code(&self) -> Option<ErrorCode> {
        self.kind().code()
    }
}

impl From<accp_core::Error> for Error {
    fn from(error: accp_core::Error) -> Self {
        Self::Protocol(error)
    }
}

/// Keeps the kind of a file's fault, but not its path or the system's words.
impl From<&Error> for accp_core::Error {
    fn from(error: &Error) -> Self {
        Self::new(error.kind()).with_detail(match error {
            Error::Protocol(error) => return *error,
            Error::Locked { .. } => "another session has the store open",
            Error::Newer { .. } => "a newer version of accp wrote the store",
            Error::NotAStore { .. } => "the file is not a session store",
            Error::Damaged { .. } => "the store is damaged",
            Error::Io { .. } => "the store cannot be read or written",
            Error::Sidecar { .. } => "the sidecar was not published",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Protocol(error) => error.fmt(formatter),
            Self::Locked { path } => {
                write!(
                    formatter,
                    "{}: the store is in use by another process or session",
                    path.display()
                )
            }
            Self::Newer { path, version } => write!(
                formatter,
                "{}: the store has a format ({version}) that is too new for this version of accp: \
                 use a newer one",
                path.display()
            ),
            Self::NotAStore { path } => {
                write!(
                    formatter,
                    "{}: the file is not a session store, or its start is damaged",
                    path.display()
                )
            }
            Self::Damaged { path, cause } => write!(
                formatter,
                "{}: the store is damaged ({cause})",
                path.display()
            ),
            Self::Io { path, source } => write!(formatter, "{}: {source}", path.display()),
            Self::Sidecar { path, source } => {
                write!(
                    formatter,
                    "{}: the sidecar was not published: {source}",
                    path.display()
                )
            }
        }
    }
}

impl std::error::Error for Error {}
