//! Indents minified JSON as text, so that numbers keep their spelling and repeated keys stay.

use std::io::{self, Write};

use accp_core::Nesting;

pub(crate) fn write_indented(out: &mut impl Write, minified: &[u8]) -> io::Result<()> {
    let mut nesting = Nesting::OUTSIDE;
    let mut depth = 0;
    let mut copied = 0;
    for (at, &byte) in minified.iter().enumerate() {
        if !nesting.step(byte) {
            continue;
        }
        // An empty container stays on its line.
        let break_at = match byte {
            b'[' | b'{' if !matches!(minified[at + 1], b']' | b'}') => {
                depth += 1;
                at + 1
            }
            b']' | b'}' if !matches!(minified[at - 1], b'[' | b'{') => {
                depth -= 1;
                at
            }
            b',' | b':' => at + 1,
            _ => continue,
        };
        out.write_all(&minified[copied..break_at])?;
        copied = break_at;
        if byte == b':' {
            out.write_all(b" ")?;
        } else {
            write!(out, "\n{:indent$}", "", indent = 2 * depth)?;
        }
    }
    out.write_all(&minified[copied..])
}
