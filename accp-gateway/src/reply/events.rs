//! Server-sent events. An event keeps its bytes, so whatever is not rewritten passes exactly.

use memchr::memchr2;

/// Cuts a stream into events, each with the blank line that ends it. Lines end in LF, CR LF or CR.
#[derive(Default)]
pub(super) struct Splitter {
    /// The start of an event whose end has not come.
    pending: Vec<u8>,
    line_has_text: bool,
    /// The last chunk ended in a CR, so an LF that comes next is part of that line's end.
    is_after_cr: bool,
}

impl Splitter {
    pub(super) fn push(&mut self, mut chunk: &[u8], mut on_event: impl FnMut(&[u8])) {
        if !chunk.is_empty() && std::mem::take(&mut self.is_after_cr) && chunk[0] == b'\n' {
            if self.pending.is_empty() {
                on_event(b"\n");
            } else {
                self.pending.push(b'\n');
            }
            chunk = &chunk[1..];
        }
        while let Some(at) = memchr2(b'\n', b'\r', chunk) {
            let is_blank = at == 0 && !self.line_has_text;
            let end = at
                + if chunk[at..].starts_with(b"\r\n") {
                    2
                } else {
                    1
                };
            self.line_has_text = false;
            self.is_after_cr = &chunk[at..] == b"\r";
            self.pending.extend_from_slice(&chunk[..end]);
            chunk = &chunk[end..];
            if is_blank {
                on_event(&std::mem::take(&mut self.pending));
            }
        }
        self.line_has_text |= !chunk.is_empty();
        self.pending.extend_from_slice(chunk);
    }

    pub(super) fn pending_bytes(&self) -> usize {
        self.pending.len()
    }

    /// What came after the last whole event.
    pub(super) fn finish(&mut self) -> Vec<u8> {
        std::mem::take(self).pending
    }
}

/// The value of a `data` line, without its line end.
fn data_in(line: &str) -> Option<&str> {
    let value = line.trim_start_matches('\u{feff}').strip_prefix("data:")?;
    let value = value.strip_prefix(' ').unwrap_or(value);
    Some(value.trim_end_matches(['\r', '\n']))
}

pub(super) fn data_of(event: &str) -> String {
    let lines: Vec<&str> = event.split(['\r', '\n']).filter_map(data_in).collect();
    lines.join("\n")
}

/// The event with other JSON as its data, and its other lines as they were.
pub(super) fn with_data(event: &str, json: &str) -> String {
    let event = event.replace("\r\n", "\n").replace('\r', "\n");
    // In JSON, a line break can only be spacing.
    let mut data = Some(format!("data: {}\n", json.replace(['\r', '\n'], " ")));
    let mut output = String::new();
    for line in event.split_inclusive('\n') {
        match data_in(line) {
            Some(_) => output.extend(data.take()),
            None => output.push_str(line),
        }
    }
    output
}
