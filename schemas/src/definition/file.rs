//! A definition file, and the errors that name it.

use std::string::{String, ToString};
use std::{fmt, format};

use serde::de::DeserializeOwned;

/// A definition file's name, for messages, and its text.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// What error messages call the file.
    pub name: &'a str,
    /// The TOML text.
    pub text: &'a str,
}

impl File<'_> {
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, DefinitionError> {
        // TOML leaves it open whether a CR LF inside a multi-line string stays, and a default must not depend on it.
        toml::from_str(&self.text.replace("\r\n", "\n")).map_err(|error| {
            DefinitionError(format!("{}: {}", self.name, error.to_string().trim_end()))
        })
    }

    pub(crate) fn error(
        &self,
        entry: impl fmt::Display,
        cause: impl fmt::Display,
    ) -> DefinitionError {
        DefinitionError(format!("{}: {entry}: {cause}", self.name))
    }
}

/// A mistake in a definition file. Its text names the file, the entry and the cause.
#[derive(Clone, PartialEq, Eq)]
pub struct DefinitionError(String);

impl DefinitionError {
    pub(crate) fn at(path: &std::path::Path, cause: impl fmt::Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

/// The same words, since this is what the `main` of a build script prints.
impl fmt::Debug for DefinitionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl fmt::Display for DefinitionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for DefinitionError {}
