//! What stands in a text where something was left out of it. Every marker opens with [`OPENING`].

use std::fmt::{self, Write};

use accp_core::excerpt::{Excerpt, Piece};
use accp_core::session::Tokenizer;

use crate::reference::Reference;

pub(crate) const OPENING: &str = "[accp: ";
/// About what the marker of a cut takes.
pub(crate) const CUT_TOKENS: usize = 30;

/// A text of `tokens` that is to be shown by its ends and its failures.
pub(crate) struct Long<'t> {
    pub(crate) text: &'t str,
    pub(crate) tokens: usize,
    pub(crate) reference: Reference,
    /// Whether the reference gives this text alone, so that a cut can say where it starts.
    pub(crate) is_own_text: bool,
}

impl Long<'_> {
    /// The text in at most `limit` tokens, or else just one marker.
    pub(crate) fn by_ends(&self, limit: usize, tokenizer: Tokenizer) -> String {
        let for_text = limit.saturating_sub(CUT_TOKENS) * 9 / 10;
        let mut bytes =
            (self.text.len() as u64 * for_text as u64 / self.tokens.max(1) as u64) as usize;
        loop {
            let shown = by_ends(self.text, bytes, self.reference, self.is_own_text);
            // The ends may be denser than the whole, and there may be many cuts.
            if bytes == 0 || tokenizer.estimate(&shown) <= limit {
                return shown;
            }
            bytes = bytes * 3 / 4;
        }
    }
}

fn by_ends(text: &str, bytes: usize, reference: Reference, is_own_text: bool) -> String {
    let mut shown = String::new();
    for piece in Excerpt::new(text, bytes).pieces() {
        match piece {
            Piece::Shown(text) => shown.push_str(text),
            Piece::Cut(cut) => {
                let what = if cut.is_encoded { " of base64" } else { "" };
                let _ = write!(shown, "\n{OPENING}{} bytes{what} cut", cut.text.len());
                if cut.failures() > 0 {
                    shown.push_str(", with lines that report failure");
                }
                let _ = write!(shown, "; recall {reference}");

                if is_own_text {
                    let _ = write!(shown, " start {}", cut.start);
                }
                shown.push_str("]\n");
            }
        }
    }
    shown
}

pub(crate) fn picture(reference: Reference) -> String {
    format!("{OPENING}a picture left out; recall {reference}]")
}

/// Follows an answer that only points back to an earlier one.
pub(crate) fn earlier_answer(reference: Reference) -> String {
    format!("\n{OPENING}that earlier result has left the prompt; recall {reference}]")
}

/// Stands for text that an earlier result shows.
pub(crate) struct Repeat<'a> {
    /// How many lines. `None` for the whole result.
    pub(crate) lines: Option<usize>,
    /// The tool that gave the earlier result, if a tool did.
    pub(crate) tool: Option<&'a str>,
    pub(crate) turns_back: usize,
    /// This result's own, in its first marker, if the model has a tool to fetch it with.
    pub(crate) reference: Option<Reference>,
}

impl fmt::Display for Repeat<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(OPENING)?;
        match self.lines {
            Some(lines) => write!(
                out,
                "the same {} as between these two in the ",
                counted(lines, "line")
            )?,
            None => out.write_str("the same as the ")?,
        }
        match self.tool {
            Some(tool) => write!(out, "{} result ", tool_name(tool))?,
            None => out.write_str("message ")?,
        }
        match self.turns_back {
            0 => out.write_str("earlier in this turn")?,
            turns => write!(out, "{} earlier", counted(turns, "turn"))?,
        }
        match self.reference {
            Some(reference) => write!(out, "; {reference}]"),
            None => out.write_str("]"),
        }
    }
}

/// `3 lines`, or `1 line`.
pub(crate) fn counted(number: usize, noun: &str) -> impl fmt::Display {
    fmt::from_fn(move |out| write!(out, "{number} {noun}{}", if number == 1 { "" } else { "s" }))
}

/// A tool's name without its MCP server's prefix, and without anything that a name cannot have.
pub(crate) fn tool_name(name: &str) -> &str {
    const LONGEST: usize = 64;
    let is_legal = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.:".contains(byte);
    let name = &name[..name.bytes().take(2 * LONGEST).take_while(is_legal).count()];
    let (server, own) = name
        .trim_end_matches('_')
        .rsplit_once("__")
        .unwrap_or(("", name));
    // Servers often say their name again, as in `github__github_search`.
    let server = server.rsplit("__").next().unwrap_or_default();
    let own = own
        .strip_prefix(server)
        .and_then(|rest| rest.strip_prefix('_'))
        .unwrap_or(own);
    &own[..own.len().min(LONGEST)]
}
