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

/// Implements `Encode` and `Decode` for a struct or an enum, and `AccpSchema` for a struct with named fields
/// and for a tagged or untagged enum.
///
/// | `#[accp(…)]` on | attribute | meaning |
/// |---|---|---|
/// | a struct | `code = "IR"` | the schema's code; `name`, `version` and `profile` may stand beside it |
/// | a type or variant | `rename_all = "snake_case"` | respells fields or variants, by any of serde's rules |
/// | a type | `encode_only` | leaves `Decode` out |
/// | a type | `strict_serde` | follows each `#[serde(…)]`, or refuses to compile |
/// | a type | `ignore_serde` | pays no heed to `#[serde(…)]` |
/// | a type | `crate = "path"` | where `accp_core` is |
/// | an enum | `tag = "type"` | the variant's name stands under this key, beside its fields or under `content = "data"` |
/// | an enum or variant | `untagged` | written as its data alone, and read as the first variant that fits |
/// | a field or variant | `rename = "key"`, `alias = "key"` | its name on the wire; another that is read |
/// | a variant without data | `catch_all` | every unknown variant is read as it |
/// | a field | `abbrev = "sev"` | the short form of its key |
/// | a field | `default = "medium"` | left out when written, restored when read; any value that TOML can spell |
/// | a field | `default_accp = "~"` | the same, as canonical text |
/// | a field | `omit_none` | `None` is left out rather than written as `~` |
/// | a field | `skip` | never written, and read as `Default::default()` |
/// | a field | `flatten` | its entries stand among the struct's own |
/// | a field | `serde` | written and read by serde; needs the features `alloc` and `serde` |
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
