//! Reads a default, written as TOML writes values, into its [`canonical`] text.

use std::collections::BTreeMap;

use accp_schemas::definition::FieldType;
use accp_schemas::spelling::{FloatBuffer, spell_key, spell_string};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Lit, LitStr, Token, braced, bracketed, token};

const EXPECTED: &str =
    "expected text in quotes, a number, `true`, `false`, `[…]` or `{ key = value }`";

/// `field_type` decides how numbers are spelled, since only a default that is spelled as the field is can be left out.
pub(crate) fn canonical(input: ParseStream<'_>, field_type: &FieldType) -> syn::Result<String> {
    let item_type = match field_type {
        FieldType::Nullable(inner) => return canonical(input, inner),
        FieldType::Array(item) | FieldType::Map(item) => item,
        _ => &FieldType::Any,
    };
    let inside;
    if input.peek(token::Bracket) {
        bracketed!(inside in input);
        let items = list(&inside, |input| canonical(input, item_type))?;
        return Ok(format!("[{}]", items.join(",")));
    } else if input.peek(token::Brace) {
        braced!(inside in input);
        return map(&inside, item_type);
    }
    let reword = |error: syn::Error| syn::Error::new(error.span(), EXPECTED);
    match input.parse().map_err(reword)? {
        Lit::Str(text) => Ok(spell_string(&text.value())),
        Lit::Char(character) => Ok(spell_string(&character.value().to_string())),
        Lit::Bool(boolean) => Ok(boolean.value.to_string()),
        Lit::Int(integer) => Ok(number(integer.base10_digits(), field_type)),
        Lit::Float(float) => Ok(number(float.base10_digits(), field_type)),
        other => Err(syn::Error::new(other.span(), EXPECTED)),
    }
}

/// Other types keep the spelling, since `0.00` and `0.0` are different decimals.
fn number(digits: &str, field_type: &FieldType) -> String {
    let mut buffer = FloatBuffer::default();
    let respelled = match field_type {
        FieldType::F32 => digits
            .parse()
            .ok()
            .and_then(|value| buffer.spell_f32(value)),
        FieldType::F64 => digits
            .parse()
            .ok()
            .and_then(|value| buffer.spell_f64(value)),
        _ => None,
    };
    respelled.unwrap_or(digits).into()
}

fn list<T>(
    inside: ParseStream<'_>,
    item: impl Fn(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let mut items = Vec::new();
    while !inside.is_empty() {
        items.push(item(inside)?);
        if !inside.is_empty() {
            inside.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}

fn map(inside: ParseStream<'_>, item_type: &FieldType) -> syn::Result<String> {
    let mut entries = BTreeMap::new();
    for (key, value) in list(inside, |input| entry(input, item_type))? {
        if entries.insert(key.value(), value).is_some() {
            return Err(syn::Error::new(key.span(), "this key stands twice"));
        }
    }
    let entries: Vec<String> = entries
        .iter()
        .map(|(key, value)| format!("{}:{value}", spell_key(key)))
        .collect();
    Ok(format!("{{{}}}", entries.join(",")))
}

fn entry(input: ParseStream<'_>, item_type: &FieldType) -> syn::Result<(LitStr, String)> {
    let key: LitStr = if input.peek(LitStr) {
        input.parse()?
    } else {
        Ident::parse_any(input)
            .map(|ident| LitStr::new(&ident.unraw().to_string(), ident.span()))?
    };
    input.parse::<Token![=]>()?;
    Ok((key, canonical(input, item_type)?))
}
