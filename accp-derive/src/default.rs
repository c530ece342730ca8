//! Reads a default, written as TOML writes values, into canonical text.

use std::collections::BTreeMap;

use accp_schemas::codegen::typed::{spell_key, spell_string};
use syn::ext::IdentExt;
use syn::parse::{ParseBuffer, ParseStream};
use syn::{Ident, Lit, LitStr, Token, braced, bracketed, token};

const EXPECTED: &str = "expected text in quotes, a number, `true`, `false`, `[…]` or `{ key = value }`";

pub(crate) fn canonical(input: ParseStream<'_>) -> syn::Result<String> {
    let inside: ParseBuffer<'_>;
    if input.peek(token::Bracket) {
        bracketed!(inside in input);
        let items: Vec<String> = inside.parse_terminated(canonical, Token![,])?.into_iter().collect();
        return Ok(format!("[{}]", items.join(",")));
    } else if input.peek(token::Brace) {
        braced!(inside in input);
        return map(&inside);
    }
    match input.parse::<Lit>().map_err(|error| syn::Error::new(error.span(), EXPECTED))? {
        Lit::Str(text) => Ok(spell_string(&text.value())),
        Lit::Char(character) => Ok(spell_string(&character.value().to_string())),
        Lit::Bool(boolean) => Ok(boolean.value.to_string()),
        Lit::Int(integer) => Ok(integer.base10_digits().into()),
        // It keeps its spelling, since `0.00` and `0.0` are different decimals.
        Lit::Float(float) => Ok(float.base10_digits().into()),
        other => Err(syn::Error::new(other.span(), EXPECTED)),
    }
}

fn map(inside: ParseStream<'_>) -> syn::Result<String> {
    let mut entries: BTreeMap<String, String> = BTreeMap::new();
    for (key, value) in inside.parse_terminated(entry, Token![,])? {
        if entries.insert(key.value(), value).is_some() {
            return Err(syn::Error::new(key.span(), "this key stands twice"));
        }
    }
    let entries: Vec<String> = entries.iter().map(|(key, value)| format!("{}:{value}", spell_key(key))).collect();
    Ok(format!("{{{}}}", entries.join(",")))
}

fn entry(input: ParseStream<'_>) -> syn::Result<(LitStr, String)> {
    let key: LitStr = if input.peek(LitStr) {
        input.parse()?
    } else {
        Ident::parse_any(input).map(|ident| LitStr::new(&ident.unraw().to_string(), ident.span()))?
    };
    input.parse::<Token![=]>()?;
    Ok((key, canonical(input)?))
}
