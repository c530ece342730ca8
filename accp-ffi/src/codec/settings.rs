//! The choices that a call takes: schemas, limits, shape and form.

use accp_core::{Codec, Error, Form, Limits};

use super::registry::accp_registry;
use crate::growable::{Growable, growable};
use crate::status::invalid_argument;

/// Whether text is a whole message or a value by itself.
pub type accp_shape = u32;
/// A frame or, as JSON, an object with `agent_id`, `intent`, `operation` and `payload`.
pub const ACCP_SHAPE_FRAME: accp_shape = 0;
/// A lone value, such as a tool's result. Abbreviations and schemas play no part.
pub const ACCP_SHAPE_VALUE: accp_shape = 1;

/// Which form to write. Both are read alike.
pub type accp_form = u32;
/// For the wire: one line, and one spelling for each message.
pub const ACCP_FORM_CANONICAL: accp_form = 0;
/// For a model's prompt: adds tables and real line breaks.
pub const ACCP_FORM_COMPACT: accp_form = 1;

/// Schemas and limits. A member that is zero takes its default, and so do all for a NULL codec.
/// Calls only read it, so threads may share one.
#[repr(C)]
pub struct accp_codec {
    /// `sizeof(accp_codec)`
    pub struct_size: usize,
    /// Schemas beyond the built-in ones.
    pub registry: *const accp_registry,
    /// How many containers may nest: at most 128, the default.
    pub max_depth: usize,
    /// How many fields a payload may hold: at most 1,024, the default.
    pub max_fields: usize,
    /// The size of one message: 64 MiB by default, and below 2 GiB.
    pub max_size: usize,
    /// The bytes of JSON that one message may expand to: 256 MiB by default.
    pub max_expanded_size: usize,
    /// Takes a JSON string such as "$warm.x" for a reference. Not for untrusted text.
    pub reads_json_references: bool,
}

growable!(accp_codec);

/// Only for a pointer that is a C caller's argument.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(crate) fn codec_of(codec: *const accp_codec) -> Result<Codec<'static>, Error> {
    let mut configured = Codec::new();
    if !codec.is_null() {
        configure(codec, &mut configured)?;
    }
    Ok(configured)
}

/// A setting that is zero takes its default.
pub(crate) fn or_default<T: Default + PartialEq>(setting: T, default: T) -> T {
    if setting == T::default() {
        default
    } else {
        setting
    }
}

pub(crate) fn configure(codec: *const accp_codec, out: &mut Codec<'static>) -> Result<(), Error> {
    let codec = accp_codec::argument(codec)?;
    let limits = Limits::DEFAULT
        .with_depth(or_default(codec.max_depth, Limits::DEFAULT.depth()))
        .with_fields(or_default(codec.max_fields, Limits::DEFAULT.fields()))
        .with_size(or_default(codec.max_size, Limits::DEFAULT.size()))
        .with_expanded_size(or_default(
            codec.max_expanded_size,
            Limits::DEFAULT.expanded_size(),
        ));
    // SAFETY: the C caller vouches for the codec's registry.
    let registry = unsafe { codec.registry.as_ref() };
    let configured = Codec::new()
        .with_limits(limits)
        .with_json_references(codec.reads_json_references);
    *out = configured.with_registry(accp_registry::view(registry)?);
    Ok(())
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub(crate) fn is_frame(shape: accp_shape) -> Result<bool, Error> {
    match shape {
        ACCP_SHAPE_FRAME => Ok(true),
        ACCP_SHAPE_VALUE => Ok(false),
        _ => Err(invalid_argument("the shape is not an ACCP_SHAPE_ constant")),
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub(crate) fn form_of(form: accp_form) -> Result<Form, Error> {
    match form {
        ACCP_FORM_CANONICAL => Ok(Form::Canonical),
        ACCP_FORM_COMPACT => Ok(Form::Compact),
        _ => Err(invalid_argument("the form is not an ACCP_FORM_ constant")),
    }
}
