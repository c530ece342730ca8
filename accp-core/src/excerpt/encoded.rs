//! Finds base64 in a text, which costs many tokens and tells a model nothing.

use core::ops::Range;

/// A line of wrapped base64 has 60, 64 or 76 letters.
const LEAST_LETTERS: usize = 60;
/// A SHA-512 hash in hexadecimal, which a model may need.
const LONGEST_HASH: usize = 128;

/// The first stretch of base64 that starts at or after `from`. Wrapped lines are one stretch.
pub(super) fn encoded_from(text: &str, mut from: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    while from + LEAST_LETTERS <= bytes.len() {
        // No stretch can start before a byte of this window that is not a letter.
        let window = &bytes[from..from + LEAST_LETTERS];
        if let Some(other) = window.iter().rposition(|byte| !is_letter(byte)) {
            from += other + 1;
            continue;
        }
        let run = letters(&bytes[from..]);
        if is_encoded(run) {
            return Some(from..wrapped_end(bytes, from + run.len()));
        }
        from += run.len();
    }
    None
}

/// Where a stretch ends whose first line ends at `end`.
fn wrapped_end(bytes: &[u8], mut end: usize) -> usize {
    let mut lines = 1;
    loop {
        let breaks: [&[u8]; 3] = [b"\n", b"\r\n", br"\n"];
        let Some(rest) = breaks
            .iter()
            .find_map(|one| bytes[end..].strip_prefix(*one))
        else {
            break;
        };
        let run = letters(rest);
        let line_end = bytes.len() - rest.len() + run.len();
        if !is_encoded(run) {
            // The last line is shorter. It is padded, or has whole groups of four letters.
            let is_last = match bytes.get(line_end) {
                Some(b'=') => true,
                None | Some(b'\n' | b'\r') => lines > 1 && run.len().is_multiple_of(4),
                Some(_) => false,
            };
            if is_last && !run.is_empty() {
                end = line_end;
            }
            break;
        }
        end = line_end;
        lines += 1;
    }
    end + bytes[end..]
        .iter()
        .take(2)
        .take_while(|&&byte| byte == b'=')
        .count()
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || is_sign(byte)
}

fn is_sign(byte: &u8) -> bool {
    matches!(byte, b'+' | b'/' | b'-' | b'_')
}

fn letters(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().take_while(|byte| is_letter(byte)).count()]
}

/// Two in five of base64's letters are capitals, and one in 32 is a sign. Paths and names have
/// fewer capitals, or more signs.
fn is_encoded(run: &[u8]) -> bool {
    let capitals = run.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    let signs = run.iter().filter(|byte| is_sign(byte)).count();
    let is_hash = run.len() <= LONGEST_HASH && run.iter().all(u8::is_ascii_hexdigit);
    run.len() >= LEAST_LETTERS && capitals * 5 >= run.len() && signs * 9 <= run.len() && !is_hash
}
