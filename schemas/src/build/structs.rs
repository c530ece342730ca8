//! Emits a schema as a struct that carries the derive.

use std::string::String;
use std::vec::Vec;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::names::Names;
use crate::definition::{DefinitionError, FieldDefinition, FieldType, File, SchemaDefinition};

/// One generated struct.
pub(super) struct Item {
    pub(super) code: TokenStream,
    pub(super) needs: Needs,
}

/// What the types of a struct's fields ask of it.
#[derive(Default)]
pub(super) struct Needs {
    pub(super) heap: bool,
    lifetime: bool,
}

/// A schema with a built-in code gets its defaults from the derive, which knows them.
pub(super) fn emit(
    file: File<'_>,
    definition: &SchemaDefinition,
    is_builtin: bool,
    types: &mut Names,
) -> Result<Item, DefinitionError> {
    let SchemaDefinition {
        code,
        name,
        profile,
        ..
    } = definition;
    let ident = types
        .for_type(name)
        .map_err(|cause| definition.error(file, None, cause))?;
    let mut names = Names::default();
    let mut needs = Needs::default();
    let mut fields = Vec::new();
    for field in &definition.fields {
        let ident = names
            .for_field(&field.name)
            .map_err(|cause| definition.error(file, Some(&field.name), cause))?;
        fields.push(member(field, &ident, is_builtin, &mut needs));
    }
    let doc = definition.doc.as_deref().map(documentation);
    let version = Literal::u32_unsuffixed(definition.version);
    let lifetime = needs.lifetime.then(|| quote!(<'a>));
    let code = quote! {
        #doc
        #[derive(Clone, Debug, PartialEq, ::accp_core::AccpSchema)]
        #[accp(code = #code, name = #name, version = #version, profile = #profile)]
        #[allow(dead_code, missing_docs)]
        pub struct #ident #lifetime { #(#fields),* }
    };
    Ok(Item { code, needs })
}

fn member(
    field: &FieldDefinition,
    ident: &Ident,
    is_builtin: bool,
    needs: &mut Needs,
) -> TokenStream {
    // Nothing is known of such a field, not even that it is there.
    let is_open = field.field_type == FieldType::Any && field.default.is_none();
    let mut rust = rust_type(&field.field_type, needs);
    if is_open {
        rust = quote!(::core::option::Option<#rust>);
    }
    let name = &field.name;
    let doc = field.doc.as_deref().map(documentation);
    let abbrev = field
        .abbrev
        .as_ref()
        .map(|abbrev| quote!(, abbrev = #abbrev));
    let default = field
        .default
        .as_ref()
        .filter(|_| !is_builtin)
        .map(|text| quote!(, default_accp = #text));
    let omit_none = (field.omit_none || is_open).then(|| quote!(, omit_none));
    quote!(#doc #[accp(rename = #name #abbrev #default #omit_none)] pub #ident: #rust)
}

fn rust_type(field_type: &FieldType, needs: &mut Needs) -> TokenStream {
    needs.lifetime |= matches!(
        field_type,
        FieldType::Any | FieldType::Text | FieldType::Map(_)
    );
    needs.heap |= matches!(field_type, FieldType::Array(_) | FieldType::Map(_));
    let item = match field_type {
        FieldType::Nullable(item) | FieldType::Array(item) | FieldType::Map(item) => {
            Some(rust_type(item, needs))
        }
        _ => None,
    };
    match field_type {
        FieldType::Any => quote!(::accp_core::typed::Any<'a>),
        FieldType::Text => quote!(&'a str),
        FieldType::Decimal => quote!(::accp_core::typed::Decimal),
        FieldType::Nullable(_) => quote!(::core::option::Option<#item>),
        FieldType::Array(_) => quote!(accp_alloc::vec::Vec<#item>),
        FieldType::Map(_) => quote!(accp_alloc::collections::BTreeMap<&'a str, #item>),
        FieldType::Bool | FieldType::Integer { .. } | FieldType::F32 | FieldType::F64 => {
            format_ident!("{}", std::format!("{field_type}")).into_token_stream()
        }
    }
}

/// One line with Markdown's marks escaped, so that a file's words never become a link, HTML or a doc test.
fn documentation(text: &str) -> TokenStream {
    let mut line = String::new();
    let words: Vec<&str> = text.split_whitespace().collect();
    for character in words.join(" ").chars() {
        line.extend(matches!(character, '\\' | '`' | '~' | '[' | ']' | '<' | '*').then_some('\\'));
        line.push(character);
    }
    quote!(#[doc = #line])
}
