//! The stored format. A record is a head of little-endian 64-bit words, then a body of text.

use super::store::Key;

/// The version of the records that a session writes. A store with a higher one is refused.
pub const FORMAT_VERSION: u64 = 1;

/// The kinds of record. Those below [`Key::DENSE_TABLES`] are dense.
#[derive(Clone, Copy)]
pub(crate) enum Table {
    /// [`STATE`], [`OPEN_CALLS`] and [`SHOWN_BLOCKS`].
    Root = 0,
    Message = 1,
    Line = 2,
    Block = 3,
    /// A checkpoint's number, to its block.
    Checkpoint = 4,
    /// A roll-up's number, to its block.
    Rollup = 5,
    /// The pinned lines, in order.
    Pin = 6,
    /// The ids of the named values, in the order in which they were first set.
    ValueOrder = 7,
    /// The blocks that have left the context, in order.
    Retired = 8,
    Value = 9,
    ValueText = 10,
    /// Packed definitions, by their hash.
    Schema = 11,
    Sender = 12,
    /// A sender and a message id, to how many of its frames had been accepted with that one. Body: both
    /// texts, which tell apart ids whose hashes collide. An old record has none, and matches any.
    Seen = 13,
    /// An agent, to its last sequence number.
    Sent = 14,
    /// The hashes of the call ids that are taken. An old store also has those of pinned texts.
    Taken = 15,
    Stream = 16,
    Chunk = 17,
    Audit = 18,
    /// [`PINS`], [`QUOTES`] and [`EXPIRY_QUEUE`]. Each is made from the other records where a store lacks it.
    Derived = 19,
    /// The places of the [`EXPIRY_QUEUE`].
    Expiring = 20,
}

impl Table {
    pub(crate) const fn key(self, id: u64) -> Key {
        Key {
            table: self as u8,
            id,
        }
    }
}

pub(crate) const STATE: Key = Table::Root.key(0);
pub(crate) const OPEN_CALLS: Key = Table::Root.key(1);
pub(crate) const SHOWN_BLOCKS: Key = Table::Root.key(2);
/// Head: how many of [`Table::Pin`] it has taken in. Body: a [`Pin`] for each that is pinned now.
pub(crate) const PINS: Key = Table::Derived.key(0);
/// Head: how many lines it has taken in. Body: each [`Quote`], oldest first.
pub(crate) const QUOTES: Key = Table::Derived.key(1);
/// A [`Queue`] of the values that have a time to live.
pub(crate) const EXPIRY_QUEUE: Key = Table::Derived.key(2);

/// Where the message with this number is stored. The record ends as its frame does.
#[doc(hidden)]
pub const fn message_key(number: u64) -> Key {
    Table::Message.key(number)
}

/// The fixed part of a record.
pub(crate) trait Head: Sized {
    type Words: AsRef<[[u8; 8]]> + AsMut<[[u8; 8]]> + Default;
    const LEN: usize = size_of::<Self::Words>();

    fn to_words(&self) -> Self::Words;
    fn from_words(words: Self::Words) -> Self;
}

impl Head for () {
    type Words = [[u8; 8]; 0];

    fn to_words(&self) -> Self::Words {
        []
    }

    fn from_words(_: Self::Words) {}
}

impl Head for u64 {
    type Words = [[u8; 8]; 1];

    fn to_words(&self) -> Self::Words {
        [self.to_le_bytes()]
    }

    fn from_words([word]: Self::Words) -> Self {
        Self::from_le_bytes(word)
    }
}

macro_rules! heads {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) struct $name { $($(#[$field_doc])* pub(crate) $field: u64,)* }

        impl Head for $name {
            type Words = [[u8; 8]; [$(stringify!($field)),*].len()];

            #[inline]
            fn to_words(&self) -> Self::Words {
                [$(self.$field.to_le_bytes()),*]
            }

            #[inline]
            fn from_words([$($field),*]: Self::Words) -> Self {
                Self { $($field: u64::from_le_bytes($field),)* }
            }
        }
    )*};
}

heads! {
    /// The session's counters. Everything is numbered from 1, so a count is also the last number.
    struct State {
        version,
        messages,
        /// The messages that have been given their place in the context.
        settled,
        /// The messages that are in checkpoints.
        closed_messages,
        lines,
        closed_lines,
        hot_tokens,
        /// The line of the first tool result that the model has not answered, or 0.
        unanswered,
        /// How many lines are neither calls nor results.
        talk,
        pins,
        /// The pins that stand at the context's start; later ones are still among the hot lines.
        leading_pins,
        blocks,
        checkpoints,
        rollups,
        retired,
        values,
        audited,
        audit_dropped,
    }

    /// Body: the frame.
    struct Message {
        /// The key of its schema's definition, or 0.
        schema,
        flags,
    }

    /// One entry of the context. Body: a reassembled stream's frame, a hot value's name, `=` and text, or
    /// [`Line::PAGE`].
    struct Line {
        kind,
        /// The message shown; for a value, the last message before it.
        message,
        tokens,
        /// A result: its call's line. A pin: its number. A value: its id. A call: 1 if its `cid` is its own.
        link,
        /// Its place among parallel calls, or 0.
        label,
        expires,
    }

    /// A call that has no result yet.
    struct OpenCall {
        line,
        msg_id,
        correlation_id,
        tool,
        label,
        /// [`State::talk`] when the call was made.
        talk,
    }

    /// A message that is pinned now.
    struct Pin {
        /// The line that said it first.
        line,
        /// The line that said it last after some other pin.
        latest_line,
        /// 0 until it has been measured.
        tokens,
        text_hash,
        /// A hash that similar texts nearly share.
        likeness,
        /// The host pinned it, and only the host unpins it.
        is_for_good,
        /// A later prompt is much like it.
        is_outdated,
    }

    /// A user's message that outlasts its checkpoint.
    struct Quote {
        line,
        /// The most that is shown of it.
        bytes,
        /// The line of the reply that it answers, or 0.
        question,
        question_bytes,
        tokens,
        /// The block whose summary holds it, or 0.
        summarised_in,
        is_rule,
        /// It is too short to mean anything without its question.
        is_bare,
        is_shortened,
        /// The quote before it has been dropped.
        follows_gap,
    }

    /// The places of a queue that are taken.
    struct Queue {
        first,
        end,
    }

    /// A value that waits for its time to live to pass.
    struct Expiring {
        id,
        expires,
        /// The line that shows it, or 0.
        line,
    }

    /// Body: the summary.
    struct BlockHead {
        tier,
        /// Its number among the checkpoints, or among the roll-ups.
        ordinal,
        /// The block that it was rolled into, or 0.
        parent,
        first_child,
        first_line,
        last_line,
        first_message,
        last_message,
        source_tokens,
        summary_tokens,
        created_at,
    }

    /// Body: the name. Its text is a record of its own.
    struct ValueHead {
        tier,
        /// The line that showed it last, or 0.
        line,
        expires,
        encoding,
    }

    /// What is known of one sender's sequence.
    struct Sender {
        accepted,
        session,
        sequence,
        missing,
    }

    /// A stream that is not complete yet. Body: one word, the index up to which no chunk is missing.
    struct Stream {
        first_message,
        received,
        /// 0 until it is known.
        total,
        lowest_index,
        has_other_than_text,
    }

    /// One chunk of such a stream.
    struct Chunk {
        message,
        data_hash,
    }

    /// Body: the frame as it arrived, unless the message is just that. A refusal's: lines of error, id, route, input.
    struct AuditHead {
        action,
        time,
        /// The message or the block.
        subject,
    }
}

impl Sender {
    pub(crate) const ZERO: Self = Self {
        accepted: 0,
        session: 0,
        sequence: 0,
        missing: 0,
    };
}

impl Message {
    pub(crate) const OUTGOING: u64 = 1;
    pub(crate) const PINNED: u64 = 2;
}

impl Line {
    /// Something that the model, or the agent around it, said.
    pub(crate) const REPLY: u64 = 0;
    /// A user's or a system's chat message.
    pub(crate) const PROMPT: u64 = 1;
    pub(crate) const CALL: u64 = 2;
    pub(crate) const RESULT: u64 = 3;
    pub(crate) const PIN: u64 = 4;
    pub(crate) const STREAM: u64 = 5;
    pub(crate) const VALUE: u64 = 6;

    /// The body of a result that is a page from the recall tool.
    pub(crate) const PAGE: &str = "page";

    /// Whether it is the result of the call at the line `call`.
    pub(crate) fn answers(&self, call: u64) -> bool {
        self.kind == Self::RESULT && self.link == call
    }

    /// Whether a line of this kind is the model's own.
    pub(crate) fn is_models(kind: u64) -> bool {
        matches!(kind, Self::REPLY | Self::CALL | Self::STREAM)
    }
}

impl ValueHead {
    /// The text is a lone value.
    pub(crate) const ACCP: u64 = 0;
    /// The text is a string's own bytes, so that a range of it is read without the rest.
    pub(crate) const RAW: u64 = 1;
    pub(crate) const REMOVED: u64 = 2;
    /// It has expired, and its text is gone.
    pub(crate) const FREED: u64 = 3;
}
