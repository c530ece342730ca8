//! The errors of a host, whose words can name a file.

use accp_core::{Error, ErrorKind};
use accp_host::schemas::SchemaError;
use accp_host::session;

use crate::error::{Report, accp_error};
use crate::status::{ACCP_FILE_ERROR, ACCP_LOCKED, ACCP_TYPE_MISMATCH, accp_status};

/// What the body of an exported function fails with, where the core's error is too small to say it all.
pub(crate) enum HostError {
    Core(Error),
    Explained {
        status: accp_status,
        /// The nearest cause that the core knows, and the place.
        error: Error,
        words: String,
    },
}

impl From<Error> for HostError {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}

impl From<session::Error> for HostError {
    fn from(error: session::Error) -> Self {
        let status = match error {
            session::Error::Protocol(error) => return Self::Core(error),
            session::Error::Locked { .. } => ACCP_LOCKED,
            _ => ACCP_FILE_ERROR,
        };
        Self::Explained {
            status,
            error: error.kind().into(),
            words: error.to_string(),
        }
    }
}

impl From<SchemaError> for HostError {
    fn from(error: SchemaError) -> Self {
        let (status, kind) = if error.is_io() {
            (ACCP_FILE_ERROR, ErrorKind::Storage)
        } else {
            (ACCP_TYPE_MISMATCH, ErrorKind::InvalidSchema)
        };
        Self::Explained {
            status,
            error: kind.into(),
            words: error.to_string(),
        }
    }
}

impl Report for HostError {
    fn report(&self, out: Option<&mut accp_error>) -> accp_status {
        match self {
            Self::Core(error) => error.report(out),
            Self::Explained {
                status,
                error,
                words,
            } => {
                if let Some(out) = out {
                    *out = accp_error::of(error);
                    out.status.write(*status);
                    out.explain(words);
                }
                *status
            }
        }
    }
}
