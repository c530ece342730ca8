//! Ids and times, which follow a frame's payload. Readers and writers go through an [`Envelope`]'s
//! members by their indexes in [`MEMBERS`].

use crate::registry::abbreviations;
use crate::wire::output::Output;
use crate::wire::write::text;
use crate::{Error, ErrorKind};

/// The members in writing order: short key, full key, and whether it is an id rather than a number.
pub(crate) const MEMBERS: [(&str, &str, bool); 7] = [
    ("mid", "msg_id", true),
    ("seq", "sequence", false),
    ("ts", "timestamp", false),
    ("cid", "correlation_id", true),
    ("aid", "causation_id", true),
    ("sid", "session_id", true),
    ("ttl", "time_to_live", false),
];
/// How many of the first members every envelope has.
pub(crate) const REQUIRED: usize = 3;

/// A key of the member at `index`. These are also the last of the built-in abbreviations, where a
/// small build finds them, so as not to link [`MEMBERS`].
#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(not(for_speed), inline(never))]
pub(crate) fn key_of(index: usize, is_full: bool) -> &'static str {
    let key = match cfg!(for_speed) {
        true => MEMBERS
            .get(index)
            .map(|&(short, full, _)| if is_full { full } else { short }),
        false => abbreviations::from_end(MEMBERS.len() - index, is_full),
    };
    key.unwrap_or("")
}

/// Whether the member at `index` is an id, again without linking [`MEMBERS`].
#[cfg_attr(for_speed, inline(always))]
pub(crate) const fn is_id(index: usize) -> bool {
    matches!(index, 0 | 3..=5)
}

#[derive(Clone, Copy)]
pub(crate) enum Member<'a> {
    Absent,
    Id(&'a str),
    Number(u64),
}

/// A frame's ids and times. Ids are any text but the empty one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Envelope<'a> {
    /// This message's id.
    pub msg_id: &'a str,
    /// Its place among the sender's messages.
    pub sequence: u64,
    /// When it was sent, in Unix seconds. 0 means that the sender has no clock.
    pub timestamp: u64,
    /// The id that a request and its replies share.
    pub correlation_id: Option<&'a str>,
    /// The id of the message that caused this one.
    pub causation_id: Option<&'a str>,
    /// The id of the session.
    pub session_id: Option<&'a str>,
    /// For how many seconds the message holds. 0 means for ever.
    pub time_to_live: Option<u64>,
}

impl<'a> Envelope<'a> {
    /// An envelope with only the required members.
    pub const fn new(msg_id: &'a str, sequence: u64, timestamp: u64) -> Self {
        Self {
            msg_id,
            sequence,
            timestamp,
            correlation_id: None,
            causation_id: None,
            session_id: None,
            time_to_live: None,
        }
    }

    /// Marks this envelope as that of a reply to `request`.
    #[must_use]
    pub fn in_reply_to(mut self, request: &Envelope<'a>) -> Self {
        self.correlation_id = request.correlation_id.or(Some(request.msg_id));
        self.causation_id = Some(request.msg_id);
        self
    }

    /// The member at `index` in [`MEMBERS`].
    #[cfg_attr(not(for_speed), inline(never))]
    pub(crate) fn member(&self, index: usize) -> Member<'a> {
        match index {
            0 => Member::Id(self.msg_id),
            1 => Member::Number(self.sequence),
            2 => Member::Number(self.timestamp),
            3 => self.correlation_id.map_or(Member::Absent, Member::Id),
            4 => self.causation_id.map_or(Member::Absent, Member::Id),
            5 => self.session_id.map_or(Member::Absent, Member::Id),
            _ => self.time_to_live.map_or(Member::Absent, Member::Number),
        }
    }

    /// Sets the id at `index` in [`MEMBERS`].
    #[inline]
    pub(crate) fn set_id(&mut self, index: usize, id: &'a str) {
        match index {
            0 => self.msg_id = id,
            3 => self.correlation_id = Some(id),
            4 => self.causation_id = Some(id),
            _ => self.session_id = Some(id),
        }
    }

    /// Sets the number at `index` in [`MEMBERS`].
    #[inline]
    pub(crate) fn set_number(&mut self, index: usize, number: u64) {
        match index {
            1 => self.sequence = number,
            2 => self.timestamp = number,
            _ => self.time_to_live = Some(number),
        }
    }

    #[cfg_attr(not(for_speed), inline(never))]
    pub(crate) fn write(&self, out: &mut Output<'_>) -> Result<(), EmptyText> {
        for index in 0..MEMBERS.len() {
            let member = self.member(index);
            if !matches!(member, Member::Absent) {
                out.push(if index == 0 { b'[' } else { b',' });
                out.extend(key_of(index, false).as_bytes());
                out.push(b':');
            }
            match member {
                Member::Absent => {}
                Member::Id(id) => text::id(out, not_empty(id, key_of(index, true))?.as_bytes()),
                Member::Number(number) => out.integer(number),
            }
        }
        out.push(b']');
        Ok(())
    }
}

/// An envelope as a JSON message may give it, with required members still to be filled in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartialEnvelope<'a> {
    /// As in [`Envelope`].
    pub msg_id: Option<&'a str>,
    /// As in [`Envelope`].
    pub sequence: Option<u64>,
    /// As in [`Envelope`].
    pub timestamp: Option<u64>,
    /// As in [`Envelope`].
    pub correlation_id: Option<&'a str>,
    /// As in [`Envelope`].
    pub causation_id: Option<&'a str>,
    /// As in [`Envelope`].
    pub session_id: Option<&'a str>,
    /// As in [`Envelope`].
    pub time_to_live: Option<u64>,
}

impl<'a> PartialEnvelope<'a> {
    /// Takes the members at their indexes in [`MEMBERS`].
    #[inline]
    pub(crate) fn from_members(
        id: impl Fn(usize) -> Option<&'a str>,
        number: impl Fn(usize) -> Option<u64>,
    ) -> Self {
        Self {
            msg_id: id(0),
            sequence: number(1),
            timestamp: number(2),
            correlation_id: id(3),
            causation_id: id(4),
            session_id: id(5),
            time_to_live: number(6),
        }
    }

    /// The whole envelope: these members, and `fallback`'s where they are absent.
    #[inline]
    pub fn or(&self, fallback: &Envelope<'a>) -> Envelope<'a> {
        Envelope {
            msg_id: self.msg_id.unwrap_or(fallback.msg_id),
            sequence: self.sequence.unwrap_or(fallback.sequence),
            timestamp: self.timestamp.unwrap_or(fallback.timestamp),
            correlation_id: self.correlation_id.or(fallback.correlation_id),
            causation_id: self.causation_id.or(fallback.causation_id),
            session_id: self.session_id.or(fallback.session_id),
            time_to_live: self.time_to_live.or(fallback.time_to_live),
        }
    }

    /// The whole envelope, or an error that names a required member which is absent.
    pub fn complete(&self) -> Result<Envelope<'a>, Error> {
        let (_, missing, _) = match (self.msg_id, self.sequence, self.timestamp) {
            (Some(msg_id), Some(sequence), Some(timestamp)) => {
                return Ok(self.or(&Envelope::new(msg_id, sequence, timestamp)));
            }
            (None, ..) => MEMBERS[0],
            (_, None, _) => MEMBERS[1],
            _ => MEMBERS[2],
        };
        Err(Error::new(ErrorKind::MissingField).about(missing))
    }
}

impl<'a> From<Envelope<'a>> for PartialEnvelope<'a> {
    fn from(envelope: Envelope<'a>) -> Self {
        Self {
            msg_id: Some(envelope.msg_id),
            sequence: Some(envelope.sequence),
            timestamp: Some(envelope.timestamp),
            correlation_id: envelope.correlation_id,
            causation_id: envelope.causation_id,
            session_id: envelope.session_id,
            time_to_live: envelope.time_to_live,
        }
    }
}

/// The member of a header that may not be empty, but is.
pub(crate) struct EmptyText(&'static str);

impl From<EmptyText> for Error {
    #[cold]
    fn from(EmptyText(member): EmptyText) -> Self {
        Self::described(
            ErrorKind::InvalidValue,
            member,
            "expected text that is not empty",
        )
    }
}

#[cfg_attr(for_speed, inline(always))]
pub(crate) fn not_empty<'a>(text: &'a str, member: &'static str) -> Result<&'a str, EmptyText> {
    if text.is_empty() {
        Err(EmptyText(member))
    } else {
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_build_knows_the_same_members() {
        for (index, member) in MEMBERS.into_iter().enumerate() {
            let key = |is_full| abbreviations::from_end(MEMBERS.len() - index, is_full).unwrap();
            assert_eq!((key(false), key(true), is_id(index)), member);
        }
    }
}
