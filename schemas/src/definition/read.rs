//! Reads and checks schema files: [`files_at`] lists them, and [`load_schemas`] reads one.

use std::path::{Path, PathBuf};
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, fs, io, vec};

use serde::Deserialize;

use super::{DefinitionError, FieldDefinition, FieldType, File, SchemaDefinition, default};
use crate::{Mistake, Problem};

/// The newest `format` of schema file that this version reads. A file that states none is format 1.
pub const FORMAT_VERSION: u32 = 1;

/// Read first and alone, since a newer format may hold keys that this one refuses.
#[derive(Deserialize)]
struct Preamble {
    format: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "format")]
    _format: Option<u32>,
    schema: Vec<SchemaEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[schema]] table")]
struct SchemaEntry {
    code: String,
    name: String,
    version: Option<u32>,
    profile: Option<String>,
    doc: Option<String>,
    fields: Vec<FieldEntry>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = r#"a field such as { name = "severity" }"#
)]
struct FieldEntry {
    name: String,
    r#type: Option<String>,
    abbrev: Option<String>,
    default: Option<toml::Value>,
    default_accp: Option<String>,
    #[serde(default)]
    omit_none: bool,
    doc: Option<String>,
}

/// The schema files that `path` stands for: itself, or the `.toml` files of a folder that are not hidden, by name.
pub fn files_at(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut paths: Vec<PathBuf> = fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<_>>()?;
    paths.retain(|path| {
        let is_hidden = path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden
            && path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    });
    paths.sort();
    if paths.is_empty() {
        return Err(io::Error::new(
            io::ErrorKind::NotFound,
            "the folder holds no .toml file",
        ));
    }
    Ok(paths)
}

/// Reads and checks the `[[schema]]` entries of a file. `is_builtin` is as for [`Schema::check`](crate::Schema::check).
pub fn load_schemas(
    file: File<'_>,
    is_builtin: impl Fn(&str) -> bool,
) -> Result<Vec<SchemaDefinition>, DefinitionError> {
    if let Some(format) = file.parse::<Preamble>()?.format
        && !(1..=FORMAT_VERSION).contains(&format)
    {
        return Err(file.error(
            format!("format {format}"),
            format!("this version reads format {FORMAT_VERSION}"),
        ));
    }
    let mut schemas: Vec<SchemaDefinition> = Vec::new();
    for entry in file.parse::<Contents>()?.schema {
        let definition = entry.into_definition(file)?;
        if schemas.iter().any(|other| other.code == definition.code) {
            return Err(definition.error(file, None, Problem::RepeatedCode));
        }
        definition.check(file, &is_builtin)?;
        schemas.push(definition);
    }
    Ok(schemas)
}

impl SchemaEntry {
    fn into_definition(self, file: File<'_>) -> Result<SchemaDefinition, DefinitionError> {
        let mut schema = SchemaDefinition::new(self.code, self.name);
        schema.version = self.version.unwrap_or(schema.version);
        schema.profile = self.profile.unwrap_or(schema.profile);
        schema.doc = self.doc;
        for entry in self.fields {
            let name = entry.name.clone();
            let field = entry
                .into_definition()
                .map_err(|cause| schema.error(file, Some(&name), cause))?;
            schema.fields.push(field);
        }
        Ok(schema)
    }
}

impl FieldEntry {
    fn into_definition(self) -> Result<FieldDefinition, String> {
        let field_type = match self.r#type {
            Some(text) => text
                .parse()
                .map_err(|rule| format!("`{text}` is not a type: {rule}"))?,
            None => FieldType::Any,
        };
        let default = match (self.default, self.default_accp) {
            (Some(_), Some(_)) => return Err("give `default` or `default_accp`, not both".into()),
            (Some(value), None) => Some(default::from_toml(&value, &field_type)?),
            (None, text) => text,
        };
        Ok(FieldDefinition {
            name: self.name,
            field_type,
            abbrev: self.abbrev,
            default,
            omit_none: self.omit_none,
            doc: self.doc,
        })
    }
}

impl FieldDefinition {
    fn check_type(&self) -> Result<(), String> {
        let field_type = &self.field_type;
        match &self.default {
            Some(_) if self.omit_none => {
                Err("`omit_none` cannot stand beside a default".to_string())
            }
            Some(text) if !field_type.writes(text) => Err(format!(
                "the default `{text}` is not a value of type `{field_type}`, as that type writes it"
            )),
            None if self.omit_none && !matches!(field_type, FieldType::Nullable(_)) => Err(
                format!("`omit_none` needs a type that may be null, such as `{field_type}?`"),
            ),
            _ => Ok(()),
        }
    }
}

impl SchemaDefinition {
    fn check(
        &self,
        file: File<'_>,
        is_builtin: impl Fn(&str) -> bool,
    ) -> Result<(), DefinitionError> {
        if self.name.trim().is_empty() {
            return Err(self.error(file, None, "the name is empty"));
        }
        if let Err(Mistake { problem, field }) = self.with_schema(|schema| schema.check(is_builtin))
        {
            let field = field.and_then(|index| self.fields.get(index));
            return Err(self.error(file, field.map(|field| field.name.as_str()), problem));
        }
        for field in &self.fields {
            field
                .check_type()
                .map_err(|cause| self.error(file, Some(&field.name), cause))?;
        }
        Ok(())
    }

    /// An error that names `file`, this schema and, if one is given, a field of it.
    #[doc(hidden)]
    pub fn error(
        &self,
        file: File<'_>,
        field: Option<&str>,
        cause: impl std::fmt::Display,
    ) -> DefinitionError {
        match field {
            Some(name) => file.error(format!("schema `{}`, field `{name}`", self.code), cause),
            None => file.error(format!("schema `{}`", self.code), cause),
        }
    }
}
