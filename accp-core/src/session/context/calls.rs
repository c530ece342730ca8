//! Which tool result answers which call.

use crate::session::arena::Arena;
use crate::session::engine::Engine;
use crate::session::roles::text_field;
use crate::session::storage::hash::hash;
use crate::session::storage::records::{Head, Line, OPEN_CALLS, OpenCall, Table};
use crate::{Error, Frame, Intent};

/// Past this many calls without a result, the oldest is forgotten.
const MAX_OPEN_CALLS: usize = 128;
/// A call that the conversation has left behind by this many messages no longer holds checkpoints back.
const PATIENCE: u64 = 8;

/// The calls that have no result yet, oldest first, as they are stored.
struct OpenCalls<'r> {
    slots: &'r mut [[u8; OpenCall::LEN]],
    len: usize,
}

impl OpenCalls<'_> {
    fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, OpenCall)> + Clone {
        self.slots[..self.len]
            .iter()
            .enumerate()
            .map(|(index, slot)| {
                let mut words: <OpenCall as Head>::Words = Default::default();
                words.as_flattened_mut().copy_from_slice(slot);
                (index, OpenCall::from_words(words))
            })
    }

    fn set(&mut self, index: usize, call: &OpenCall) {
        self.slots[index].copy_from_slice(call.to_words().as_flattened());
    }

    fn remove(&mut self, index: usize) {
        self.slots.copy_within(index + 1..self.len, index);
        self.len -= 1;
    }
}

fn id_hash(id: Option<&str>) -> u64 {
    id.map_or(0, |id| hash(Line::CALL, id))
}

impl Engine<'_, '_> {
    /// With a spare slot at the end.
    fn open_calls<'r>(&mut self, mut arena: Arena<'r>) -> Result<OpenCalls<'r>, Error> {
        let len = self.store.read(OPEN_CALLS, 0, &mut [])?.unwrap_or(0);
        let bytes = arena.take(len + OpenCall::LEN)?;
        self.store.read(OPEN_CALLS, 0, bytes)?;
        Ok(OpenCalls {
            slots: bytes.as_chunks_mut().0,
            len: len / OpenCall::LEN,
        })
    }

    /// The first hot call whose result may still come.
    pub(crate) fn first_awaited_call(&mut self, arena: Arena<'_>) -> Result<Option<u64>, Error> {
        let calls = self.open_calls(arena)?;
        let is_awaited = |call: &OpenCall| {
            call.line > self.state.closed_lines && self.state.talk < call.talk + PATIENCE
        };
        Ok(calls
            .iter()
            .map(|(_, call)| call)
            .find(is_awaited)
            .map(|call| call.line))
    }

    /// Makes `line` a call or a result, if `frame` is one.
    pub(crate) fn pair(
        &mut self,
        frame: &Frame<'_, '_>,
        line: &mut Line,
        arena: Arena<'_>,
    ) -> Result<(), Error> {
        let header = frame.header();
        let is_tool = header.operation == "tool" || header.schema_code == Some("TC");
        if !(is_tool && matches!(header.intent, Intent::Req | Intent::Done)
            || header.intent == Intent::Fail)
        {
            return Ok(());
        }
        let envelope = header.envelope;
        let this = OpenCall {
            line: self.state.lines + 1,
            msg_id: id_hash(envelope.map(|envelope| envelope.msg_id)),
            correlation_id: id_hash(envelope.and_then(|envelope| envelope.correlation_id)),
            tool: id_hash(text_field(frame.payload(), "tool_name")),
            label: 0,
            talk: self.state.talk,
        };
        let mut calls = self.open_calls(arena)?;
        if header.intent == Intent::Req {
            self.open_call(&mut calls, this, line)?;
        } else {
            let cause = id_hash(envelope.and_then(|envelope| envelope.causation_id));
            match self.answered_call(&calls, &this, cause, is_tool) {
                Some((index, call)) => {
                    (line.kind, line.link) = (Line::RESULT, call.line);
                    // A call that has left the context is shown again just before its result.
                    line.label = if call.line > self.state.closed_lines {
                        call.label
                    } else {
                        0
                    };
                    calls.remove(index);
                }
                None if is_tool => line.kind = Line::RESULT,
                None => {}
            }
        }
        self.put(OPEN_CALLS, &(), calls.slots[..calls.len].as_flattened())
    }

    fn open_call(
        &mut self,
        calls: &mut OpenCalls<'_>,
        mut call: OpenCall,
        line: &mut Line,
    ) -> Result<(), Error> {
        // A call is known to be parallel only from the second on. The first, already shown, is #1.
        let hot = calls
            .iter()
            .filter(|(_, other)| other.line > self.state.closed_lines);
        if let Some((index, last)) = hot.max_by_key(|(_, other)| other.label) {
            calls.set(
                index,
                &OpenCall {
                    label: last.label.max(1),
                    ..last
                },
            );
            call.label = last.label.max(1) + 1;
        }
        let taken = Table::Taken.key(call.correlation_id);
        let has_own_id = call.correlation_id != 0 && self.find::<()>(taken)?.is_none();
        if has_own_id {
            self.put(taken, &(), &[])?;
        }
        (line.kind, line.link, line.label) = (Line::CALL, u64::from(has_own_id), call.label);
        calls.set(calls.len, &call);
        calls.len += 1;
        if calls.len > MAX_OPEN_CALLS {
            calls.remove(0);
        }
        Ok(())
    }

    /// By `aid`, else by `cid`, else by the tool's name; among equals, the oldest that is still hot.
    fn answered_call(
        &self,
        calls: &OpenCalls<'_>,
        result: &OpenCall,
        cause: u64,
        is_tool: bool,
    ) -> Option<(usize, OpenCall)> {
        let rank = |call: &OpenCall| -> Option<u8> {
            let correlation = result.correlation_id;
            let is_correlated =
                correlation != 0 && [call.correlation_id, call.msg_id].contains(&correlation);
            let is_same_tool = call.tool == result.tool;
            match () {
                () if cause != 0 && cause == call.msg_id => Some(0),
                () if is_correlated && is_same_tool => Some(1),
                () if is_correlated && (is_tool || cause == 0) && result.tool == 0 => Some(2),
                () if is_tool
                    && (is_same_tool || result.tool == 0)
                    && (correlation == 0 || call.correlation_id == 0) =>
                {
                    Some(3)
                }
                () => None,
            }
        };
        let age = |call: &OpenCall| {
            if call.line > self.state.closed_lines {
                call.line
            } else {
                u64::MAX - call.line
            }
        };
        calls
            .iter()
            .filter(|(_, call)| rank(call).is_some())
            .min_by_key(|(_, call)| (rank(call), age(call)))
    }
}
