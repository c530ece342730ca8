//! Null, booleans and text.

use heapless::LenType;

use crate::typed::read::derived::refuse;
use crate::typed::read::quick::{Ahead, Quick, convert};
use crate::typed::shape::Shape;
use crate::typed::text::Text;
use crate::typed::{Decode, Encode, Reader, Stop, Writer, size};
use crate::wire::scan::stored_text;
use crate::{Dynamic, ErrorCode, ErrorKind};

impl Encode for () {
    const MAX_LEN: Option<usize> = Some("~".len());
    const SHAPE: Shape = Shape::Null;

    #[inline]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.null();
        Ok(())
    }
}

impl<'a> Decode<'a> for () {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        if reader.take_null() {
            Ok(())
        } else {
            Err(reader.mismatch(const { Shape::Null.expected() }))
        }
    }

    fn read_part<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        reader.skip()
    }
}

impl Encode for bool {
    const MAX_LEN: Option<usize> = Some("false".len());
    const SHAPE: Shape = Shape::Bool;

    #[inline(always)]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.bool(*self);
        Ok(())
    }

    #[inline(always)]
    fn equals_default(&self, default: &Dynamic<'_>) -> Option<bool> {
        Some(matches!(default, Dynamic::Bool(default) if default == self))
    }
}

impl<'a> Decode<'a> for bool {
    #[inline(always)]
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        reader.bool()
    }

    #[inline(always)]
    fn read_quickly(ahead: Ahead<'a>) -> Quick<'a, Self> {
        match ahead.word("true", true) {
            None => ahead.word("false", false),
            found => found,
        }
    }
}

impl Encode for str {
    const SHAPE: Shape = Shape::Text(usize::MAX);

    #[inline(always)]
    fn as_text(&self) -> Option<&str> {
        Some(self)
    }

    #[inline(always)]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        writer.text(Text::plain(self));
        Ok(())
    }

    #[inline(always)]
    fn equals_default(&self, default: &Dynamic<'_>) -> Option<bool> {
        Some(matches!(default, Dynamic::Text(default) if *default == self))
    }
}

impl<'de: 'a, 'a> Decode<'de> for &'a str {
    #[inline(always)]
    fn read_from<R: Reader<'de>>(reader: &mut R) -> Result<Self, Stop> {
        reader.str()
    }

    #[inline(always)]
    fn read_quickly(ahead: Ahead<'de>) -> Quick<'de, Self> {
        ahead.text()
    }
}

impl<const N: usize, L: LenType> Encode for heapless::String<N, L> {
    const MAX_LEN: Option<usize> = Some(size::quoted(N));
    const SHAPE: Shape = Shape::Text(N);

    #[inline(always)]
    fn as_text(&self) -> Option<&str> {
        Some(self)
    }

    #[inline(always)]
    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        self.as_str().write_to(writer)
    }

    #[inline(always)]
    fn equals_default(&self, default: &Dynamic<'_>) -> Option<bool> {
        self.as_str().equals_default(default)
    }
}

impl<'a, const N: usize, L: LenType> Decode<'a> for heapless::String<N, L> {
    #[inline]
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let text = reader.text(const { Self::SHAPE.expected() })?;
        Self::from_key(reader, text)
    }

    #[inline(always)]
    fn read_quickly(ahead: Ahead<'a>) -> Quick<'a, Self> {
        convert(ahead.text(), |text| text.try_into().ok())
    }

    fn read_key<R: Reader<'a>>(reader: &mut R, key: Text<'a>) -> Result<Self, Stop> {
        Self::from_key(reader, key)
    }
}

/// A type that a map's keys can be read as.
pub trait MapKey<'a>: Encode + AsRef<str> + Sized {
    fn from_key(reader: &mut impl Reader<'a>, key: Text<'a>) -> Result<Self, Stop>;
}

impl<'de: 'a, 'a> MapKey<'de> for &'a str {
    fn from_key(reader: &mut impl Reader<'de>, key: Text<'de>) -> Result<Self, Stop> {
        Ok(reader.keep(key))
    }
}

impl<'a, const N: usize, L: LenType> MapKey<'a> for heapless::String<N, L> {
    #[inline]
    fn from_key(reader: &mut impl Reader<'a>, key: Text<'a>) -> Result<Self, Stop> {
        let mut string = Self::new();
        let mut fits = true;
        if cfg!(for_speed) {
            key.pieces(|piece| fits &= string.push_str(piece).is_ok());
        } else {
            let mut buffer = [0; N];
            let text = key.unescaped_in(&mut buffer);
            fits = text.is_some_and(|text| string.push_str(text).is_ok());
        }
        if !fits {
            return Err(reader.refuse(ErrorKind::OutOfRange, "", "expected shorter text"));
        }
        Ok(string)
    }
}

impl Encode for char {
    const MAX_LEN: Option<usize> = Some(size::quoted(1));
    const SHAPE: Shape = Shape::Char;

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        self.encode_utf8(&mut [0; 4]).write_to(writer)
    }
}

impl<'a> Decode<'a> for char {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let mut characters = reader.text(const { Shape::Char.expected() })?.chars();
        let only = characters.next().filter(|_| characters.next().is_none());
        only.ok_or_else(|| {
            refuse(
                reader,
                ErrorKind::WrongType,
                const { Shape::Char.expected() },
            )
        })
    }
}

impl Encode for ErrorCode {
    const MAX_LEN: Option<usize> = Some("E1001".len());
    const SHAPE: Shape = Shape::Text("E1001".len());

    fn write_to<W: Writer>(&self, writer: &mut W) -> Result<(), Stop> {
        stored_text(&self.to_bytes()).write_to(writer)
    }
}

impl<'a> Decode<'a> for ErrorCode {
    fn read_from<R: Reader<'a>>(reader: &mut R) -> Result<Self, Stop> {
        let expected = "expected `E` and four digits";
        Self::parse(reader.str()?).ok_or_else(|| refuse(reader, ErrorKind::InvalidValue, expected))
    }
}
