//! A model as JSON Schema, for the validators and generators of other languages.

use std::collections::BTreeMap;

use accp_core::Codec;
use accp_host::Workspace;
use accp_schemas::definition::FieldType;
use accp_schemas::generate::names::{Case, identifier};
use accp_schemas::model::{Body, Enum, Field, Message, Model, Presence, Type, TypeId};
use serde::Serialize;
use serde_json::value::RawValue;

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";

/// The keywords that are used here. Those that are `None` are left out.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonSchema<'d> {
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    dialect: Option<&'static str>,
    #[serde(rename = "$ref", skip_serializing_if = "Option::is_none")]
    reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#const: Option<&'d str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    r#enum: Vec<&'d str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    any_of: Vec<Self>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    one_of: Vec<Self>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content_encoding: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_length: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_items: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_properties: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    property_names: Option<Box<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimum: Option<i128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    maximum: Option<u128>,
    /// Raw, so that a number keeps its spelling.
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Box<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_properties: Option<OtherKeys<'d>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    properties: BTreeMap<&'d str, Self>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required: Vec<&'d str>,
    #[serde(rename = "$defs", skip_serializing_if = "BTreeMap::is_empty")]
    definitions: BTreeMap<String, Self>,
}

/// What an object says of the keys that it does not list.
#[derive(Serialize)]
#[serde(untagged)]
enum OtherKeys<'d> {
    AreAllowed(bool),
    Hold(Box<JsonSchema<'d>>),
}

/// A JSON Schema (2020-12) document. For one message it describes that payload, with full keys. For any
/// other number it holds each one under `$defs`, by code. Records and enums stand there by name.
pub(super) fn document(model: &Model) -> anyhow::Result<String> {
    let mut export = Export {
        model,
        keys: BTreeMap::new(),
        definitions: BTreeMap::new(),
    };
    let mut document = JsonSchema::default();
    if let [only] = &model.messages[..] {
        document = export.payload(only)?;
    } else {
        // The codes take their keys before any type can.
        let keys: Vec<String> = (model.messages.iter())
            .map(|message| match message.is_newest {
                true => export.reserve(&message.code),
                false => export.reserve(&format!("{}_v{}", message.code, message.version)),
            })
            .collect();
        for (key, message) in keys.into_iter().zip(&model.messages) {
            let payload = export.payload(message)?;
            export.definitions.insert(key, payload);
        }
    }
    document.dialect = Some(DIALECT);
    document.definitions = export.definitions;
    Ok(serde_json::to_string_pretty(&document)?)
}

/// The records and enums that have been met so far.
struct Export<'d> {
    model: &'d Model,
    keys: BTreeMap<TypeId, String>,
    definitions: BTreeMap<String, JsonSchema<'d>>,
}

impl<'d> Export<'d> {
    /// Takes a free key of `$defs` that needs no escapes in a reference.
    fn reserve(&mut self, name: &str) -> String {
        let mut key = match name.is_ascii() {
            true => name.into(),
            false => identifier(name, Case::Snake),
        };
        while self.definitions.contains_key(&key) {
            key.push('_');
        }
        self.definitions.insert(key.clone(), JsonSchema::default());
        key
    }

    fn payload(&mut self, message: &'d Message) -> anyhow::Result<JsonSchema<'d>> {
        Ok(JsonSchema {
            title: Some(&message.name),
            description: message.doc.as_deref(),
            ..self.object(&message.fields)?
        })
    }

    fn object(&mut self, fields: &'d [Field]) -> anyhow::Result<JsonSchema<'d>> {
        let mut object = named("object");
        for field in fields {
            let mut property = self.of_type(&field.ty)?;
            property.description = field.doc.as_deref();
            match &field.presence {
                Presence::Required => object.required.push(&field.name),
                Presence::Default(default) => property.default = Some(as_json(&default.text)?),
                Presence::Nullable | Presence::Omitted => {}
            }
            object.properties.insert(&field.name, property);
        }
        Ok(object)
    }

    fn of_type(&mut self, ty: &'d Type) -> anyhow::Result<JsonSchema<'d>> {
        Ok(match ty {
            Type::Any => JsonSchema::default(),
            Type::Bool => named("boolean"),
            &Type::Integer { is_signed, bits } => {
                let (minimum, maximum) = FieldType::Integer { is_signed, bits }
                    .integer_range()
                    .unzip();
                JsonSchema {
                    minimum,
                    maximum,
                    ..named("integer")
                }
            }
            Type::F32 | Type::F64 | Type::Decimal => named("number"),
            Type::Timestamp => JsonSchema {
                format: Some("date-time"),
                ..named("string")
            },
            Type::Text(bound) => text(*bound),
            Type::Bytes(bound) => JsonSchema {
                content_encoding: Some("base64"),
                ..text(bound.map(|bytes| bytes.div_ceil(3) * 4))
            },
            Type::Nullable(inner) => or_null(self.of_type(inner)?),
            Type::List(item, bound) => JsonSchema {
                items: Some(Box::new(self.of_type(item)?)),
                max_items: *bound,
                ..named("array")
            },
            Type::Map {
                key,
                value,
                entries,
            } => JsonSchema {
                additional_properties: Some(OtherKeys::Hold(Box::new(self.of_type(value)?))),
                property_names: key.map(|most| Box::new(text(Some(most)))),
                max_properties: *entries,
                ..named("object")
            },
            Type::Named(id) => JsonSchema {
                reference: Some(format!("#/$defs/{}", self.define(*id)?)),
                ..JsonSchema::default()
            },
        })
    }

    /// Puts a record or an enum under `$defs`, unless it is there, and returns its key.
    fn define(&mut self, id: TypeId) -> anyhow::Result<&str> {
        if !self.keys.contains_key(&id) {
            let named = &self.model[id];
            let mut schema = match &named.body {
                Body::Record(fields) => self.object(fields)?,
                Body::Enum(choice) => self.choice(choice)?,
            };
            schema.description = named.doc.as_deref();
            let key = self.reserve(&named.label);
            self.definitions.insert(key.clone(), schema);
            self.keys.insert(id, key);
        }
        Ok(&self.keys[&id])
    }

    fn choice(&mut self, choice: &'d Enum) -> anyhow::Result<JsonSchema<'d>> {
        if !choice.has_data() {
            return Ok(JsonSchema {
                r#enum: choice
                    .variants
                    .iter()
                    .map(|variant| &*variant.name)
                    .collect(),
                ..named("string")
            });
        }
        let mut schema = JsonSchema::default();
        for variant in &choice.variants {
            let mut alternative = match &variant.data {
                None => JsonSchema {
                    r#const: Some(&variant.name),
                    ..JsonSchema::default()
                },
                Some(data) => JsonSchema {
                    properties: [(&*variant.name, self.of_type(data)?)].into(),
                    required: vec![&variant.name],
                    additional_properties: Some(OtherKeys::AreAllowed(false)),
                    ..named("object")
                },
            };
            alternative.description = variant.doc.as_deref();
            schema.one_of.push(alternative);
        }
        Ok(schema)
    }
}

fn as_json(canonical: &str) -> anyhow::Result<Box<RawValue>> {
    // Inside an array, text that starts with `@` is not taken for a frame.
    let array = format!("[{canonical}]");
    let mut workspace = Workspace::new();
    let json = workspace.value_to_json(&Codec::new(), array.as_bytes())?;
    let [item]: [Box<RawValue>; 1] = serde_json::from_str(json)?;
    Ok(item)
}

fn named(name: &str) -> JsonSchema<'static> {
    JsonSchema {
        r#type: Some(name.into()),
        ..JsonSchema::default()
    }
}

fn text(max_length: Option<u32>) -> JsonSchema<'static> {
    JsonSchema {
        max_length,
        ..named("string")
    }
}

fn or_null(mut schema: JsonSchema<'_>) -> JsonSchema<'_> {
    if schema.reference.is_some() {
        return JsonSchema {
            any_of: vec![schema, named("null")],
            ..JsonSchema::default()
        };
    }
    if let Some(name) = &mut schema.r#type {
        *name = serde_json::json!([name, "null"]);
    }
    schema
}
