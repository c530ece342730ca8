//! [`Bytes`], which stand on the wire as base64 text.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use heapless::LenType;

use crate::ErrorKind;
use crate::typed::base64;
use crate::typed::outline::Outline;
use crate::typed::read::derived::refuse;
use crate::typed::shape::Shape;
use crate::typed::text::Text;
use crate::typed::{Decode, Encode, Reader, Stop, Writer};

const EXPECTED: &str = "expected base64 text";

/// Bytes that are written as base64 text, as Go's `encoding/json` writes them, and not as an array of
/// numbers. `B` is `heapless::Vec<u8, N>`, `[u8; N]` or `Vec<u8>`, or `&[u8]` for writing alone.
///
/// ```
/// use accp_core::typed::{Bytes, Decode, Encode};
///
/// let signature = Bytes::<heapless::Vec<u8, 32>>::decode_value(b"AQI=", &mut [])?;
/// assert_eq!(signature.as_slice(), [1, 2]);
///
/// let mut out = [0; 8];
/// let len = Bytes([0xFF; 3]).encode_value(&mut out)?;
/// assert_eq!(&out[..len], b"////");
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes<B>(pub B);

impl<B> From<B> for Bytes<B> {
    fn from(bytes: B) -> Self {
        Self(bytes)
    }
}

impl<B> Deref for Bytes<B> {
    type Target = B;

    fn deref(&self) -> &B {
        &self.0
    }
}

impl<B> DerefMut for Bytes<B> {
    fn deref_mut(&mut self) -> &mut B {
        &mut self.0
    }
}

impl<B: AsRef<[u8]>> AsRef<[u8]> for Bytes<B> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref()
    }
}

macro_rules! written_as_base64 {
    ($($(#[$only:meta])? [$($generics:tt)*] $bytes:ty: $bound:expr;)*) => {$(
        $(#[$only])?
        impl<$($generics)*> Encode for Bytes<$bytes> {
            const MAX_LEN: Option<usize> = match $bound {
                Some(len) => base64::text_len(len).checked_add(r#""""#.len()),
                None => None,
            };
            const SHAPE: Shape = Shape::Text(match $bound {
                Some(len) => base64::text_len(len),
                None => usize::MAX,
            });
            const OUTLINE: Outline = Outline::Bytes(match $bound {
                Some(len) => Some(base64::text_len(len)),
                None => None,
            });

            #[inline]
            fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
                writer.base64(&self.0[..]);
                Ok(())
            }
        }
    )*};
}

written_as_base64! {
    [const N: usize, L: LenType] heapless::Vec<u8, N, L>: Some(N);
    [const N: usize] [u8; N]: Some(N);
    [] &[u8]: None;
    #[cfg(feature = "alloc")]
    [] Vec<u8>: None;
}

/// Null is how Go writes a nil slice.
fn read_text<'a>(reader: &mut impl Reader<'a>) -> Result<Text<'a>, Stop> {
    match reader.take_nil() {
        true => Ok(Text::plain("")),
        false => reader.text(EXPECTED),
    }
}

/// Reads bytes into `out`, and returns how many there are. More than it holds are an error.
#[inline(never)]
pub fn read_bytes<'a>(reader: &mut impl Reader<'a>, out: &mut [u8]) -> Result<usize, Stop> {
    let text = read_text(reader)?;
    decode_into(reader, text, out)
}

fn decode_into<'a>(
    reader: &mut impl Reader<'a>,
    text: Text<'_>,
    out: &mut [u8],
) -> Result<usize, Stop> {
    match base64::decode(text, out) {
        Ok(len) if len <= out.len() => Ok(len),
        Ok(_) => Err(refuse(
            reader,
            ErrorKind::OutOfRange,
            "expected fewer bytes",
        )),
        Err(kind) => Err(refuse(reader, kind, EXPECTED)),
    }
}

impl<'a, const N: usize, L: LenType> Decode<'a> for Bytes<heapless::Vec<u8, N, L>> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut bytes = heapless::Vec::from_array([0; N]);
        let len = read_bytes(reader, &mut bytes)?;
        bytes.truncate(len);
        Ok(Self(bytes))
    }
}

impl<'a, const N: usize> Decode<'a> for Bytes<[u8; N]> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut bytes = [0; N];
        if read_bytes(reader, &mut bytes)? < N {
            return Err(refuse(reader, ErrorKind::WrongType, "expected more bytes"));
        }
        Ok(Self(bytes))
    }
}

#[cfg(feature = "alloc")]
impl<'a> Decode<'a> for Bytes<Vec<u8>> {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let text = read_text(reader)?;
        let mut bytes = alloc::vec![0; text.raw.len() / 4 * 3];
        let len = decode_into(reader, text, &mut bytes)?;
        bytes.truncate(len);
        Ok(Self(bytes))
    }
}
