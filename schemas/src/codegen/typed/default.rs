//! Turns a default into a [`constant`], which the compiler then [`checks`] against the field's type.

use std::format;
use std::string::String;
use std::vec::Vec;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::model::{Field, Spanned, Type, carried};
use crate::escape;
use crate::spelling::{self, Bare};

/// The checked canonical text of a default, as a `Dynamic<'static>`.
pub(super) fn constant(default: &Spanned) -> TokenStream {
    let value = take_value(&mut default.text.as_str());
    quote!({
        const DEFAULT: __core::Dynamic<'static> = #value;
        DEFAULT
    })
}

/// Asserts that each default suits its field. A type that depends on parameters can be checked only inside an impl.
pub(super) fn checks(item: &Type, is_inside_impl: bool) -> TokenStream {
    let check = |field: &Field| -> Option<TokenStream> {
        let default = field
            .default
            .as_ref()
            .filter(|_| field.static_type.is_none() == is_inside_impl)?;
        let rust_type = field.static_type.as_ref().unwrap_or(&field.rust_type);
        let value = constant(default);
        let message = format!(
            "the type of `{}` cannot hold the default `{}`",
            field.name.text, default.text
        );
        let refuse = quote_spanned!(default.span=> ::core::panic!("{}", #message));
        let body =
            quote!({ if !<#rust_type as __typed::Encode>::SHAPE.accepts(&#value) { #refuse } });
        Some(if is_inside_impl {
            quote!(const #body;)
        } else {
            quote!(const _: () = #body;)
        })
    };
    let fields = item
        .field_lists()
        .into_iter()
        .flat_map(|fields| carried(fields.all()));
    fields
        .filter(|field| field.with.is_none())
        .filter_map(check)
        .collect()
}

// The text has been checked, so these only take it apart. Each moves `rest` past what it takes.

fn take(rest: &mut &str, wanted: char) -> bool {
    rest.strip_prefix(wanted)
        .map(|after| *rest = after)
        .is_some()
}

fn take_until<'a>(rest: &mut &'a str, ends: fn(u8) -> bool) -> &'a str {
    let end = rest.bytes().position(ends).unwrap_or(rest.len());
    let (taken, after) = rest.split_at(end);
    *rest = after;
    taken
}

/// Takes what follows an opening quote.
fn take_quoted(rest: &mut &str) -> String {
    let mut text = String::new();
    loop {
        text.push_str(take_until(rest, |byte| matches!(byte, b'"' | b'\\')));
        if take(rest, '"') {
            return text;
        }
        let (character, end) = escape::read(rest.as_bytes(), 0).expect("the default is canonical");
        text.push(character);
        *rest = &rest[end..];
    }
}

fn take_entry(rest: &mut &str) -> TokenStream {
    let key = if take(rest, '"') {
        take_quoted(rest)
    } else {
        take_until(rest, |byte| byte == b':').into()
    };
    take(rest, ':');
    let value = take_value(rest);
    quote!((#key, #value))
}

fn take_list(
    rest: &mut &str,
    close: char,
    take_item: fn(&mut &str) -> TokenStream,
) -> Vec<TokenStream> {
    let mut items = Vec::new();
    while !take(rest, close) {
        items.push(take_item(rest));
        take(rest, ',');
    }
    items
}

fn take_value(rest: &mut &str) -> TokenStream {
    if take(rest, '[') {
        let items = take_list(rest, ']', take_value);
        return quote!(__core::Dynamic::Array(&[#(#items),*]));
    } else if take(rest, '{') {
        let entries = take_list(rest, '}', take_entry);
        return quote!(__core::Dynamic::Map(&[#(#entries),*]));
    } else if take(rest, '"') {
        let text = take_quoted(rest);
        return quote!(__core::Dynamic::Text(#text));
    }
    let bare = take_until(rest, spelling::is_special);
    match spelling::classify(bare.as_bytes()) {
        Bare::Null => quote!(__core::Dynamic::Null),
        Bare::False => quote!(__core::Dynamic::Bool(false)),
        Bare::True => quote!(__core::Dynamic::Bool(true)),
        Bare::Number => quote!(__support::number(#bare)),
        Bare::Reference | Bare::Text => quote!(__core::Dynamic::Text(#bare)),
    }
}
