//! A struct as the payload of a frame: [`AccpSchema`] is where typed writing and reading start.

use accp_schemas::SCHEMA_KEY;

use super::read::direct::DirectReader;
use super::read::payload::OTHER_SCHEMA;
use super::write::direct::{DirectWriter, Open};
use super::{Decode, Encode, JsonSchema, Stop};
use crate::{
    Builder, Codec, Draft, Error, ErrorKind, Frame, Header, Limits, Node, Registry, Schema,
};

/// A type that can be the payload of a frame: a struct with named fields, or a tagged or untagged enum.
/// Derive it: it is not for implementing by hand.
pub trait AccpSchema: Encode {
    /// The entry for a registry, if the type has a code.
    const SCHEMA: Option<Schema<'static>>;

    /// The built-in schemas and this one, for a [`Codec`] that needs no other.
    const REGISTRY: Registry<'static>;

    /// The schema as a TOML file, for peers in other languages. It is empty if the type has no code.
    const DEFINITION: &'static str;

    /// The payload's whole structure, for validators and for a model's tools. Unlike
    /// [`DEFINITION`](Self::DEFINITION), it goes into nested types, and knows which fields are required.
    const JSON_SCHEMA: JsonSchema = JsonSchema::of::<Self>();

    /// The most bytes that the payload takes in either form, with its braces. To use it with a type that
    /// has no bound, such as one that holds `&str`, is a compile error.
    ///
    /// ```
    /// # use accp_core::AccpSchema;
    /// use accp_core::{Header, Intent, typed};
    ///
    /// #[derive(AccpSchema)]
    /// struct Reading {
    ///     level: u8,
    ///     trend: [i8; 2],
    /// }
    ///
    /// assert_eq!(Reading::MAX_PAYLOAD_LEN, "{level:255|trend:[-128,-128]}".len());
    /// let mut out = [0; typed::max_route_len(4) + Reading::MAX_PAYLOAD_LEN];
    /// Reading { level: 255, trend: [-128; 2] }.encode(&Header::new("tank", Intent::Sync, "read"), &mut out)?;
    /// # Ok::<(), accp_core::Error>(())
    /// ```
    ///
    /// ```compile_fail,E0080
    /// #[derive(accp_core::AccpSchema)]
    /// struct Note<'a> { text: &'a str }
    ///
    /// const LEN: usize = <Note as accp_core::AccpSchema>::MAX_PAYLOAD_LEN;
    /// ```
    const MAX_PAYLOAD_LEN: usize = match Self::PAYLOAD_BOUND {
        Some(len) => len,
        None => panic!("a field of this type has no largest size"),
    };

    #[doc(hidden)]
    const PAYLOAD_BOUND: Option<usize>;

    /// Whether a frame must name the schema to be understood, as it must when the schema has short forms.
    #[doc(hidden)]
    const NEEDS_CODE: bool;

    #[doc(hidden)]
    fn write_payload(&self, writer: &mut DirectWriter<'_>, payload: &mut Open) -> Result<(), Stop>;

    /// Writes a canonical frame, without a line break, and returns its length. The type supplies the
    /// schema's code. The rest of `out` is left unspecified.
    #[inline]
    fn encode(&self, header: &Header<'_>, out: &mut [u8]) -> Result<usize, Error> {
        self.encode_within(&Limits::DEFAULT, header, out)
    }

    /// As [`encode`](Self::encode), with other limits.
    #[inline]
    fn encode_within(
        &self,
        limits: &Limits,
        header: &Header<'_>,
        out: &mut [u8],
    ) -> Result<usize, Error> {
        check_header::<Self>(header)?;
        DirectWriter::frame(limits, header, out, |writer, payload| {
            self.write_payload(writer, payload)
        })
    }

    /// Readies a frame for the compact form or for a session. `codec` need not know the schema, but must
    /// not know another by its code. The buffers are as for a [`Builder`].
    ///
    /// ```
    /// # use accp_core::AccpSchema;
    /// use accp_core::{Codec, Form, Header, Intent, Node};
    ///
    /// #[derive(AccpSchema, Debug, PartialEq)]
    /// struct Point { x: i8, y: i8 }
    /// #[derive(AccpSchema, Debug, PartialEq)]
    /// struct Path { points: [Point; 3] }
    ///
    /// let path = Path { points: [1, 2, 3].map(|x| Point { x, y: -x }) };
    /// let (mut nodes, mut scratch, mut out) = ([Node::EMPTY; 64], [0; 64], [0; 64]);
    /// let header = Header::new("arm", Intent::Req, "move");
    /// let len = path.draft(&Codec::new(), &header, &mut nodes, &mut scratch)?.write(Form::Compact, &mut out)?;
    /// assert_eq!(&out[..len], b"@arm>req:move{points:[{x,y}\n1,-1\n2,-2\n3,-3]}");
    ///
    /// let frame = Codec::new().decode(&out[..len], &mut nodes, &mut scratch)?;
    /// assert_eq!(Path::from_frame(&frame)?, path);
    /// # Ok::<(), accp_core::Error>(())
    /// ```
    fn draft<'a>(
        &self,
        codec: &Codec<'_>,
        header: &Header<'a>,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        check_header::<Self>(header)?;
        let schema_code = code::<Self>();
        if let Some(code) = schema_code
            && codec
                .registry
                .schema(code)
                .is_some_and(|known| Some(known) != Self::REGISTRY.schema(code))
        {
            return Err(Error::new(ErrorKind::RegistryMismatch).about(code));
        }
        let mut builder = Builder::new(nodes, scratch);
        builder.typed(self);
        let mut header = *header;
        header.schema_code = schema_code;
        builder.finish_frame(&codec.with_registry(Self::REGISTRY), &header)
    }

    /// Reads one whole frame, in either form, and checks all of it. Text is borrowed from `input`, or from
    /// `scratch` where it has escapes.
    ///
    /// A frame that names another schema is refused. So is one that names none, if the type has short forms.
    #[inline]
    fn decode<'a>(input: &'a [u8], scratch: &'a mut [u8]) -> Result<(Header<'a>, Self), Error>
    where
        Self: Decode<'a>,
    {
        Self::decode_within(&Limits::DEFAULT, input, scratch)
    }

    /// As [`decode`](Self::decode), with other limits. The depth limit bounds the stack that it uses.
    #[inline]
    fn decode_within<'a>(
        limits: &Limits,
        input: &'a [u8],
        scratch: &'a mut [u8],
    ) -> Result<(Header<'a>, Self), Error>
    where
        Self: Decode<'a>,
    {
        DirectReader::frame(limits, input, scratch, Self::read_payload)
    }

    /// Reads a frame that is already decoded. It takes the same frames as [`decode`](Self::decode).
    fn from_frame<'a>(frame: &'a Frame<'_, 'a>) -> Result<Self, Error>
    where
        Self: Decode<'a>,
    {
        match frame.schema_code() {
            Some(found) if Some(found) != code::<Self>() => {
                Err(Error::described(ErrorKind::WrongType, found, OTHER_SCHEMA))
            }
            None if Self::NEEDS_CODE => Err(Error::new(ErrorKind::MissingField).about(SCHEMA_KEY)),
            _ => Self::from_value(frame.payload().as_value()),
        }
    }
}

#[inline(always)]
fn code<T: AccpSchema + ?Sized>() -> Option<&'static str> {
    const {
        match T::SCHEMA {
            Some(schema) => Some(schema.code),
            None => None,
        }
    }
}

#[inline(always)]
fn check_header<T: AccpSchema + ?Sized>(header: &Header<'_>) -> Result<(), Error> {
    match header.schema_code {
        Some(given) if Some(given) != code::<T>() => {
            Err(Error::described(ErrorKind::WrongType, given, OTHER_SCHEMA))
        }
        _ => Ok(()),
    }
}
