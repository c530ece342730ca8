//! What the spelling of a field's type tells. A derive sees nothing else of it, so an alias hides all.

use accp_schemas::definition::FieldType;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericArgument, PathArguments, Type};

/// The last name of a type's path, and the types among its arguments. Arrays and slices count as
/// `Vec`, a tuple is `()`, and a reference to anything but `str` is `&`.
fn parts(rust_type: &Type) -> Option<(String, Vec<&Type>)> {
    match rust_type {
        Type::Group(group) => parts(&group.elem),
        Type::Paren(paren) => parts(&paren.elem),
        Type::Reference(reference) => match parts(&reference.elem)? {
            (name, inner) if name == "str" => Some((name, inner)),
            _ => Some(("&".into(), vec![&*reference.elem])),
        },
        Type::Array(array) => Some(("Vec".into(), vec![&array.elem])),
        Type::Slice(slice) => Some(("Vec".into(), vec![&slice.elem])),
        Type::Tuple(tuple) => Some(("()".into(), tuple.elems.iter().collect())),
        Type::Path(path) => {
            let last = path.path.segments.last()?;
            let PathArguments::AngleBracketed(list) = &last.arguments else {
                return Some((last.ident.to_string(), Vec::new()));
            };
            let types = list.args.iter().filter_map(|argument| match argument {
                GenericArgument::Type(inner) => Some(inner),
                _ => None,
            });
            Some((last.ident.to_string(), types.collect()))
        }
        _ => None,
    }
}

pub(crate) fn is_option(rust_type: &Type) -> bool {
    parts(rust_type).is_some_and(|(name, _)| name == "Option")
}

/// Whether it holds a reference to anything but `str`, which no input can lend.
pub(crate) fn is_unreadable(rust_type: &Type) -> bool {
    parts(rust_type)
        .is_some_and(|(name, inner)| name == "&" || inner.into_iter().any(is_unreadable))
}

/// Its type in a definition file: `any`, unless it is spelled as one that the file format knows.
pub(crate) fn field_type(rust_type: &Type) -> FieldType {
    let Some((name, inner)) = parts(rust_type) else {
        return FieldType::Any;
    };
    match (name.as_str(), inner.as_slice()) {
        ("str" | "char" | "String", _) => FieldType::Text,
        ("Decimal", []) => FieldType::Decimal,
        ("&" | "Box" | "Cow" | "Arc" | "Rc" | "NonZero", [target]) => field_type(target),
        ("Option", [value]) => match field_type(value) {
            nullable @ FieldType::Nullable(_) => nullable,
            other => FieldType::Nullable(Box::new(other)),
        },
        ("Vec" | "VecDeque" | "BTreeSet" | "HashSet" | "FnvIndexSet", [item, ..]) => {
            FieldType::Array(Box::new(field_type(item)))
        }
        ("BTreeMap" | "LinearMap" | "FnvIndexMap" | "HashMap", [_, value, ..]) => {
            FieldType::Map(Box::new(field_type(value)))
        }
        ("usize" | "isize", []) => FieldType::Integer {
            is_signed: name == "isize",
            bits: 64,
        },
        (primitive, _) => primitive.parse().unwrap_or(FieldType::Any),
    }
}

/// If the type holds an ordered map with integer keys, the type in `support` that leads to them.
pub(crate) fn route_to_integer_keys(rust_type: &Type) -> Option<TokenStream> {
    let (name, inner) = parts(rust_type)?;
    let is_array = matches!(rust_type, Type::Array(_) | Type::Slice(_));
    match (name.as_str(), inner.as_slice()) {
        ("Option" | "Box" | "Vec", [value]) if !is_array => {
            route_to_integer_keys(value).map(|route| quote!(__support::Inside<#route>))
        }
        ("BTreeMap" | "LinearMap" | "IndexMap" | "FnvIndexMap", [key, value, ..])
            if matches!(field_type(key), FieldType::Integer { .. }) =>
        {
            let route = route_to_integer_keys(value).unwrap_or(quote!(__support::Own));
            Some(quote!(__support::ByInteger<#route>))
        }
        _ => None,
    }
}

pub(crate) fn mentions(rust_type: &impl ToTokens, name: &Ident) -> bool {
    rust_type
        .to_token_stream()
        .into_iter()
        .any(|token| match token {
            TokenTree::Ident(ident) => ident == *name,
            TokenTree::Group(group) => mentions(&group.stream(), name),
            _ => false,
        })
}

/// The same type with every lifetime `'static`.
pub(crate) fn with_static_lifetimes(tokens: TokenStream) -> TokenStream {
    let mut follows_tick = false;
    let replace = |token: TokenTree| -> TokenTree {
        let is_tick = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match (token, std::mem::replace(&mut follows_tick, is_tick)) {
            (TokenTree::Ident(ident), true) => Ident::new("static", ident.span()).into(),
            (TokenTree::Group(group), _) => {
                Group::new(group.delimiter(), with_static_lifetimes(group.stream())).into()
            }
            (other, _) => other,
        }
    };
    tokens.into_iter().map(replace).collect()
}
