//! The tool calls that wait for an answer, and the answers that are kept for a repeat.

use super::outbox::CallId;
use super::settings::Settings;
use crate::profile::records::{Records, set_word, word};
use crate::session::Stamp;
use crate::wire::scan::stored_text;
use crate::{Envelope, Error, ErrorKind, Frame, StreamBuffer};

/// A record holds the call's id, its payload's fingerprint, whether it is answered, the lengths of its five texts,
/// those texts, and then the answer's frame.
const FINGERPRINT: usize = 8;
const IS_ANSWERED: usize = 16;
const LENGTHS: usize = 20;
const TEXTS: usize = 5;

pub(super) struct Call<'c> {
    fingerprint: u64,
    pub(super) is_answered: bool,
    sender: &'c str,
    pub(super) envelope: Envelope<'c>,
    pub(super) tool_name: &'c str,
    /// Empty until there is one, or if it was too large to keep.
    pub(super) answer: &'c [u8],
}

impl<'c> Call<'c> {
    fn read(record: &'c [u8]) -> Self {
        let mut rest = record.get(LENGTHS + 4 * TEXTS..).unwrap_or(&[]);
        let [sender, msg_id, correlation_id, session_id, tool_name]: [&str; TEXTS] =
            core::array::from_fn(|index| {
                let text = rest.split_off(..word(record, LENGTHS + 4 * index) as usize);
                text.map_or("", stored_text)
            });
        let mut envelope = Envelope::new(msg_id, 0, 0);
        envelope.correlation_id = Some(correlation_id).filter(|id| !id.is_empty());
        envelope.session_id = Some(session_id).filter(|id| !id.is_empty());
        let fingerprint = wide_word(record, FINGERPRINT);
        Self {
            fingerprint,
            is_answered: is_answered(record),
            sender,
            envelope,
            tool_name,
            answer: rest,
        }
    }

    pub(super) fn reply_stamp(&self) -> Stamp<'c> {
        Stamp::reply_to(&self.envelope)
    }

    /// Whether `frame`, which has this call's id, also asks the same.
    pub(super) fn is_repeated_by(&self, frame: &Frame<'_, '_>) -> bool {
        self.fingerprint == fingerprint(frame)
    }
}

fn wide_word(record: &[u8], at: usize) -> u64 {
    record
        .get(at..)
        .and_then(<[u8]>::first_chunk)
        .map_or(0, |word| u64::from_ne_bytes(*word))
}

fn is_answered(record: &[u8]) -> bool {
    word(record, IS_ANSWERED) != 0
}

/// FNV-1a over the payload's keys and values.
pub(super) fn fingerprint(frame: &Frame<'_, '_>) -> u64 {
    let mix =
        |hash: u64, value: u32| -> u64 { (hash ^ u64::from(value)).wrapping_mul(0x0100_0000_01B3) };
    frame
        .payload()
        .as_value()
        .inner()
        .iter()
        .fold(0xCBF2_9CE4_8422_2325, |hash, node| {
            let text = if node.is_container() {
                ""
            } else {
                node.text(&frame.texts)
            };
            text.bytes()
                .map(u32::from)
                .chain([node.kind(), node.len])
                .fold(hash, mix)
        })
}

pub(super) struct Calls<B> {
    pub(super) records: Records<B>,
    opened: u64,
}

impl<B: StreamBuffer> Calls<B> {
    pub(super) const fn new(buffer: B) -> Self {
        Self {
            records: Records::new(buffer, Settings::DEFAULT.max_held_bytes),
            opened: 0,
        }
    }

    pub(super) fn find(&self, sender: &str, msg_id: &str) -> Option<Call<'_>> {
        self.records
            .iter()
            .map(Call::read)
            .find(|call| call.envelope.msg_id == msg_id && call.sender == sender)
    }

    fn place(&self, id: CallId) -> Option<usize> {
        self.records
            .iter()
            .position(|record| wide_word(record, 0) == id.0)
    }

    /// The call, if it waits for its answer.
    pub(super) fn waiting(&self, id: CallId) -> Option<Call<'_>> {
        self.place(id)
            .map(|place| Call::read(self.records.get(place)))
            .filter(|call| !call.is_answered)
    }

    pub(super) fn first_waiting(&self) -> Option<CallId> {
        self.records
            .iter()
            .find(|record| !is_answered(record))
            .map(|record| CallId(wide_word(record, 0)))
    }

    fn count(&self, answered: bool) -> usize {
        self.records
            .iter()
            .filter(|record| is_answered(record) == answered)
            .count()
    }

    fn drop_oldest_answer(&mut self) -> bool {
        let oldest = self.records.iter().position(is_answered);
        oldest.map(|place| self.records.remove(place)).is_some()
    }

    /// Drops old answers until `len` more bytes fit, unless they never can.
    fn make_room(&mut self, len: usize) -> bool {
        while self.records.reserve(len).is_err() {
            if !(self.records.could_hold(len) && self.drop_oldest_answer()) {
                return false;
            }
        }
        true
    }

    pub(super) fn open(
        &mut self,
        frame: &Frame<'_, '_>,
        tool_name: &str,
        fingerprint: u64,
        settings: &Settings,
    ) -> Result<CallId, Error> {
        let envelope = frame.envelope().ok_or(ErrorKind::MissingEnvelope)?;
        let correlation_id = envelope.correlation_id.unwrap_or("");
        let session_id = envelope.session_id.unwrap_or("");
        let texts = [
            frame.agent_id(),
            envelope.msg_id,
            correlation_id,
            session_id,
            tool_name,
        ]
        .map(str::as_bytes);
        let len = LENGTHS + texts.iter().map(|text| 4 + text.len()).sum::<usize>();
        if self.count(false) >= settings.max_open_calls || !self.make_room(len) {
            return Err(Error::new(ErrorKind::StorageFull)
                .about(tool_name)
                .with_detail("no room for another call"));
        }
        self.opened += 1;
        let lengths = texts.map(|text| (text.len() as u32).to_ne_bytes());
        let id = self.opened.to_ne_bytes();
        let fingerprint = fingerprint.to_ne_bytes();
        let [sender, msg_id, correlation_id, session_id, tool_name] = texts;
        let head = lengths.as_flattened();
        self.records.push(&[
            &id,
            &fingerprint,
            &[0; 4],
            head,
            sender,
            msg_id,
            correlation_id,
            session_id,
            tool_name,
        ])?;
        Ok(CallId(self.opened))
    }

    /// Marks the call as answered, and keeps `answer` if it fits.
    pub(super) fn close(&mut self, id: CallId, answer: &[u8], settings: &Settings) {
        while self.count(true) >= settings.remembered_calls && self.drop_oldest_answer() {}
        let fits = settings.remembered_calls > 0 && self.make_room(answer.len());
        let Some(place) = self.place(id) else { return };
        set_word(self.records.get_mut(place), IS_ANSWERED, 1);
        if fits {
            // It has room; and without its answer a repeat is still not run.
            let _ = self.records.append(place, &[answer]);
        }
    }
}
