//! What a host can plug into a session: policies, a summariser and a token counter.

use super::reference::{Reference, Tier, references};
use super::roles::{chat_role, is_system_role};
use crate::{Error, Frame};

/// A policy's answer to a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The message goes on as it is.
    Pass,
    /// The frame of this length, which the policy wrote, goes on instead. It keeps the original's envelope.
    Change(usize),
    /// The message is refused with E5001, for this reason.
    Deny(&'static str),
}

/// A check on each decoded message.
pub trait Policy {
    /// Judges `frame` before any of its references is fetched. `out` is room for a changed frame.
    ///
    /// Where fetched values bring in further references, the message is judged again before those are fetched.
    fn check(&mut self, frame: &Frame<'_, '_>, out: &mut [u8]) -> Result<Verdict, Error>;

    /// Whether a value may be fetched, for a message or for the recall tool.
    ///
    /// `reference` names the tier that the value is in now, which may be below the one that was asked for.
    fn allows(&mut self, reference: Reference<'_>) -> bool {
        let _ = reference;
        true
    }
}

/// The policy that keeps cold state from peers and from the recall tool.
#[derive(Clone, Copy, Debug, Default)]
pub struct DenyColdReferences;

impl Policy for DenyColdReferences {
    fn check(&mut self, frame: &Frame<'_, '_>, _: &mut [u8]) -> Result<Verdict, Error> {
        let is_cold = |text: &str| -> bool {
            Reference::parse(text).is_ok_and(|found| found.tier == Tier::Cold)
        };
        let has_cold = references(frame.payload().as_value()).any(is_cold);
        Ok(if has_cold {
            Verdict::Deny("cold references are not allowed")
        } else {
            Verdict::Pass
        })
    }

    fn allows(&mut self, reference: Reference<'_>) -> bool {
        reference.tier != Tier::Cold
    }
}

/// The policy that keeps a peer from sending a system prompt: a chat message whose role is `system` or
/// `developer`, or is a reference, which could resolve to either.
#[derive(Clone, Copy, Debug, Default)]
pub struct DenySystemRole;

impl Policy for DenySystemRole {
    fn check(&mut self, frame: &Frame<'_, '_>, _: &mut [u8]) -> Result<Verdict, Error> {
        let is_reference = frame
            .payload()
            .get("role")
            .is_some_and(|role| role.as_reference().is_ok());
        Ok(match chat_role(frame) {
            Some(role) if is_system_role(role) || is_reference => {
                Verdict::Deny("a peer may not speak as the system")
            }
            _ => Verdict::Pass,
        })
    }
}

/// What a [`Summariser`] is asked for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SummaryRequest<'a> {
    /// What leaves the context, as it stood there: messages for tier 1, summaries above it.
    pub text: &'a str,
    /// The tier of the new summary, 1 to 3.
    pub tier: u8,
    /// What the summary may take. A longer one is cut.
    pub max_tokens: usize,
}

/// Writes the text that stands in for a checkpoint.
pub trait Summariser {
    /// Writes as much of a summary as fits `out`, in UTF-8, and returns that length.
    ///
    /// After `None`, or a blank summary, the built-in summariser writes this one.
    fn summarise(&mut self, request: &SummaryRequest<'_>, out: &mut [u8]) -> Option<usize>;
}

/// Everything that a host plugs in. An array of policies is one.
pub trait Hooks {
    /// The policy at `index`, in the order in which they run; `None` past the last.
    fn policy(&mut self, index: usize) -> Option<&mut dyn Policy> {
        let _ = index;
        None
    }

    /// The summariser that replaces the built-in one.
    fn summariser(&mut self) -> Option<&mut dyn Summariser> {
        None
    }

    /// The tokens in `text`, or `None` to have them estimated.
    fn count_tokens(&mut self, text: &str) -> Option<usize> {
        let _ = text;
        None
    }
}

impl<const N: usize> Hooks for [&mut dyn Policy; N] {
    fn policy(&mut self, index: usize) -> Option<&mut dyn Policy> {
        self.get_mut(index)
            .map(|policy| &mut **policy as &mut dyn Policy)
    }
}
