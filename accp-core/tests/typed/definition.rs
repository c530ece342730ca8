//! A derived type's definition loads, and then means the same.

use std::collections::BTreeMap;

use accp_core::typed::Decimal;
use accp_core::{AccpSchema, Codec, RegistryBuffer};
use accp_schemas::definition::{File, SchemaDefinition, load_schemas};

use crate::agreement::Everything;
use crate::{common, encoded};

fn loaded<T: AccpSchema>() -> SchemaDefinition {
    let [definition] = load_schemas(
        File {
            name: "derived",
            text: T::DEFINITION,
        },
        |_| false,
    )
    .unwrap()
    .try_into()
    .unwrap();
    let (mut from_file, mut from_entry) =
        (RegistryBuffer::<512>::new(), RegistryBuffer::<512>::new());
    definition
        .with_schema(|schema| from_file.register(schema))
        .unwrap();
    from_entry.register(&T::SCHEMA.unwrap()).unwrap();
    assert_eq!(
        [from_file.registry().hash(), from_entry.registry().hash()],
        [T::REGISTRY.hash(); 2]
    );
    definition
}

/// A bill.
#[derive(AccpSchema)]
#[accp(code = "IV", version = 3, profile = "transaction")]
struct InvoiceDraft<'a> {
    /// Who pays.
    #[accp(abbrev = "cu", default = "walk \"in\"")]
    customer: &'a str,
    #[accp(default = 0.00)]
    total: Decimal,
    #[accp(default = [1, 2.50])]
    rates: Vec<f64>,
    #[accp(omit_none)]
    counts: Option<BTreeMap<String, u16>>,
    #[accp(default = 100)]
    limit: Decimal,
}

#[test]
fn the_definition_holds_the_schema_and_the_types() {
    let definition = loaded::<InvoiceDraft>();
    assert_eq!(
        (&*definition.name, definition.version, &*definition.profile),
        ("invoice_draft", 3, "transaction")
    );
    assert_eq!(
        (
            definition.doc.as_deref(),
            definition.fields[0].doc.as_deref()
        ),
        (Some("A bill."), Some("Who pays."))
    );
    let types: Vec<String> = definition
        .fields
        .iter()
        .map(|field| field.field_type.to_string())
        .collect();
    assert_eq!(types, ["text", "decimal", "[f64]", "{u16}?", "decimal"]);
    assert_eq!(loaded::<Everything>().fields.len(), 14);
}

#[test]
fn a_peer_that_loads_it_restores_the_defaults() {
    let mut peer = RegistryBuffer::<512>::new();
    loaded::<InvoiceDraft>()
        .with_schema(|schema| peer.register(schema))
        .unwrap();
    let (total, limit) = (Decimal::new(0, 2), Decimal::new(100, 0));
    let text = encoded(&InvoiceDraft {
        customer: "Ann",
        total,
        rates: vec![1.0, 2.5],
        counts: None,
        limit,
    });
    assert_eq!(text, "@a>req:op{cu:Ann|schema:IV}");
    let json = common::decode(Codec::new().with_registry(peer.registry()), text).unwrap();
    assert!(
        json.ends_with(r#"{"customer":"Ann","limit":100,"rates":[1.0,2.5],"total":0.00}}"#),
        "{json}"
    );
}
