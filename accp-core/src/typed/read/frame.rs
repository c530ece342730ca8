//! A frame's route and envelope, straight from the input. [`DirectReader::frame`] reads them around
//! the payload, which a type reads itself.

use accp_schemas::spelling::{self, is_name_byte};

use super::Reader;
use super::direct::DirectReader;
use super::payload::{Payload, PayloadKeys};
use crate::digits;
use crate::message::envelope::{MEMBERS, REQUIRED, is_id, key_of};
use crate::typed::text::Spelling;
use crate::typed::{Decode, Stop};
use crate::wire::parse;
use crate::{Envelope, Error, ErrorKind, Header, Intent, Limits};

/// Checks one whole frame and returns its header, with no nodes, so that the caller can choose the type to read.
/// Any schema code is taken.
///
/// ```
/// let header = accp_core::typed::decode_header(b"@ops>esc:page{schema:IR|sev:high}", &mut [])?;
/// assert_eq!((header.operation, header.schema_code), ("page", Some("IR")));
/// # Ok::<(), accp_core::Error>(())
/// ```
pub fn decode_header<'a>(input: &'a [u8], scratch: &'a mut [u8]) -> Result<Header<'a>, Error> {
    const NO_KEYS: &PayloadKeys = &PayloadKeys {
        names: &[],
        short_forms: &[],
        code: None,
    };
    let skip_fields = |reader: &mut DirectReader<'a>, payload: &mut Payload<'a>| {
        while reader.next_payload_field(payload, NO_KEYS)?.is_some() {
            reader.skip()?;
        }
        Ok(())
    };
    DirectReader::frame(&Limits::DEFAULT, input, scratch, skip_fields).map(|(header, ())| header)
}

/// Reads the payload of a frame, or else a lone value.
pub fn decode_frame_or_value<'a, T: Decode<'a>>(
    input: &'a [u8],
    scratch: &'a mut [u8],
) -> Result<T, Error> {
    let (text, start) = parse::content(input, &Limits::DEFAULT)?;
    if text.as_bytes().get(start) != Some(&b'@') {
        return DirectReader::new(text, start, &Limits::DEFAULT, scratch).read_all(T::read_from);
    }
    DirectReader::frame(&Limits::DEFAULT, input, scratch, T::read_payload).map(|(_, value)| value)
}

/// The sender, the intent and the operation.
pub(super) type Route<'a> = (&'a str, Intent, &'a str);

/// Keeps an error from being made in the place of the result. If a call could write there, a good
/// result would have to pass through memory too, and the caller's loads would stall on its stores.
#[inline(always)]
fn set_aside(error: Error) -> Error {
    if cfg!(for_speed) {
        core::hint::black_box(error)
    } else {
        error
    }
}

impl<'a> DirectReader<'a> {
    /// Each error is returned where it is made, since `?` would copy it, at a cost in flash.
    #[inline(always)]
    pub(in crate::typed) fn frame<T>(
        limits: &Limits,
        input: &'a [u8],
        scratch: &'a mut [u8],
        read_payload: impl FnOnce(&mut Self, &mut Payload<'a>) -> Result<T, Stop>,
    ) -> Result<(Header<'a>, T), Error> {
        #[cfg(simd_blocks)]
        let quick = super::quick::route::start(input, limits);
        #[cfg(not(simd_blocks))]
        let quick: Option<(&str, Route<'a>, usize)> = None;
        let (text, start) = match quick {
            Some((text, _, brace)) => (text, brace),
            None => parse::content(input, limits)?,
        };
        let mut reader = Self::new(text, start, limits, scratch);
        let (agent_id, intent, operation) = match quick {
            Some((_, route, _)) => route,
            None => match reader.route() {
                Ok(route) => route,
                Err(_) => return Err(set_aside(reader.explain(false))),
            },
        };
        if reader.descend().is_err() {
            return Err(set_aside(reader.explain(false)));
        }
        let mut payload = Payload::new(reader.at, limits.fields);
        let Ok(value) = read_payload(&mut reader, &mut payload) else {
            return Err(set_aside(reader.check_mismatch().explain(false)));
        };
        let mut header = Header::new(agent_id, intent, operation);
        header.schema_code = payload.code;
        if cfg!(for_speed) && reader.is_done() {
            // Returned from here, the envelope that is not there is not copied.
            return Ok((header, value));
        }
        let mut envelope = None;
        if reader.byte(reader.at) == b'[' {
            // Filled where it stands, since a copy would take stack.
            let blank = envelope.insert(Envelope::new("", 0, 0));
            if reader.envelope(blank).is_err() {
                return Err(set_aside(reader.explain(false)));
            }
        }
        if !reader.is_done() {
            return Err(set_aside(reader.explain(true)));
        }
        Ok((Header { envelope, ..header }, value))
    }

    /// Leaves the reader at the payload's brace.
    fn route(&mut self) -> Result<Route<'a>, Stop> {
        self.expect(b'@', ErrorKind::ExpectedFrame)?;
        let agent_id = self.name()?;
        self.expect(b'>', ErrorKind::ExpectedIntent)?;
        let word = self.bare_name();
        self.expect(b':', ErrorKind::ExpectedIntent)?;
        let intent =
            Intent::parse(word).ok_or_else(|| self.refuse_name(ErrorKind::UnknownIntent, word))?;
        let operation = self.name()?;
        if !self.is_at_map() {
            return Err(self.fault_here(ErrorKind::ExpectedPayload));
        }
        Ok((agent_id, intent, operation))
    }

    fn bare_name(&mut self) -> &'a str {
        let mut end = self.at;
        while is_name_byte(self.byte(end)) {
            end += 1;
        }
        self.pass_value(end);
        self.slice(self.start, end)
    }

    fn name(&mut self) -> Result<&'a str, Stop> {
        match self.bare_name() {
            "" => self.quoted_name(),
            name => Ok(name),
        }
    }

    #[cold]
    fn quoted_name(&mut self) -> Result<&'a str, Stop> {
        let has_text = self.byte(self.at) == b'"' && self.byte(self.at + 1) != b'"';
        if has_text {
            self.quoted_str()
        } else {
            Err(self.fault_here(ErrorKind::ExpectedName))
        }
    }

    #[inline(never)]
    fn envelope(&mut self, envelope: &mut Envelope<'a>) -> Result<(), Stop> {
        if cfg!(for_speed)
            && let Some((whole, rest)) = self.ahead().envelope()
        {
            *envelope = whole;
            self.catch_up(rest);
            return Ok(());
        }
        let bracket = self.at;
        // A bit for each member that has been read, the required ones lowest: `mid` and `ts` are 0b101.
        let mut seen = 0u32;
        while self.at == bracket || self.byte(self.at) == b',' {
            let key = self.key_and_colon(self.at + 1)?;
            // A quoted key keeps its quotes here, and so is not known.
            let key = self.slice(self.start, key.end).as_bytes();
            let value = self.scalar_text()?;
            let is_named = |&index: &usize| key == key_of(index, false).as_bytes();
            let Some(index) = (0..MEMBERS.len()).find(is_named) else {
                continue;
            };
            let name = key_of(index, false);
            let is_id = is_id(index);
            let text = value.raw.as_bytes();
            if seen >> index & 1 != 0 {
                return Err(self.refuse_name(ErrorKind::RepeatedKey, name));
            } else if is_id && text.is_empty() {
                return Err(self.refuse_name(ErrorKind::EmptyId, name));
            } else if is_id {
                envelope.set_id(index, self.keep(value));
            } else if let Some(number) = digits::parse(text)
                && value.spelling == Spelling::Bare
                && spelling::is_number(text)
            {
                envelope.set_number(index, number);
            } else {
                return Err(self.refuse_name(ErrorKind::InvalidEnvelopeNumber, name));
            }
            seen |= 1 << index;
        }
        self.expect(b']', ErrorKind::ExpectedArrayEnd)?;
        if (seen.trailing_ones() as usize) < REQUIRED {
            return Err(self.fault(ErrorKind::IncompleteEnvelope, bracket));
        }
        Ok(())
    }
}
