//! Writes the chosen facts as one line, message by message:
//! `user: "Where is order 7731?" | get_order(id=A-7731) -> items=lamp,shelf; city=Oslo`

use super::facts::{Fact, Facts, MAX_FACTS, Statement, Voice};
use crate::session::storage::records::BlockHead;
use crate::text::{Text, escaped, quoted};

impl Facts<'_> {
    pub(super) fn render(&self, block: &BlockHead, out: &mut Text<'_>) {
        let mut sequence: heapless::Vec<u8, MAX_FACTS> =
            self.chosen().map(|(index, _)| index as u8).collect();
        sequence.sort_unstable_by_key(|&index| {
            let fact = &self.all[usize::from(index)];
            let kin = self
                .chosen()
                .filter(|(_, other)| other.line == fact.line && other.key_hash == fact.key_hash);
            (
                fact.line,
                kin.map(|(_, other)| other.order).min(),
                fact.order,
            )
        });
        if sequence.is_empty() {
            let count = block.last_message + 1 - block.first_message;
            out.show(format_args!(
                "{count} earlier message{}",
                if count == 1 { "" } else { "s" }
            ));
        }
        let line = |index: &u8| self.all[usize::from(*index)].line;
        let mut previous: Option<(Fact, &str)> = None;
        for group in sequence.chunk_by(|left, right| line(left) == line(right)) {
            let first: usize = usize::from(group[0]);
            let fact = self.all[first];
            let source = self.statement(first).source;
            let is_answer = |(call, tool): (Fact, &str)| {
                call.voice == Voice::Call && call.line + 1 == fact.line && tool == source
            };
            if fact.voice != Voice::Result || !previous.is_some_and(is_answer) {
                out.push(if previous.is_some() { " | " } else { "" });
                write_word(source, out);
            }
            out.push(match fact.voice {
                Voice::Call => "(",
                Voice::Result => " -> ",
                Voice::User | Voice::Other => ": ",
            });
            let start = out.len();
            self.render_message(group, out);
            if fact.voice == Voice::Call {
                // Empty brackets would say that the call had no arguments.
                out.push(if out.len() == start { "…)" } else { ")" });
            }
            previous = Some((fact, source));
        }
    }

    fn render_message(&self, group: &[u8], out: &mut Text<'_>) {
        let key = |index: &u8| self.all[usize::from(*index)].key_hash;
        let mut separator = "";
        for run in group.chunk_by(|left, right| key(left) == key(right)) {
            let facts = run.iter().map(|&index| {
                (
                    self.all[usize::from(index)],
                    self.statement(usize::from(index)),
                )
            });
            let mut last: Option<(u32, bool)> = None;
            for (fact, Statement { key, text, .. }) in
                facts.filter(|(_, statement)| !statement.text.is_empty())
            {
                match last {
                    None => out.push(core::mem::replace(&mut separator, "; ")),
                    Some((_, false)) => out.push(","),
                    Some((order, true)) => out.push(if order + 1 == fact.order {
                        " "
                    } else {
                        " … "
                    }),
                }
                if key.is_empty() {
                    out.show(format_args!(
                        "{}{}",
                        if last.is_none() { "\"" } else { "" },
                        escaped(text)
                    ));
                } else {
                    if last.is_none() {
                        write_word(key, out);
                        out.push("=");
                    }
                    if fact.is_literal {
                        out.push(text)
                    } else {
                        write_value(text, out)
                    }
                }
                last = Some((fact.order, key.is_empty()));
            }
            out.push(if matches!(last, Some((_, true))) {
                "\""
            } else {
                ""
            });
        }
    }
}

/// Text that could pass for a reference is quoted.
fn write_value(text: &str, out: &mut Text<'_>) {
    if text.starts_with('$') {
        out.show(quoted(text))
    } else {
        write_word(text, out)
    }
}

/// Quotes whatever could pass for the summary's own punctuation.
fn write_word(text: &str, out: &mut Text<'_>) {
    let is_plain = text
        .chars()
        .all(|character| character.is_alphanumeric() || "_-./@:+$>".contains(character));
    if is_plain {
        out.push(text)
    } else {
        out.show(quoted(text))
    }
}
