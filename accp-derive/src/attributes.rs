//! [`Attributes::read`] reads the `#[accp(…)]` and the doc comment of a type, a variant or a field.

use accp_schemas::codegen::typed::model::Spanned;
use accp_schemas::definition::FieldType;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::meta::ParseNestedMeta;
use syn::parse::ParseStream;
use syn::spanned::Spanned as _;
use syn::{Attribute, Expr, ExprLit, Lit, LitInt, LitStr, Meta, Path};

use crate::case::Case;
use crate::default;

/// What attributes stand on, which decides the ones that are allowed.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Type,
    Variant,
    NamedField,
    TupleField,
}

impl Place {
    fn allowed(self) -> &'static [&'static str] {
        match self {
            Self::Type => &[
                "code",
                "name",
                "version",
                "profile",
                "rename_all",
                "encode_only",
                "strict_serde",
                "ignore_serde",
                "crate",
                "tag",
                "content",
                "untagged",
            ],
            Self::Variant => &["rename", "alias", "rename_all", "catch_all", "untagged"],
            Self::NamedField => &[
                "abbrev",
                "default",
                "default_accp",
                "rename",
                "alias",
                "omit_none",
                "skip",
                "with",
                "flatten",
                "serde",
            ],
            Self::TupleField => &["with", "serde"],
        }
    }
}

/// All that can be said in any place. A flag is the span of its word, for errors to point at.
#[derive(Default)]
pub(crate) struct Attributes {
    pub(crate) code: Option<Spanned>,
    pub(crate) name: Option<Spanned>,
    pub(crate) version: Option<LitInt>,
    pub(crate) profile: Option<Spanned>,
    pub(crate) rename_all: Option<Case>,
    pub(crate) rename_all_fields: Option<Case>,
    pub(crate) encode_only: Option<Span>,
    pub(crate) strict_serde: Option<Span>,
    pub(crate) ignore_serde: Option<Span>,
    pub(crate) deny_unknown_fields: Option<Span>,
    pub(crate) other: Option<Span>,
    pub(crate) catch_all: Option<Span>,
    pub(crate) core_path: Option<TokenStream>,
    pub(crate) rename: Option<Spanned>,
    pub(crate) aliases: Vec<Spanned>,
    pub(crate) abbrev: Option<Spanned>,
    pub(crate) default: Option<Spanned>,
    pub(crate) fallback: Option<TokenStream>,
    pub(crate) omit_none: Option<Span>,
    pub(crate) omit_if: Option<TokenStream>,
    pub(crate) skip: Option<Span>,
    pub(crate) with: Option<TokenStream>,
    pub(crate) tag: Option<Spanned>,
    pub(crate) content: Option<Spanned>,
    pub(crate) untagged: Option<Span>,
    pub(crate) flatten: Option<Span>,
    pub(crate) serde: Option<Span>,
    pub(crate) serialize_with: Option<TokenStream>,
    pub(crate) deserialize_with: Option<TokenStream>,
    pub(crate) is_transparent: bool,
    pub(crate) doc: Option<String>,
}

pub(crate) fn spanned(literal: &LitStr) -> Spanned {
    Spanned {
        text: literal.value(),
        span: literal.span(),
    }
}

fn set<T>(slot: &mut Option<T>, meta: &ParseNestedMeta<'_>, value: T) -> syn::Result<()> {
    match slot.replace(value) {
        Some(_) => Err(syn::Error::new(meta.path.span(), "this is given twice")),
        None => Ok(()),
    }
}

/// A path, in quotes as serde has it or without.
fn path(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let path: Path = if input.peek(LitStr) {
        input.parse::<LitStr>()?.parse()?
    } else {
        input.parse()?
    };
    Ok(path.into_token_stream())
}

impl Attributes {
    pub(crate) fn read(
        attributes: &[Attribute],
        place: Place,
        field_type: &FieldType,
    ) -> syn::Result<Self> {
        let mut found = Self {
            doc: doc(attributes),
            ..Self::default()
        };
        for attribute in attributes {
            if attribute.path().is_ident("accp") {
                attribute.parse_nested_meta(|meta| found.add(&meta, place, field_type))?;
            }
        }
        Ok(found)
    }

    fn add(
        &mut self,
        meta: &ParseNestedMeta<'_>,
        place: Place,
        field_type: &FieldType,
    ) -> syn::Result<()> {
        let text = || -> syn::Result<Spanned> { Ok(spanned(&meta.value()?.parse()?)) };
        let mut allowed = place.allowed().iter().copied();
        match allowed.find(|name| meta.path.is_ident(name)) {
            Some("code") => set(&mut self.code, meta, text()?),
            Some("name") => set(&mut self.name, meta, text()?),
            Some("version") => set(&mut self.version, meta, meta.value()?.parse()?),
            Some("profile") => set(&mut self.profile, meta, text()?),
            Some("rename_all") => {
                let case = Case::parse(&meta.value()?.parse()?)?;
                set(&mut self.rename_all, meta, case)
            }
            Some("encode_only") => set(&mut self.encode_only, meta, meta.path.span()),
            Some("strict_serde") => set(&mut self.strict_serde, meta, meta.path.span()),
            Some("ignore_serde") => set(&mut self.ignore_serde, meta, meta.path.span()),
            Some("crate") => set(&mut self.core_path, meta, path(meta.value()?)?),
            Some("rename") => set(&mut self.rename, meta, text()?),
            Some("alias") => text().map(|alias| self.aliases.push(alias)),
            Some("abbrev") => set(&mut self.abbrev, meta, text()?),
            Some("default") => {
                let value = meta.value()?;
                let span = value.span();
                let text = default::canonical(value, field_type)?;
                set(&mut self.default, meta, Spanned { text, span })
            }
            Some("default_accp") => set(&mut self.default, meta, text()?),
            Some("catch_all") => set(&mut self.catch_all, meta, meta.path.span()),
            Some("tag") => set(&mut self.tag, meta, text()?),
            Some("content") => set(&mut self.content, meta, text()?),
            Some("untagged") => set(&mut self.untagged, meta, meta.path.span()),
            Some("flatten") => set(&mut self.flatten, meta, meta.path.span()),
            Some("serde") => set(&mut self.serde, meta, meta.path.span()),
            Some("omit_none") => set(&mut self.omit_none, meta, meta.path.span()),
            Some("skip") => set(&mut self.skip, meta, meta.path.span()),
            Some("with") => set(&mut self.with, meta, path(meta.value()?)?),
            _ => Err(meta.error(format!(
                "expected one of `{}`",
                place.allowed().join("`, `")
            ))),
        }
    }
}

/// The first paragraph of the doc comment, on one line.
fn doc(attributes: &[Attribute]) -> Option<String> {
    let lines = attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
                Expr::Lit(ExprLit {
                    lit: Lit::Str(line),
                    ..
                }) => Some(line.value().trim().to_owned()),
                _ => None,
            },
            _ => None,
        });
    let paragraph: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    (!paragraph.is_empty()).then(|| paragraph.join(" "))
}
