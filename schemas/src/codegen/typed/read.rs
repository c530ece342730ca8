//! Emits `Decode`. Fields are tried in canonical order first, and a loop then takes whatever is left.

use std::format;
use std::string::String;
use std::vec::Vec;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::default;
use super::keys::{Entry, map_entries, payload_entries, short_forms};
use super::model::{Body, Field, Fields, Spanned, Type, Variant, carried};

pub(super) fn decode_impl(item: &Type) -> TokenStream {
    let (decode, lifetimes): (TokenStream, &[TokenStream]) = (quote!(__typed::Decode<'__de>), &item.generics.lifetimes);
    let head: TokenStream = item.impl_head(&decode, &decode, Some(quote!('__de: #(#lifetimes +)*,)));
    let body: TokenStream = match &item.body {
        Body::Struct(fields) => read_fields(&quote!(Self), fields),
        Body::Enum(variants) => read_enum(variants),
    };
    let payload: Option<TokenStream> = match &item.body {
        Body::Struct(Fields::Named(fields)) => Some(read_payload(item, fields)),
        _ => None,
    };
    let default_checks: TokenStream = default::checks(item, true);
    quote! {
        #head {
            #[inline]
            fn read_from<__R: __typed::Reader<'__de>>(
                __reader: &mut __R,
            ) -> ::core::result::Result<Self, __typed::Stop> {
                #default_checks
                Ok({ #body })
            }

            #payload
        }
    }
}

fn names<'a>(named: impl Iterator<Item = (usize, &'a Spanned, &'a Vec<Spanned>)>) -> TokenStream {
    let rows = named.flat_map(|(index, name, aliases)| {
        [name].into_iter().chain(aliases).map(move |Spanned { text, .. }| quote!((#text, #index)))
    });
    quote!(&[#(#rows),*])
}

fn field_names(fields: &[Field]) -> TokenStream {
    names(carried(fields).map(|field| (field.index, &field.name, &field.aliases)))
}

/// An expression for the `Result` of reading a field's value.
fn read_value(field: &Field) -> TokenStream {
    let rust_type: &TokenStream = &field.rust_type;
    match &field.with {
        Some(module) => quote!(#module::read_from(__reader)),
        None if field.omit_none.is_some() => quote!(__support::present(__reader)),
        None => quote!(<#rust_type as __typed::Decode<'__de>>::read_from(__reader)),
    }
}

fn blamed(field: &Field, outcome: &TokenStream) -> TokenStream {
    let name: &str = &field.name.text;
    quote!(#outcome.map_err(|__stop| __typed::Reader::blame(__reader, __stop, #name))?)
}

fn fill_slot(field: &Field) -> TokenStream {
    let (binding, value): (Ident, TokenStream) = (field.binding(), blamed(field, &read_value(field)));
    quote!(#binding = Some(#value);)
}

/// The arm of a `match` on a key's number that reads `field`.
fn arm(field: &Field, may_repeat: bool) -> TokenStream {
    let (index, binding, name, fill) = (field.index, field.binding(), &field.name.text, fill_slot(field));
    let refusal: Option<TokenStream> = (!may_repeat)
        .then(|| quote!(#index if #binding.is_some() => return Err(__support::repeated(__reader, #name)),));
    quote!(#refusal #index => { #fill })
}

fn declare_slots(fields: &[Field]) -> TokenStream {
    let (bindings, types) = (carried(fields).map(Field::binding), carried(fields).map(|field| &field.rust_type));
    quote!(#(let mut #bindings: ::core::option::Option<#types> = None;)*)
}

fn when_missing(field: &Field) -> TokenStream {
    let name: &str = &field.name.text;
    match (&field.default, &field.fallback) {
        (Some(default), _) => {
            let (constant, read): (TokenStream, TokenStream) = (default::constant(default), read_value(field));
            blamed(field, &quote!(__support::restore(__reader, #constant, |__reader| #read)))
        }
        _ if field.omit_none.is_some() => quote!(None),
        (_, Some(fallback)) => fallback.clone(),
        _ if field.with.is_none() => quote!(__support::absent(__reader, #name)?),
        _ if field.is_option => quote!(None),
        _ => quote!(return Err(__support::missing(__reader, #name, ""))),
    }
}

fn construct(path: &TokenStream, fields: &[Field]) -> TokenStream {
    let members = fields.iter().map(|field| &field.member);
    let values = fields.iter().map(|field| {
        if field.is_skipped {
            return field.fallback.clone().unwrap_or(quote!(::core::default::Default::default()));
        }
        let (binding, missing): (Ident, TokenStream) = (field.binding(), when_missing(field));
        quote!(match #binding { Some(__value) => __value, None => #missing })
    });
    quote!(#path { #(#members: #values),* })
}

/// Statements that end in the value.
fn read_fields(path: &TokenStream, fields: &Fields) -> TokenStream {
    match fields {
        Fields::Unit => quote!(<() as __typed::Decode<'__de>>::read_from(__reader)?; #path),
        Fields::Tuple(fields) if fields.len() == 1 => {
            let value: TokenStream = read_value(&fields[0]);
            quote!(#path(#value?))
        }
        Fields::Tuple(fields) => {
            let values = fields.iter().map(read_value);
            quote! {
                let __array = &mut __reader.begin_array()?;
                let __value = #path(#({ __support::expect_item(__reader, __array, true)?; #values? }),*);
                __support::expect_item(__reader, __array, false)?;
                __value
            }
        }
        Fields::Named(fields) => read_map(path, fields),
    }
}

fn read_map(path: &TokenStream, fields: &[Field]) -> TokenStream {
    let guesses = map_entries(fields).into_iter().map(|Entry { field, spelled }| {
        let fill: Option<TokenStream> = field.map(fill_slot);
        quote!(if __reader.take_key(__map, #spelled) { #fill })
    });
    // The last of two equal keys wins, but a name beside its alias is two values for one field.
    let arms = carried(fields).map(|field| arm(field, field.aliases.is_empty()));
    let (slots, names, value) = (declare_slots(fields), field_names(fields), construct(path, fields));
    quote! {
        let __map = &mut __reader.begin_map()?;
        #slots
        if __R::GUESSES_KEYS { #(#guesses)* }
        while let Some(__index) = __support::next_field(__reader, __map, #names)? {
            match __index {
                #(#arms)*
                _ => __reader.skip()?,
            }
        }
        #value
    }
}

fn read_payload(item: &Type, fields: &[Field]) -> TokenStream {
    let code: Option<&str> = item.heading.as_ref().map(|heading| heading.code.text.as_str());
    let guesses =
        payload_entries(fields, code).into_iter().map(|Entry { field, spelled }| match field.map(fill_slot) {
            Some(fill) => quote!(if __reader.take_payload_key(__payload, #spelled) { #fill }),
            None => quote!(__reader.take_code(__payload, #spelled, #code);),
        });
    let arms = carried(fields).map(|field| arm(field, false));
    let short_forms = short_forms(fields).map(|(short, full)| quote!((#short, #full)));
    let (slots, names, value) = (declare_slots(fields), field_names(fields), construct(&quote!(Self), fields));
    let (code, default_checks): (&str, TokenStream) = (code.unwrap_or(""), default::checks(item, true));
    quote! {
        #[inline]
        fn read_payload(
            __reader: &mut __support::DirectReader<'__de>,
            __payload: &mut __support::Payload<'__de>,
        ) -> ::core::result::Result<Self, __typed::Stop> {
            const KEYS: &__support::PayloadKeys =
                &__support::PayloadKeys { names: #names, short_forms: &[#(#short_forms),*], code: Some(#code) };
            #default_checks
            #slots
            if <__support::DirectReader<'__de> as __typed::Reader<'__de>>::GUESSES_KEYS { #(#guesses)* }
            while let Some(__index) = __reader.next_payload_field(__payload, KEYS)? {
                match __index {
                    #(#arms)*
                    _ => __typed::Reader::skip(__reader)?,
                }
            }
            Ok(#value)
        }
    }
}

fn read_enum(variants: &[Variant]) -> TokenStream {
    let arms = variants.iter().enumerate().map(|(index, Variant { ident, fields, .. })| {
        if let Fields::Unit = fields {
            return quote!(#index => { __variant.expect_unit(__reader)?; Self::#ident });
        }
        let data: TokenStream = read_fields(&quote!(Self::#ident), fields);
        quote!(#index => { __variant.expect_data(__reader)?; #data })
    });
    let known = variants.iter().enumerate().map(|(index, variant)| (index, &variant.name, &variant.aliases));
    let listed: Vec<String> = variants.iter().map(|variant| format!("`{}`", variant.name.text)).collect();
    let (names, expected): (TokenStream, String) = (names(known), format!("expected one of {}", listed.join(", ")));
    quote! {
        let __variant = __support::Variant::begin(__reader, #names, #expected)?;
        let __value = match __variant.index {
            #(#arms)*
            _ => return Err(__support::Variant::unknown(__reader, #expected)),
        };
        __variant.end(__reader)?;
        __value
    }
}
