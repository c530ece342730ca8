//! The transaction, workflow and report profiles.

use super::message::{default_of, impl_message};
use crate::typed::AccpSchema;
use crate::{Dynamic, Error, Frame, Header, Intent, Number};

const CURRENCY: &str = default_of(<Transaction<'_>>::SCHEMA, "currency");
const STATUS: &str = default_of(<Transaction<'_>>::SCHEMA, "status");
const PRIORITY: &str = default_of(<Task<'_>>::SCHEMA, "priority");
const PERIOD: &str = default_of(<Report<'_>>::SCHEMA, "period");

/// A payment: `req:transaction`, schema `TX`. The amount keeps its spelling, or is of a type of your choice.
///
/// ```
/// use accp_core::profile::Transaction;
/// use accp_core::typed::AccpSchema;
/// use accp_core::Number;
///
/// let payment = Transaction { currency: "EUR", ..Transaction::new("t-1", Number::new("142.50")?) };
/// let mut out = [0; 128];
/// let len = payment.encode(&payment.header("till"), &mut out)?;
/// assert_eq!(&out[..len], b"@till>req:transaction{amt:142.50|currency:EUR|schema:TX|txn:t-1}");
/// assert_eq!(Transaction::decode(&out[..len], &mut [])?.1, payment);
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, accp_derive::AccpSchema)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[accp(code = "TX")]
pub struct Transaction<'a, N = Number<'a>> {
    /// The payment's id.
    pub transaction_id: &'a str,
    /// How much.
    pub amount: N,
    /// In what; `USD` by default.
    pub currency: &'a str,
    /// The account.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub account: Option<&'a str>,
    /// How far it has got; `pending` by default.
    pub status: &'a str,
}

impl<'a, N> Transaction<'a, N> {
    /// A payment with every default.
    pub const fn new(transaction_id: &'a str, amount: N) -> Self {
        Self {
            transaction_id,
            amount,
            currency: CURRENCY,
            account: None,
            status: STATUS,
        }
    }

    /// The profile's route, for [`AccpSchema::encode`].
    pub const fn header<'h>(&self, agent_id: &'h str) -> Header<'h> {
        Header::new(agent_id, Intent::Req, "transaction")
    }
}

impl<'a> Transaction<'a> {
    /// Reads a frame on any route.
    pub fn read(frame: &'a Frame<'_, '_>) -> Result<Self, Error> {
        Self::from_frame(frame)
    }
}

impl_message!(Transaction, N);

/// Work for someone: `req:task`, schema `TA`.
///
/// ```
/// use accp_core::profile::{Message, Task};
/// use accp_core::{Codec, Dynamic, Node};
///
/// let (codec, mut nodes, mut scratch, mut out) = (Codec::new(), [Node::EMPTY; 16], [0; 128], [0; 128]);
/// let task = Task { deps: Dynamic::Array(&[Dynamic::Text("build")]), ..Task::new("@dev_team", "ship it") };
/// let len = task.write(&codec, "planner", None, &mut nodes, &mut scratch, &mut out)?;
/// assert_eq!(&out[..len], b"@planner>req:task{assignee:@dev_team|deps:[build]|schema:TA|task:ship it}");
///
/// let frame = codec.decode(&out[..len], &mut nodes, &mut scratch)?;
/// assert_eq!(Task::read(&frame)?.priority, "medium");
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, accp_derive::AccpSchema)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[accp(code = "TA")]
pub struct Task<'a, D = Dynamic<'a>> {
    /// Who is to do it.
    pub assignee: &'a str,
    /// What is to be done.
    pub task: &'a str,
    /// How urgent it is; `medium` by default.
    pub priority: &'a str,
    /// By when.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub deadline: Option<&'a str>,
    /// An array of what must be done first; empty by default.
    pub deps: D,
}

impl<'a> Task<'a> {
    /// A task with every default.
    pub const fn new(assignee: &'a str, task: &'a str) -> Self {
        Self {
            assignee,
            task,
            priority: PRIORITY,
            deadline: None,
            deps: Dynamic::Array(&[]),
        }
    }

    /// Reads a frame on any route.
    pub fn read(frame: &'a Frame<'_, '_>) -> Result<Self, Error> {
        Self::from_frame(frame)
    }
}

impl<D> Task<'_, D> {
    /// The profile's route, for [`AccpSchema::encode`].
    pub const fn header<'h>(&self, agent_id: &'h str) -> Header<'h> {
        Header::new(agent_id, Intent::Req, "task")
    }
}

impl_message!(Task, D);

/// Sales figures: `done:report`, schema `SR`.
///
/// ```
/// use accp_core::profile::{Message, Report};
/// use accp_core::{Codec, Node};
///
/// let (codec, mut nodes, mut scratch, mut out) = (Codec::new(), [Node::EMPTY; 16], [0; 128], [0; 128]);
/// let report = Report { growth_pct: Some(-1.5), ..Report::new(4200.5) };
/// let len = report.write(&codec, "analyst", None, &mut nodes, &mut scratch, &mut out)?;
/// assert_eq!(&out[..len], b"@analyst>done:report{growth_pct:-1.5|revenue:4200.5|schema:SR}");
///
/// let frame = codec.decode(&out[..len], &mut nodes, &mut scratch)?;
/// assert_eq!(Report::read(&frame)?.period, "quarterly");
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, accp_derive::AccpSchema)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[accp(code = "SR")]
pub struct Report<'a, N = Number<'a>, S = Dynamic<'a>> {
    /// The time that it covers; `quarterly` by default.
    pub period: &'a str,
    /// What came in.
    pub revenue: N,
    /// The change, in percent.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub growth_pct: Option<N>,
    /// The figures' breakdown.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub segments: Option<S>,
}

impl<N> Report<'_, N> {
    /// A report with every default.
    pub const fn new(revenue: N) -> Self {
        Self {
            period: PERIOD,
            revenue,
            growth_pct: None,
            segments: None,
        }
    }
}

impl<'a> Report<'a> {
    /// Reads a frame on any route.
    pub fn read(frame: &'a Frame<'_, '_>) -> Result<Self, Error> {
        Self::from_frame(frame)
    }
}

impl<N, S> Report<'_, N, S> {
    /// The profile's route, for [`AccpSchema::encode`].
    pub const fn header<'h>(&self, agent_id: &'h str) -> Header<'h> {
        Header::new(agent_id, Intent::Done, "report")
    }
}

impl_message!(Report, N, S);
