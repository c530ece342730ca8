//! Emits the reading of an enum, from [`read_enum`], in each of the ways that it can name its variant.

use std::format;
use std::string::String;
use std::vec::Vec;

use proc_macro2::TokenStream;
use quote::quote;

use super::{names, owned, read_fields, read_part};
use crate::codegen::typed::model::{Fields, Tagging, Type, Variant};

/// Statements that end in the value.
pub(super) fn read_enum(item: &Type, variants: &[Variant]) -> TokenStream {
    let (untagged, tagged): (Vec<&Variant>, Vec<&Variant>) =
        variants.iter().partition(|variant| variant.is_untagged);
    let by_tag = match &item.tagging {
        Tagging::External => read_external(item, &tagged),
        Tagging::Internal { tag } => read_internal(item, &tagged, &tag.text),
        Tagging::Adjacent { tag, content } => {
            read_adjacent(item, &tagged, &tag.text, &content.text)
        }
    };
    if untagged.is_empty() {
        return by_tag;
    }
    let by_shape = untagged.iter().map(|variant| read_data(item, variant));
    let attempts = (!tagged.is_empty())
        .then_some(by_tag)
        .into_iter()
        .chain(by_shape);
    let expected = format!("expected a value that fits one of {}", listed(variants));
    quote! {
        #(if let Some(__value) = __support::attempt(__reader, |__reader| Ok({ #attempts }))? {
            return Ok(__value);
        })*
        return Err(__reader.mismatch(#expected))
    }
}

/// The method `unit_variant`, which numbers the variants as the enum's shape does.
pub(super) fn unit_variants(variants: &[Variant]) -> TokenStream {
    let is_unit = |variant: &&Variant| matches!(variant.fields, Fields::Unit);
    let idents = variants.iter().filter(is_unit).map(|unit| &unit.ident);
    let indexes = 0..variants.len();
    quote! {
        #[inline(always)]
        fn unit_variant(__index: ::core::option::Option<usize>) -> ::core::option::Option<Self> {
            match __index {
                #(Some(#indexes) => Some(Self::#idents),)*
                _ => None,
            }
        }
    }
}

fn listed<'a>(variants: impl IntoIterator<Item = &'a Variant>) -> String {
    let quoted = |variant: &Variant| format!("`{}`", variant.name.text);
    let names: Vec<String> = variants.into_iter().map(quoted).collect();
    names.join(", ")
}

/// The table of the variants' names, and the words for a name that is not among them.
fn known(variants: &[&Variant]) -> (TokenStream, String) {
    let numbered = variants
        .iter()
        .enumerate()
        .map(|(index, variant)| (index, &variant.name, &variant.aliases));
    let expected = format!("expected one of {}", listed(variants.iter().copied()));
    (names(numbered), expected)
}

fn read_data(item: &Type, variant: &Variant) -> TokenStream {
    let ident = &variant.ident;
    read_fields(item, &quote!(Self::#ident), &variant.fields)
}

/// The arms of a `match` on a variant's number. `skip` passes over the data of an unknown one.
fn arms(
    variants: &[&Variant],
    skip: &TokenStream,
    read: impl Fn(&Variant) -> TokenStream,
) -> TokenStream {
    let arm = |(index, variant): (usize, &&Variant)| {
        let ident = &variant.ident;
        let value = read(variant);
        match (variant.catch_all, variant.other) {
            (Some(_), _) => {
                quote!(#index => #value, __support::UNKNOWN => { #skip?; Self::#ident })
            }
            (_, Some(_)) => quote!(#index | __support::UNKNOWN => #value,),
            _ => quote!(#index => #value,),
        }
    };
    variants.iter().enumerate().map(arm).collect()
}

/// `Name`, or `{Name:data}`.
fn read_external(item: &Type, variants: &[&Variant]) -> TokenStream {
    let arms = arms(
        variants,
        &quote!(__variant.skip_data(__reader)),
        |variant| {
            let Variant { ident, name, .. } = variant;
            if let Fields::Unit = variant.fields {
                return quote!({ __variant.expect_unit(__reader)?; Self::#ident });
            }
            let name = &name.text;
            let data = read_data(item, variant);
            quote!(__variant.data(__reader, #name, |__reader| Ok({ #data }))?)
        },
    );
    let (names, expected) = known(variants);
    quote! {
        let __variant = __support::Variant::begin(__reader, #names, #expected)?;
        let __value = match __variant.index {
            #arms
            _ => return Err(__support::Variant::unknown(__reader, #expected)),
        };
        __variant.end(__reader)?;
        __value
    }
}

/// An expression that reads the variant which the key `tag` names.
fn match_on_tag(
    variants: &[&Variant],
    tag: &str,
    read: impl Fn(&Variant) -> TokenStream,
) -> TokenStream {
    let arms = arms(variants, &quote!(__reader.skip()), read);
    let (names, expected) = known(variants);
    let takes_unknown = variants
        .iter()
        .any(|variant| variant.catch_all.or(variant.other).is_some());
    quote! {
        match __support::find_tag(__reader, #tag, (#names, #expected), #takes_unknown)? {
            #arms
            _ => return Err(__support::Variant::unknown(__reader, #expected)),
        }
    }
}

/// `{tag:Name,field:1}`.
fn read_internal(item: &Type, variants: &[&Variant], tag: &str) -> TokenStream {
    match_on_tag(variants, tag, |variant| {
        let ident = &variant.ident;
        let data = match &variant.fields {
            Fields::Unit => return quote!({ __reader.skip()?; Self::#ident }),
            Fields::Tuple(fields) => {
                let outcome = read_part(&fields[0]);
                let value = owned(&fields[0], quote!(#outcome?));
                quote!(Self::#ident(#value))
            }
            Fields::Named(_) => read_data(item, variant),
        };
        quote!(__support::beside_tag(__reader, #tag, |__reader| Ok({ #data }))?)
    })
}

/// `{content:data,tag:Name}`.
fn read_adjacent(item: &Type, variants: &[&Variant], tag: &str, content: &str) -> TokenStream {
    let value = match_on_tag(variants, tag, |variant| {
        let ident = &variant.ident;
        let data = read_data(item, variant);
        let when_missing = match (&variant.fields, variant.fields.all()) {
            (Fields::Unit, _) => quote!(Self::#ident),
            (Fields::Tuple(_), [only]) if only.with.is_none() => {
                let value = owned(only, quote!(__support::absent(__reader, #content)?));
                quote!(Self::#ident(#value))
            }
            _ => quote!(return Err(__support::missing(__reader, #content, ""))),
        };
        quote! {
            match __support::entry(__reader, #content, |__reader| Ok({ #data }))? {
                Some(__value) => __value,
                None => #when_missing,
            }
        }
    });
    if item.deny_unknown_fields.is_none() {
        return value;
    }
    quote! {
        let __start = __reader.mark();
        let __value = #value;
        let __is_known = |__key: __support::Text<'_>| __support::is_among(&[(#tag, 0), (#content, 0)], __key);
        __support::refuse_unclaimed(__reader, __start, &__is_known)?;
        __value
    }
}
