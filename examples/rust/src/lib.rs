//! The messages of an incident desk. They need neither `std` nor a heap, so firmware can share them.

#![no_std]

use accp_core::AccpSchema;
use accp_core::typed::Decimal;

/// Something that went wrong in production.
#[derive(AccpSchema, Debug, PartialEq)]
#[accp(
    code = "IR",
    name = "incident_report",
    version = 1,
    profile = "generic"
)]
pub struct Incident<'a> {
    /// How bad it is.
    #[accp(abbrev = "sev", default = "medium")]
    pub severity: &'a str,
    /// What is down.
    #[accp(abbrev = "svc")]
    pub affected_service: &'a str,
    /// Who is on it.
    pub owner: Option<&'a str>,
    /// How far it has got.
    #[accp(default = "open")]
    pub status: Status,
    /// What customers are owed.
    #[accp(default = [])]
    pub refunds: heapless::Vec<Refund<'a>, 4>,
}

/// How far an incident has got.
#[derive(AccpSchema, Debug, PartialEq)]
#[accp(rename_all = "snake_case")]
pub enum Status {
    /// Nobody has fixed it.
    Open,
    /// It is fixed.
    Resolved {
        /// What was wrong.
        cause: heapless::String<32>,
    },
}

/// Money that one customer is owed.
#[derive(AccpSchema, Debug, PartialEq)]
pub struct Refund<'a> {
    /// Who is owed it.
    pub customer: &'a str,
    /// How much.
    pub amount: Decimal,
}
