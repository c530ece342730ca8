//! Says on standard error how far a long replay is. A short one says nothing.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const FIRST_AFTER: Duration = Duration::from_secs(1);
/// A terminal's line is written over. A log gets a new line each time, so it gets fewer.
const ON_TERMINAL_EVERY: Duration = Duration::from_millis(200);
const IN_LOG_EVERY: Duration = Duration::from_secs(5);
const CLEAR_LINE: &str = "\r\x1b[K";

pub(super) struct Progress {
    done: usize,
    total: usize,
    next_report: Instant,
    is_on_terminal: bool,
}

impl Progress {
    pub(super) fn new(total: usize) -> Self {
        Self {
            done: 0,
            total,
            next_report: Instant::now() + FIRST_AFTER,
            is_on_terminal: false,
        }
    }

    pub(super) fn advance(&mut self) {
        self.done += 1;
        if Instant::now() < self.next_report {
            return;
        }
        self.is_on_terminal = io::stderr().is_terminal();
        let (start, end, pause) = match self.is_on_terminal {
            true => (CLEAR_LINE, "", ON_TERMINAL_EVERY),
            false => ("", "\n", IN_LOG_EVERY),
        };
        let _ = write!(
            io::stderr(),
            "{start}accp: replayed {} of {} turns{end}",
            self.done,
            self.total
        );
        self.next_report = Instant::now() + pause;
    }

    pub(super) fn finish(self) {
        if self.is_on_terminal {
            let _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
    }
}
