//! Named values, and the recall tool.

use accp_core::recall::{MIN_PAGE_BYTES, explained};
use accp_core::session::{Recall, Tier};
use accp_core::{Builder, Codec, Draft, ErrorKind, Form, Node};

use super::host::{Attempt, written};
use super::{Error, OwnedValue, Session};

/// A name that has a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredValue {
    /// The name.
    pub name: String,
    /// The tier that the value is in now.
    pub tier: Tier,
    /// The last second in which the value is good.
    pub expires_at: Option<u64>,
    /// The value's size in bytes.
    pub len: usize,
}

/// One page of the recall tool's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recalled {
    /// What to give the model: a line that says what the page holds, then `content`.
    pub text: String,
    /// A text's own bytes, or else a lone value in the compact form.
    pub content: String,
    /// How many items or bytes the whole has.
    pub total: usize,
    /// The `start` of the next page.
    pub next: Option<usize>,
    /// Whether the item at `start` is too large for a page, so that it must be fetched by its path.
    pub is_too_large: bool,
}

impl Session {
    /// Stores `value` under `name`, for `time_to_live` seconds if given. A name has one value, whatever its tier.
    pub fn set(
        &mut self,
        name: &str,
        value: &OwnedValue,
        tier: Tier,
        time_to_live: Option<u64>,
    ) -> Result<(), Error> {
        self.set_draft(
            name,
            value,
            tier,
            time_to_live,
            |value, codec, nodes, scratch| {
                let mut builder = Builder::new(nodes, scratch);
                value.build(&mut builder);
                builder.finish_value(&codec)
            },
        )
    }

    /// As [`set`](Self::set), for a value as JSON.
    pub fn set_json(
        &mut self,
        name: &str,
        json: &[u8],
        tier: Tier,
        time_to_live: Option<u64>,
    ) -> Result<(), Error> {
        self.set_draft(
            name,
            json,
            tier,
            time_to_live,
            |json, codec, nodes, scratch| codec.draft_json_value(json, nodes, scratch),
        )
    }

    /// As [`set`](Self::set), for a lone value as ACCP text.
    pub fn set_encoded(
        &mut self,
        name: &str,
        value: &[u8],
        tier: Tier,
        time_to_live: Option<u64>,
    ) -> Result<(), Error> {
        self.call(|Attempt { core, loan, .. }| core.set(loan, name, value, tier, time_to_live))
    }

    fn set_draft<T: ?Sized>(
        &mut self,
        name: &str,
        source: &T,
        tier: Tier,
        time_to_live: Option<u64>,
        draft: impl for<'a> Fn(
            &'a T,
            Codec<'a>,
            &'a mut [Node],
            &'a mut [u8],
        ) -> Result<Draft<'a>, accp_core::Error>,
    ) -> Result<(), Error> {
        self.call(|attempt| {
            let mut draft = draft(source, attempt.codec, attempt.nodes, attempt.scratch)?;
            let len = draft.write(Form::Canonical, attempt.out)?;
            attempt
                .core
                .set(attempt.loan, name, &attempt.out[..len], tier, time_to_live)
        })
    }

    /// The value under a reference such as `$warm.x`, with the references inside it resolved.
    pub fn get(&mut self, reference: &str) -> Result<OwnedValue, Error> {
        self.call(|Attempt { core, loan, .. }| {
            core.get(loan, reference)
                .map(|document| document.root().into())
        })
    }

    /// As [`get`](Self::get), but gives the value as minified JSON.
    pub fn get_json(&mut self, reference: &str) -> Result<String, Error> {
        self.call(
            |Attempt {
                 core, loan, out, ..
             }| {
                core.get(loan, reference)?
                    .root()
                    .write_json(out)
                    .and_then(|len| written(out, len))
            },
        )
    }

    /// Moves the value under `reference` down to `tier`, if it is above it. References to it stay good.
    pub fn demote(&mut self, reference: &str, tier: Tier) -> Result<(), Error> {
        self.call(|Attempt { core, loan, .. }| core.demote(loan, reference, tier))
    }

    /// Removes the value under `name`, and tells whether there was one.
    pub fn remove(&mut self, name: &str) -> Result<bool, Error> {
        self.call(|Attempt { core, loan, .. }| core.remove(loan, name))
    }

    /// The names that have a value, expired ones too until they are freed, in the order in which they first got one.
    pub fn values(&mut self) -> Result<Vec<StoredValue>, Error> {
        let numbers = 1..=self.status()?.values;
        numbers
            .filter_map(|number| self.stored_value(number).transpose())
            .collect()
    }

    fn stored_value(&mut self, number: u64) -> Result<Option<StoredValue>, Error> {
        self.call(|Attempt { core, loan, .. }| {
            Ok(core.stored_value(loan, number)?.map(|stored| StoredValue {
                name: stored.reference.name.into(),
                tier: stored.reference.tier,
                expires_at: stored.expires_at,
                len: stored.len,
            }))
        })
    }

    /// Answers a call of the recall tool in at most `max_bytes`. Less than 256 counts as 256.
    pub fn recall(&mut self, call: &Recall<'_>, max_bytes: usize) -> Result<Recalled, Error> {
        self.call(|attempt| {
            recall(
                attempt.core,
                attempt.loan,
                call,
                page(attempt.out, max_bytes)?,
            )
        })
    }

    /// As [`recall`](Self::recall), for the arguments as the JSON that a model gave.
    pub fn recall_json(&mut self, arguments: &[u8], max_bytes: usize) -> Result<Recalled, Error> {
        self.call(|attempt| {
            let document = Codec::new()
                .decode_json(arguments, attempt.nodes, attempt.scratch)
                .map_err(explained)?;
            let call = Recall::from_arguments(document.root().as_map().map_err(explained)?)?;
            recall(
                attempt.core,
                attempt.loan,
                &call,
                page(attempt.out, max_bytes)?,
            )
        })
    }
}

fn page(out: &mut [u8], max_bytes: usize) -> Result<&mut [u8], accp_core::Error> {
    let len = max_bytes.clamp(MIN_PAGE_BYTES, accp_core::Limits::DEFAULT.size());
    out.get_mut(..len)
        .ok_or_else(|| accp_core::Error::new(ErrorKind::OutputTooSmall).needing(len))
}

fn recall(
    core: &mut super::host::Core,
    loan: accp_core::session::Loan<'_>,
    call: &Recall<'_>,
    out: &mut [u8],
) -> Result<Recalled, accp_core::Error> {
    let accp_core::session::Recalled {
        text,
        content,
        total,
        next,
        is_too_large,
        ..
    } = core.recall(loan, call, out)?;
    Ok(Recalled {
        text: text.into(),
        content: content.into(),
        total,
        next,
        is_too_large,
    })
}
