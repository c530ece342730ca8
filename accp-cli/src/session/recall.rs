//! `accp session recall`: what the recall tool would answer.

use std::io::{self, IsTerminal, Write};

use accp_host::session::{Recall, Session};

use super::Output;

#[derive(clap::Args)]
pub(super) struct Call {
    /// Such as '$warm.ckpt_1', in single quotes; or all of the tool's arguments, as a JSON object
    #[arg(required_unless_present = "query")]
    reference: Option<String>,
    /// Search for the lines that hold all of these words
    #[arg(long, value_name = "WORDS")]
    query: Option<String>,
    /// A JSON Pointer to a part, such as /2/payload/result
    #[arg(long, value_name = "POINTER")]
    path: Option<String>,
    /// The first item, byte of a text, or match
    #[arg(long, value_name = "N")]
    start: Option<usize>,
    /// The most items, bytes or matches
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// The size of a page
    #[arg(long, value_name = "BYTES", default_value_t = 8192)]
    max_bytes: usize,
}

impl Call {
    pub(super) fn answer(&self, session: &mut Session, out: &mut Output) -> anyhow::Result<()> {
        let given = self.reference.as_deref().unwrap_or_default();
        let page = if given.trim_start().starts_with('{') {
            let has_flags =
                self.query.is_some() || self.path.is_some() || self.start.or(self.count).is_some();
            anyhow::ensure!(
                !has_flags,
                "give the arguments as JSON or as flags, not as both"
            );
            session.recall_json(given.as_bytes(), self.max_bytes)?
        } else {
            let reference = if given.is_empty() {
                String::new()
            } else {
                super::full_reference(given)
            };
            let mut call = Recall::new(&reference);
            call.query = self.query.as_deref().unwrap_or_default();
            call.path = self.path.as_deref().unwrap_or_default();
            call.start = self.start.unwrap_or(0);
            call.count = self.count;
            session
                .recall(&call, self.max_bytes)
                .map_err(|error| super::with_shell_hint(given, error))?
        };
        if io::stdout().is_terminal() {
            writeln!(out, "{}", for_terminal(&page.text))?;
        } else {
            writeln!(out, "{}", page.text)?;
        }
        Ok(())
    }
}

/// A page is exact, so it may hold controls that a terminal would obey.
fn for_terminal(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\n' | '\t' => letter.to_string(),
        _ if letter.is_control() => letter.escape_default().to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(shown).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_terminal_is_given_no_controls() {
        assert_eq!(
            super::for_terminal("é\u{1b}[2J\u{9b}\r\n\t"),
            "é\\u{1b}[2J\\u{9b}\\r\n\t"
        );
    }
}
