//! Puts a stream into the context once all of its chunks are there, in whatever order they came.

use crate::session::arena::{Arena, Composer};
use crate::session::engine::{Engine, plain};
use crate::session::storage::hash::{hash, mix};
use crate::session::storage::records::{Chunk, Head, Line, Message, Stream, Table};
use crate::session::storage::store::Key;
use crate::text::{escaped, quoted};
use crate::{Error, ErrorKind, Form, Frame, Intent, Map, Value};

const CHUNK_KEYS: [&str; 4] = ["chunk_index", "total_chunks", "is_final", "data"];

/// What a chunk says of its place.
#[derive(Clone, Copy)]
pub(crate) struct ChunkFields {
    index: u64,
    total: Option<u64>,
}

impl ChunkFields {
    pub(crate) fn of(frame: &Frame<'_, '_>) -> Option<Self> {
        if frame.header().intent != Intent::Stream {
            return None;
        }
        let payload = frame.payload();
        let number = |key: &str| -> Option<u64> {
            payload.get(key)?.as_integer::<u32>().ok().map(u64::from)
        };
        let index = number("chunk_index")?;
        let is_final = payload
            .get("is_final")
            .is_some_and(|flag| flag.as_bool() == Ok(true));
        Some(Self {
            index,
            total: number("total_chunks")
                .filter(|&total| total > 0)
                .or(is_final.then_some(index + 1)),
        })
    }
}

fn chunk_key(stream: &Stream, index: u64) -> Key {
    Table::Chunk.key(mix(stream.first_message, index))
}

impl Engine<'_, '_> {
    pub(crate) fn place_chunk(
        &mut self,
        number: u64,
        frame: &Frame<'_, '_>,
        fields: ChunkFields,
        flags: u64,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let header = frame.header();
        let correlation = header
            .envelope
            .and_then(|envelope| envelope.correlation_id)
            .unwrap_or("");
        let parts = [header.agent_id, header.operation, correlation];
        let key = Table::Stream.key(parts.into_iter().fold(flags & Message::OUTGOING, hash));
        let data = frame.payload().get("data");
        let data_hash = match data {
            Some(data) => hash(0, arena.reborrow().write(|out| data.write_json(out))?),
            None => 0,
        };
        let fresh = Stream {
            first_message: number,
            lowest_index: fields.index,
            ..Stream::default()
        };
        let mut stream: Stream = self.find(key)?.unwrap_or(fresh);
        let mut unbroken_end = [0; 8];
        self.store.read(key, Stream::LEN, &mut unbroken_end)?;
        let mut unbroken_end = u64::from_le_bytes(unbroken_end);
        if let Some(held) = self.find::<Chunk>(chunk_key(&stream, fields.index))? {
            if held.data_hash == data_hash && fields.total.is_none_or(|total| total == stream.total)
            {
                return Ok(());
            }
            // Other data at a place that is taken: the earlier stream was given up.
            stream = fresh;
            unbroken_end = 0;
        }
        if fields.index + 1 < stream.lowest_index {
            unbroken_end = 0;
        }
        self.put(
            chunk_key(&stream, fields.index),
            &Chunk {
                message: number,
                data_hash,
            },
            &[],
        )?;
        stream.received += 1;
        stream.total = fields.total.unwrap_or(stream.total);
        stream.lowest_index = stream.lowest_index.min(fields.index);
        stream.has_other_than_text |= u64::from(data.is_some_and(|data| data.as_str().is_err()));
        // Each chunk is looked for until it is found, and never again.
        unbroken_end = unbroken_end.max(stream.lowest_index);
        let end = stream.lowest_index + stream.total;
        while stream.received >= stream.total
            && unbroken_end < end
            && self
                .find::<Chunk>(chunk_key(&stream, unbroken_end))?
                .is_some()
        {
            unbroken_end += 1;
        }
        if stream.total == 0 || unbroken_end < end {
            return self.put(key, &stream, &unbroken_end.to_le_bytes());
        }
        self.store.remove(key)?;
        let body = arena.compose(|text| {
            text.show(format_args!(
                "@{}>stream:{}{{",
                quoted(header.agent_id),
                quoted(header.operation)
            ));
            self.join_chunks(&stream, text)
        })?;
        let mut line = Line {
            kind: Line::STREAM,
            message: number,
            ..Line::default()
        };
        match self.line_text(&line, body, &mut arena) {
            // The whole is past a limit that each chunk met. They stay in the history, and the last stands for them.
            Err(error) if matches!(error.kind(), ErrorKind::TooDeep | ErrorKind::TooLarge) => {
                line.kind = Line::REPLY;
                let text = self.line_text(&line, "", &mut arena)?;
                self.add_line(line, "", text)
            }
            text => self.add_line(line, body, text?),
        }
    }

    /// Writes the first chunk's own fields, then `data`: the chunks' texts joined, or else an array of their data.
    fn join_chunks(&mut self, stream: &Stream, out: &mut Composer<'_>) -> Result<(), Error> {
        let is_text = stream.has_other_than_text == 0;
        let mut separator = "";
        for index in stream.lowest_index..stream.lowest_index + stream.total {
            let chunk: Chunk = self.head(chunk_key(stream, index))?;
            self.store.remove(chunk_key(stream, index))?;
            out.push_made(|mut arena| {
                let frame = self.message(chunk.message, &mut arena)?;
                arena.compose(|out| {
                    if index == stream.lowest_index {
                        push_own_fields(frame.payload(), out)?;
                        out.push(if is_text { "data:\"" } else { "data:[" });
                    }
                    match frame.payload().get("data") {
                        Some(data) if is_text => out.show(escaped(data.as_str()?)),
                        Some(data) => {
                            out.push(core::mem::replace(&mut separator, ","));
                            push_value(data, out)?;
                        }
                        None => {}
                    }
                    Ok(())
                })
            })?;
        }
        out.push(if is_text { "\"}" } else { "]}" });
        Ok(())
    }
}

fn push_own_fields(payload: Map<'_, '_>, out: &mut Composer<'_>) -> Result<(), Error> {
    for (key, value) in payload.iter().filter(|(key, _)| !CHUNK_KEYS.contains(key)) {
        out.show(format_args!("{}:", quoted(key)));
        push_value(value, out)?;
        out.push("|");
    }
    Ok(())
}

fn push_value(value: Value<'_, '_>, out: &mut Composer<'_>) -> Result<(), Error> {
    out.push_made(|mut arena| arena.write_value(plain(), value, Form::Canonical))
}
