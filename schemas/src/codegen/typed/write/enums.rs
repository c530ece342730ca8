//! Emits the writing of an enum's variants, and its constants, in each of the ways that it can name one.

use std::format;
use std::vec::Vec;

use proc_macro2::TokenStream;
use quote::quote;

use super::{MERGED_OVERHEAD, fields_bound, own_entries, write_fields, write_map, write_value};
use crate::codegen::typed::model::{Fields, Tagging, Variant, flattened, pattern};
use crate::spelling::{spell_key, spell_string};

fn bound(tagging: &Tagging, variant: &Variant) -> TokenStream {
    let name = &variant.name.text;
    let data = fields_bound(&variant.fields);
    let tag_len = |tag: &str| spell_key(tag).len() + spell_string(name).len() + "{:}".len();
    let fixed = match (tagging, &variant.fields) {
        _ if variant.is_untagged => 0,
        (Tagging::External, Fields::Unit) => {
            // Standing alone, a name that starts with `@` gains quotes.
            let name_len = spell_string(name).len() + 2 * usize::from(name.starts_with('@'));
            return quote!(Some(#name_len));
        }
        (Tagging::External, _) => spell_key(name).len() + "{:}".len(),
        (Tagging::Internal { tag }, _) => tag_len(&tag.text) + MERGED_OVERHEAD,
        (Tagging::Adjacent { tag, content }, _) => {
            tag_len(&tag.text) + spell_key(&content.text).len() + ",:".len()
        }
    };
    quote!(__support::sum(#fixed, &[#data]))
}

pub(super) fn enum_members(tagging: &Tagging, variants: &[Variant]) -> TokenStream {
    let bounds = variants.iter().map(|variant| bound(tagging, variant));
    let max_len = quote! {
        const MAX_LEN: ::core::option::Option<usize> = __support::largest(&[#(#bounds),*]);
    };
    if variants.iter().any(|variant| variant.is_untagged) {
        return max_len;
    } else if !matches!(tagging, Tagging::External) {
        return quote! {
            #max_len
            const SHAPE: __support::Shape = __support::Shape::Map(&__support::Shape::Unknown);
        };
    }
    let (units, others): (Vec<&Variant>, Vec<&Variant>) = variants
        .iter()
        .partition(|variant| matches!(variant.fields, Fields::Unit));
    let unit_names: Vec<&str> = units
        .iter()
        .map(|variant| variant.name.text.as_str())
        .collect();
    let unit_idents = units.iter().map(|unit| &unit.ident);
    let other_names = others.iter().map(|other| &other.name.text);
    quote! {
        #max_len
        const SHAPE: __support::Shape =
            __support::Shape::Enum(&[#(#unit_names),*], &[#(#other_names),*]);

        #[inline(always)]
        #[allow(unreachable_patterns)]
        fn equals_default(&self, __default: &__core::Dynamic<'_>) -> ::core::option::Option<bool> {
            match self {
                #(Self::#unit_idents => __typed::Encode::equals_default(#unit_names, __default),)*
                _ => None,
            }
        }
    }
}

/// A key, and the statements that write it and then `value`.
fn entry<'a>(key: &'a str, value: &TokenStream) -> (&'a str, TokenStream) {
    let spelled = format!(",{}:", spell_key(key));
    (
        key,
        quote!(__writer.spelled_key(__map, #key, #spelled); #value),
    )
}

/// The arm of a `match` on the enum that writes `variant`.
pub(super) fn write_variant(tagging: &Tagging, variant: &Variant) -> TokenStream {
    let ident = &variant.ident;
    let bind = pattern(&quote!(Self::#ident), variant.fields.all());
    let name = &variant.name.text;
    let spelled = spell_string(name);
    let write_name = quote!(__writer.spelled_text(#name, #spelled););
    let data = write_fields(&variant.fields);
    let data_under = |key: &str, blame: TokenStream| {
        quote! {
            __support::written(__writer, |__writer| { #data Ok(()) })
                .map_err(|__stop| __writer.#blame(__stop, #key))?;
        }
    };
    let mut entries = Vec::new();
    let mut parts = Vec::new();
    match (tagging, &variant.fields) {
        _ if variant.is_untagged => return quote!(#bind => { #data }),
        (Tagging::External, Fields::Unit) => return quote!(#bind => { #write_name }),
        (Tagging::External, _) => {
            entries.push(entry(name, &data_under(name, quote!(blame_variant))))
        }
        (Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }, Fields::Unit) => {
            entries.push(entry(&tag.text, &write_name));
        }
        (Tagging::Internal { tag }, Fields::Tuple(fields)) => {
            entries.push(entry(&tag.text, &write_name));
            let value = write_value(&fields[0]);
            parts.push(quote!(__support::flatten(__writer, __map, |__writer| #value)?;));
        }
        (Tagging::Internal { tag }, Fields::Named(fields)) => {
            entries.push(entry(&tag.text, &write_name));
            entries.extend(own_entries(fields));
            parts.extend(flattened(fields).map(super::write_part));
        }
        (Tagging::Adjacent { tag, content }, _) => {
            entries.push(entry(&tag.text, &write_name));
            entries.push(entry(
                &content.text,
                &data_under(&content.text, quote!(blame)),
            ));
        }
    }
    let map = write_map(entries, &parts);
    quote!(#bind => { #map })
}
