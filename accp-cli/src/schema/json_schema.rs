//! Definitions as JSON Schema, for the validators and generators of other languages.

use std::collections::BTreeMap;

use accp_core::Codec;
use accp_host::Workspace;
use accp_host::schemas::{FieldDefinition, FieldType, SchemaDefinition};
use serde::Serialize;
use serde_json::value::RawValue;

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";

/// The keywords that are used here. Those that are `None` are left out.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonSchema<'d> {
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    dialect: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<serde_json::Value>,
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
    additional_properties: Option<Box<Self>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    properties: BTreeMap<&'d str, Self>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required: Vec<&'d str>,
    #[serde(rename = "$defs", skip_serializing_if = "BTreeMap::is_empty")]
    definitions: BTreeMap<&'d str, Self>,
}

/// A JSON Schema (2020-12) document. For one definition it describes that schema's payload, with full keys.
/// For any other number it holds each one under `$defs`, by code.
pub(super) fn document(definitions: &[SchemaDefinition]) -> anyhow::Result<String> {
    let mut document = JsonSchema::default();
    if let [only] = definitions {
        document = payload(only)?;
    } else {
        for definition in definitions {
            document
                .definitions
                .insert(&definition.code, payload(definition)?);
        }
    }
    document.dialect = Some(DIALECT);
    Ok(serde_json::to_string_pretty(&document)?)
}

fn payload(definition: &SchemaDefinition) -> anyhow::Result<JsonSchema<'_>> {
    let mut object = named("object");
    object.title = Some(&definition.name);
    object.description = definition.doc.as_deref();
    for field in &definition.fields {
        object.properties.insert(&field.name, property(field)?);
        if field.default.is_none()
            && !matches!(field.field_type, FieldType::Any | FieldType::Nullable(_))
        {
            object.required.push(&field.name);
        }
    }
    Ok(object)
}

fn property(field: &FieldDefinition) -> anyhow::Result<JsonSchema<'_>> {
    let default = field.default.as_deref().map(as_json).transpose()?;
    Ok(JsonSchema {
        description: field.doc.as_deref(),
        default,
        ..of_type(&field.field_type)
    })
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

fn of_type(field_type: &FieldType) -> JsonSchema<'static> {
    match field_type {
        FieldType::Text => named("string"),
        FieldType::Bool => named("boolean"),
        FieldType::Integer { .. } => {
            let (minimum, maximum) = field_type.integer_range().unzip();
            JsonSchema {
                minimum,
                maximum,
                ..named("integer")
            }
        }
        FieldType::F32 | FieldType::F64 | FieldType::Decimal => named("number"),
        FieldType::Nullable(inner) => {
            let mut schema = of_type(inner);
            if let Some(name) = schema.r#type.as_mut().filter(|name| name.is_string()) {
                *name = serde_json::json!([name, "null"]);
            }
            schema
        }
        FieldType::Array(item) => JsonSchema {
            items: Some(Box::new(of_type(item))),
            ..named("array")
        },
        FieldType::Map(item) => JsonSchema {
            additional_properties: Some(Box::new(of_type(item))),
            ..named("object")
        },
        _ => JsonSchema::default(),
    }
}
