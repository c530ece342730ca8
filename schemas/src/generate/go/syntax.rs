//! Go's literals, comments and layout, each as gofmt leaves it.

use std::format;
use std::string::{String, ToString};

use crate::generate::code::Code;
use crate::model::Bound;

/// A string literal in ASCII.
pub(super) fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            ' '..='~' => literal.push(character),
            '\0'..='\u{FFFF}' => literal.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => literal.push_str(&format!("\\U{:08x}", u32::from(character))),
        }
    }
    literal + "\""
}

/// A bound as the runtime takes it.
pub(super) fn bound(bound: Bound) -> String {
    bound.map_or("typed.Unbounded".into(), |most| most.to_string())
}

/// The comment on a declaration. It starts with the name, so that its words are never a heading or a link.
pub(super) fn doc(code: &mut Code, name: &str, text: &str) {
    // gofmt turns doubled quotes into curly ones, and vet takes a line that starts with +build for a constraint.
    let text = text
        .replace("``", "“")
        .replace("''", "”")
        .replace("+build", "+ build");
    code.comment("// ", &format!("{name}: {text}"));
}

/// A field of a struct, or a constant.
pub(super) struct Row {
    pub(super) doc: Option<String>,
    pub(super) name: String,
    pub(super) ty: String,
    /// A tag or a value, or nothing.
    pub(super) rest: String,
}

/// Writes rows in columns. A comment starts new columns, and a row with no third one ends that.
pub(super) fn rows(code: &mut Code, rows: &[Row]) {
    let widest = |rows: &[Row], cell: fn(&Row) -> &str| -> usize {
        rows.iter().map(|row| cell(row).len()).max().unwrap_or(0)
    };
    for block in rows.chunk_by(|_, next| next.doc.is_none()) {
        let name_width = widest(block, |row| &row.name);
        for run in block.chunk_by(|row, next| row.rest.is_empty() == next.rest.is_empty()) {
            let type_width = widest(run, |row| &row.ty);
            for row in run {
                if let Some(text) = &row.doc {
                    doc(code, &row.name, text);
                }
                let Row { name, ty, rest, .. } = row;
                code.line(format_args!("{name:name_width$} {ty:type_width$} {rest}"));
            }
        }
    }
}

/// One arm of a `switch`, whose label stands level with that word.
pub(super) fn arm(code: &mut Code, label: &str, write_body: impl FnOnce(&mut Code)) {
    let mut body = Code::new("\t");
    write_body(&mut body);
    code.line(format_args!("{label}:"));
    for line in body.finish().lines() {
        code.line(format_args!("\t{line}"));
    }
}
