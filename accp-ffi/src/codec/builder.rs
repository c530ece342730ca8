//! Building a payload or a lone value one item at a time.

use core::mem::MaybeUninit;

use accp_core::{Builder, Error, Number};

use super::draft::accp_draft;
use super::header::accp_header;
use super::settings::{accp_codec, codec_of};
use super::value::accp_value;
use crate::error::{accp_error, guard};
use crate::growable::Growable;
use crate::memory::{accp_str, accp_workspace};
use crate::opaque::{Opaque, opaque};
use crate::status::accp_status;

/// Builds one value in a workspace, into which it copies all text. Keys may come in any order, and the last
/// of two equal ones wins. The calls that add to it return nothing: the first mistake, or the room needed,
/// is reported by the finish. It needs no freeing. One thread at a time.
#[repr(C)]
pub struct accp_builder {
    private_mark: MaybeUninit<u64>,
    private_words: MaybeUninit<[usize; 36]>,
}

opaque!(accp_builder holds Builder<'static>, "the builder was not initialised, or is already finished");

/// Adds an item that the C caller gave, or else notes why it cannot be read.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn add<T>(
    builder: Option<&mut accp_builder>,
    item: Result<T, Error>,
    add: impl for<'b> FnOnce(&'b mut Builder<'static>, T) -> &'b mut Builder<'static>,
) {
    let Some(builder) = builder.and_then(Opaque::get_mut) else {
        return;
    };
    match item {
        Ok(item) => add(builder, item),
        Err(error) => builder.fail(error),
    };
}

/// Takes a step that has no operand.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn step(
    builder: Option<&mut accp_builder>,
    step: impl for<'b> FnOnce(&'b mut Builder<'static>) -> &'b mut Builder<'static>,
) {
    if let Some(builder) = builder.and_then(Opaque::get_mut) {
        step(builder);
    }
}

/// Starts a value, or starts again. It takes a node for each key and value, and scratch for all their text.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_init(builder: Option<&mut accp_builder>, workspace: accp_workspace) {
    let Some(builder) = builder else { return };
    match workspace.lend() {
        Ok((nodes, scratch)) => builder.hold(Builder::new(nodes, scratch)),
        Err(error) => {
            builder.hold(Builder::new(&mut [], &mut []));
            builder.get_mut().map(|builder| builder.fail(error));
        }
    }
}

/// Opens a map.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_begin_map(builder: Option<&mut accp_builder>) {
    step(builder, Builder::begin_map);
}

/// Opens an array.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_begin_array(builder: Option<&mut accp_builder>) {
    step(builder, Builder::begin_array);
}

/// Closes the innermost open map or array.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_end(builder: Option<&mut accp_builder>) {
    step(builder, Builder::end);
}

/// Gives the key of the open map's next value. A payload takes its full keys.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_key(builder: Option<&mut accp_builder>, key: accp_str) {
    add(builder, key.text(), Builder::key);
}

/// Adds null.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_null(builder: Option<&mut accp_builder>) {
    step(builder, Builder::null);
}

/// Adds a boolean.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_bool(builder: Option<&mut accp_builder>, value: bool) {
    add(builder, Ok(value), Builder::bool);
}

/// Adds a string. It stays text, whatever it looks like.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_text(builder: Option<&mut accp_builder>, text: accp_str) {
    add(builder, text.text(), Builder::text);
}

/// On bare metal an integer is added as a typed value, which links no table and no 64-bit division.
const IS_BARE_METAL: bool = cfg!(target_os = "none");

/// Adds an integer.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_int64(builder: Option<&mut accp_builder>, value: i64) {
    if IS_BARE_METAL {
        return add(builder, Ok(&value), Builder::typed);
    }
    add(builder, Ok(value), Builder::integer);
}

/// Adds an integer.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_uint64(builder: Option<&mut accp_builder>, value: u64) {
    if IS_BARE_METAL {
        return add(builder, Ok(&value), Builder::typed);
    }
    add(builder, Ok(value), Builder::integer);
}

/// Adds a double, with the fewest digits that read back to the same bits. NaN and the infinities are mistakes.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_double(builder: Option<&mut accp_builder>, value: f64) {
    add(builder, Ok(value), Builder::f64);
}

/// Adds a float, with the fewest digits that read back to the same bits. NaN and the infinities are mistakes.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_float(builder: Option<&mut accp_builder>, value: f32) {
    add(builder, Ok(value), Builder::f32);
}

/// Adds a number by JSON's grammar, which keeps its spelling.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_number(builder: Option<&mut accp_builder>, spelling: accp_str) {
    add(
        builder,
        spelling.text().and_then(Number::new),
        Builder::number,
    );
}

/// Adds a reference to session state, such as `$warm.x`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_reference(builder: Option<&mut accp_builder>, reference: accp_str) {
    add(builder, reference.text(), Builder::reference);
}

/// Adds a copy of a decoded value, which must lie in another workspace.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_value(builder: Option<&mut accp_builder>, value: accp_value) {
    add(builder, value.require(), Builder::value);
}

/// Adds the value that JSON text holds. Its strings stay text.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_json(builder: Option<&mut accp_builder>, json: accp_str) {
    add(builder, json.bytes(), Builder::json);
}

/// Ends a frame whose payload is the map that was built. The draft borrows the header's texts.
/// Whatever the outcome, the builder must be initialised before it is used again.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_finish_frame(
    builder: Option<&mut accp_builder>,
    codec: *const accp_codec,
    header: *const accp_header,
    draft: Option<&mut accp_draft>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let draft = accp_draft::emptied(draft)?;
        let builder = accp_builder::take(builder)?;
        draft.hold(builder.finish_frame(
            &codec_of(codec)?,
            &accp_header::argument(header)?.checked()?,
        )?);
        Ok(())
    })
}

/// As `accp_builder_finish_frame`, for a lone value.
#[unsafe(no_mangle)]
pub extern "C" fn accp_builder_finish_value(
    builder: Option<&mut accp_builder>,
    codec: *const accp_codec,
    draft: Option<&mut accp_draft>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let draft = accp_draft::emptied(draft)?;
        accp_builder::take(builder)?
            .finish_value(&codec_of(codec)?)
            .map(|drafted| draft.hold(drafted))
    })
}
