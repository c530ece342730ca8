//! Emits what a type says of its own structure: its [`outline`], from which its JSON Schema is printed,
//! and the keys that it [`claims`] when it is flattened.

use std::vec::Vec;

use proc_macro2::TokenStream;
use quote::quote;

use super::default;
use super::model::{
    Body, Field, Fields, Tagging, Type, Variant, flattened, keyed, pattern, required_items,
};
use super::read::field_names;

fn optional(text: Option<&std::string::String>) -> TokenStream {
    text.map_or(quote!(None), |text| quote!(Some(#text)))
}

/// The constant `OUTLINE`.
pub(super) fn outline(item: &Type) -> TokenStream {
    let body = match &item.body {
        Body::Struct(fields) => of_fields(item, fields),
        Body::Enum(variants) => {
            let each = variants.iter().map(|variant| of_variant(item, variant));
            match variants.iter().any(|variant| variant.is_untagged) {
                true => quote!(__support::Outline::AnyOf(&[#(#each),*])),
                false => quote!(__support::Outline::OneOf(&[#(#each),*])),
            }
        }
    };
    let name = &item.label;
    let doc = optional(item.doc.as_ref());
    quote! {
        const OUTLINE: __support::Outline = __support::Outline::Named(|| __support::Named {
            id: ::core::any::type_name::<Self>(),
            name: #name,
            doc: #doc,
            body: const { &#body },
        });
    }
}

fn of_value(field: &Field) -> TokenStream {
    let constants = field.constants();
    constants.map_or(quote!(__support::Outline::ANY), |of| quote!(#of::OUTLINE))
}

/// Whether the type alone lets a missing field be read.
fn may_be_absent(field: &Field) -> TokenStream {
    let is_option = field.is_option;
    let by_type = |encode| quote!(#encode::MAY_BE_ABSENT);
    field.as_encode().map_or(quote!(#is_option), by_type)
}

fn member(field: &Field) -> TokenStream {
    let name = &field.name.text;
    let doc = optional(field.doc.as_ref());
    let value = of_value(field);
    let is_filled = field.default.is_some() || field.fallback.is_some();
    let may_be_absent = may_be_absent(field);
    let default = field.default.as_ref().map(default::constant);
    let default = default.map_or(quote!(None), |constant| quote!(Some(#constant)));
    quote!(__support::Member {
        name: #name,
        doc: #doc,
        value: #value,
        is_required: !(#is_filled | #may_be_absent),
        default: #default,
    })
}

fn object(members: &[TokenStream], parts: &[TokenStream], is_closed: bool) -> TokenStream {
    quote!(__support::Outline::Object(__support::Object {
        members: &[#(#members),*],
        parts: &[#(#parts),*],
        is_closed: #is_closed,
    }))
}

fn of_named(item: &Type, fields: &[Field], tag: Option<TokenStream>) -> TokenStream {
    let members: Vec<_> = tag.into_iter().chain(keyed(fields).map(member)).collect();
    let parts: Vec<_> = flattened(fields).map(of_value).collect();
    object(&members, &parts, item.deny_unknown_fields.is_some())
}

fn of_fields(item: &Type, fields: &Fields) -> TokenStream {
    match fields {
        Fields::Unit => quote!(<() as __typed::Encode>::OUTLINE),
        Fields::Tuple(fields) if fields.len() == 1 => of_value(&fields[0]),
        Fields::Tuple(fields) => {
            let items = fields.iter().map(of_value);
            let least = required_items(fields);
            quote!(__support::Outline::Tuple(&[#(#items),*], #least))
        }
        Fields::Named(fields) => of_named(item, fields, None),
    }
}

fn of_variant(item: &Type, variant: &Variant) -> TokenStream {
    let name = &variant.name.text;
    let word = quote!(__support::Outline::Word(#name));
    let data = of_fields(item, &variant.fields);
    let key = |key: &str, value: &TokenStream| quote!(__support::Member::new(#key, #value));
    let is_closed = item.deny_unknown_fields.is_some();
    match (&item.tagging, &variant.fields) {
        _ if variant.is_untagged => data,
        (Tagging::External, Fields::Unit) => word,
        (Tagging::External, _) => object(&[key(name, &data)], &[], true),
        (Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }, Fields::Unit) => {
            object(&[key(&tag.text, &word)], &[], false)
        }
        (Tagging::Internal { tag }, Fields::Tuple(_)) => {
            object(&[key(&tag.text, &word)], &[data], false)
        }
        (Tagging::Internal { tag }, Fields::Named(fields)) => {
            of_named(item, fields, Some(key(&tag.text, &word)))
        }
        (Tagging::Adjacent { tag, content }, fields) => {
            let may_be_absent = match fields {
                Fields::Tuple(fields) if fields.len() == 1 && fields[0].with.is_none() => {
                    may_be_absent(&fields[0])
                }
                _ => quote!(false),
            };
            let content = key(&content.text, &data);
            let content = quote!(__support::Member { is_required: !#may_be_absent, ..#content });
            object(&[key(&tag.text, &word), content], &[], is_closed)
        }
    }
}

/// The method `claims`.
pub(super) fn claims(item: &Type) -> TokenStream {
    let arm = |path: TokenStream, fields: &Fields, test: TokenStream| {
        let bind = pattern(&path, fields.all());
        quote!(#bind => #test,)
    };
    let arms = match &item.body {
        Body::Struct(fields) => arm(quote!(Self), fields, claimed_by_fields(fields)),
        Body::Enum(variants) if variants.is_empty() => return quote!(),
        Body::Enum(variants) => variants
            .iter()
            .map(|variant| {
                let ident = &variant.ident;
                let test = claimed_by_variant(&item.tagging, variant);
                arm(quote!(Self::#ident), &variant.fields, test)
            })
            .collect(),
    };
    quote! {
        #[inline]
        fn claims(&self, __key: __support::Text<'_>) -> bool {
            match self { #arms }
        }
    }
}

/// An expression for whether a field that is bound claims `__key`.
fn claimed_by(field: &Field) -> TokenStream {
    let binding = field.binding();
    let test = |encode| quote!(#encode::claims(#binding, __key));
    field.as_encode().map_or(quote!(false), test)
}

fn claimed_by_fields(fields: &Fields) -> TokenStream {
    match fields {
        Fields::Tuple(fields) if fields.len() == 1 => claimed_by(&fields[0]),
        Fields::Unit | Fields::Tuple(_) => quote!(false),
        Fields::Named(fields) => {
            let names = field_names(fields);
            let parts = flattened(fields).map(claimed_by);
            quote!(__support::is_among(#names, __key) #(|| #parts)*)
        }
    }
}

fn claimed_by_variant(tagging: &Tagging, variant: &Variant) -> TokenStream {
    let among = |keys: &[&str]| quote!(__support::is_among(&[#((#keys, 0)),*], __key));
    let by_fields = claimed_by_fields(&variant.fields);
    match tagging {
        _ if variant.is_untagged => by_fields,
        Tagging::External => {
            let names = [&variant.name].into_iter().chain(&variant.aliases);
            among(&names.map(|name| name.text.as_str()).collect::<Vec<_>>())
        }
        Tagging::Internal { tag } => {
            let is_tag = among(&[&tag.text]);
            quote!(#is_tag || #by_fields)
        }
        Tagging::Adjacent { tag, content } => among(&[&tag.text, &content.text]),
    }
}
