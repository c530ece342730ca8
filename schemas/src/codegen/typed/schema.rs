//! Emits `AccpSchema`, from [`schema_impl`]: the schema in its three forms, and the payload's writer.

use std::format;

use proc_macro2::TokenStream;
use quote::quote;

use super::keys::{Entry, payload_entries, short_forms};
use super::model::{Body, Type, flattened, pattern};
use super::write::{entries_bound, parts_bound, unless_kept_back, write_entry, write_value};
use super::{BUILTIN, default};
use crate::definition::SchemaDefinition;

pub(super) fn schema_impl(item: &Type, definition: Option<&SchemaDefinition>) -> TokenStream {
    let fields = item.own_fields();
    let head = item.impl_head(&quote!(__typed::AccpSchema), &quote!(__typed::Encode), None);
    let entries = payload_entries(
        fields,
        definition.map(|definition| definition.code.as_str()),
    );
    let schema = definition.map_or(quote!(None), registry_entry);
    let toml = definition
        .map(SchemaDefinition::to_toml)
        .unwrap_or_default();
    let own = definition.filter(|definition| !BUILTIN.schemas.contains(definition));
    let added = own.map(SchemaDefinition::packed).unwrap_or_default();
    let own_bound = entries_bound(&entries);
    let (bind, parts_bound) = match item.body {
        Body::Struct(_) => (pattern(&quote!(Self), fields), parts_bound(fields)),
        Body::Enum(_) => (quote!(_), quote!(<Self as __typed::Encode>::MAX_LEN)),
    };
    // In a payload a key may gain two quotes, which cannot double its entry.
    let bound = quote!(__support::sum(0, &[#own_bound, #parts_bound, #parts_bound]));
    let merges = item.is_composite().then(|| write_payload_parts(item));
    let needs_code = short_forms(fields).next().is_some();
    let default_checks = default::checks(item, true);
    let writes = entries
        .iter()
        .map(|entry| write_payload_entry(entry, definition.is_some()));
    quote! {
        #head {
            const SCHEMA: ::core::option::Option<__core::Schema<'static>> = #schema;
            const REGISTRY: __core::Registry<'static> = __core::Registry::from_packed(#added);
            const DEFINITION: &'static str = #toml;
            const PAYLOAD_BOUND: ::core::option::Option<usize> = #bound;
            const NEEDS_CODE: bool = #needs_code;

            #[inline]
            fn write_payload(
                &self,
                __writer: &mut __support::DirectWriter<'_>,
                __map: &mut __support::Open,
            ) -> ::core::result::Result<(), __typed::Stop> {
                #default_checks
                let #bind = self;
                #(#writes)*
                #merges
                Ok(())
            }
        }
    }
}

/// Adds the entries whose keys are known only at run time, and then puts all in order.
fn write_payload_parts(item: &Type) -> TokenStream {
    let fields = item.own_fields();
    let pairs = short_forms(fields).map(|(short, full)| quote!((#short, #full)));
    let merge = |value: TokenStream| quote!(__support::flatten_into_payload(__writer, __map, __short_forms, |__writer| #value)?;);
    let parts = match item.body {
        Body::Struct(_) => flattened(fields)
            .map(|field| unless_kept_back(field, merge(write_value(field))))
            .collect(),
        Body::Enum(_) => merge(quote!(__typed::Encode::write_to(self, __writer))),
    };
    quote! {
        let __short_forms = &[#(#pairs),*];
        #parts
        __writer.sort_payload(*__map)?;
    }
}

fn registry_entry(definition: &SchemaDefinition) -> TokenStream {
    let code = &definition.code;
    let fields = definition.fields.iter().map(|field| {
        let name = &field.name;
        let abbrev = field.abbrev.iter();
        let default = field.default.iter();
        quote!(__core::Field::new(#name) #(.with_abbrev(#abbrev))* #(.with_default(#default))*)
    });
    quote!(Some(__core::Schema::new(#code, &[#(#fields),*])))
}

/// A default is left out only under a schema, from which any reader can put it back.
fn write_payload_entry(entry: &Entry<'_>, has_code: bool) -> TokenStream {
    let spelled = format!("|{}", entry.spelled);
    let Some(field) = entry.field else {
        return quote!(__typed::Writer::spelled_key(__writer, __map, "", #spelled););
    };
    let Some(default) = field.default.as_ref().filter(|_| has_code) else {
        return write_entry(field, &spelled);
    };
    let name = &field.name.text;
    let text = &default.text;
    let binding = field.binding();
    let constant = default::constant(default);
    let value = write_value(field);
    let is_default = field.as_encode().map_or(
        quote!(None),
        |encode| quote!(#encode::equals_default(#binding, &#constant)),
    );
    quote! {
        __writer
            .unless_default(__map, (#spelled, #text), #is_default, |__writer| #value)
            .map_err(|__stop| __typed::Writer::blame(__writer, __stop, #name))?;
    }
}
