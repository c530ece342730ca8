//! `#[derive(AccpSchema)]`. Use it through `accp-core`, with the `derive` feature.
//!
//! This crate only reads: `item` turns a type and its attributes into a model, from which
//! `accp-schemas` emits the code.

mod attributes;
mod case;
mod default;
mod item;
mod owning;
mod rust_type;
mod serde;

use accp_schemas::codegen::typed;
use proc_macro::TokenStream;
use syn::DeriveInput;

/// Implements `Encode` and `Decode` for a struct or an enum, and `AccpSchema` for a struct with named fields.
///
/// | `#[accp(…)]` on | attribute | meaning |
/// |---|---|---|
/// | a struct | `code = "IR"` | the schema's code; `name`, `version` and `profile` may stand beside it |
/// | a type or variant | `rename_all = "snake_case"` | respells fields or variants, by any of serde's rules |
/// | a type | `encode_only` | leaves `Decode` out |
/// | a type | `strict_serde` | follows each `#[serde(…)]`, or refuses to compile |
/// | a type | `ignore_serde` | pays no heed to `#[serde(…)]` |
/// | a type | `crate = "path"` | where `accp_core` is |
/// | a field or variant | `rename = "key"`, `alias = "key"` | its name on the wire; another that is read |
/// | a variant without data | `catch_all` | every unknown variant is read as it |
/// | a field | `abbrev = "sev"` | the short form of its key |
/// | a field | `default = "medium"` | left out when written, restored when read; any value that TOML can spell |
/// | a field | `default_accp = "~"` | the same, as canonical text |
/// | a field | `omit_none` | `None` is left out rather than written as `~` |
/// | a field | `skip` | never written, and read as `Default::default()` |
/// | a field | `with = "module"` | written by `module::write_to` and read by `module::read_from` |
#[proc_macro_derive(AccpSchema, attributes(accp))]
pub fn derive_accp_schema(input: TokenStream) -> TokenStream {
    let impls = |input: DeriveInput| -> syn::Result<proc_macro2::TokenStream> {
        typed::impls(item::read(&input)?)
            .map_err(|refusal| syn::Error::new(refusal.span, refusal.message))
    };
    syn::parse(input)
        .and_then(impls)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
