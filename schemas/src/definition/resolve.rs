//! Checks a file's records and enums, and orders them. [`Resolver::new`] does so, and then
//! [`Resolver::field`] reads the fields of its schemas.

use std::collections::{BTreeMap, BTreeSet};
use std::format;
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use super::entries::{Contents, EnumEntry, FieldEntry, RecordEntry, VariantEntry};
use super::field_type::is_type_name;
use super::{
    BadFieldType, DefinitionError, FieldDefinition, FieldType, File, NamedTypes, TypeDefinition,
    TypeKind, VariantDefinition,
};
use crate::canonical::MAX_DEFAULT_DEPTH;
use crate::{MAX_PAYLOAD_FIELDS, Problem};

const NEEDS_FORMAT_2: &str = "needs `format = 2` at the top of the file";
const TOO_DEEP: &str = "a type nests at most 16 lists, maps, records and enums with data";
const TYPES_OF_FORMAT_2: &str = "a type is text, bytes, timestamp, bool, u8 to u128, i8 to i128, \
    f32, f64, decimal, any, or a record or an enum of this file, or else T?, [T] or {T}, \
    at most 16 deep. Bounds are 1 to 16777215, as in text<8>, bytes<8>, [T]<8> and {text<8>:T}<8>";

#[derive(Clone, Copy)]
enum Entry<'a> {
    Record(&'a RecordEntry),
    Enum(&'a EnumEntry),
}

impl<'a> Entry<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Record(record) => &record.name,
            Self::Enum(choice) => &choice.name,
        }
    }

    /// How an error calls it.
    fn place(self) -> String {
        match self {
            Self::Record(record) => format!("record `{}`", record.name),
            Self::Enum(choice) => format!("enum `{}`", choice.name),
        }
    }
}

/// The types of one file.
pub(super) struct Resolver<'a> {
    file: File<'a>,
    format: u32,
    entries: BTreeMap<&'a str, Entry<'a>>,
    /// The types that are being read, each of which holds the next.
    open: Vec<&'a str>,
    /// How many containers nest in each type that has been read.
    depths: BTreeMap<&'a str, usize>,
    pub(super) types: Arc<NamedTypes>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        file: File<'a>,
        format: u32,
        contents: &'a Contents,
    ) -> Result<Self, DefinitionError> {
        let mut resolver = Self {
            file,
            format,
            entries: BTreeMap::new(),
            open: Vec::new(),
            depths: BTreeMap::new(),
            types: Arc::default(),
        };
        let enums = contents.enums.iter().map(Entry::Enum);
        let entries = enums.chain(contents.records.iter().map(Entry::Record));
        for entry in entries.clone() {
            let cause = if format == 1 {
                format!("it {NEEDS_FORMAT_2}")
            } else if !is_type_name(entry.name()) {
                "a type's name is letters, digits, `_` and `-`, and not that of a built-in type"
                    .into()
            } else if resolver.entries.insert(entry.name(), entry).is_some() {
                "another record or enum has this name".into()
            } else {
                continue;
            };
            return Err(file.error(entry.place(), cause));
        }
        for entry in entries {
            resolver.define(entry)?;
        }
        Ok(resolver)
    }

    /// Reads a field of the schema or record that errors call `owner`.
    pub(super) fn field(
        &mut self,
        owner: &str,
        entry: &FieldEntry,
    ) -> Result<FieldDefinition, DefinitionError> {
        let place = format!("{owner}, field `{}`", entry.name);
        let field_type = self.field_type(&place, entry.r#type.as_deref().unwrap_or("any"))?;
        (entry.to_definition(field_type, &self.types))
            .map_err(|cause| self.file.error(place, cause))
    }

    /// Parses a type, and defines the record or enum that it names.
    fn field_type(&mut self, place: &str, text: &str) -> Result<FieldType, DefinitionError> {
        let file = self.file;
        let not_a_type = |rule: &str| file.error(place, format!("`{text}` is not a type: {rule}"));
        let rule = match self.format {
            1 => BadFieldType.to_string(),
            _ => TYPES_OF_FORMAT_2.into(),
        };
        let field_type = FieldType::parse(text).ok_or_else(|| not_a_type(&rule))?;
        if let FieldType::Named(name) = field_type.innermost() {
            let entry = *(self.entries.get(name.as_str())).ok_or_else(|| not_a_type(&rule))?;
            if self.open.contains(&entry.name()) {
                let cause = format!("`{name}` would hold itself: use `any` for a tree");
                return Err(file.error(place, cause));
            } else if self.open.len() > MAX_DEFAULT_DEPTH {
                return Err(file.error(place, TOO_DEEP));
            }
            self.define(entry)?;
        }
        if self.format == 1 && field_type.needs_format_2() {
            return Err(file.error(place, format!("the type `{text}` {NEEDS_FORMAT_2}")));
        } else if self.depth(&field_type) > MAX_DEFAULT_DEPTH {
            return Err(file.error(place, TOO_DEEP));
        }
        Ok(field_type)
    }

    fn depth(&self, field_type: &FieldType) -> usize {
        match (field_type, field_type.inner()) {
            (FieldType::Named(name), _) => self.depths[name.as_str()],
            (FieldType::Nullable(inner), _) => self.depth(inner),
            (_, Some(item)) => 1 + self.depth(item),
            (_, None) => 0,
        }
    }

    /// The depth of a record or an enum that holds these types.
    fn depth_around<'t>(&self, held: impl Iterator<Item = &'t FieldType>) -> usize {
        held.map(|held| 1 + self.depth(held)).max().unwrap_or(0)
    }

    fn define(&mut self, entry: Entry<'a>) -> Result<(), DefinitionError> {
        if self.depths.contains_key(entry.name()) {
            return Ok(());
        }
        self.open.push(entry.name());
        let (doc, kind, depth) = match entry {
            Entry::Record(record) => {
                let fields = self.fields(&entry.place(), record)?;
                let depth = self.depth_around(fields.iter().map(|field| &field.field_type));
                (&record.doc, TypeKind::Record(fields), depth)
            }
            Entry::Enum(choice) => {
                let variants = self.variants(&entry.place(), choice)?;
                let depth = self.depth_around(variants.iter().flat_map(|variant| &variant.data));
                (&choice.doc, TypeKind::Enum(variants), depth)
            }
        };
        self.open.pop();
        self.depths.insert(entry.name(), depth);
        Arc::make_mut(&mut self.types).push(TypeDefinition {
            name: entry.name().into(),
            doc: doc.clone(),
            kind,
        });
        Ok(())
    }

    fn fields(
        &mut self,
        owner: &str,
        record: &RecordEntry,
    ) -> Result<Vec<FieldDefinition>, DefinitionError> {
        if !(1..MAX_PAYLOAD_FIELDS).contains(&record.fields.len()) {
            return Err(self.file.error(owner, "a record has 1 to 1,023 fields"));
        }
        let mut names = BTreeSet::new();
        let mut fields = Vec::new();
        for entry in &record.fields {
            let field = self.field(owner, entry)?;
            let cause = if field.abbrev.is_some() {
                "only a schema's own fields have an `abbrev`: nested keys are written in full"
            } else if !names.insert(&entry.name) {
                Problem::RepeatedField.describe()
            } else {
                fields.push(field);
                continue;
            };
            let place = format!("{owner}, field `{}`", entry.name);
            return Err(self.file.error(place, cause));
        }
        Ok(fields)
    }

    fn variants(
        &mut self,
        owner: &str,
        choice: &EnumEntry,
    ) -> Result<Vec<VariantDefinition>, DefinitionError> {
        let file = self.file;
        if !(1..MAX_PAYLOAD_FIELDS).contains(&choice.values.len()) {
            return Err(file.error(owner, "an enum has 1 to 1,023 values"));
        }
        let mut names = BTreeSet::new();
        let mut variants = Vec::new();
        for value in &choice.values {
            let entry = VariantEntry::from_toml(value).map_err(|cause| file.error(owner, cause))?;
            let place = format!("{owner}, value `{}`", entry.name);
            if !names.insert(entry.name.clone()) {
                return Err(file.error(place, "another value has this name"));
            }
            let data = entry.r#type.map(|text| self.field_type(&place, &text));
            variants.push(VariantDefinition {
                is_catch_all: choice.catch_all.as_ref() == Some(&entry.name),
                name: entry.name,
                data: data.transpose()?,
                doc: entry.doc,
            });
        }
        let can_catch =
            |variant: &VariantDefinition| variant.is_catch_all && variant.data.is_none();
        match &choice.catch_all {
            Some(name) if !variants.iter().any(can_catch) => {
                let cause =
                    format!("the catch-all `{name}` must be one of the values without data");
                Err(file.error(owner, cause))
            }
            _ => Ok(variants),
        }
    }
}
