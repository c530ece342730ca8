//! Follows the `#[serde(…)]` attributes that a type already has, where `#[accp(…)]` says nothing.
//!
//! [`Mode::add`] reads those of a type, a variant or a field. One that would give the type another
//! shape under serde is refused, so that the two never differ unnoticed.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned as _;
use syn::{Attribute, ExprPath, LitStr, Token};

use crate::attributes::{Attributes, Place, spanned};
use crate::case::Case;

/// These change neither what is written nor what is read.
const HARMLESS: [&str; 4] = ["borrow", "bound", "crate", "expecting"];

/// These are followed in full only under `strict_serde`.
const STRICT_ONLY: [&str; 4] = [
    "default",
    "deny_unknown_fields",
    "other",
    "skip_serializing_if",
];

/// How far a type follows serde's attributes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Ignore,
    Lenient,
    Strict,
}

impl Mode {
    /// The mode that a type's own `#[accp(…)]` asks for.
    pub(crate) fn of(own: &Attributes) -> syn::Result<Self> {
        match (own.strict_serde, own.ignore_serde) {
            (Some(_), Some(span)) => Err(syn::Error::new(
                span,
                "give `strict_serde` or `ignore_serde`, not both",
            )),
            (Some(_), None) => Ok(Self::Strict),
            (None, Some(_)) => Ok(Self::Ignore),
            (None, None) => Ok(Self::Lenient),
        }
    }

    /// Adds what serde's `attributes` say to what `#[accp(…)]` has said.
    pub(crate) fn add(
        self,
        found: &mut Attributes,
        attributes: &[Attribute],
        place: Place,
    ) -> syn::Result<()> {
        for attribute in attributes {
            if self != Self::Ignore && attribute.path().is_ident("serde") {
                attribute.parse_nested_meta(|meta| self.add_one(found, &meta, place))?;
            }
        }
        Ok(())
    }

    fn add_one(
        self,
        found: &mut Attributes,
        meta: &ParseNestedMeta<'_>,
        place: Place,
    ) -> syn::Result<()> {
        let name = meta.path.to_token_stream().to_string();
        let span = meta.path.span();
        let is_strict = self == Self::Strict;
        match (name.as_str(), place) {
            ("rename", Place::Variant | Place::NamedField) if found.rename.is_none() => {
                found.rename = Some(spanned(&both_ways(meta)?));
            }
            ("rename_all", _) if found.rename_all.is_none() => {
                found.rename_all = Some(Case::parse(&both_ways(meta)?)?);
            }
            ("rename_all_fields", _) => {
                found.rename_all_fields = Some(Case::parse(&both_ways(meta)?)?);
            }
            ("alias", _) => found.aliases.push(spanned(&meta.value()?.parse()?)),
            ("skip", Place::NamedField) => found.skip = Some(span),
            ("tag", Place::Type) if found.tag.is_none() => {
                found.tag = Some(spanned(&meta.value()?.parse()?));
            }
            ("content", Place::Type) if found.content.is_none() => {
                found.content = Some(spanned(&meta.value()?.parse()?));
            }
            ("untagged", Place::Type | Place::Variant) => found.untagged = Some(span),
            ("flatten", Place::NamedField) if found.skip.is_none() => found.flatten = Some(span),
            ("with", _) if found.serde.is_some() => {
                let module = function(meta)?;
                found.serialize_with = Some(quote!(#module::serialize));
                found.deserialize_with = Some(quote!(#module::deserialize));
            }
            ("serialize_with", _) if found.serde.is_some() => {
                found.serialize_with = Some(function(meta)?.into_token_stream());
            }
            ("deserialize_with", _) if found.serde.is_some() => {
                found.deserialize_with = Some(function(meta)?.into_token_stream());
            }
            ("transparent", _) => found.is_transparent = true,
            ("default", Place::Type | Place::NamedField | Place::TupleField) => {
                found.fallback = Some(fallback(meta, place)?);
            }
            ("deny_unknown_fields", _) if is_strict => found.deny_unknown_fields = Some(span),
            ("other", _) if is_strict => found.other = Some(span),
            ("skip_serializing_if", _) if is_strict => {
                found.omit_if = Some(function(meta)?.into_token_stream());
            }
            ("skip_serializing_if", _) if found.default.is_none() && found.skip.is_none() => {
                let test: LitStr = meta.value()?.parse()?;
                if test.value().ends_with("Option::is_none") {
                    found.omit_none.get_or_insert(span);
                }
            }
            // `#[accp(…)]` has the last word, and a type's own name is not on the wire.
            ("with" | "serialize_with" | "deserialize_with", _) if found.with.is_some() => {}
            ("rename" | "rename_all" | "tag" | "content", _) => {}
            (name, _) if HARMLESS.contains(&name) || STRICT_ONLY.contains(&name) => {}
            _ if found.skip.is_some() => {}
            _ => {
                let remedy = "mark the type `#[accp(ignore_serde)]`, or use `#[accp(serde)]`, `#[accp(skip)]` or `#[accp(with)]` here";
                return Err(meta.error(format!(
                    "AccpSchema cannot follow `#[serde({name})]`: {remedy}"
                )));
            }
        }
        // Passes over a value that was not needed.
        while !meta.input.is_empty() && !meta.input.peek(Token![,]) {
            meta.input.parse::<TokenTree>()?;
        }
        Ok(())
    }
}

/// Whether `test` is the standard library's `Option::is_none`.
pub(crate) fn is_test_for_none(test: &TokenStream) -> bool {
    let path = test.to_string().replace(' ', "");
    matches!(
        path.trim_start_matches("::"),
        "Option::is_none" | "core::option::Option::is_none" | "std::option::Option::is_none"
    )
}

/// The function in `name = "path"`.
fn function(meta: &ParseNestedMeta<'_>) -> syn::Result<ExprPath> {
    meta.value()?.parse::<LitStr>()?.parse()
}

/// The expression that `default` or `default = "path"` stands for.
fn fallback(meta: &ParseNestedMeta<'_>, place: Place) -> syn::Result<TokenStream> {
    if meta.input.peek(Token![=]) {
        return function(meta).map(|function| quote!(#function()));
    }
    Ok(match place {
        Place::Type => quote!(<Self as ::core::default::Default>::default()),
        _ => quote!(::core::default::Default::default()),
    })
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
