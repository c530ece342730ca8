//! Every cause of an error, with its protocol code and its words.

use crate::ErrorCode;

macro_rules! error_kinds {
    (@number STATUS $kind:ident) => { u16::MAX };
    (@number $code:ident $kind:ident) => { ErrorCode::$code.number() };
    ($($code:ident { $($kind:ident => $words:literal,)* })*) => {
        /// The cause of an [`Error`](crate::Error).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        // A narrower kind makes the compiler split the nodes that share a `Result` with it.
        #[repr(u32)]
        pub enum ErrorKind { $($(#[doc = $words] $kind,)*)* }

        impl ErrorKind {
            /// The protocol code. A buffer that is too small is the caller's matter, and has none.
            pub const fn code(self) -> Option<ErrorCode> {
                // One table, where a `match` makes two. What has no code gets a number that is none.
                const NUMBERS: &[u16] = &[$($(error_kinds!(@number $code $kind),)*)*];
                ErrorCode::from_number(NUMBERS[self as usize])
            }

            /// The cause in words.
            pub const fn describe(self) -> &'static str {
                match self { $($(Self::$kind => $words,)*)* }
            }
        }
    };
}

error_kinds! {
    STATUS {
        NodesTooFew => "the node buffer is too small",
        ScratchTooSmall => "the scratch buffer is too small",
        OutputTooSmall => "the output buffer is too small",
    }
    PARSE_ERROR {
        InvalidUtf8 => "the text is not valid UTF-8",
        UnexpectedEnd => "the message is cut short",
        TrailingText => "more text follows the end of the message",
        ExpectedFrame => "a frame starts with `@`",
        ExpectedName => "expected a name: letters, digits and `_-./`, or quoted text that is not empty",
        ExpectedIntent => "expected `>`, an intent and `:` after the agent's name",
        ExpectedPayload => "expected `{` after the operation's name",
        ExpectedKey => "expected a key",
        ExpectedQuotedKey => "expected a key in double quotes",
        ExpectedColon => "expected `:` after the key",
        ExpectedValue => "expected a value",
        ExpectedPayloadEnd => "expected `|` or `}` after a payload field",
        ExpectedArrayEnd => "expected `,` or `]`",
        ExpectedMapEnd => "expected `,` or `}`",
        ExpectedRow => "expected `|` or a line break before a row, or the table's end after one",
        SpaceAroundBareText => "text without quotes cannot start or end with a space",
        InvalidNumber => "the number is malformed",
        InvalidEscape => "the escape is not one of JSON's",
        LoneSurrogate => "the escape is half a surrogate pair, which no UTF-8 text can hold",
        ControlCharacter => "a control character in quoted text must be escaped",
        FrameStartInside => "a line that starts with `@` starts a frame, and cannot stand here",
        RepeatedKey => "a key stands twice",
        WrongCellCount => "a row must have one cell for each column",
        EmptyRow => "a row cannot be all empty cells",
        IncompleteEnvelope => "an envelope needs `mid`, `seq` and `ts`",
        EmptyId => "an id in the envelope cannot be empty",
        InvalidEnvelopeNumber => "expected a bare whole number with no sign or leading zero that fits 64 bits",
        MissingEnvelope => "the frame has no envelope, so it may have been cut short",
    }
    INVALID_INTENT {
        UnknownIntent => "unknown intent",
    }
    LIMIT_EXCEEDED {
        TooDeep => "containers nest deeper than the limit",
        TooManyFields => "the payload has more fields than the limit",
        TooLarge => "the message is larger than the size limit",
        ExpandsTooFar => "the message expands past the limit",
        HeaderTooLarge => "a table's header holds at most 256 columns, 4 deep, with keys of at most 64 bytes",
        StorageFull => "the storage is full",
    }
    UNKNOWN_SCHEMA {
        UnknownSchema => "unknown schema",
    }
    TYPE_MISMATCH {
        WrongType => "the value has the wrong type",
        OutOfRange => "the value does not fit its type",
        NotFinite => "NaN and the infinities cannot be written",
        InvalidValue => "the value is not allowed here",
        MissingField => "a required field is missing",
        UnknownField => "unknown field",
        InvalidSchema => "the schema is not valid",
        ConflictingChunk => "the chunk contradicts another of its stream",
        OutOfOrder => "the calls are out of order",
    }
    REGISTRY_MISMATCH {
        RegistryMismatch => "the peer defines this schema differently",
    }
    REF_NOT_FOUND {
        ReferenceNotFound => "nothing is stored under the reference",
    }
    REF_EXPIRED {
        ReferenceExpired => "the value under the reference has expired",
    }
    TIMEOUT {
        MissingChunk => "a stream was given up with a chunk missing",
        Expired => "the frame is past its time to live",
    }
    DUPLICATE {
        Duplicate => "the frame was received before",
    }
    TOOL_NOT_FOUND {
        ToolNotFound => "unknown tool",
    }
    TOOL_EXEC_FAILED {
        ToolFailed => "the tool failed",
    }
    POLICY_DENIED {
        PolicyDenied => "a policy denies the message",
    }
    INTERNAL_ERROR {
        Storage => "the storage failed",
        Internal => "an internal error occurred",
    }
    // A new kind goes last, so that the released ones keep their numbers.
    PARSE_ERROR {
        MisquotedCell => "a cell with a quote, backslash or bracket in its text must stand in quotes, with a backslash before each quote or backslash",
    }
}
