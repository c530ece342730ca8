//! The audit log. An entry points to its message, so that the log holds no second copy.

use core::fmt;

use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session};
use crate::session::settings::Audit;
use crate::session::storage::records::{AuditHead, BlockHead, Table};
use crate::session::storage::store::Store;
use crate::text::{clip, damaged, escaped, quoted};
use crate::{Error, Header};

/// How much of a refused input is kept, and of its id and each part of its route.
const REFUSED_INPUT_BYTES: usize = 4096;
const REFUSED_NAME_BYTES: usize = 128;
const ENTRIES_IN_MEMORY: u64 = 1024;

/// What an [`AuditEntry`] records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// A frame went out.
    Encode = 0,
    /// A frame came in.
    Decode = 1,
    /// A frame came in and was refused.
    Refusal = 2,
    /// A checkpoint or a roll-up was made.
    Checkpoint = 3,
}

impl Action {
    const ALL: [Self; 4] = [Self::Encode, Self::Decode, Self::Refusal, Self::Checkpoint];

    /// `encode`, `decode`, `refusal` or `checkpoint`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Encode => "encode",
            Self::Decode => "decode",
            Self::Refusal => "refusal",
            Self::Checkpoint => "checkpoint",
        }
    }

    /// `out`, `in`, or `local` for a checkpoint.
    pub const fn direction(self) -> &'static str {
        match self {
            Self::Encode => "out",
            Self::Decode | Self::Refusal => "in",
            Self::Checkpoint => "local",
        }
    }
}

/// One entry of the audit log. It displays as readable text. A field that does not apply is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditEntry<'a> {
    /// Its place in the log, from 1.
    pub number: u64,
    /// Unix seconds, or 0 without a clock.
    pub time: u64,
    /// What happened.
    pub action: Action,
    /// The message's id, or the block's name.
    pub id: &'a str,
    /// `agent>intent:operation`
    pub route: &'a str,
    /// The frame as it was on the wire; of a refused one, the first 4 KiB.
    pub frame: &'a str,
    /// The expanded payload as JSON; for a block, its tier, messages and summary.
    pub payload: &'a str,
    /// Why the frame was refused, starting with the code.
    pub error: &'a str,
}

impl AuditEntry<'_> {
    /// The entry as one line of JSON, without its LF. Empty fields are left out.
    pub fn json(&self) -> impl fmt::Display {
        fmt::from_fn(move |formatter| {
            let action = self.action.name();
            let direction = self.action.direction();
            write!(
                formatter,
                r#"{{"number":{},"time":{},"#,
                self.number, self.time
            )?;
            write!(
                formatter,
                r#""action":"{action}","direction":"{direction}""#
            )?;
            for (key, text) in [
                ("id", self.id),
                ("route", self.route),
                ("error", self.error),
                ("frame", self.frame),
            ] {
                if !text.is_empty() {
                    write!(formatter, r#","{key}":{}"#, quoted(text))?;
                }
            }
            if !self.payload.is_empty() {
                write!(formatter, r#","payload":{}"#, self.payload)?;
            }
            formatter.write_str("}")
        })
    }
}

impl fmt::Display for AuditEntry<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "#{} {} {} {}",
            self.number,
            utc(self.time),
            self.action.direction(),
            self.action.name()
        )?;
        for text in [self.id, self.route]
            .into_iter()
            .filter(|text| !text.is_empty())
        {
            write!(formatter, " {}", escaped(text))?;
        }
        // Every further line is indented, so that a frame cannot pose as an entry.
        for (label, text) in [
            ("error", self.error),
            ("frame", self.frame),
            ("payload", self.payload),
        ] {
            for (place, line) in text.lines().enumerate() {
                write!(formatter, "\n  {:8}", if place == 0 { label } else { "" })?;
                for part in line.split_inclusive(char::is_control) {
                    let visible = part.trim_end_matches(char::is_control);
                    write!(
                        formatter,
                        "{visible}{}",
                        part[visible.len()..].escape_default()
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// Unix seconds in RFC 3339, or `-` for no time.
fn utc(time: u64) -> impl fmt::Display {
    const DAYS_IN_400_YEARS: u64 = 146_097;
    const SECONDS_IN_DAY: u64 = 86_400;
    fmt::from_fn(move |out| {
        if time == 0 {
            return out.write_str("-");
        }
        // The calendar repeats every 400 years. What is left is counted off month by month.
        let days = time / SECONDS_IN_DAY;
        let mut year = 1970 + days / DAYS_IN_400_YEARS * 400;
        let mut month = 1;
        let mut day = days % DAYS_IN_400_YEARS;
        while let Some(rest) = day.checked_sub(days_in(year, month)) {
            day = rest;
            year += month / 12;
            month = month % 12 + 1;
        }
        write!(out, "{year}-{month:02}-{:02}", day + 1)?;
        let hour = time % SECONDS_IN_DAY / 3600;
        write!(out, "T{hour:02}:{:02}:{:02}Z", time / 60 % 60, time % 60)
    })
}

fn days_in(year: u64, month: u64) -> u64 {
    match month {
        2 if year.is_multiple_of(100) => 28 + u64::from(year.is_multiple_of(400)),
        2 => 28 + u64::from(year.is_multiple_of(4)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

impl<S: Store> Session<S> {
    /// Logs that the caller has refused `input` for a reason of its own, without decoding it here.
    pub fn refuse(&mut self, loan: Loan<'_>, input: &[u8], error: &Error) -> Result<(), Error> {
        self.run(loan, |engine, mut arena| {
            if engine.settings.audit == Audit::Off {
                return Ok(());
            }
            let header = match arena.frame(engine.codec, input) {
                Err(lack_of_room) if lack_of_room.needed().is_some() => return Err(lack_of_room),
                frame => frame.ok().map(|frame| frame.header()),
            };
            engine.audit_refusal(input, header, error, arena)
        })
    }

    /// The audit entry with this number, if it is still kept: see [`Status`](crate::session::Status).
    pub fn audit_entry<'a>(
        &mut self,
        loan: Loan<'a>,
        number: u64,
    ) -> Result<Option<AuditEntry<'a>>, Error> {
        self.run(loan, |engine, arena| {
            let is_kept = number > engine.state.audit_dropped && number <= engine.state.audited;
            is_kept
                .then(|| engine.audit_entry(number, arena))
                .transpose()
        })
    }
}

impl Engine<'_, '_> {
    pub(crate) fn audit(&mut self, action: Action, subject: u64, body: &[u8]) -> Result<(), Error> {
        let kept = match self.settings.audit {
            Audit::Off | Audit::Last(0) => return Ok(()),
            Audit::Last(entries) => u64::from(entries),
            Audit::Default if !self.store.is_durable() => ENTRIES_IN_MEMORY,
            Audit::Default | Audit::All => u64::MAX,
        };
        self.state.audited += 1;
        while self.state.audited - self.state.audit_dropped > kept {
            self.state.audit_dropped += 1;
            self.store
                .remove(Table::Audit.key(self.state.audit_dropped))?;
        }
        self.put(
            Table::Audit.key(self.state.audited),
            &AuditHead {
                action: action as u64,
                time: self.now,
                subject,
            },
            body,
        )
    }

    pub(crate) fn audit_refusal(
        &mut self,
        input: &[u8],
        header: Option<Header<'_>>,
        error: &Error,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        if self.settings.audit == Audit::Off {
            return Ok(());
        }
        let name = |text| escaped(clip(text, REFUSED_NAME_BYTES));
        let body = arena.compose(|text| {
            let id = header
                .and_then(|header| header.envelope)
                .map_or("", |envelope| envelope.msg_id);
            text.show(format_args!("{error}\n{}\n", name(id)));
            if let Some(header) = header {
                text.show(format_args!(
                    "{}>{}:{}",
                    name(header.agent_id),
                    header.intent,
                    name(header.operation)
                ));
            }
            text.push("\n");
            let chunks = input[..input.len().min(REFUSED_INPUT_BYTES)].utf8_chunks();
            for chunk in chunks {
                text.push(chunk.valid());
                text.push(if chunk.invalid().is_empty() {
                    ""
                } else {
                    "\u{FFFD}"
                });
            }
            Ok(())
        })?;
        self.audit(Action::Refusal, 0, body.as_bytes())
    }

    fn audit_entry<'r>(
        &mut self,
        number: u64,
        mut arena: Arena<'r>,
    ) -> Result<AuditEntry<'r>, Error> {
        let (head, body): (AuditHead, &'r str) = self.load(Table::Audit.key(number), &mut arena)?;
        let action = *Action::ALL.get(head.action as usize).ok_or_else(damaged)?;
        let mut entry = AuditEntry {
            number,
            time: head.time,
            action,
            id: "",
            route: "",
            frame: "",
            payload: "",
            error: "",
        };
        match action {
            Action::Refusal => {
                let mut lines = body.splitn(4, '\n');
                for field in [
                    &mut entry.error,
                    &mut entry.id,
                    &mut entry.route,
                    &mut entry.frame,
                ] {
                    *field = lines.next().unwrap_or_default();
                }
            }
            Action::Checkpoint => {
                let (block, summary) = self.load(Table::Block.key(head.subject), &mut arena)?;
                let BlockHead {
                    tier,
                    first_message: first,
                    last_message: last,
                    ..
                } = block;
                entry.id = arena.show(block.name())?;
                entry.payload = arena.compose(|text| {
                    text.show(format_args!(
                        r#"{{"tier":{tier},"first_message":{first},"last_message":{last},"#
                    ));
                    text.show(format_args!(r#""summary":{}}}"#, quoted(summary)));
                    Ok(())
                })?;
            }
            Action::Encode | Action::Decode => {
                let recorded = self.recorded(head.subject, &mut arena)?;
                let frame = recorded.frame(&mut arena)?;
                let Header {
                    agent_id,
                    intent,
                    operation,
                    envelope,
                    ..
                } = frame.header();
                entry.id = envelope.map_or("", |envelope| envelope.msg_id);
                entry.route = arena.show(format_args!("{agent_id}>{intent}:{operation}"))?;
                entry.frame = if body.is_empty() { recorded.text } else { body };
                entry.payload = arena.write(|to| frame.payload().as_value().write_json(to))?;
            }
        }
        Ok(entry)
    }
}
