//! Emits `Decode`, from [`decode_impl`].
//!
//! Each field has a slot, which starts empty. A guess fills the slots of the fields that come in
//! canonical order, and a loop takes whatever is left. An empty slot then gets the field's default.
//! For `struct Point { x: u8 }`, that is in outline:
//!
//! ```text
//! let mut __field0 = None;
//! if __guess.take_key("x:") { __field0 = Some(…); }
//! while let Some(__index) = next_field(…)? {
//!     match __index { 0 => __field0 = Some(…), _ => __reader.skip()? }
//! }
//! Self { x: match __field0 { Some(__value) => __value, None => absent(…)? } }
//! ```

mod enums;

use std::format;
use std::vec::Vec;

use proc_macro2::TokenStream;
use quote::quote;

use super::default;
use super::keys::{Entry, map_entries, payload_entries, short_forms};
use super::model::{
    Body, Field, Fields, Owning, Spanned, Tagging, Type, With, flattened, keyed, required_items,
};
use crate::spelling::spell_string;
use enums::{read_enum, unit_variants};

pub(super) fn decode_impl(item: &Type) -> TokenStream {
    let decode = quote!(__typed::Decode<'__de>);
    let lifetimes = &item.generics.lifetimes;
    let head = item.impl_head(&decode, &decode, Some(quote!('__de: #(#lifetimes +)*,)));
    let body = match &item.body {
        Body::Struct(fields) => read_fields(item, &quote!(Self), fields),
        Body::Enum(variants) => read_enum(item, variants),
    };
    let payload = item.can_be_payload().then(|| read_payload(item));
    let part = matches!(item.body, Body::Struct(Fields::Unit)).then(|| {
        quote! {
            fn read_part<__R: __typed::Reader<'__de>>(
                __reader: &mut __R,
            ) -> ::core::result::Result<Self, __typed::Stop> {
                __reader.skip().map(|()| Self)
            }
        }
    });
    let units = match &item.body {
        Body::Enum(variants) => Some(unit_variants(variants)),
        Body::Struct(_) => None,
    };
    let quick = quick_body(item).map(|body| {
        quote! {
            #[inline(always)]
            fn read_quickly(__ahead: __support::Ahead<'__de>) -> __support::Quick<'__de, Self> {
                #body
            }
        }
    });
    let default_checks = default::checks(item, true);
    quote! {
        #head {
            #[inline]
            fn read_from<__R: __typed::Reader<'__de>>(
                __reader: &mut __R,
            ) -> ::core::result::Result<Self, __typed::Stop> {
                #default_checks
                Ok({ #body })
            }

            #quick
            #part
            #units
            #payload
        }
    }
}

/// The quick path of a type whose values may be scalars.
fn quick_body(item: &Type) -> Option<TokenStream> {
    match &item.body {
        Body::Struct(Fields::Tuple(fields)) if fields.len() == 1 => {
            let quickly = read_quickly(&fields[0], &quote!(__ahead));
            let value = owned(&fields[0], quote!(__value));
            Some(quote!(__support::convert(#quickly, |__value| Some(Self(#value)))))
        }
        Body::Struct(_) => None,
        Body::Enum(_) if !matches!(item.tagging, Tagging::External) => None,
        Body::Enum(variants) => {
            let words = variants
                .iter()
                .filter(|variant| !variant.is_untagged)
                .filter_map(|variant| {
                    let ident = &variant.ident;
                    let name = &variant.name.text;
                    let is_word =
                        matches!(variant.fields, Fields::Unit) && spell_string(name) == *name;
                    is_word.then(|| quote!(__ahead.word(#name, Self::#ident)))
                });
            Some(quote!(#(if let __found @ Some(_) = #words { return __found; })* None))
        }
    }
}

/// A table from each name and alias to the number of its field or variant.
fn names<'a>(named: impl Iterator<Item = (usize, &'a Spanned, &'a Vec<Spanned>)>) -> TokenStream {
    let rows = named.flat_map(|(index, name, aliases)| {
        [name]
            .into_iter()
            .chain(aliases)
            .map(move |Spanned { text, .. }| quote!((#text, #index)))
    });
    quote!(&[#(#rows),*])
}

pub(super) fn field_names(fields: &[Field]) -> TokenStream {
    names(keyed(fields).map(|field| (field.index, &field.name, &field.aliases)))
}

/// An expression for the `Result` of reading a field's value, with no quick path.
fn read_plainly(field: &Field) -> TokenStream {
    let rust_type = field.read_type();
    match &field.with {
        Some(With::Module(module)) => quote!(#module::read_from(__reader)),
        Some(With::Route(route)) => {
            quote!(<#route as __support::ReadBy<'__de, #rust_type>>::read_from(__reader))
        }
        Some(With::Serde { deserialize, .. }) => match deserialize {
            Some(read) => {
                quote!(__core::serde::field::read_with(__reader, |__value| #read(__value)))
            }
            None => quote!(__core::serde::field::read::<#rust_type>(__reader)),
        },
        None if field.omit_none.is_some() => quote!(__support::present(__reader)),
        None => quote!(<#rust_type as __typed::Decode<'__de>>::read_from(__reader)),
    }
}

/// The same for a field that shares its map.
fn read_part(field: &Field) -> TokenStream {
    let rust_type = field.read_type();
    match field.with {
        Some(_) => read_plainly(field),
        None => quote!(<#rust_type as __typed::Decode<'__de>>::read_part(__reader)),
    }
}

/// An expression for a field's value, if it is spelled in a common way where `ahead` is.
fn read_quickly(field: &Field, ahead: &TokenStream) -> TokenStream {
    let rust_type = field.read_type();
    match &field.with {
        Some(_) => quote!(None),
        None if field.omit_none.is_some() => quote!(__support::present_quickly(#ahead)),
        None => quote!(<#rust_type as __typed::Decode<'__de>>::read_quickly(#ahead)),
    }
}

/// An expression for the `Result` of reading a field's value.
fn read_value(field: &Field) -> TokenStream {
    let rust_type = field.read_type();
    if field.with.is_none() && field.omit_none.is_none() {
        quote!(__support::read::<#rust_type, _>(__reader))
    } else {
        read_plainly(field)
    }
}

/// Turns `value`, of the type that the field is read as, into the field's own type.
fn owned(field: &Field, value: TokenStream) -> TokenStream {
    match &field.owning {
        Some(Owning {
            borrowed_type,
            conversion,
        }) => quote!({
            let __value: #borrowed_type = #value;
            #conversion
        }),
        None => value,
    }
}

/// The value of `outcome`, or an early return whose error names the field.
fn blamed(field: &Field, outcome: &TokenStream) -> TokenStream {
    let name = &field.name.text;
    quote!(#outcome.map_err(|__stop| __typed::Reader::blame(__reader, __stop, #name))?)
}

/// Takes `field` if its key comes next, spelled so.
fn guess(field: &Field, spelled: &str) -> TokenStream {
    let binding = field.binding();
    let quickly = read_quickly(field, &quote!(__guess.ahead()));
    let read = read_plainly(field);
    let outcome = quote!(__guess.value(__reader, #quickly, |__reader| #read));
    let value = blamed(field, &outcome);
    quote!(if __guess.take_key(#spelled) { #binding = Some(#value); })
}

/// The arm of a `match` on a key's number that reads `field`.
fn arm(field: &Field, may_repeat: bool) -> TokenStream {
    let index = field.index;
    let binding = field.binding();
    let name = &field.name.text;
    let value = blamed(field, &read_value(field));
    let refusal = (!may_repeat).then(|| {
    quote!(#index if #binding.is_some() => return Err(__support::repeated(__reader, #name)),)
});
    quote!(#refusal #index => #binding = Some(#value),)
}

fn declare_slots(fields: &[Field]) -> TokenStream {
    let bindings = keyed(fields).map(Field::binding);
    let types = keyed(fields).map(Field::read_type);
    quote!(#(let mut #bindings: ::core::option::Option<#types> = None;)*)
}

/// An expression for a field whose slot is still empty.
fn when_missing(field: &Field) -> TokenStream {
    let name = &field.name.text;
    match (&field.default, &field.fallback) {
        (Some(default), _) => {
            let constant = default::constant(default);
            let read = read_plainly(field);
            // The braces end the value, and fill the block that a quick path loads.
            let padded = format!("{}{}", default.text, "}".repeat(16));
            let quickly = read_quickly(field, &quote!(__support::padded_default(#padded)));
            let restore =
                quote!(__support::restore(__reader, #constant, #quickly, |__reader| #read));
            let restored = blamed(field, &restore);
            if field.with.is_some() {
                return restored;
            }
            let rust_type = field.read_type();
            let index =
                quote!(const { <#rust_type as __typed::Encode>::SHAPE.unit_index(&#constant) });
            let value = quote! {
                match <#rust_type as __typed::Decode<'__de>>::unit_variant(#index) {
                    Some(__variant) => __variant,
                    None => #restored,
                }
            };
            owned(field, value)
        }
        // serde leaves the field out and serde fills it in, even where it was `None`.
        (_, Some(fallback)) if field.omit_if.is_some() => fallback.clone(),
        _ if field.omit_none.is_some() => quote!(None),
        (_, Some(fallback)) => fallback.clone(),
        _ if field.with.is_none() => owned(field, quote!(__support::absent(__reader, #name)?)),
        _ if field.is_option => quote!(None),
        _ => quote!(return Err(__support::missing(__reader, #name, ""))),
    }
}

/// An expression that builds `path` from the slots.
fn construct(path: &TokenStream, fields: &[Field]) -> TokenStream {
    let members = fields.iter().map(|field| &field.member);
    let values = fields.iter().map(|field| {
        if field.is_skipped {
            return field
                .fallback
                .clone()
                .unwrap_or(quote!(::core::default::Default::default()));
        }
        let binding = field.binding();
        if field.flatten.is_some() {
            return owned(field, quote!(#binding));
        }
        let missing = when_missing(field);
        let value = owned(field, quote!(__value));
        quote!(match #binding { Some(__value) => #value, None => #missing })
    });
    quote!(#path { #(#members: #values),* })
}

/// Statements that end in the value.
fn read_fields(item: &Type, path: &TokenStream, fields: &Fields) -> TokenStream {
    match fields {
        Fields::Unit => quote!(<() as __typed::Decode<'__de>>::read_from(__reader)?; #path),
        Fields::Tuple(fields) if fields.len() == 1 => {
            let value = read_unnamed(&fields[0]);
            quote!(#path(#value))
        }
        Fields::Tuple(fields) => read_tuple(path, fields),
        Fields::Named(fields) => read_map(item, path, fields),
    }
}

fn read_unnamed(field: &Field) -> TokenStream {
    let outcome = read_value(field);
    owned(field, quote!(#outcome?))
}

fn read_item(field: &Field) -> TokenStream {
    let outcome = read_value(field);
    let index = field.index;
    let value = quote!(#outcome.map_err(|__stop| __reader.blame_item(__stop, #index))?);
    owned(field, value)
}

fn read_tuple(path: &TokenStream, fields: &[Field]) -> TokenStream {
    let (required, optional) = fields.split_at(required_items(fields));
    let required = required.iter().map(read_item);
    let fallbacks = optional.iter().map(|field| &field.fallback);
    let optional = optional.iter().map(read_item);
    quote! {
        let __array = &mut __reader.begin_array()?;
        let mut __is_open = true;
        let __value = #path(
            #({ __support::expect_item(__reader, __array, true)?; #required },)*
            #({
                __is_open = __is_open && __reader.next_item(__array)?;
                if __is_open { #optional } else { #fallbacks }
            },)*
        );
        if __is_open {
            __support::expect_item(__reader, __array, false)?;
        }
        __value
    }
}

fn read_map(item: &Type, path: &TokenStream, fields: &[Field]) -> TokenStream {
    let has_parts = flattened(fields).next().is_some();
    let mark = has_parts.then(|| quote!(let __start = __reader.mark();));
    let parts = has_parts.then(|| read_parts(item, fields));
    let next_field = match item.deny_unknown_fields.filter(|_| !has_parts) {
        Some(_) => quote!(__support::next_known_field),
        None => quote!(__support::next_field),
    };
    let guesses = map_entries(fields)
        .into_iter()
        .filter_map(|entry| Some(guess(entry.field?, &entry.spelled)));
    // The last of two equal keys wins, but a name beside its alias is two values for one field.
    let arms = keyed(fields).map(|field| arm(field, field.aliases.is_empty()));
    let slots = declare_slots(fields);
    let names = field_names(fields);
    let value = construct(path, fields);
    quote! {
        #mark
        let __map = &mut __reader.begin_map()?;
        #slots
        let __is_closed = __R::IS_QUICK && {
            let mut __guess = __reader.begin_guess(__map);
            #(#guesses)*
            __reader.end_guess(__map, __guess)
        };
        if !__is_closed {
            while let Some(__index) = #next_field(__reader, __map, #names)? {
                match __index {
                    #(#arms)*
                    _ => __reader.skip()?,
                }
            }
        }
        #parts
        #value
    }
}

/// Reads each flattened field from the map at `__start`, without the keys of the fields before it.
fn read_parts(item: &Type, fields: &[Field]) -> TokenStream {
    let names = field_names(fields);
    let mut is_claimed = quote!(__support::is_among(#names, __key));
    let mut statements = TokenStream::new();
    for field in flattened(fields) {
        let binding = field.binding();
        let rust_type = field.read_type();
        let read = read_part(field);
        statements.extend(quote! {
            let #binding: #rust_type =
                __support::flattened(__reader, __start, &|__key| #is_claimed, |__reader| #read)?;
        });
        if field.with.is_none() {
            is_claimed.extend(quote!(|| __typed::Encode::claims(&#binding, __key)));
        }
    }
    if item.deny_unknown_fields.is_some() {
        statements.extend(quote! {
            __support::refuse_unclaimed(__reader, __start, &|__key| #is_claimed)?;
        });
    }
    statements
}

fn read_payload(item: &Type) -> TokenStream {
    let fields = item.own_fields();
    let heading = item.heading.as_ref();
    let code = heading.map(|heading| heading.code.text.as_str());
    let (names, body) = match item.is_composite() {
        true => (
            quote!(&[]),
            quote!(__support::read_payload_as_map(__reader, __payload, KEYS)),
        ),
        false => (field_names(fields), read_payload_fields(item, code)),
    };
    let short_forms = short_forms(fields).map(|(short, full)| quote!((#short, #full)));
    let code = code.unwrap_or("");
    quote! {
        #[inline]
        fn read_payload(
            __reader: &mut __support::DirectReader<'__de>,
            __payload: &mut __support::Payload<'__de>,
        ) -> ::core::result::Result<Self, __typed::Stop> {
            const KEYS: &__support::PayloadKeys = &__support::PayloadKeys {
                names: #names,
                short_forms: &[#(#short_forms),*],
                code: Some(#code),
            };
            #body
        }
    }
}

fn read_payload_fields(item: &Type, code: Option<&str>) -> TokenStream {
    let fields = item.own_fields();
    let guesses = payload_entries(fields, code)
        .into_iter()
        .map(|Entry { field, spelled }| match field {
            Some(field) => guess(field, &spelled),
            None => quote!(__payload.take_code(&mut __guess, #spelled, #code);),
        });
    let arms = keyed(fields).map(|field| arm(field, false));
    let unknown = match item.deny_unknown_fields {
        Some(_) => quote!(return Err(__reader.refuse_payload_key(KEYS))),
        None => quote!(__typed::Reader::skip(__reader)?),
    };
    let slots = declare_slots(fields);
    let value = construct(&quote!(Self), fields);
    let default_checks = default::checks(item, true);
    quote! {
        #default_checks
        #slots
        let __is_quick = <__support::DirectReader<'__de> as __typed::Reader<'__de>>::IS_QUICK;
        let __is_closed = __is_quick && {
            let mut __guess = __reader.begin_payload_guess();
            #(#guesses)*
            __reader.end_payload_guess(__payload, KEYS, __guess)
        };
        if !__is_closed {
            while let Some(__index) = __reader.next_payload_field(__payload, KEYS)? {
                match __index {
                    #(#arms)*
                    _ => #unknown,
                }
            }
        }
        Ok(#value)
    }
}
