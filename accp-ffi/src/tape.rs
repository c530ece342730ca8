//! The Go module's way in: one call to decode and one to encode, with no pointer to Go's memory stored.
//!
//! A call through cgo costs as much as a small message, so Go reads the decoded nodes itself, and hands over all
//! that it would ask of a builder as one script.

use core::mem::MaybeUninit;

use accp_core::profile::Message;
use accp_core::raw;
use accp_core::{Builder, Codec, Draft, Error, Header, Node, Number};

use crate::codec::document::{accp_document, decode};
use crate::codec::draft::accp_draft;
use crate::codec::header::accp_header;
use crate::codec::settings::{accp_codec, accp_form, accp_shape, codec_of, form_of};
use crate::error::{accp_error, guard};
use crate::memory::{accp_buffer, accp_node, accp_str, accp_workspace, give, required};
use crate::opaque::Opaque;
use crate::profile::message::{Drafting, Source, accp_message};
use crate::status::{accp_status, invalid_argument};

/// One step of a script, which is a run of builder calls as bytes. Numbers in it are little-endian, and
/// a text is a `uint32_t` length and then its bytes.
pub type accp_step = u8;
/// No operand.
pub const ACCP_STEP_NULL: accp_step = 0;
/// No operand.
pub const ACCP_STEP_FALSE: accp_step = 1;
/// No operand.
pub const ACCP_STEP_TRUE: accp_step = 2;
/// A text.
pub const ACCP_STEP_NUMBER: accp_step = 3;
/// A text.
pub const ACCP_STEP_TEXT: accp_step = 4;
/// A text.
pub const ACCP_STEP_REFERENCE: accp_step = 5;
/// No operand.
pub const ACCP_STEP_ARRAY: accp_step = 6;
/// No operand.
pub const ACCP_STEP_MAP: accp_step = 7;
/// No operand.
pub const ACCP_STEP_END: accp_step = 8;
/// A text.
pub const ACCP_STEP_KEY: accp_step = 9;
/// Eight bytes.
pub const ACCP_STEP_INT64: accp_step = 10;
/// Eight bytes.
pub const ACCP_STEP_UINT64: accp_step = 11;
/// Eight bytes.
pub const ACCP_STEP_DOUBLE: accp_step = 12;
/// Four bytes.
pub const ACCP_STEP_FLOAT: accp_step = 13;
/// A text.
pub const ACCP_STEP_JSON: accp_step = 14;
/// A byte for the intent, then the texts `agent_id`, `operation` and `schema_code`. It makes the script a frame.
pub const ACCP_STEP_ROUTE: accp_step = 15;
/// After the route: eight bytes each for `sequence`, `timestamp` and `time_to_live`, a byte for
/// `has_time_to_live`, then the texts `msg_id`, `correlation_id`, `causation_id` and `session_id`.
pub const ACCP_STEP_ENVELOPE: accp_step = 16;

struct Script(&'static [u8]);

impl Script {
    #[inline(always)]
    fn fixed<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (operand, rest) = self.0.split_first_chunk().ok_or_else(malformed)?;
        self.0 = rest;
        Ok(*operand)
    }

    #[inline(always)]
    fn bytes(&mut self) -> Result<&'static [u8], Error> {
        let len = u32::from_le_bytes(self.fixed()?) as usize;
        self.0.split_off(..len).ok_or_else(malformed)
    }

    #[inline(always)]
    fn text(&mut self) -> Result<&'static str, Error> {
        raw::utf8(self.bytes()?)
    }

    fn route(&mut self) -> Result<Header<'static>, Error> {
        let [intent] = self.fixed()?;
        let mut header: accp_header = Header::new("", accp_core::Intent::Req, "").into();
        header.intent = intent.into();
        for text in [
            &mut header.agent_id,
            &mut header.operation,
            &mut header.schema_code,
        ] {
            *text = self.bytes()?.into();
        }
        if let Some(rest) = self.0.strip_prefix(&[ACCP_STEP_ENVELOPE]) {
            self.0 = rest;
            for number in [
                &mut header.sequence,
                &mut header.timestamp,
                &mut header.time_to_live,
            ] {
                *number = u64::from_le_bytes(self.fixed()?);
            }
            header.has_time_to_live = self.fixed()? != [0];
            let accp_header {
                msg_id,
                correlation_id,
                causation_id,
                session_id,
                ..
            } = &mut header;
            for text in [msg_id, correlation_id, causation_id, session_id] {
                *text = self.bytes()?.into();
            }
        }
        header.checked()
    }

    fn draft(
        self,
        codec: &Codec<'static>,
        workspace: &accp_workspace,
    ) -> Result<Draft<'static>, Error> {
        let (nodes, scratch) = workspace.lend()?;
        self.run(codec, nodes, scratch)
    }

    fn run<'a>(
        mut self,
        codec: &Codec<'a>,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let mut builder = Builder::new(nodes, scratch);
        let mut header: Option<Header<'static>> = None;
        while let Some(&step) = self.0.split_off_first() {
            match step {
                ACCP_STEP_NULL => builder.null(),
                ACCP_STEP_FALSE | ACCP_STEP_TRUE => builder.bool(step == ACCP_STEP_TRUE),
                ACCP_STEP_NUMBER => builder.number(Number::new(self.text()?)?),
                ACCP_STEP_TEXT => builder.text(self.text()?),
                ACCP_STEP_REFERENCE => builder.reference(self.text()?),
                ACCP_STEP_ARRAY => builder.begin_array(),
                ACCP_STEP_MAP => builder.begin_map(),
                ACCP_STEP_END => builder.end(),
                ACCP_STEP_KEY => builder.key(self.text()?),
                ACCP_STEP_INT64 => builder.integer(i64::from_le_bytes(self.fixed()?)),
                ACCP_STEP_UINT64 => builder.integer(u64::from_le_bytes(self.fixed()?)),
                ACCP_STEP_DOUBLE => builder.f64(f64::from_le_bytes(self.fixed()?)),
                ACCP_STEP_FLOAT => builder.f32(f32::from_le_bytes(self.fixed()?)),
                ACCP_STEP_JSON => builder.json(self.bytes()?),
                ACCP_STEP_ROUTE => {
                    header = Some(self.route()?);
                    continue;
                }
                _ => return Err(malformed()),
            };
        }
        match header {
            Some(header) => builder.finish_frame(codec, &header),
            None => builder.finish_value(codec),
        }
    }
}

/// The script names its own sender.
impl Message for Script {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        _: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        Self(self.0).run(codec, nodes, scratch)
    }
}

impl Source for accp_str {
    fn draft(script: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        // SAFETY: this is the argument of `accp_tape_as_message`, which is NULL or valid.
        let script = required(unsafe { script.as_ref() })?;
        drafting.draft(&Script(script.bytes()?))
    }
}

fn malformed() -> Error {
    invalid_argument("the script is malformed")
}

/// The version of the node layout and of scripts. The `accp_tape_` functions are private to the Go module,
/// which checks it. They are outside the ABI's promises.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tape_version() -> u32 {
    raw::TAPE_VERSION
}

/// The static text that nodes of source 2 point into.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tape_names() -> accp_str {
    raw::NAMES.into()
}

/// How much of a workspace a decoded message fills.
#[repr(C)]
pub struct accp_tape {
    /// How many nodes.
    pub node_count: usize,
    /// How many bytes of scratch.
    pub scratch_len: usize,
    /// The text that nodes of source 3 point into: static, or in the registry's storage.
    pub schema: accp_str,
}

/// Decodes into the workspace, and keeps no pointer to it or to the input.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tape_decode(
    codec: *const accp_codec,
    shape: accp_shape,
    input: accp_str,
    workspace: accp_workspace,
    tape: Option<&mut MaybeUninit<accp_tape>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let tape = required(tape)?;
        decode(codec, shape, input, &workspace, |decoded| {
            let [_, scratch, _, schema] = *decoded.texts();
            tape.write(accp_tape {
                node_count: decoded.nodes().len(),
                scratch_len: scratch.len(),
                schema: schema.into(),
            });
        })
    })
}

/// The parts of a document.
#[repr(C)]
pub struct accp_tape_parts {
    /// The nodes.
    pub nodes: *const accp_node,
    /// How many there are.
    pub node_count: usize,
    /// The text of each source.
    pub texts: [accp_str; 4],
}

/// Takes apart a document that the library holds, such as one from a session.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tape_of_document(
    document: Option<&accp_document>,
    parts: Option<&mut MaybeUninit<accp_tape_parts>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let decoded = accp_document::held(document)?;
        let found = accp_tape_parts {
            nodes: decoded.nodes().as_ptr().cast(),
            node_count: decoded.nodes().len(),
            texts: decoded.texts().map(accp_str::from),
        };
        give(parts, found)
    })
}

/// Runs a script, and writes the frame or lone value that it builds.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tape_encode(
    codec: *const accp_codec,
    form: accp_form,
    script: accp_str,
    workspace: accp_workspace,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        out.fill(len, |out| {
            Script(script.bytes()?)
                .draft(&codec_of(codec)?, &workspace)?
                .write(form_of(form)?, out)
        })
    })
}

/// Runs a script into a draft, which borrows the script.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tape_draft(
    codec: *const accp_codec,
    script: accp_str,
    workspace: accp_workspace,
    draft: Option<&mut accp_draft>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let draft = accp_draft::emptied(draft)?;
        Script(script.bytes()?)
            .draft(&codec_of(codec)?, &workspace)
            .map(|drafted| draft.hold(drafted))
    })
}

/// A frame's script as a message. An adapter runs it with the version of its schema that the peer has.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tape_as_message(script: *const accp_str) -> accp_message {
    accp_str::message(script)
}
