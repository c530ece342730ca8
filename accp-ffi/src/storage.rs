//! A buffer that is lent or, on a host, grows.

use accp_core::StreamBuffer;

pub(crate) enum Storage {
    Borrowed(&'static mut [u8]),
    #[cfg(feature = "host")]
    Growing(Vec<u8>),
}

impl AsRef<[u8]> for Storage {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            #[cfg(feature = "host")]
            Self::Growing(bytes) => bytes,
        }
    }
}

impl AsMut<[u8]> for Storage {
    fn as_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            #[cfg(feature = "host")]
            Self::Growing(bytes) => bytes,
        }
    }
}

impl StreamBuffer for Storage {
    #[cfg(feature = "host")]
    fn grow(&mut self, len: usize) {
        if let Self::Growing(bytes) = self {
            bytes.grow(len);
        }
    }
}
