//! What is stored of a reply. It is all the model's: results are answered again from the request.

use serde::{Deserialize, Serialize};

/// What the gateway did for one reply, and must repeat whenever that reply comes back.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The turns before the last, which called nothing but recall.
    pub(crate) rounds: Vec<Round>,
    /// The recall calls that stood beside calls of the client's tools in the last turn.
    pub(crate) beside: Vec<Beside>,
    /// The model wrote the reply without the history's thinking from this place on.
    pub(crate) stale_from: Option<Place>,
}

/// A place in the client's history. Earlier ones are less, and the default is the start.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) message: usize,
    /// The signatures of the message's thinking that comes before the place.
    pub(crate) after: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Round {
    pub(crate) parts: Vec<String>,
    /// Whether it is sent without its thinking.
    pub(crate) is_stale: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Beside {
    pub(crate) call: String,
    /// How many of the parts that the client saw came after it. Counted from the end, the place
    /// holds even if the client drops the turn's thinking.
    pub(crate) parts_after: usize,
}

impl Record {
    pub(crate) fn is_empty(&self) -> bool {
        !self.hides_calls() && self.stale_from.is_none()
    }

    pub(crate) fn hides_calls(&self) -> bool {
        !self.rounds.is_empty() || !self.beside.is_empty()
    }
}
