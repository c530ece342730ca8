//! One piece of work, done by ACCP and by its peers.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::{Outcome, Time};

/// A turn is short, so that one of them is likely to escape the machine's other work.
const TURN: Duration = Duration::from_millis(1);

/// What an entrant's time is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// ACCP.
    Ours,
    /// The ratio is the fastest rival's time over ours.
    Rival,
    /// Shown for scale, and left out of the ratio.
    Yardstick,
}

/// One way to do a race's work.
pub struct Entrant {
    /// The library.
    pub name: &'static str,
    /// What its time is for.
    pub role: Role,
    work: Box<dyn FnMut() -> u64>,
    answer: u64,
}

impl Entrant {
    /// Does the work once, on every message of the case, and checks the answer.
    pub fn run(&mut self) {
        assert_eq!(
            black_box((self.work)()),
            self.answer,
            "{} gave a wrong answer",
            self.name
        );
    }
}

/// One piece of work on one case.
pub struct Race {
    /// The work, such as `tape-decode`.
    pub name: &'static str,
    /// The file or the struct.
    pub case: String,
    /// How many messages one run handles.
    pub messages: usize,
    /// Who does it.
    pub entrants: Vec<Entrant>,
}

impl Race {
    /// A race with no entrants yet.
    pub fn new(name: &'static str, case: &str, messages: usize) -> Self {
        Self {
            name,
            case: case.into(),
            messages,
            entrants: Vec::new(),
        }
    }

    /// Adds an entrant. Every run of `work` must return `answer`, which was worked out some other
    /// way.
    #[must_use]
    pub fn with(
        mut self,
        role: Role,
        name: &'static str,
        answer: u64,
        work: impl FnMut() -> u64 + 'static,
    ) -> Self {
        self.entrants.push(Entrant {
            name,
            role,
            work: Box::new(work),
            answer,
        });
        self
    }

    /// Each entrant's best time for one message, in nanoseconds. They take turns for about
    /// `budget`.
    pub fn time(&mut self, budget: Duration) -> Outcome {
        let mut best = vec![f64::INFINITY; self.entrants.len()];
        let start = Instant::now();
        let mut rounds = 0;
        while rounds < 3 || start.elapsed() < budget {
            for (entrant, best) in self.entrants.iter_mut().zip(&mut best) {
                // The first run refills the caches that the others emptied, and says how many runs
                // make a turn.
                let warming = Instant::now();
                entrant.run();
                let runs = 1 + TURN.div_duration_f64(warming.elapsed().max(TURN / 10_000)) as usize;
                let turn = Instant::now();
                (0..runs).for_each(|_| entrant.run());
                *best = best.min(turn.elapsed().as_nanos() as f64 / (runs * self.messages) as f64);
            }
            rounds += 1;
        }
        let times = self.entrants.iter().zip(best).map(|(entrant, time)| Time {
            name: entrant.name.into(),
            role: entrant.role,
            nanoseconds: time,
        });
        Outcome {
            name: self.name.into(),
            case: self.case.clone(),
            times: times.collect(),
        }
    }
}
