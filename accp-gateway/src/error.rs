//! Why a gateway cannot start.

use std::{fmt, io};

/// Why a gateway cannot start. It never quotes a URL, which may hold a password.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// An upstream's URL is unusable, for the reason given.
    Upstream(&'static str),
    /// One of fold's options is unusable.
    Fold(accp_fold::Error),
    /// The store's URL is unusable.
    Store,
    /// An upstream uses HTTPS, and the system trusts no certificate.
    NoCertificates,
    /// The address cannot be listened on.
    Listen(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Upstream(reason) => write!(formatter, "the upstream's URL {reason}"),
            Self::Fold(error) => error.fmt(formatter),
            Self::Store => formatter.write_str(
                "the store's URL must look like redis://HOST:PORT, or rediss://HOST:PORT for TLS",
            ),
            Self::NoCertificates => formatter.write_str(
                "the system has no root certificates: install them, or set SSL_CERT_FILE",
            ),
            Self::Listen(error) => write!(formatter, "cannot listen: {error}"),
        }
    }
}

impl std::error::Error for Error {}
