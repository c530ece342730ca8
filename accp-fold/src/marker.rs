//! What stands in a text where something was left out of it. Every marker opens with [`OPENING`].

use std::fmt::{self, Write};

use accp_core::excerpt::{Excerpt, Piece};

use crate::reference::Reference;

pub(crate) const OPENING: &str = "[accp: ";

/// `text` by its ends and its failures, in about `bytes`. Each cut says how to fetch it.
pub(crate) fn by_ends(text: &str, bytes: usize, reference: Reference, is_own_text: bool) -> String {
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
                // In a reference to more than this text, the cut stands elsewhere.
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
    /// This result's own, if the model has a tool to fetch it with.
    pub(crate) reference: Option<Reference>,
}

impl fmt::Display for Repeat<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(OPENING)?;
        match self.lines {
            Some(lines) => write!(
                out,
                "here come the same {} as between these two in the ",
                counted(lines, "line")
            )?,
            None => out.write_str("exactly the same as the ")?,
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
            Some(reference) => write!(out, "; whole at {reference}]"),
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
    let own = name
        .rsplit("__")
        .find(|part| !part.is_empty())
        .unwrap_or("tool");
    &own[..own.len().min(LONGEST)]
}
