//! Races between ACCP and its peers, which criterion and the `ratios` program both run.

mod chart;
mod race;
mod scaling;
mod session;
mod table;
mod traffic;
mod typed;
mod walk;

use std::path::Path;

pub use chart::chart;
pub use race::{Entrant, Race, Role};
pub use scaling::races as scaling_races;
pub use table::{FLOOR, Outcome, Row, Time, summary};

/// The project's own sample, for when no folder is given.
pub const SAMPLE_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");

/// Every race on the JSON Lines files in `folder`, and on the typed messages.
pub fn races(folder: &Path) -> std::io::Result<Vec<Race>> {
    let mut races = traffic::races(folder)?;
    races.extend(typed::races());
    Ok(races)
}
