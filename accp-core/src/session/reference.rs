//! Tiers, and the references that name a value in one.

use core::fmt;
use core::str::FromStr;

use accp_schemas::spelling::is_reference;

use crate::wire::node::tag;
use crate::{Error, ErrorKind, Value};

/// How near to the prompt a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// In the prompt.
    Hot = 0,
    /// At hand.
    Warm = 1,
    /// Archived.
    Cold = 2,
}

impl Tier {
    pub(crate) const ALL: [Self; 3] = [Self::Hot, Self::Warm, Self::Cold];

    /// The tier's name, as in a reference.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hot => "hot",
            Self::Warm => "warm",
            Self::Cold => "cold",
        }
    }
}

impl FromStr for Tier {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|tier| tier.name() == name);
        found.ok_or_else(|| {
            Error::new(ErrorKind::InvalidValue)
                .about(name)
                .with_detail("expected hot, warm or cold")
        })
    }
}

/// A reference such as `$warm.x`. It finds its value in that tier or a lower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// The tier.
    pub tier: Tier,
    /// What follows the tier and its dot.
    pub name: &'a str,
}

impl<'a> Reference<'a> {
    /// Reads a reference.
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        match text.strip_prefix('$').and_then(|rest| rest.split_once('.')) {
            Some((tier, name)) if is_reference(text.as_bytes()) => Ok(Self { tier: tier.parse()?, name }),
            _ => Err(Error::new(ErrorKind::InvalidValue)
                .about(text)
                .with_detail("a reference is `$hot.`, `$warm.` or `$cold.`, then ASCII letters, digits and `_.-`")),
        }
    }
}

impl fmt::Display for Reference<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "${}.{}", self.tier.name(), self.name)
    }
}

/// The references in `value`, at any depth, in the order of the text.
pub(crate) fn references<'a>(value: Value<'_, 'a>) -> impl Iterator<Item = &'a str> {
    let is_reference = |part: &Value<'_, 'a>| part.node.kind() == tag::REFERENCE;
    value
        .descend()
        .filter(is_reference)
        .filter_map(|part| part.as_reference().ok())
}
