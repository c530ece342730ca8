//! Reads and checks schema files: [`files_at`] lists them, and [`load_schemas`] reads one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::vec::Vec;
use std::{format, fs, io, vec};

use super::entries::{Contents, Preamble, SchemaEntry};
use super::resolve::Resolver;
use super::{DefinitionError, File, SchemaDefinition};
use crate::{Mistake, Problem};

/// The newest `format` of schema file that this version reads. A file that states none is format 1.
pub const FORMAT_VERSION: u32 = 2;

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
    let format = file.parse::<Preamble>()?.format.unwrap_or(1);
    if !(1..=FORMAT_VERSION).contains(&format) {
        return Err(file.error(
            format!("format {format}"),
            format!("this version reads formats 1 to {FORMAT_VERSION}"),
        ));
    }
    let contents = file.parse::<Contents>()?;
    let mut resolver = Resolver::new(file, format, &contents)?;
    let mut versions = BTreeSet::new();
    let mut schemas: Vec<SchemaDefinition> = Vec::new();
    for entry in &contents.schemas {
        let definition = to_definition(entry, &mut resolver)?;
        // A file of format 1 holds one version of each code.
        if !versions.insert((&entry.code, (format > 1).then_some(definition.version))) {
            let advice = match format {
                1 => "",
                _ => " and this `version`",
            };
            let cause = format!("{}{advice}", Problem::RepeatedCode);
            return Err(definition.error(file, None, cause));
        }
        definition.check(file, &is_builtin)?;
        schemas.push(definition);
    }
    Ok(schemas)
}

fn to_definition(
    entry: &SchemaEntry,
    resolver: &mut Resolver<'_>,
) -> Result<SchemaDefinition, DefinitionError> {
    let mut schema = SchemaDefinition::new(&entry.code, &entry.name);
    schema.version = entry.version.unwrap_or(schema.version);
    schema.profile = entry.profile.clone().unwrap_or(schema.profile);
    schema.doc = entry.doc.clone();
    let owner = format!("schema `{}`", entry.code);
    for field in &entry.fields {
        schema.fields.push(resolver.field(&owner, field)?);
    }
    schema.types = resolver.types.clone();
    Ok(schema)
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
