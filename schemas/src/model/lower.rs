//! Turns checked definitions into a model, in [`Model::from_definitions`].

use std::boxed::Box;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::format;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::types::{
    Body, DefaultValue, Enum, Field, Message, Model, NamedType, Presence, Type, TypeId, Variant,
};
use crate::builtin::TABLES;
use crate::definition::{
    FieldDefinition, FieldType, NamedTypes, SchemaDefinition, TypeDefinition, TypeKind, Value,
    VariantDefinition, pack_all,
};
use crate::spelling::{PayloadKey, spell_key, spell_string};
use crate::{hash, packed};

impl Model {
    /// The model of definitions that a loader or a registry has checked.
    pub fn from_definitions(name: &str, definitions: &[SchemaDefinition]) -> Self {
        let mut lowering = Lowering::default();
        lowering.model.name = name.into();
        let added = definitions
            .iter()
            .filter(|definition| !is_builtin(definition));
        lowering.model.registry = pack_all(added);
        // Newer versions go first, so that they keep the plain names.
        let mut newest_first: Vec<_> = definitions.iter().enumerate().collect();
        newest_first.sort_by_key(|(_, definition)| Reverse(definition.version));
        let mut messages = BTreeMap::new();
        for (place, definition) in newest_first {
            messages.insert(place, lowering.message(definition));
        }
        lowering.model.messages = messages.into_values().collect();
        lowering.model
    }
}

fn is_builtin(definition: &SchemaDefinition) -> bool {
    (TABLES.schemas.iter()).any(|known| known.code == definition.code)
}

/// A model that is being made.
#[derive(Default)]
struct Lowering<'d> {
    model: Model,
    /// The files whose types are in the model.
    files: BTreeMap<*const NamedTypes, FileScope<'d>>,
    /// The different types that have each name.
    namesakes: BTreeMap<&'d str, Vec<TypeId>>,
    labels: BTreeSet<String>,
    /// The newest version of each code, and of each code under one name.
    newest: BTreeMap<&'d str, u32>,
    newest_named: BTreeMap<(&'d str, &'d str), u32>,
}

impl<'d> Lowering<'d> {
    fn message(&mut self, definition: &'d SchemaDefinition) -> Message {
        let SchemaDefinition { code, name, .. } = definition;
        let version = definition.version;
        let file = Arc::as_ptr(&definition.types);
        if !self.files.contains_key(&file) {
            let scope = self.add_types(&definition.types, version);
            self.files.insert(file, scope);
        }
        let fields = self.files[&file].payload_fields(&definition.fields);

        let packed = definition.packed();
        let body = packed::take_piece(&mut packed.as_str()).unwrap_or_default();
        let hash = hash::of_schema(body).map(char::from);
        let keeps_name = *self.newest_named.entry((code, name)).or_insert(version) == version;
        Message {
            label: match keeps_name {
                true => name.clone(),
                false => format!("{name}_v{version}"),
            },
            name: name.clone(),
            code: code.clone(),
            version,
            profile: definition.profile.clone(),
            doc: definition.doc.clone(),
            hash: String::from_iter(hash),
            is_newest: *self.newest.entry(code).or_insert(version) == version,
            is_builtin: is_builtin(definition),
            needs_code: fields.iter().any(|field| field.abbrev.is_some()),
            max_payload_len: self.model.max_payload_len(code, &fields),
            fields,
        }
    }

    fn add_types(&mut self, types: &'d NamedTypes, version: u32) -> FileScope<'d> {
        let mut scope = FileScope {
            types,
            ids: BTreeMap::new(),
        };
        for definition in types.iter() {
            let id = self.add_type(definition, scope.body(&definition.kind), version);
            scope.ids.insert(&definition.name, id);
        }
        scope
    }

    /// Files that define a type alike share it.
    fn add_type(&mut self, definition: &'d TypeDefinition, body: Body, version: u32) -> TypeId {
        let namesakes = self.namesakes.entry(&definition.name).or_default();
        if let Some(&same) = namesakes.iter().find(|&&id| self.model[id].body == body) {
            return same;
        }
        let id = TypeId(self.model.types.len());
        namesakes.push(id);
        let mut label = definition.name.clone();
        while !self.labels.insert(label.clone()) {
            label = format!("{label}_v{version}");
        }
        self.model.types.push(NamedType {
            label,
            doc: definition.doc.clone(),
            max_len: self.model.max_body_len(&body),
            body,
        });
        id
    }
}

/// What the names of types stand for in one file.
struct FileScope<'d> {
    types: &'d NamedTypes,
    ids: BTreeMap<&'d str, TypeId>,
}

impl FileScope<'_> {
    fn body(&self, kind: &TypeKind) -> Body {
        match kind {
            TypeKind::Record(fields) => {
                Body::Record(fields.iter().map(|field| self.field(field)).collect())
            }
            TypeKind::Enum(variants) => Body::Enum(Enum {
                variants: variants.iter().map(|value| self.variant(value)).collect(),
                catch_all: variants.iter().position(|variant| variant.is_catch_all),
            }),
        }
    }

    fn variant(&self, variant: &VariantDefinition) -> Variant {
        Variant {
            name: variant.name.clone(),
            doc: variant.doc.clone(),
            data: variant.data.as_ref().map(|data| self.lower(data)),
            spelled: match variant.data {
                Some(_) => spell_key(&variant.name),
                None => spell_string(&variant.name),
            },
        }
    }

    fn payload_fields(&self, fields: &[FieldDefinition]) -> Vec<Field> {
        let builtin = (TABLES.abbreviations.iter()).map(|pair| (&*pair.full, &*pair.short));
        let own =
            (fields.iter()).filter_map(|field| Some((&*field.name, field.abbrev.as_deref()?)));
        let short_forms: BTreeMap<&str, &str> = builtin.chain(own).collect();
        let abbreviated = |field: &FieldDefinition| {
            let name = field.name.as_str();
            let is_short_form = short_forms.values().any(|&short| short == name);
            let key = PayloadKey::new(name, short_forms.get(name).copied(), is_short_form);
            Field {
                key: key.text.into(),
                is_shadowed: key.shadowed,
                spelled_key: key.spell(),
                ..self.field(field)
            }
        };
        fields.iter().map(abbreviated).collect()
    }

    /// A field under its full name.
    fn field(&self, field: &FieldDefinition) -> Field {
        let presence = match &field.default {
            Some(text) => Presence::Default(DefaultValue {
                text: text.clone(),
                value: Value::read(text, &field.field_type, self.types)
                    .expect("the loader has checked the default"),
            }),
            None if field.may_be_left_out() => Presence::Omitted,
            None if matches!(field.field_type, FieldType::Nullable(_)) => Presence::Nullable,
            None => Presence::Required,
        };
        Field {
            name: field.name.clone(),
            doc: field.doc.clone(),
            ty: self.lower(&field.field_type),
            presence,
            abbrev: field.abbrev.clone(),
            key: field.name.clone(),
            is_shadowed: false,
            spelled_key: spell_key(&field.name),
        }
    }

    fn lower(&self, of: &FieldType) -> Type {
        let boxed = |inner: &FieldType| Box::new(self.lower(inner));
        match of {
            FieldType::Any => Type::Any,
            FieldType::Bool => Type::Bool,
            &FieldType::Integer { is_signed, bits } => Type::Integer { is_signed, bits },
            FieldType::F32 => Type::F32,
            FieldType::F64 => Type::F64,
            FieldType::Decimal => Type::Decimal,
            FieldType::Timestamp => Type::Timestamp,
            FieldType::Text | FieldType::BoundedText(_) => Type::Text(of.bound()),
            FieldType::Bytes(bound) => Type::Bytes(*bound),
            FieldType::Nullable(inner) => Type::Nullable(boxed(inner)),
            FieldType::Array(item) | FieldType::BoundedArray(item, _) => {
                Type::List(boxed(item), of.bound())
            }
            FieldType::Map(value) | FieldType::BoundedMap { value, .. } => Type::Map {
                key: of.key_bound(),
                value: boxed(value),
                entries: of.bound(),
            },
            FieldType::Named(name) => Type::Named(self.ids[name.as_str()]),
        }
    }
}
