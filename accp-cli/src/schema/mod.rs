//! `accp schema`, and the `--schemas` option of the other commands.

mod diff;
mod generate;
mod json_schema;
mod types;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use accp_core::Registry;
use accp_host::schemas::{SchemaDefinition, Schemas, builtin_definitions};
use accp_schemas::definition::to_toml_file;
use accp_schemas::model::{Message, Model};

use crate::report;
pub(crate) use types::TypeCheck;

#[derive(clap::Args)]
pub(crate) struct SchemaPaths {
    /// Add the schemas of a TOML file, or of a folder of them; may be repeated
    #[arg(long = "schemas", value_name = "PATH")]
    schema_paths: Vec<PathBuf>,
}

impl SchemaPaths {
    pub(crate) fn load(&self) -> anyhow::Result<Schemas> {
        Ok(Schemas::from_paths(&self.schema_paths)?)
    }
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the schemas with their hashes, and the registry's hash
    List {
        #[command(flatten)]
        schemas: SchemaPaths,
    },
    /// Check schema files, alone and against each other
    Check {
        /// TOML files, or folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Print schemas as a schema file or as JSON Schema
    Export {
        /// The codes to print [default: those that --schemas adds, or else the built-in ones]
        #[arg(value_name = "CODE")]
        codes: Vec<String>,
        /// What to print them as
        #[arg(long, value_enum, default_value_t = Format::Toml)]
        format: Format,
        #[command(flatten)]
        schemas: SchemaPaths,
    },
    /// Write the types of schema files as source code
    Generate(generate::Arguments),
    /// Say whether peers with old and new schema files could misread each other, with status 1 if so
    Diff(diff::Arguments),
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Toml,
    JsonSchema,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let out: &mut dyn Write = &mut io::stdout().lock();
    match arguments.command {
        Command::List { schemas } => list(out, &schemas.load()?)?,
        Command::Check { paths } => return check(out, &paths),
        Command::Export {
            codes,
            format,
            schemas,
        } => export(out, &select(&schemas.load()?, &codes)?, format)?,
        Command::Generate(arguments) => generate::run(out, arguments)?,
        Command::Diff(arguments) => return diff::run(out, arguments),
    }
    Ok(ExitCode::SUCCESS)
}

fn all_definitions(schemas: &Schemas) -> Vec<SchemaDefinition> {
    builtin_definitions()
        .into_iter()
        .chain(schemas.definitions().cloned())
        .collect()
}

fn list(out: &mut dyn Write, schemas: &Schemas) -> anyhow::Result<()> {
    let definitions = all_definitions(schemas);
    let width = definitions
        .iter()
        .map(|definition| definition.name.chars().count())
        .max()
        .unwrap_or(0);
    writeln!(
        out,
        "{:8}  {:6}  {:width$}  {:7}  {:11}  fields",
        "code", "hash", "name", "version", "profile"
    )?;
    for Message {
        code,
        hash,
        name,
        version,
        profile,
        fields,
        ..
    } in &Model::from_definitions("", &definitions).messages
    {
        let fields = fields
            .iter()
            .map(|field| field.name.as_str())
            .collect::<Vec<&str>>()
            .join(", ");
        writeln!(
            out,
            "{code:8}  {hash}  {name:width$}  {version:<7}  {profile:11}  {fields}"
        )?;
    }
    Ok(writeln!(
        out,
        "\nregistry version {}, hash {}",
        Registry::VERSION,
        schemas.registry().hash()
    )?)
}

fn check(out: &mut dyn Write, paths: &[PathBuf]) -> anyhow::Result<ExitCode> {
    let mut schemas = Schemas::new();
    let mut status = ExitCode::SUCCESS;
    for mistake in paths.iter().filter_map(|path| schemas.load(path).err()) {
        report::print(format_args!("accp: {mistake}"));
        status = ExitCode::FAILURE;
    }
    if status != ExitCode::SUCCESS {
        return Ok(status);
    }
    let count = schemas.definitions().count();
    let plural = if count == 1 { "" } else { "s" };
    writeln!(
        out,
        "ok: {count} schema{plural} added, registry hash {}",
        schemas.registry().hash()
    )?;
    Ok(ExitCode::SUCCESS)
}

fn select(schemas: &Schemas, codes: &[String]) -> anyhow::Result<Vec<SchemaDefinition>> {
    if codes.is_empty() {
        let added: Vec<SchemaDefinition> = schemas.definitions().cloned().collect();
        return Ok(if added.is_empty() {
            builtin_definitions()
        } else {
            added
        });
    }
    let mut definitions = all_definitions(schemas);
    definitions.retain(|definition| codes.contains(&definition.code));
    match codes
        .iter()
        .find(|code| schemas.registry().schema(code).is_none())
    {
        Some(code) => anyhow::bail!("no schema has the code `{code}`: add its file with --schemas"),
        None => Ok(definitions),
    }
}

fn export(
    out: &mut dyn Write,
    definitions: &[SchemaDefinition],
    format: Format,
) -> anyhow::Result<()> {
    match format {
        Format::Toml => {
            let text = to_toml_file(definitions).map_err(|name| {
                anyhow::anyhow!("two files define `{name}` differently: export one file at a time")
            })?;
            write!(out, "{text}")?;
        }
        Format::JsonSchema => {
            let model = Model::from_definitions("", definitions);
            writeln!(out, "{}", json_schema::document(&model)?)?;
        }
    }
    Ok(())
}
