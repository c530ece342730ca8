//! Which tool result answers which call. Each message is given to [`Engine::pair`].

use crate::recall::Recall;
use crate::session::arena::Arena;
use crate::session::engine::Engine;
use crate::session::roles::text_field;
use crate::session::storage::hash::hash;
use crate::session::storage::list::List;
use crate::session::storage::records::{Line, OPEN_CALLS, OpenCall, Table};
use crate::{Error, Frame, Intent};

/// Past this many calls without a result, the oldest is forgotten.
const MAX_OPEN_CALLS: usize = 128;
/// A call that the conversation has left behind by this many messages no longer holds checkpoints back.
const PATIENCE: u64 = 8;

/// What ties a result to a call, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    Cause,
    CorrelationAndTool,
    Correlation,
    Tool,
}

/// 0 for none.
pub(super) fn id_hash(id: Option<&str>) -> u64 {
    id.map_or(0, |id| hash(Line::CALL, id))
}

impl Engine<'_, '_> {
    /// The first hot call whose result may still come.
    pub(super) fn first_awaited_call(
        &mut self,
        mut arena: Arena<'_>,
    ) -> Result<Option<u64>, Error> {
        let calls = self.list::<(), OpenCall>(OPEN_CALLS, 0, &mut arena)?;
        let awaited = calls
            .iter()
            .find(|(_, call)| self.is_hot(call.line) && self.state.talk < call.talk + PATIENCE);
        Ok(awaited.map(|(_, call)| call.line))
    }

    /// Makes `line` a call or a result, if `frame` is one. Returns the line's body.
    pub(super) fn pair(
        &mut self,
        frame: &Frame<'_, '_>,
        line: &mut Line,
        mut arena: Arena<'_>,
    ) -> Result<&'static str, Error> {
        let is_tool = frame.operation() == "tool" || frame.schema_code() == Some("TC");
        match frame.intent() {
            Intent::Req | Intent::Done if is_tool => {}
            Intent::Fail => {}
            _ => return Ok(""),
        }
        let envelope = frame.envelope();
        let this = OpenCall {
            line: self.state.lines + 1,
            msg_id: id_hash(envelope.map(|envelope| envelope.msg_id)),
            correlation_id: id_hash(envelope.and_then(|envelope| envelope.correlation_id)),
            tool: id_hash(text_field(frame.payload(), "tool_name")),
            label: 0,
            talk: self.state.talk,
        };
        let cause = id_hash(envelope.and_then(|envelope| envelope.causation_id));
        let mut calls = self.list::<(), OpenCall>(OPEN_CALLS, 1, &mut arena)?;
        let mut body = "";
        if frame.intent() == Intent::Req {
            self.open_call(&mut calls, this, line)?;
        } else if let Some(index) = self.answered_call(&calls, &this, cause, is_tool) {
            let call = calls.remove(index);
            line.kind = Line::RESULT;
            line.link = call.line;
            // A call that has left the context is shown again just before its result, and needs no label.
            if self.is_hot(call.line) {
                line.label = call.label;
            }
            if call.tool == id_hash(Some(Recall::NAME)) {
                body = Line::PAGE;
            }
        } else if is_tool {
            line.kind = Line::RESULT;
        }
        self.put(OPEN_CALLS, &(), calls.as_bytes())?;
        Ok(body)
    }

    fn open_call(
        &mut self,
        calls: &mut List<'_, OpenCall>,
        mut call: OpenCall,
        line: &mut Line,
    ) -> Result<(), Error> {
        // A call is known to be parallel only from the second on. The first, already shown, is #1.
        let hot = calls.iter().filter(|(_, other)| self.is_hot(other.line));
        if let Some((index, last)) = hot.max_by_key(|(_, other)| other.label) {
            let label = last.label.max(1);
            calls.update(index, |last| last.label = label);
            call.label = label + 1;
        }
        let taken = Table::Taken.key(call.correlation_id);
        let has_own_id = call.correlation_id != 0 && self.find::<()>(taken)?.is_none();
        if has_own_id {
            self.put(taken, &(), &[])?;
        }
        line.kind = Line::CALL;
        line.link = u64::from(has_own_id);
        line.label = call.label;
        calls.push(&call);
        if calls.len() > MAX_OPEN_CALLS {
            calls.remove(0);
        }
        Ok(())
    }

    /// The call with the surest tie. Among equals it is the oldest that is hot, or else the newest.
    fn answered_call(
        &self,
        calls: &List<'_, OpenCall>,
        result: &OpenCall,
        cause: u64,
        is_tool: bool,
    ) -> Option<usize> {
        let age = |line| {
            if self.is_hot(line) {
                line
            } else {
                u64::MAX - line
            }
        };
        let ranked = calls.iter().filter_map(|(index, call)| {
            Some((tie(&call, result, cause, is_tool)?, age(call.line), index))
        });
        ranked.min().map(|(.., index)| index)
    }
}

fn tie(call: &OpenCall, result: &OpenCall, cause: u64, is_tool: bool) -> Option<Tie> {
    let correlation = result.correlation_id;
    let is_correlated =
        correlation != 0 && [call.correlation_id, call.msg_id].contains(&correlation);
    let lacks_an_id = correlation == 0 || call.correlation_id == 0;
    let is_same_tool = call.tool == result.tool;
    let names_no_tool = result.tool == 0;
    if cause != 0 && cause == call.msg_id {
        Some(Tie::Cause)
    } else if is_correlated && is_same_tool {
        Some(Tie::CorrelationAndTool)
    } else if is_correlated && names_no_tool && (is_tool || cause == 0) {
        Some(Tie::Correlation)
    } else if is_tool && lacks_an_id && (is_same_tool || names_no_tool) {
        Some(Tie::Tool)
    } else {
        None
    }
}
