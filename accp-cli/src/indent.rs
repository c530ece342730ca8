//! Indents minified JSON as text, so that numbers keep their spelling and repeated keys stay.

use std::io::{self, Write};

pub(crate) fn write_indented(out: &mut impl Write, minified: &[u8]) -> io::Result<()> {
    let (mut depth, mut copied, mut at): (usize, usize, usize) = (0, 0, 0);
    let mut is_quoted: bool = false;
    while let Some(&byte) = minified.get(at) {
        at += 1;
        let break_at: usize = match byte {
            b'"' => {
                is_quoted = !is_quoted;
                continue;
            }
            _ if is_quoted => {
                at += usize::from(byte == b'\\');
                continue;
            }
            b'[' | b'{' if matches!(minified.get(at), Some(b']' | b'}')) => {
                at += 1;
                continue;
            }
            b'[' | b'{' => {
                depth += 1;
                at
            }
            b']' | b'}' => {
                depth -= 1;
                at - 1
            }
            b',' | b':' => at,
            _ => continue,
        };
        out.write_all(&minified[copied..break_at])?;
        copied = break_at;
        if byte == b':' {
            out.write_all(b" ")?
        } else {
            write!(out, "\n{:indent$}", "", indent = 2 * depth)?
        }
    }
    out.write_all(&minified[copied..])
}
