//! Honours the `#[serde(…)]` attributes that a type already has, where `#[accp(…)]` says nothing.
//!
//! One that would give the type another shape under serde is refused, so that the two never differ unnoticed.

use proc_macro2::TokenTree;
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned as _;
use syn::{Attribute, ExprPath, LitStr, Token};

use crate::attributes::{Attributes, Place, spanned};
use crate::case::Case;

/// These change neither what is written nor what a message of this type is read as.
const HARMLESS: [&str; 7] = [
    "borrow",
    "bound",
    "crate",
    "deny_unknown_fields",
    "expecting",
    "other",
    "default",
];

pub(crate) fn add(
    found: &mut Attributes,
    attributes: &[Attribute],
    place: Place,
) -> syn::Result<()> {
    let mut attributes = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("serde"));
    attributes
        .try_for_each(|attribute| attribute.parse_nested_meta(|meta| add_one(found, &meta, place)))
}

fn add_one(found: &mut Attributes, meta: &ParseNestedMeta<'_>, place: Place) -> syn::Result<()> {
    let name = meta
        .path
        .get_ident()
        .map(ToString::to_string)
        .unwrap_or_default();
    let has_value = meta.input.peek(Token![=]);
    match (name.as_str(), place) {
        ("rename", Place::Variant | Place::NamedField) if found.rename.is_none() => {
            found.rename = Some(spanned(&both_ways(meta)?));
        }
        ("rename_all", _) if found.rename_all.is_none() => {
            found.rename_all = Some(Case::parse(&both_ways(meta)?)?)
        }
        ("rename_all_fields", _) => found.rename_all_fields = Some(Case::parse(&both_ways(meta)?)?),
        ("alias", _) => found.aliases.push(spanned(&meta.value()?.parse()?)),
        ("skip", Place::NamedField) => found.skip = Some(meta.path.span()),
        ("transparent", _) => found.is_transparent = true,
        ("default", Place::NamedField | Place::Type) if has_value => {
            let function: ExprPath = meta.value()?.parse::<LitStr>()?.parse()?;
            found.fallback = Some(quote!(#function()));
        }
        ("default", Place::NamedField) => {
            found.fallback = Some(quote!(::core::default::Default::default()))
        }
        ("default", Place::Type) => {
            found.fallback = Some(quote!(<Self as ::core::default::Default>::default()))
        }
        ("skip_serializing_if", _) if found.default.is_none() && found.skip.is_none() => {
            // Any other test only leaves out what the reader puts back, so writing the field loses nothing.
            if meta
                .value()?
                .parse::<LitStr>()?
                .value()
                .ends_with("Option::is_none")
            {
                found.omit_none.get_or_insert(meta.path.span());
            }
        }
        ("with" | "serialize_with" | "deserialize_with", _) if found.with.is_some() => {}
        ("rename" | "rename_all" | "skip_serializing_if", _) => {}
        (name, _) if HARMLESS.contains(&name) || found.skip.is_some() => {}
        _ => {
            let remedy = "mark the type `#[accp(ignore_serde)]`, or use `#[accp(skip)]` or `#[accp(with)]` here";
            return Err(meta.error(format!(
                "AccpSchema cannot follow `#[serde({name})]`: {remedy}"
            )));
        }
    }
    while !meta.input.is_empty() && !meta.input.peek(Token![,]) {
        meta.input.parse::<TokenTree>()?;
    }
    Ok(())
}

/// The value of `name = "…"`, or of `name(serialize = "…", deserialize = "…")` where the two agree.
fn both_ways(meta: &ParseNestedMeta<'_>) -> syn::Result<LitStr> {
    if meta.input.peek(Token![=]) {
        return meta.value()?.parse();
    }
    let mut ways: Vec<LitStr> = Vec::new();
    meta.parse_nested_meta(|way| way.value()?.parse().map(|value| ways.push(value)))?;
    match ways.as_slice() {
        [written, read] if written.value() == read.value() => Ok(written.clone()),
        _ => Err(meta.error("a name is the same both ways on the wire: give it with `#[accp(…)]`")),
    }
}
