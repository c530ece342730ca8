//! Decoding text into an `accp_document`. Every way in goes through `decode`.

use core::mem::MaybeUninit;

use accp_core::raw::{self, Decoded};
use accp_core::{Codec, Error, Frame, Header, Needs};

use super::header::accp_header;
use super::settings::{accp_codec, accp_shape, codec_of, configure, is_frame};
use super::value::accp_value;
use crate::error::{accp_error, guard};
use crate::growable::Growable;
use crate::memory::{accp_buffer, accp_str, accp_workspace, give, required};
use crate::opaque::{Opaque, opaque};
use crate::status::{accp_status, out_of_order};

/// A decoded frame or lone value. It borrows the input, the workspace and the registry, and needs no
/// freeing. Its values point to it, so it must not move while they are used. Threads may share it.
#[repr(C)]
pub struct accp_document {
    private_mark: MaybeUninit<u64>,
    private_words: MaybeUninit<[usize; 16]>,
}

opaque!(accp_document holds Decoded<'static>, "nothing was decoded into the document");

impl accp_document {
    /// A document that may be used only for as long as `decoded` lives.
    pub(crate) fn lending(decoded: Decoded<'_>) -> Self {
        let mut document = Self {
            private_mark: MaybeUninit::uninit(),
            private_words: MaybeUninit::uninit(),
        };
        // SAFETY: only C reads the document, and the function that hands it over says for how long.
        document.hold(unsafe { core::mem::transmute::<Decoded<'_>, Decoded<'static>>(decoded) });
        document
    }

    #[inline(always)]
    pub(crate) fn frame(this: Option<&Self>) -> Result<&Frame<'static, 'static>, Error> {
        Self::held(this)?
            .frame()
            .ok_or_else(|| out_of_order("the document is a lone value, not a frame"))
    }
}

/// Gives what it decodes to `take`, which stores it with no copy between.
#[inline(always)]
pub(crate) fn decode(
    codec: *const accp_codec,
    shape: accp_shape,
    input: accp_str,
    workspace: &accp_workspace,
    take: impl FnOnce(Decoded<'static>),
) -> Result<(), Error> {
    let mut configured: Codec<'static>;
    let codec = if codec.is_null() {
        &const { Codec::new() }
    } else {
        configured = Codec::new();
        configure(codec, &mut configured)?;
        &configured
    };
    let (nodes, scratch) = workspace.lend()?;
    if is_frame(shape)? {
        raw::decode_frame(codec, input.bytes()?, nodes, scratch, take)
    } else {
        codec
            .decode_value(input.bytes()?, nodes, scratch)
            .map(|document| take(document.into()))
    }
}

/// Validates and decodes one whole frame, in either form. Keys come out in full, and defaults are restored.
/// The input needs no padding and no NUL. After a failure the document is empty.
#[unsafe(no_mangle)]
pub extern "C" fn accp_decode_frame(
    codec: *const accp_codec,
    input: accp_str,
    workspace: accp_workspace,
    document: Option<&mut accp_document>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let document = accp_document::emptied(document)?;
        decode(
            codec,
            super::settings::ACCP_SHAPE_FRAME,
            input,
            &workspace,
            |decoded| document.hold(decoded),
        )
    })
}

/// As `accp_decode_frame`, for a lone value.
#[unsafe(no_mangle)]
pub extern "C" fn accp_decode_value(
    codec: *const accp_codec,
    input: accp_str,
    workspace: accp_workspace,
    document: Option<&mut accp_document>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let document = accp_document::emptied(document)?;
        decode(
            codec,
            super::settings::ACCP_SHAPE_VALUE,
            input,
            &workspace,
            |decoded| document.hold(decoded),
        )
    })
}

/// The size of a workspace.
#[repr(C)]
pub struct accp_needs {
    /// How many nodes.
    pub node_count: usize,
    /// How many bytes of scratch.
    pub scratch_size: usize,
}

impl From<Needs> for accp_needs {
    fn from(needs: Needs) -> Self {
        Self {
            node_count: needs.nodes,
            scratch_size: needs.scratch,
        }
    }
}

/// Finds, in one quick pass, a workspace that is enough to decode `input`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_decode_needs(
    codec: *const accp_codec,
    input: accp_str,
    needs: Option<&mut MaybeUninit<accp_needs>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        give(needs, codec_of(codec)?.decode_needs(input.bytes()?).into())
    })
}

/// A frame's payload, or the lone value. It is missing if the document is empty.
#[unsafe(no_mangle)]
pub extern "C" fn accp_document_root(document: Option<&accp_document>) -> accp_value {
    let root = |document: &accp_document| -> Option<accp_value> {
        let decoded = document.get()?;
        Some(accp_value::new(document, decoded.value(decoded.root())?))
    };
    document.and_then(root).unwrap_or(accp_value::MISSING)
}

/// Reads a frame's header. Its texts live as long as the document's input and workspace.
#[unsafe(no_mangle)]
pub extern "C" fn accp_document_header(
    document: Option<&accp_document>,
    header: *mut accp_header,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        let frame = accp_document::frame(document)?;
        let mut route = Header::new(frame.agent_id(), frame.intent(), frame.operation());
        route.schema_code = frame.schema_code();
        // Apart, the two cases are stored straight from registers.
        match frame.envelope() {
            None => accp_header::from(route).store(header),
            Some(envelope) => accp_header::from(route.with_envelope(envelope)).store(header),
        }
    })
}

/// Writes the message, or the lone value, as minified JSON. A reference becomes a string.
#[unsafe(no_mangle)]
pub extern "C" fn accp_document_write_json(
    document: Option<&accp_document>,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        out.fill(len, |out| write_json(accp_document::held(document)?, out))
    })
}

fn write_json(decoded: &Decoded<'_>, out: &mut [u8]) -> Result<usize, Error> {
    match decoded.frame() {
        Some(frame) => frame.write_json(out),
        None => required(decoded.value(0))?.write_json(out),
    }
}

/// Turns a frame or a lone value into minified JSON in one call. Nothing is borrowed afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn accp_to_json(
    codec: *const accp_codec,
    shape: accp_shape,
    input: accp_str,
    workspace: accp_workspace,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        out.fill(len, |out| {
            let mut decoded: Option<Decoded<'_>> = None;
            decode(codec, shape, input, &workspace, |found| {
                decoded = Some(found)
            })?;
            write_json(required(decoded.as_ref())?, out)
        })
    })
}
