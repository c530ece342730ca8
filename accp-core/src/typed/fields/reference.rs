//! A field that names session state.

use core::fmt;

use accp_schemas::spelling;

use crate::typed::shape::Shape;
use crate::typed::{Decode, Encode, Reader, Stop, Writer};
use crate::{Error, ErrorKind};

/// A reference to session state, such as `$warm.x`. A `&str` field with that spelling stays text.
///
/// ```
/// use accp_core::typed::{Encode, Reference};
///
/// let mut out = [0; 32];
/// let len = (Reference::new("$warm.plan")?, "$warm.plan").encode_value(&mut out)?;
/// assert_eq!(&out[..len], br#"[$warm.plan,"$warm.plan"]"#);
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference<'a>(&'a str);

impl<'a> Reference<'a> {
    /// Checks that `text` is `$hot.`, `$warm.` or `$cold.`, then letters, digits and `_.-`.
    pub fn new(text: &'a str) -> Result<Self, Error> {
        if !spelling::is_reference(text.as_bytes()) {
            let expected = const { Shape::Reference.expected() };
            return Err(Error::described(ErrorKind::InvalidValue, text, expected));
        }
        Ok(Self(text))
    }

    /// The spelling, with its `$`.
    pub const fn as_str(self) -> &'a str {
        self.0
    }
}

impl fmt::Display for Reference<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0)
    }
}

impl Encode for Reference<'_> {
    const SHAPE: Shape = Shape::Reference;

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.reference(self.0);
        Ok(())
    }
}

impl<'de: 'a, 'a> Decode<'de> for Reference<'a> {
    fn read_from<R: Reader<'de>>(reader: &mut R) -> Result<Self, Stop> {
        reader.reference().map(Self)
    }
}
