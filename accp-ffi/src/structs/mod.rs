//! The one runtime behind all generated C and C++: it reads and writes plain structs, led by the
//! descriptors that `accp schema generate` emits.
//!
//! `read` and `write` walk a descriptor beside the core's typed reader and writer, and reach the
//! struct only through a `place::Place`. `quick` has the short cuts that a host tries first. Types
//! that a schema may do without are in `convert` and `maps`: a descriptor points at their function, so a
//! program links only those that its schema uses. `typed` makes a struct a message for the adapter.

pub mod convert;
pub mod descriptor;
mod maps;
mod place;
mod quick;
mod read;
mod refusal;
mod text;
#[cfg(not(accp_structs_only))]
pub mod typed;
mod write;

use core::ffi::c_void;
use core::mem::MaybeUninit;

use accp_core::Error;
use accp_core::typed::support::DirectReader;
use accp_core::typed::{Reader, decode_header, described};

use crate::codec::header::{accp_header, blank};
use crate::error::{Report, accp_error, guard, guard_in_place};
use crate::growable::Growable;
use crate::memory::{accp_buffer, accp_str};
use crate::status::{ACCP_OK, BadArgument, accp_status};
use descriptor::accp_struct_schema;
use place::Place;

/// Writes the struct at `message`, which `schema` describes, as a canonical frame. Generated code calls it.
#[unsafe(no_mangle)]
pub extern "C" fn accp_struct_encode(
    schema: Option<&'static accp_struct_schema>,
    message: *const c_void,
    header: *const accp_header,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard_in_place(error, |error| {
        let len = len.ok_or(BadArgument::Null)?.write(0);
        let schema = accp_struct_schema::checked(schema)?;
        // SAFETY: the C caller vouches that the schema describes the struct.
        let message = unsafe { Place::of(message.cast_mut()) }?;
        let mut route = blank();
        accp_header::borrowed(header)?.check_into(&mut route)?;
        let outcome =
            described::write_frame(schema.code(), &route, out.slice()?, |writer, payload| {
                write::members(writer, payload, schema.payload, message)
            });
        match &outcome {
            Ok(written) => *len = *written,
            Err(failure) => return Ok(failure.report(error)),
        }
        Ok(ACCP_OK)
    })
}

/// Checks one whole frame, in either form, and fills in the struct at `message`, which `schema` describes, and
/// `header`, which may be NULL. Generated code calls it.
///
/// The header, and members without a bound, borrow the frame and the scratch. A failure leaves the struct unspecified.
#[unsafe(no_mangle)]
pub extern "C" fn accp_struct_decode(
    schema: Option<&'static accp_struct_schema>,
    frame: accp_str,
    scratch: accp_buffer,
    message: *mut c_void,
    header: *mut accp_header,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard_in_place(error, |error| {
        let schema = accp_struct_schema::checked(schema)?;
        // SAFETY: the C caller vouches that the schema describes the struct.
        let message = unsafe { Place::of(message) }?;
        let outcome = described::read_frame(frame.slice()?, scratch.slice()?, |reader, payload| {
            read::payload(reader, payload, schema, message)
        });
        match &outcome {
            Ok(_) if header.is_null() => {}
            // The same call twice, so that a host has one that is compiled for no envelope.
            Ok((found, ())) if DirectReader::IS_QUICK && found.envelope.is_none() => {
                accp_header::from(*found).store_small(header)?;
            }
            Ok((found, ())) => accp_header::from(*found).store_small(header)?,
            Err(failure) => return Ok(failure.report(error)),
        }
        Ok(ACCP_OK)
    })
}

/// Checks one whole frame of any schema and gives its header, with no nodes, so that you can choose the struct to
/// decode. The header borrows the frame, and the scratch where a name or an id has escapes.
#[unsafe(no_mangle)]
pub extern "C" fn accp_decode_header(
    frame: accp_str,
    scratch: accp_buffer,
    header: *mut accp_header,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        accp_header::from(decode_header(frame.bytes()?, scratch.bytes()?)?).store(header)
    })
}
