//! Emits `Encode`, from [`encode_impl`]: the writing itself, and the constants for size and shape.

mod enums;

use std::format;
use std::vec::Vec;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::keys::{Entry, map_entries};
use super::model::{Body, Field, Fields, Type, With, flattened, keyed, pattern, required_items};
use super::{default, outline};
use crate::spelling::spell_key;
use enums::{enum_members, write_variant};

/// The most that a value grows by when it is flattened, as `Name` does into `,Name:~`.
const MERGED_OVERHEAD: usize = ",:~".len();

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
        Body::Enum(variants) if variants.is_empty() => (
            enum_members(&item.tagging, variants),
            quote!(match *self {}),
        ),
        Body::Enum(variants) => {
            let arms = variants
                .iter()
                .map(|variant| write_variant(&item.tagging, variant));
            (
                enum_members(&item.tagging, variants),
                quote!(match self { #(#arms)* }),
            )
        }
    };
    let claims = outline::claims(item);
    let outline = outline::outline(item);
    quote! {
        #head {
            #members
            #outline
            #claims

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
        .constants()
        .map_or(quote!(None), |of| quote!(#of::MAX_LEN))
}

/// What the flattened ones among `fields` add to their map.
pub(super) fn parts_bound(fields: &[Field]) -> TokenStream {
    let bounds = flattened(fields).map(field_bound);
    let fixed = MERGED_OVERHEAD * flattened(fields).count();
    quote!(__support::sum(#fixed, &[#(#bounds),*]))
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
        Fields::Named(fields) => {
            let own = entries_bound(&map_entries(fields));
            let parts = parts_bound(fields);
            quote!(__support::sum(0, &[#own, #parts]))
        }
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

/// An expression that writes the value of a field that is bound.
pub(super) fn write_value(field: &Field) -> TokenStream {
    let binding = field.binding();
    let writer = match &field.with {
        Some(With::Serde { serialize, .. }) => {
            let by_type = quote!(__core::serde::field::Serialize::serialize);
            let serialize = serialize.as_ref().unwrap_or(&by_type);
            return quote! {
                __core::serde::field::write_with(__writer, |__serializer| #serialize(#binding, __serializer))
            };
        }
        Some(With::Module(module)) => Some(module.clone()),
        Some(With::Route(_)) | None => field.constants(),
    };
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
pub(super) fn unless_kept_back(field: &Field, write: TokenStream) -> TokenStream {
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
            let parts: Vec<_> = flattened(fields).map(write_part).collect();
            write_map(own_entries(fields).collect(), &parts)
        }
    }
}

/// Each field's key, and the statements that write its entry.
fn own_entries(fields: &[Field]) -> impl Iterator<Item = (&str, TokenStream)> {
    keyed(fields).map(|field| {
        let key = field.name.text.as_str();
        (key, write_entry(field, &format!(",{}:", spell_key(key))))
    })
}

/// Writes a flattened field into the open `__map`.
fn write_part(field: &Field) -> TokenStream {
    let value = write_value(field);
    let write = quote!(__support::flatten(__writer, __map, |__writer| #value)?;);
    unless_kept_back(field, write)
}

/// Writes a map of `entries`, which are sorted here, and of `parts`, which are sorted in at run time.
fn write_map(mut entries: Vec<(&str, TokenStream)>, parts: &[TokenStream]) -> TokenStream {
    entries.sort_by_key(|&(key, _)| key);
    let entries = entries.iter().map(|(_, write)| write);
    let end = match parts {
        [] => quote!(__writer.end_map(*__map, true);),
        _ => quote!(__writer.end_merged_map(*__map)?;),
    };
    quote! {
        let __map = &mut __writer.begin_map()?;
        #(#entries)*
        #(#parts)*
        #end
    }
}
