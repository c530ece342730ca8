//! Emits the impls of a typed message. `accp-derive` reads a Rust type into the [`model`], and calls
//! [`impls`].
//!
//! Names in the emitted code start with `__`, so that none hides one of the user's. It keeps each step
//! short by calling `accp_core::typed::support`, as `__support`.

mod check;
mod default;
mod keys;
pub mod model;
mod outline;
mod read;
mod schema;
mod write;

use std::string::String;

use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::builtin::TABLES as BUILTIN;
use model::Type;

/// A mistake in a type or its attributes, and the token that makes it.
#[derive(Debug)]
pub struct Refusal {
    /// Where the mistake is.
    pub span: Span,
    /// What is wrong.
    pub message: String,
}

impl Refusal {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
        }
    }
}

/// Checks `item`, and emits `Encode`, `Decode` and, for a type that can be a payload, `AccpSchema`.
pub fn impls(mut item: Type) -> Result<TokenStream, Refusal> {
    let definition = check::check(&mut item)?;
    let default_checks = default::checks(&item, false);
    let encode = write::encode_impl(&item);
    let decode = (!item.is_encode_only).then(|| read::decode_impl(&item));
    let schema = item
        .can_be_payload()
        .then(|| schema::schema_impl(&item, definition.as_ref()));
    let core = &item.core_path;
    Ok(quote! {
        #[allow(unused_imports, unused_mut, unused_variables, unused_qualifications)]
        #[allow(unreachable_code, clippy::all)]
        const _: () = {
            use #core as __core;
            use __core::typed as __typed;
            use __typed::support as __support;
            use __typed::{Reader as _, Writer as _};
            use ::core::option::Option::{None, Some};
            use ::core::result::Result::{Err, Ok};
            #default_checks
            #encode
            #decode
            #schema
        };
    })
}
