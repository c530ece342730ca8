//! C99: a header of plain structs, and a source file of descriptors for libaccp's one runtime.
//!
//! [`generate`] names everything once, in `layout`. `header` and `source` then write the two files.
//! `literal`, `members` and `reserved` serve the C++ generator too.

mod header;
mod initialiser;
mod layout;
pub(super) mod literal;
pub(super) mod members;
pub(super) mod reserved;
mod source;

use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use super::code::{Code, WIDTH};
use super::{OutputFile, file_stem};
use crate::model::Model;
use layout::Layout;

/// `NAME.accp.h` and `NAME.accp.c`. The middle part keeps `time.toml` from hiding `time.h`.
pub(super) fn generate(model: &Model) -> Vec<OutputFile> {
    let layout = Layout::of(model);
    let stem = file_stem(model);
    let header_name = format!("{stem}.accp.h");
    let source = OutputFile {
        name: format!("{stem}.accp.c"),
        text: source::write(&layout, &header_name),
    };
    let header = OutputFile {
        name: header_name,
        text: header::write(&layout),
    };
    vec![header, source]
}

/// Writes `head`, `items` with commas between them, and `tail`: on one line if that fits, and else
/// with the items on indented lines of their own.
pub(super) fn list(code: &mut Code, head: &str, items: &[String], tail: &str) {
    /// Room for the indentation that the line already has.
    const MARGIN: usize = 8;
    let whole = format!("{head}{}{tail}", items.join(", "));
    if whole.len() + MARGIN <= WIDTH {
        code.line(whole);
        return;
    }
    code.open(head);
    for (index, item) in items.iter().enumerate() {
        let comma = if index + 1 < items.len() { "," } else { "" };
        code.line(format_args!("{item}{comma}"));
    }
    code.close(tail);
}

/// Writes a comment, if there are words for one.
pub(super) fn doc(code: &mut Code, doc: Option<&str>) {
    code.comment("// ", doc.unwrap_or(""));
}
