//! The program that wrote a sidecar.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Who wrote a file. It is written as `{name, version}`, and also read from the string `name@version`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Spelling")]
#[non_exhaustive]
pub struct Producer {
    /// The program's name.
    pub name: String,
    /// Its version, or empty if it gave none.
    pub version: String,
}

impl Producer {
    /// This library.
    pub fn ours() -> Self {
        Self {
            name: super::PRODUCER_NAME.into(),
            version: env!("CARGO_PKG_VERSION").into(),
        }
    }
}

impl fmt::Display for Producer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.version.as_str() {
            "" => formatter.write_str(&self.name),
            version => write!(formatter, "{}@{version}", self.name),
        }
    }
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a producer is `name@version`, or an object with a name and a version"
)]
enum Spelling {
    Joined(String),
    Parts {
        name: String,
        #[serde(default)]
        version: String,
    },
}

impl From<Spelling> for Producer {
    fn from(spelling: Spelling) -> Self {
        match spelling {
            Spelling::Parts { name, version } => Self { name, version },
            // An npm package's name may start with `@`.
            Spelling::Joined(text) => {
                match text.rsplit_once('@').filter(|(name, _)| !name.is_empty()) {
                    Some((name, version)) => Self {
                        name: name.into(),
                        version: version.into(),
                    },
                    None => Self {
                        name: text,
                        version: String::new(),
                    },
                }
            }
        }
    }
}
