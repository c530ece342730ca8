//! [`Code`] gathers the indented lines of a generated file.

use std::fmt::Display;
use std::format;
use std::string::String;

use super::comment;

/// The width that comments are wrapped to.
pub const WIDTH: usize = 100;
const INDENT_WIDTH: usize = 4;

/// Source text that is being written.
#[derive(Clone, Debug)]
pub struct Code {
    text: String,
    indent: &'static str,
    depth: usize,
    /// Whether a line has been written since the file or the block began.
    has_lines: bool,
    is_blank_due: bool,
}

impl Code {
    /// An empty file, in which `indent` is one level.
    pub fn new(indent: &'static str) -> Self {
        Self {
            text: String::new(),
            indent,
            depth: 0,
            has_lines: false,
            is_blank_due: false,
        }
    }

    /// Writes one line.
    pub fn line(&mut self, line: impl Display) -> &mut Self {
        if std::mem::take(&mut self.is_blank_due) {
            self.text.push('\n');
        }
        let line = format!("{}{line}", self.indent.repeat(self.depth));
        self.text.push_str(line.trim_end());
        self.text.push('\n');
        self.has_lines = true;
        self
    }

    /// Leaves one empty line before the next, unless that starts or ends a block or the file.
    pub fn blank(&mut self) -> &mut Self {
        self.is_blank_due = self.has_lines;
        self
    }

    /// Writes a line, and indents those after it.
    pub fn open(&mut self, line: impl Display) -> &mut Self {
        self.line(line).indent()
    }

    /// Indents the lines that follow.
    pub fn indent(&mut self) -> &mut Self {
        self.depth += 1;
        self.has_lines = false;
        self
    }

    /// Ends an indentation that no line closes.
    pub fn dedent(&mut self) -> &mut Self {
        self.depth -= 1;
        self
    }

    /// Ends what [`open`](Self::open) began, with this line.
    pub fn close(&mut self, line: impl Display) -> &mut Self {
        self.depth -= 1;
        self.is_blank_due = false;
        self.line(line)
    }

    /// Writes the words of `text` as a comment, with `prefix` before each line.
    pub fn comment(&mut self, prefix: &str, text: &str) -> &mut Self {
        let width = WIDTH.saturating_sub(self.depth * INDENT_WIDTH + prefix.len());
        for line in comment::lines(text, width) {
            self.line(format_args!("{prefix}{line}"));
        }
        self
    }

    /// The text.
    pub fn finish(self) -> String {
        self.text
    }
}
