//! The command line of `accp mcp`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use accp_host::session::Recall;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub(super) options: Options,
    /// The command that runs the server over stdio, and its arguments
    #[arg(last = true, required = true, value_name = "SERVER")]
    pub(super) server: Vec<OsString>,
}

#[derive(clap::Args)]
pub(super) struct Options {
    /// Convert any JSON text of this tool, and nothing of other tools; may be repeated
    #[arg(long, value_name = "TOOL", value_delimiter = ',', conflicts_with_all = ["all", "skip"])]
    only: Vec<String>,
    /// Convert any JSON text of every tool [default: only text that equals the result's structuredContent]
    #[arg(long)]
    all: bool,
    /// Convert nothing of this tool, as for one that reads files; may be repeated
    #[arg(long, value_name = "TOOL", value_delimiter = ',')]
    skip: Vec<String>,
    /// Where the model is taught to read the compact form
    #[arg(long, value_enum, value_name = "PLACE", default_value_t = PrimerPlace::Instructions)]
    pub(super) primer: PrimerPlace,
    /// Remove structuredContent and outputSchema, and move into the text whatever it lacks
    #[arg(long)]
    text_only: bool,
    /// Store results of more tokens than this, and give a preview and a tool to recall them; implies --text-only
    #[arg(long, value_name = "TOKENS")]
    pub(super) offload: Option<NonZeroUsize>,
    /// Keep offloaded results in this file, across restarts
    #[arg(long, value_name = "PATH", requires = "offload")]
    pub(super) session: Option<PathBuf>,
    /// The name of the tool that recalls offloaded results; give each proxy of one client its own
    #[arg(
        long,
        value_name = "NAME",
        requires = "offload",
        default_value = Recall::NAME,
        value_parser = tool_name
    )]
    pub(super) recall_name: String,
}

/// A name that every provider takes.
fn tool_name(name: &str) -> Result<String, &'static str> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    if (1..=64).contains(&name.len()) && name.bytes().all(is_allowed) {
        Ok(name.into())
    } else {
        Err("a tool's name is 1 to 64 ASCII letters, digits, `_` and `-`")
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum PrimerPlace {
    /// In the server's instructions
    Instructions,
    /// In the first converted result, for clients that drop instructions
    Result,
}

/// Which of a tool's JSON texts may be converted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// None: the user named the tool in `--skip`, or may have.
    Skipped,
    /// None: the user named other tools in `--only`.
    Unlisted,
    /// Those that equal `structuredContent`, and so are not a file's contents.
    Structured,
    Any,
}

impl Options {
    pub(super) fn is_text_only(&self) -> bool {
        self.text_only || self.offload.is_some()
    }

    /// `None` stands for a tool whose name is not known.
    pub(super) fn scope(&self, tool: Option<&str>) -> Scope {
        let names_it = |names: &[String]| names.iter().any(|name| Some(name.as_str()) == tool);
        if names_it(&self.skip) || (tool.is_none() && !self.skip.is_empty()) {
            Scope::Skipped
        } else if self.all || names_it(&self.only) {
            Scope::Any
        } else if self.only.is_empty() {
            Scope::Structured
        } else {
            Scope::Unlisted
        }
    }

    /// The tools that the command line names.
    pub(super) fn named_tools(&self) -> impl Iterator<Item = &String> {
        self.only.iter().chain(&self.skip)
    }
}
