//! Names the everyday slips behind a syntax error, above all those that cannot be seen.

/// What the user probably did, judged by the text on each side of the fault.
pub(crate) fn name_slip(before: &[u8], after: &[u8]) -> Option<String> {
    let starts_with_any =
        |words: &[&str]| words.iter().any(|word| after.starts_with(word.as_bytes()));
    let blanks = &after[..after.len() - after.trim_ascii_start().len()];
    let words = match (before, after) {
        ([.., b'\r'], [next, ..]) | (_, [b'\r', next, ..]) if *next != b'\n' => {
            "lines end with LF or CR LF, not CR alone"
        }
        (_, [b' ' | b'\t', ..]) if blanks.contains(&b'\n') => {
            "a line inside a frame cannot end with spaces"
        }
        (_, [b']' | b'}', ..]) if before.trim_ascii_end().ends_with(b",") => {
            "no comma follows the last item"
        }
        _ if starts_with_any(&["//", "/*", "#"]) => "comments are not allowed",
        _ if starts_with_any(&["```"]) => "remove the Markdown fence",
        _ if starts_with_any(&["NaN", "Infinity", "-Infinity"]) => {
            "JSON has no NaN or Infinity; use null or text"
        }
        _ if starts_with_any(&["'", "None", "True", "False"]) => {
            "JSON has double quotes, null, true and false"
        }
        _ => {
            let character = after.utf8_chunks().next()?.valid().chars().next()?;
            let is_plain = character.is_ascii_graphic() || matches!(character, ' ' | '\r' | '\n');
            return (!is_plain)
                .then(|| format!("the character here is U+{:04X}", u32::from(character)));
        }
    };
    Some(words.into())
}
