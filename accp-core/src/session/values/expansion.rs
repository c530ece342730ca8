//! What the reference to a block expands to.

use crate::session::arena::{Arena, Text, damaged, quoted};
use crate::session::engine::{Engine, plain};
use crate::session::envelope::arrival::has_passed;
use crate::session::history::exchange::Recorded;
use crate::session::storage::records::{BlockHead, Line, Table};
use crate::{Codec, Draft, Error, ErrorKind, Form, Header, Limits};

impl Engine<'_, '_> {
    /// Appends an array: a checkpoint's messages and then the hot values that it took, or a roll-up's blocks.
    pub(crate) fn write_block(
        &mut self,
        number: u64,
        out: &mut Text<'_>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let head: BlockHead = self.head(Table::Block.key(number))?;
        if head.tier > 1 {
            return write_array(out, self.children(number, &head)?, |child, out| {
                self.write_listing(child, out, arena.reborrow())
            });
        }
        // By way of JSON, so that a reference in an old message is text and is not followed.
        let mut json = Text::new(arena.share(3));
        let mut separator = "";
        json.push("[");
        for message in head.first_message..=head.last_message {
            json.push(core::mem::replace(&mut separator, ","));
            let mut spare = arena.reborrow();
            write_message_item(self.recorded(message, &mut spare)?, &mut json, spare)?;
        }
        for line in head.first_line..=head.last_line {
            let mut spare = arena.reborrow();
            let (line, body): (Line, &str) = self.load(Table::Line.key(line), &mut spare)?;
            if line.kind == Line::VALUE && !has_passed(line.expires, self.now) {
                json.push(core::mem::replace(&mut separator, ","));
                write_value_item(body, &mut json, spare)?;
            }
        }
        json.push("]");
        let mut draft = plain().draft_json_value(json.as_bytes()?, arena.nodes, arena.bytes)?;
        out.fill(|to| draft.write(Form::Canonical, to))
    }

    pub(crate) fn write_index(
        &mut self,
        out: &mut Text<'_>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        write_array(out, 1..=self.state.retired, |place, out| {
            let number = self.head(Table::Retired.key(place))?;
            self.write_listing(number, out, arena.reborrow())
        })
    }

    fn write_listing(
        &mut self,
        number: u64,
        out: &mut Text<'_>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let (head, summary): (BlockHead, &str) = self.load(Table::Block.key(number), &mut arena)?;
        out.show(format_args!(
            r#"{{reference:"$cold.{}",summary:{}}}"#,
            head.name(),
            quoted(summary)
        ));
        Ok(())
    }
}

/// The codec for what must fit inside an item of a checkpoint's array. Anything deeper is given as its ACCP text.
fn for_item(codec: Codec<'_>) -> Codec<'_> {
    codec.with_limits(codec.limits().with_depth(Limits::DEFAULT.depth() - 2))
}

fn write_message_item<'r>(
    message: Recorded<'r>,
    json: &mut Text<'_>,
    arena: Arena<'r>,
) -> Result<(), Error> {
    match (Recorded {
        codec: for_item(message.codec),
        ..message
    })
    .frame(arena)
    {
        Ok(frame) => {
            let Header {
                agent_id,
                intent,
                operation,
                schema_code,
                ..
            } = frame.header();
            json.show(format_args!(
                r#"{{"agent_id":{},"intent":"{intent}","#,
                quoted(agent_id)
            ));
            if let Some(code) = schema_code {
                json.show(format_args!(r#""schema_code":{},"#, quoted(code)));
            }
            json.show(format_args!(
                r#""operation":{},"payload":"#,
                quoted(operation)
            ));
            json.fill(|to| frame.payload().as_value().write_json(to))?;
        }
        Err(error) if error.kind() == ErrorKind::TooDeep => {
            json.show(format_args!(r#"{{"text":{}"#, quoted(message.text)));
        }
        Err(error) => return Err(error),
    }
    json.push("}");
    Ok(())
}

fn write_value_item<'r>(line: &'r str, json: &mut Text<'_>, arena: Arena<'r>) -> Result<(), Error> {
    let (name, value) = line.split_once('=').ok_or_else(damaged)?;
    json.show(format_args!(r#"{{"name":"{name}","#));
    match arena.document(for_item(plain()), value.as_bytes()) {
        Ok(document) => {
            json.push(r#""value":"#);
            json.fill(|to| document.root().write_json(to))?;
        }
        Err(error) if error.kind() == ErrorKind::TooDeep => {
            json.show(format_args!(r#""text":{}"#, quoted(value)))
        }
        Err(error) => return Err(error),
    }
    json.push("}");
    Ok(())
}

fn write_array(
    out: &mut Text<'_>,
    numbers: impl IntoIterator<Item = u64>,
    mut write_item: impl FnMut(u64, &mut Text<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    out.push("[");
    for (place, number) in numbers.into_iter().enumerate() {
        out.push(if place == 0 { "" } else { "," });
        write_item(number, out)?;
    }
    out.push("]");
    Ok(())
}
