//! Reads schema files into a [`Model`], and checks them against each other.

use std::path::Path;
use std::string::String;
use std::vec::Vec;
use std::{format, fs};

use super::types::Model;
use crate::builtin::TABLES;
use crate::definition::{DefinitionError, File, SchemaDefinition, files_at, load_schemas};
use crate::{Problem, packed};

impl Model {
    /// The model of a schema file or of a folder of them, named after the last part of `path`.
    pub fn load(path: &Path) -> Result<Self, DefinitionError> {
        let mut texts: Vec<(String, String)> = Vec::new();
        for path in files_at(path).map_err(|error| DefinitionError::at(path, error))? {
            let text =
                fs::read_to_string(&path).map_err(|error| DefinitionError::at(&path, error))?;
            texts.push((path.to_string_lossy().into(), text));
        }
        let files: Vec<File<'_>> = (texts.iter())
            .map(|(name, text)| File { name, text })
            .collect();
        let name = path.file_stem().unwrap_or("schemas".as_ref());
        Self::from_files(&name.to_string_lossy(), &files)
    }

    /// The model of these files.
    pub fn from_files(name: &str, files: &[File<'_>]) -> Result<Self, DefinitionError> {
        let mut definitions: Vec<SchemaDefinition> = Vec::new();
        for &file in files {
            for definition in load_schemas(file, |key| TABLES.has_key(key))? {
                let mut builtin = TABLES.schemas.iter();
                let is_taken = builtin.any(|known| known.differs_on_the_wire(&definition))
                    || definitions.iter().any(|known| known.clashes(&definition));
                if is_taken {
                    let cause = format!(
                        "{}, and is not another `version` of it",
                        Problem::RepeatedCode
                    );
                    return Err(definition.error(file, None, cause));
                } else if !definitions.contains(&definition) {
                    definitions.push(definition);
                }
            }
        }
        let model = Self::from_definitions(name, &definitions);
        if packed::older_count(&model.registry) > packed::MAX_OLDER {
            return Err(DefinitionError::at(name.as_ref(), packed::TOO_MANY_OLDER));
        }
        Ok(model)
    }
}
