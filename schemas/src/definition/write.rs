//! Writes definitions as a schema file, in the oldest format that holds them.

use std::collections::{BTreeMap, BTreeSet};
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, slice};

use super::{
    FieldDefinition, FieldType, NamedTypes, SchemaDefinition, TypeDefinition, TypeKind,
    VariantDefinition, default,
};
use crate::escape;

/// One file that holds all the definitions. The error is a name that two of their files give to
/// different types.
pub fn to_toml_file(definitions: &[SchemaDefinition]) -> Result<String, &str> {
    let mut tables = Vec::new();
    let mut written: BTreeMap<&str, &TypeDefinition> = BTreeMap::new();
    for definition in definitions {
        for named in definition.types.iter() {
            match written.insert(&named.name, named) {
                None => tables.push(named.table(&definition.types)),
                Some(earlier) if earlier.kind == named.kind => {}
                Some(_) => return Err(&named.name),
            }
        }
    }
    let mut fields = definitions.iter().flat_map(|definition| &definition.fields);
    let codes = definitions.iter().map(|definition| &definition.code);
    let has_versions = BTreeSet::from_iter(codes).len() < definitions.len();
    if has_versions || !tables.is_empty() || fields.any(|field| field.field_type.needs_format_2()) {
        tables.insert(0, "format = 2\n".into());
    }
    tables.extend(definitions.iter().map(SchemaDefinition::table));
    Ok(tables.join("\n"))
}

impl SchemaDefinition {
    /// The text of a schema file that holds this definition. Where format 1 can hold it, several such
    /// texts, joined, are one file too.
    pub fn to_toml(&self) -> String {
        to_toml_file(slice::from_ref(self)).expect("one file gives a name to one type")
    }

    fn table(&self) -> String {
        let code = quoted(&self.code);
        let name = quoted(&self.name);
        let profile = quoted(&self.profile);
        let version = self.version;
        let doc = optional_line("doc", self.doc.as_deref());
        let fields = field_list(&self.fields, &self.types);
        format!(
            "[[schema]]\ncode = {code}\nname = {name}\nversion = {version}\nprofile = {profile}\n{doc}{fields}"
        )
    }
}

impl TypeDefinition {
    fn table(&self, types: &NamedTypes) -> String {
        let name = quoted(&self.name);
        let doc = optional_line("doc", self.doc.as_deref());
        match &self.kind {
            TypeKind::Record(fields) => {
                let fields = field_list(fields, types);
                format!("[[record]]\nname = {name}\n{doc}{fields}")
            }
            TypeKind::Enum(variants) => {
                let values = list("values", variants.iter().map(VariantDefinition::value));
                let catch_all = variants.iter().find(|variant| variant.is_catch_all);
                let catch_all = optional_line("catch_all", catch_all.map(|value| &*value.name));
                format!("[[enum]]\nname = {name}\n{doc}{values}{catch_all}")
            }
        }
    }
}

impl VariantDefinition {
    fn value(&self) -> String {
        if self.data.is_none() && self.doc.is_none() {
            return quoted(&self.name);
        }
        inline_table([
            Some(member("name", &self.name)),
            (self.data.as_ref()).map(|data| member("type", &data.to_string())),
            self.doc.as_deref().map(|doc| member("doc", doc)),
        ])
    }
}

impl FieldDefinition {
    fn value(&self, types: &NamedTypes) -> String {
        inline_table([
            Some(member("name", &self.name)),
            (self.field_type != FieldType::Any)
                .then(|| member("type", &self.field_type.to_string())),
            self.abbrev
                .as_deref()
                .map(|abbrev| member("abbrev", abbrev)),
            self.default.as_deref().map(|text| {
                match default::to_toml(text, &self.field_type, types) {
                    Some(toml::Value::String(text)) => member("default", &text),
                    Some(_) => format!("default = {text}"),
                    None => member("default_accp", text),
                }
            }),
            self.omit_none.then(|| "omit_none = true".to_string()),
            self.doc.as_deref().map(|doc| member("doc", doc)),
        ])
    }
}

fn field_list(fields: &[FieldDefinition], types: &NamedTypes) -> String {
    list("fields", fields.iter().map(|field| field.value(types)))
}

fn list(key: &str, values: impl Iterator<Item = String>) -> String {
    let lines: String = values.map(|value| format!("    {value},\n")).collect();
    format!("{key} = [\n{lines}]\n")
}

fn inline_table(members: impl IntoIterator<Item = Option<String>>) -> String {
    let members: Vec<String> = members.into_iter().flatten().collect();
    format!("{{ {} }}", members.join(", "))
}

fn member(key: &str, text: &str) -> String {
    format!("{key} = {}", quoted(text))
}

fn optional_line(key: &str, text: Option<&str>) -> String {
    text.map(|text| member(key, text) + "\n")
        .unwrap_or_default()
}

/// A TOML string on one line: its escapes are the wire's, and DEL's besides.
fn quoted(text: &str) -> String {
    let mut out = String::new();
    escape::push_quoted(&mut out, text);
    out.replace('\u{7f}', "\\u007f")
}
