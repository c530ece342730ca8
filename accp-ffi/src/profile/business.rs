//! The transaction, workflow and report profiles.

use accp_core::profile::{Report, Task, Transaction};
use accp_core::{Draft, Error, Number};

use super::any::accp_any;
use super::message::{Drafting, Source, accp_message, read};
use crate::codec::document::accp_document;
use crate::error::accp_error;
use crate::growable::{Growable, growable};
use crate::memory::accp_str;
use crate::status::accp_status;

/// A payment.
#[repr(C)]
pub struct accp_transaction {
    /// `sizeof(accp_transaction)`
    pub struct_size: usize,
    /// The payment's id.
    pub transaction_id: accp_str,
    /// How much: a number as it is spelled, such as "142.50".
    pub amount: accp_str,
    /// In what: "USD" by default.
    pub currency: accp_str,
    /// The account. Optional.
    pub account: accp_str,
    /// How far it has got: "pending" by default.
    pub status: accp_str,
}

growable!(accp_transaction);

impl Source for accp_transaction {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        let given = Self::argument(this)?;
        let base = Transaction::new(
            given.transaction_id.text()?,
            Number::new(given.amount.text()?)?,
        );
        drafting.draft(&Transaction {
            currency: given.currency.or(base.currency)?,
            account: given.account.optional()?,
            status: given.status.or(base.status)?,
            ..base
        })
    }
}

/// The message `req:transaction`, with schema TX.
#[unsafe(no_mangle)]
pub extern "C" fn accp_transaction_as_message(
    transaction: *const accp_transaction,
) -> accp_message {
    accp_transaction::message(transaction)
}

/// Reads a frame on any route. What it gives points into the document.
#[unsafe(no_mangle)]
pub extern "C" fn accp_transaction_read(
    document: Option<&accp_document>,
    transaction: *mut accp_transaction,
    error: Option<&mut accp_error>,
) -> accp_status {
    read(document, transaction, error, |frame, _| {
        Transaction::read(frame).map(|found| accp_transaction {
            struct_size: size_of::<accp_transaction>(),
            transaction_id: found.transaction_id.into(),
            amount: found.amount.as_str().into(),
            currency: found.currency.into(),
            account: found.account.into(),
            status: found.status.into(),
        })
    })
}

/// Work for someone.
#[repr(C)]
pub struct accp_task {
    /// `sizeof(accp_task)`
    pub struct_size: usize,
    /// Who is to do it.
    pub assignee: accp_str,
    /// What is to be done.
    pub task: accp_str,
    /// How urgent it is: "medium" by default.
    pub priority: accp_str,
    /// By when. Optional.
    pub deadline: accp_str,
    /// An array of what must be done first: empty by default.
    pub deps: accp_any,
}

growable!(accp_task);

impl Source for accp_task {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        let given = Self::argument(this)?;
        let base = Task::new(given.assignee.text()?, given.task.text()?);
        drafting.draft(&Task {
            priority: given.priority.or(base.priority)?,
            deadline: given.deadline.optional()?,
            deps: given.deps.checked()?.unwrap_or(base.deps),
            ..base
        })
    }
}

/// The message `req:task`, with schema TA.
#[unsafe(no_mangle)]
pub extern "C" fn accp_task_as_message(task: *const accp_task) -> accp_message {
    accp_task::message(task)
}

/// Reads a frame on any route. What it gives points into the document.
#[unsafe(no_mangle)]
pub extern "C" fn accp_task_read(
    document: Option<&accp_document>,
    task: *mut accp_task,
    error: Option<&mut accp_error>,
) -> accp_status {
    read(document, task, error, |frame, document| {
        Task::read(frame).map(|found| accp_task {
            struct_size: size_of::<accp_task>(),
            assignee: found.assignee.into(),
            task: found.task.into(),
            priority: found.priority.into(),
            deadline: found.deadline.into(),
            deps: accp_any::read(document, Some(found.deps)),
        })
    })
}

/// Sales figures.
#[repr(C)]
pub struct accp_report {
    /// `sizeof(accp_report)`
    pub struct_size: usize,
    /// What came in: a number as it is spelled.
    pub revenue: accp_str,
    /// The time that it covers: "quarterly" by default.
    pub period: accp_str,
    /// The change in percent: a number as it is spelled. Optional.
    pub growth_pct: accp_str,
    /// The figures' breakdown. Optional.
    pub segments: accp_any,
}

growable!(accp_report);

impl Source for accp_report {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        let given = Self::argument(this)?;
        let base = Report::new(Number::new(given.revenue.text()?)?);
        drafting.draft(&Report {
            period: given.period.or(base.period)?,
            growth_pct: given.growth_pct.optional()?.map(Number::new).transpose()?,
            segments: given.segments.checked()?,
            ..base
        })
    }
}

/// The message `done:report`, with schema SR.
#[unsafe(no_mangle)]
pub extern "C" fn accp_report_as_message(report: *const accp_report) -> accp_message {
    accp_report::message(report)
}

/// Reads a frame on any route. What it gives points into the document.
#[unsafe(no_mangle)]
pub extern "C" fn accp_report_read(
    document: Option<&accp_document>,
    report: *mut accp_report,
    error: Option<&mut accp_error>,
) -> accp_status {
    read(document, report, error, |frame, document| {
        Report::read(frame).map(|found| accp_report {
            struct_size: size_of::<accp_report>(),
            revenue: found.revenue.as_str().into(),
            period: found.period.into(),
            growth_pct: found.growth_pct.map(Number::as_str).into(),
            segments: accp_any::read(document, found.segments),
        })
    })
}
