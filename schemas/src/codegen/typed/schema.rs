//! Emits `AccpSchema`, from [`schema_impl`]: the schema in its three forms, and the payload's writer.

use std::format;

use proc_macro2::TokenStream;
use quote::quote;

use super::keys::{Entry, payload_entries, short_forms};
use super::model::{Field, Type, pattern};
use super::write::{entries_bound, write_entry, write_value};
use super::{BUILTIN, default};
use crate::definition::SchemaDefinition;

pub(super) fn schema_impl(
    item: &Type,
    fields: &[Field],
    definition: Option<&SchemaDefinition>,
) -> TokenStream {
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
    let bound = entries_bound(&entries);
    let needs_code = short_forms(fields).next().is_some();
    let bind = pattern(&quote!(Self), fields);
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
                Ok(())
            }
        }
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
