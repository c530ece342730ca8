//! Emits `Encode`, from [`encode_impl`]: the writing itself, and the constants for size and shape.

use std::format;
use std::vec::Vec;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::default;
use super::keys::{Entry, map_entries, spell_key, spell_string};
use super::model::{Body, Field, Fields, Type, Variant, pattern, required_items};

pub(super) fn encode_impl(item: &Type) -> TokenStream {
    let head = item.impl_head(&quote!(__typed::Encode), &quote!(__typed::Encode), None);
    let default_checks = default::checks(item, true);
    let (members, body) = match &item.body {
        Body::Struct(fields) => {
            let bind = pattern(&quote!(Self), fields.all());
            let write = write_fields(fields);
            (
                struct_constants(item, fields),
                quote!(let #bind = self; #write),
            )
        }
        Body::Enum(variants) if variants.is_empty() => {
            (enum_members(variants), quote!(match *self {}))
        }
        Body::Enum(variants) => {
            let arms = variants.iter().map(write_variant);
            (enum_members(variants), quote!(match self { #(#arms)* }))
        }
    };
    quote! {
        #head {
            #members

            #[inline]
            fn write_to<__W: __typed::Writer>(
                &self,
                __writer: &mut __W,
            ) -> ::core::result::Result<(), __typed::Stop> {
                #default_checks
                #body
                Ok(())
            }
        }
    }
}

/// The brackets around `count` items, and the separators between them.
fn punctuation(count: usize) -> usize {
    "[]".len() + count.saturating_sub(1)
}

fn field_bound(field: &Field) -> TokenStream {
    field
        .as_encode()
        .map_or(quote!(None), |encode| quote!(#encode::MAX_LEN))
}

/// Braces around `entries`, with a separator between them.
pub(super) fn entries_bound(entries: &[Entry<'_>]) -> TokenStream {
    let keys: usize = entries.iter().map(|entry| entry.spelled.len()).sum();
    let fixed = keys + punctuation(entries.len());
    let values = entries
        .iter()
        .filter_map(|entry| entry.field)
        .map(field_bound);
    quote!(__support::sum(#fixed, &[#(#values),*]))
}

fn fields_bound(fields: &Fields) -> TokenStream {
    match fields {
        Fields::Unit => quote!(<() as __typed::Encode>::MAX_LEN),
        Fields::Tuple(fields) if fields.len() == 1 => field_bound(&fields[0]),
        Fields::Tuple(fields) => {
            let fixed = punctuation(fields.len());
            let values = fields.iter().map(field_bound);
            quote!(__support::sum(#fixed, &[#(#values),*]))
        }
        Fields::Named(fields) => entries_bound(&map_entries(fields)),
    }
}

fn struct_constants(item: &Type, fields: &Fields) -> TokenStream {
    let bound = fields_bound(fields);
    let shape = match (fields, fields.all()) {
        (Fields::Unit, _) => quote!(__support::Shape::Null),
        (Fields::Named(_), _) => quote!(__support::Shape::Map(&__support::Shape::Unknown)),
        (_, [only]) => match only
            .as_encode()
            .filter(|_| !mentions(only.rust_type.clone(), &item.ident))
        {
            Some(encode) => quote!(#encode::SHAPE),
            None => quote!(__support::Shape::Unknown),
        },
        (_, all) => {
            let least = required_items(all);
            let most = all.len();
            quote!(__support::Shape::Array(&__support::Shape::Unknown, #least, #most))
        }
    };
    quote! {
        const MAX_LEN: ::core::option::Option<usize> = #bound;
        const SHAPE: __support::Shape = #shape;
    }
}

/// A constant cannot be defined by itself, as the shape of a newtype that holds itself would be.
fn mentions(tokens: TokenStream, own: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Ident(ident) => ident == *own || ident == "Self",
        proc_macro2::TokenTree::Group(group) => mentions(group.stream(), own),
        _ => false,
    })
}

fn enum_members(variants: &[Variant]) -> TokenStream {
    let bounds = variants.iter().map(|variant| {
        let name_len = spell_string(&variant.name.text).len();
        let fixed = spell_key(&variant.name.text).len() + "{:}".len();
        // Standing alone, a name that starts with `@` gains quotes.
        let name_len = name_len + 2 * usize::from(variant.name.text.starts_with('@'));
        let data = fields_bound(&variant.fields);
        if let Fields::Unit = variant.fields {
            quote!(Some(#name_len))
        } else {
            quote!(__support::sum(#fixed, &[#data]))
        }
    });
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
        const MAX_LEN: ::core::option::Option<usize> = __support::largest(&[#(#bounds),*]);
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

fn write_variant(variant: &Variant) -> TokenStream {
    let ident = &variant.ident;
    let name = &variant.name.text;
    let bind = pattern(&quote!(Self::#ident), variant.fields.all());
    if let Fields::Unit = variant.fields {
        let spelled = spell_string(name);
        return quote!(#bind => __writer.spelled_text(#name, #spelled),);
    }
    let spelled = format!(",{}:", spell_key(name));
    let data = write_fields(&variant.fields);
    quote!(#bind => {
        let mut __variant = __writer.begin_map()?;
        __writer.spelled_key(&mut __variant, #name, #spelled);
        __support::in_written_variant(__writer, #name, |__writer| { #data Ok(()) })?;
        __writer.end_map(__variant, true);
    })
}

/// An expression that writes the value of a field that is bound.
pub(super) fn write_value(field: &Field) -> TokenStream {
    let binding = field.binding();
    let writer = field.as_encode().or(field.with.clone());
    quote!(#writer::write_to(#binding, __writer))
}

/// Writes a field's key and value into the open `__map`.
pub(super) fn write_entry(field: &Field, spelled: &str) -> TokenStream {
    let name = &field.name.text;
    let binding = field.binding();
    let value = write_value(field);
    let write = quote! {
        __typed::Writer::spelled_key(__writer, __map, #name, #spelled);
        #value.map_err(|__stop| __typed::Writer::blame(__writer, __stop, #name))?;
    };
    if field.omit_none.is_some() {
        unless_kept_back(field, quote!(if #binding.is_some() { #write }))
    } else {
        unless_kept_back(field, write)
    }
}

/// The statements `write`, unless the field's own test leaves it out.
fn unless_kept_back(field: &Field, write: TokenStream) -> TokenStream {
    let binding = field.binding();
    match &field.omit_if {
        Some(test) => quote!(if !#test(#binding) { #write }),
        None => write,
    }
}

fn write_fields(fields: &Fields) -> TokenStream {
    match fields {
        Fields::Unit => quote!(__writer.null();),
        Fields::Tuple(fields) if fields.len() == 1 => {
            let value = write_value(&fields[0]);
            quote!(#value?;)
        }
        Fields::Tuple(fields) => {
            let items = fields.iter().map(|field| {
                let value = write_value(field);
                let index = field.index;
                let write = quote! {
                    __writer.item(&mut __array);
                    #value.map_err(|__stop| __writer.blame_item(__stop, #index))?;
                };
                unless_kept_back(field, write)
            });
            quote! {
                let mut __array = __writer.begin_array()?;
                #(#items)*
                __writer.end_array(__array);
            }
        }
        Fields::Named(fields) => {
            let entries = map_entries(fields);
            let entries = entries.iter().filter_map(|entry| {
                Some(write_entry(entry.field?, &format!(",{}", entry.spelled)))
            });
            quote! {
                let __map = &mut __writer.begin_map()?;
                #(#entries)*
                __writer.end_map(*__map, true);
            }
        }
    }
}
