//! Lets a field hold `Cow<'static, str>` and still be read from input that does not live so long.
//!
//! A `Cow` borrows from the input, and no impl can do otherwise for one lifetime alone. So the
//! field is read with the input's lifetime in that place, and each text is then made its own.
//! [`of`] works out both from the spelling of the field's type.

use accp_schemas::codegen::typed::model::Owning;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, Lifetime, PathArguments, Type, TypePath};

/// How to read a field of this type, if it holds such a `Cow`.
pub(crate) fn of(rust_type: &Type) -> Option<Owning> {
    let mut borrowed_type = rust_type.clone();
    let conversion = borrow(&mut borrowed_type)?;
    Some(Owning {
        borrowed_type: borrowed_type.into_token_stream(),
        conversion,
    })
}

/// Has each such `Cow` in the type borrow from the input. If there was one, it returns the
/// expression that turns `__value` back into the type as it was.
fn borrow(rust_type: &mut Type) -> Option<TokenStream> {
    match rust_type {
        Type::Group(group) => borrow(&mut group.elem),
        Type::Paren(paren) => borrow(&mut paren.elem),
        Type::Array(array) => {
            borrow(&mut array.elem).map(|item| quote!(__value.map(|__value| #item)))
        }
        Type::Tuple(tuple) => borrow_in_tuple(tuple.elems.iter_mut()),
        Type::Path(path) => borrow_in_path(path),
        _ => None,
    }
}

fn borrow_in_path(path: &mut TypePath) -> Option<TokenStream> {
    let own_type = path.to_token_stream();
    let last = path.path.segments.last_mut()?;
    let PathArguments::AngleBracketed(list) = &mut last.arguments else {
        return None;
    };
    if last.ident == "Cow"
        && let Some(GenericArgument::Lifetime(lifetime)) = list.args.first_mut()
        && lifetime.ident == "static"
    {
        *lifetime = Lifetime::new("'__de", Span::call_site());
        return Some(quote!(__support::owned_text(__value)));
    }
    let mut inner = list.args.iter_mut().filter_map(|argument| match argument {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    });
    let collect = |item: TokenStream| {
        quote! {
            <#own_type as ::core::iter::FromIterator<_>>::from_iter(__value.into_iter().map(|__value| #item))
        }
    };
    match last.ident.to_string().as_str() {
        "Option" => borrow(inner.next()?).map(|item| quote!(__value.map(|__value| #item))),
        "Box" => borrow(inner.next()?)
            .map(|item| quote!(<#own_type>::new({ let __value = *__value; #item }))),
        "Vec" | "VecDeque" | "BTreeSet" | "HashSet" => borrow(inner.next()?).map(collect),
        "BTreeMap" | "LinearMap" | "IndexMap" | "FnvIndexMap" | "HashMap" => {
            borrow_in_tuple(inner.take(2)).map(collect)
        }
        _ => None,
    }
}

fn borrow_in_tuple<'a>(items: impl Iterator<Item = &'a mut Type>) -> Option<TokenStream> {
    let conversions: Vec<Option<TokenStream>> = items.map(borrow).collect();
    if conversions.iter().all(Option::is_none) {
        return None;
    }
    let names: Vec<_> = (0..conversions.len())
        .map(|index| format_ident!("__item{index}"))
        .collect();
    let conversions = conversions
        .into_iter()
        .map(|conversion| conversion.unwrap_or(quote!(__value)));
    Some(quote!({
        let (#(#names,)*) = __value;
        (#({ let __value = #names; #conversions },)*)
    }))
}
