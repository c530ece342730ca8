//! A frame's route and envelope, straight from the input.

use accp_schemas::spelling::{self, is_name_byte};

use super::Reader;
use super::direct::DirectReader;
use super::payload::{Payload, PayloadKeys};
use crate::digits;
use crate::message::envelope::{MEMBERS, REQUIRED};
use crate::typed::Stop;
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
    let skip_fields =
        |reader: &mut DirectReader<'a>, payload: &mut Payload<'a>| -> Result<(), Stop> {
            while reader
                .next_payload_field(
                    payload,
                    &PayloadKeys {
                        names: &[],
                        short_forms: &[],
                        code: None,
                    },
                )?
                .is_some()
            {
                reader.skip()?;
            }
            Ok(())
        };
    DirectReader::frame(&Limits::DEFAULT, input, scratch, skip_fields).map(|(header, ())| header)
}

/// The sender, the intent and the operation.
pub(super) type Route<'a> = (&'a str, Intent, &'a str);

impl<'a> DirectReader<'a> {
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
            None => {
                let Ok((agent_id, intent, operation)) = reader.route() else {
                    return Err(reader.explain(false));
                };
                (agent_id, intent, operation)
            }
        };
        if reader.descend().is_err() {
            return Err(reader.explain(false));
        }
        let mut payload = Payload::new(reader.at, limits.fields);
        let Ok(value) = read_payload(&mut reader, &mut payload) else {
            return Err(reader.check_mismatch().explain(false));
        };
        let mut envelope: Option<Envelope<'a>> = None;
        if reader.byte(reader.at) == b'['
            && reader
                .envelope(envelope.insert(Envelope::new("", 0, 0)))
                .is_err()
        {
            return Err(reader.explain(false));
        } else if !reader.is_done() {
            return Err(reader.explain(true));
        }
        Ok((
            Header {
                agent_id,
                intent,
                operation,
                schema_code: payload.code,
                envelope,
            },
            value,
        ))
    }

    /// Leaves the reader at the payload's brace.
    fn route(&mut self) -> Result<Route<'a>, Stop> {
        self.expect(b'@', ErrorKind::ExpectedFrame)?;
        let agent_id = self.name()?;
        self.expect(b'>', ErrorKind::ExpectedIntent)?;
        let word = self.bare_name();
        self.expect(b':', ErrorKind::ExpectedIntent)?;
        let intent =
            Intent::parse(word).ok_or_else(|| self.refuse(ErrorKind::UnknownIntent, word, ""))?;
        let operation = self.name()?;
        if !self.is_at_map() {
            return Err(self.fault(ErrorKind::ExpectedPayload, self.at));
        }
        Ok((agent_id, intent, operation))
    }

    fn bare_name(&mut self) -> &'a str {
        let mut end = self.at;
        while is_name_byte(self.byte(end)) {
            end += 1;
        }
        (self.start, self.at) = (self.at, end);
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
            Err(self.fault(ErrorKind::ExpectedName, self.at))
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
        // A bit for each member that has been read.
        let bracket = self.at;
        let mut seen: u32 = 0;
        while self.at == bracket || self.byte(self.at) == b',' {
            let key = self.key_and_colon(self.at + 1)?;
            // A quoted key keeps its quotes here, and so is not known.
            let key = self.bytes().get(self.start..key.end).unwrap_or(&[]);
            let token = self.scalar()?;
            let value = self.last_text(token);
            let mut known = MEMBERS.iter().enumerate();
            let Some((index, &(name, _, is_id))) =
                known.find(|(_, known)| key == known.0.as_bytes())
            else {
                continue;
            };
            let digits = value.raw.as_bytes();
            let refusal = match if is_id { None } else { digits::parse(digits) } {
                _ if seen >> index & 1 != 0 => ErrorKind::RepeatedKey,
                _ if is_id && digits.is_empty() => ErrorKind::EmptyId,
                _ if is_id => {
                    envelope.set_id(index, self.keep(value));
                    seen |= 1 << index;
                    continue;
                }
                Some(number) if token.is_bare() && spelling::is_number(digits) => {
                    envelope.set_number(index, number);
                    seen |= 1 << index;
                    continue;
                }
                _ => ErrorKind::InvalidEnvelopeNumber,
            };
            return Err(self.refuse(refusal, name, ""));
        }
        self.expect(b']', ErrorKind::ExpectedArrayEnd)?;
        if (seen.trailing_ones() as usize) < REQUIRED {
            return Err(self.fault(ErrorKind::IncompleteEnvelope, bracket));
        }
        Ok(())
    }
}
