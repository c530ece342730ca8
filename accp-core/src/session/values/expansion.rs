//! What the reference to a block expands to: [`Engine::block_text`].

use crate::session::arena::{Arena, Composer};
use crate::session::engine::{Engine, plain};
use crate::session::envelope::arrival::has_passed;
use crate::session::history::exchange::Recorded;
use crate::session::storage::records::{BlockHead, Line, Table};
use crate::text::{damaged, quoted};
use crate::{Codec, Error, ErrorKind, Limits};

impl Engine<'_, '_> {
    /// An array: a checkpoint's originals, or a roll-up's blocks.
    pub(crate) fn block_text<'r>(
        &mut self,
        number: u64,
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        let head: BlockHead = self.head(Table::Block.key(number))?;
        if head.tier == 1 {
            return self.originals_text(&head, arena);
        }
        let children = self.children(number, &head)?;
        array(arena, |out| {
            children
                .iter()
                .try_for_each(|&child| self.push_listing(child, out))
        })
    }

    /// An array of the messages under a block, and then the hot values that it took.
    pub(crate) fn originals_text<'r>(
        &mut self,
        head: &BlockHead,
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        // By way of JSON, so that a reference in an old message is text and is not followed.
        let json = array(arena, |out| {
            for number in head.first_message..=head.last_message {
                separate(out);
                out.push_made(|mut arena| message_item(self.recorded(number, &mut arena)?, arena))?;
            }
            for number in head.first_line..=head.last_line {
                let line = self.line(number)?;
                if line.kind == Line::VALUE && !has_passed(line.expires, self.now) {
                    separate(out);
                    out.push_made(|mut arena| {
                        let (_, body) = self.load::<Line>(Table::Line.key(number), &mut arena)?;
                        value_item(body, arena)
                    })?;
                }
            }
            Ok(())
        })?;
        arena.write_from_json(plain(), json)
    }

    /// An array of the blocks that have left the context.
    pub(crate) fn index_text<'r>(&mut self, arena: &mut Arena<'r>) -> Result<&'r str, Error> {
        array(arena, |out| {
            (1..=self.state.retired).try_for_each(|place| {
                let number = self.head(Table::Retired.key(place))?;
                self.push_listing(number, out)
            })
        })
    }

    fn push_listing(&mut self, number: u64, out: &mut Composer<'_>) -> Result<(), Error> {
        separate(out);
        out.push_made(|mut arena| {
            let (head, summary) = self.load::<BlockHead>(Table::Block.key(number), &mut arena)?;
            let name = head.name();
            arena.show(format_args!(
                r#"{{reference:"$cold.{name}",summary:{}}}"#,
                quoted(summary)
            ))
        })
    }
}

fn array<'r>(
    arena: &mut Arena<'r>,
    push_items: impl FnOnce(&mut Composer<'_>) -> Result<(), Error>,
) -> Result<&'r str, Error> {
    arena.compose(|out| {
        out.push("[");
        push_items(out)?;
        out.push("]");
        Ok(())
    })
}

/// Puts a comma before every item of an [`array`] but the first.
fn separate(out: &mut Composer<'_>) {
    if out.len() > "[".len() {
        out.push(",");
    }
}

/// The codec for what must fit inside an item of the array. Anything deeper is given as its ACCP text.
fn for_item(codec: Codec<'_>) -> Codec<'_> {
    codec.with_limits(codec.limits().with_depth(Limits::DEFAULT.depth() - 2))
}

fn message_item<'r>(message: Recorded<'r>, mut arena: Arena<'r>) -> Result<&'r str, Error> {
    let frame = match arena.frame(for_item(message.codec), message.text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::TooDeep => {
            return arena.show(format_args!(r#"{{"text":{}}}"#, quoted(message.text)));
        }
        frame => frame?,
    };
    arena.compose(|json| {
        json.show(format_args!(
            r#"{{"agent_id":{},"#,
            quoted(frame.agent_id())
        ));
        json.show(format_args!(r#""intent":"{}","#, frame.intent()));
        json.show(format_args!(
            r#""operation":{},"#,
            quoted(frame.operation())
        ));
        if let Some(code) = frame.schema_code() {
            json.show(format_args!(r#""schema_code":{},"#, quoted(code)));
        }
        json.push(r#""payload":"#);
        json.fill(|to| frame.payload().as_value().write_json(to))?;
        json.push("}");
        Ok(())
    })
}

fn value_item<'r>(line: &'r str, mut arena: Arena<'r>) -> Result<&'r str, Error> {
    let (name, value) = line.split_once('=').ok_or_else(damaged)?;
    match arena.document(for_item(plain()), value.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::TooDeep => arena.show(format_args!(
            r#"{{"name":"{name}","text":{}}}"#,
            quoted(value)
        )),
        document => {
            let document = document?;
            let json = arena.write(|to| document.root().write_json(to))?;
            arena.show(format_args!(r#"{{"name":"{name}","value":{json}}}"#))
        }
    }
}
