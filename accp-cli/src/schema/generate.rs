//! `accp schema generate`: writes a schema file's types as source code.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use accp_schemas::generate::{self, generate};
use accp_schemas::model::Model;
use anyhow::Context;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The language to write
    #[arg(long = "lang", value_enum)]
    language: Language,
    /// A TOML file, or a folder of them
    path: PathBuf,
    /// The folder to write to, which is made if need be
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// What to name the files, and the prefix, namespace or package [default: the last part of PATH]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    C,
    Cpp,
    Go,
}

impl From<Language> for generate::Language {
    fn from(language: Language) -> Self {
        match language {
            Language::Rust => Self::Rust,
            Language::C => Self::C,
            Language::Cpp => Self::Cpp,
            Language::Go => Self::Go,
        }
    }
}

pub(super) fn run(out: &mut dyn Write, arguments: Arguments) -> anyhow::Result<()> {
    let mut model = Model::load(&arguments.path)?;
    model.name = arguments.name.unwrap_or(model.name);
    let files = generate(&model, arguments.language.into())
        .with_context(|| arguments.path.display().to_string())?;
    let folder = arguments.out;
    fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
    let mut listing = String::new();
    for file in files {
        let path = folder.join(&file.name);
        // A file that is left alone keeps its date, so that nothing is rebuilt for it.
        if !fs::read(&path).is_ok_and(|known| known == file.text.as_bytes()) {
            fs::write(&path, &file.text).with_context(|| path.display().to_string())?;
        }
        listing += &format!("{}\n", path.display());
    }
    Ok(out.write_all(listing.as_bytes())?)
}
