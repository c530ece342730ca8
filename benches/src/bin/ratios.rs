//! Prints the table of ratios: `ratios [FOLDER] [--json] [--scaling] [--only=NAME] [--seconds=PER_RACE]`.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use accp_benches::{Race, Role, SAMPLE_FOLDER, races, scaling_races};

fn main() -> ExitCode {
    let (mut folder, mut only): (String, String) = (SAMPLE_FOLDER.into(), String::new());
    let (mut prints_json, mut is_scaling, mut budget): (bool, bool, Duration) = (false, false, Duration::from_secs(1));
    for argument in env::args().skip(1) {
        match argument.split_once('=').unwrap_or((&argument, "")) {
            ("--json", "") => prints_json = true,
            ("--scaling", "") => is_scaling = true,
            ("--only", name) => only = name.into(),
            ("--seconds", text) if let Some(seconds) = duration(text) => budget = seconds,
            _ if argument.starts_with('-') => {
                eprintln!("usage: ratios [FOLDER] [--json] [--scaling] [--only=NAME] [--seconds=PER_RACE]");
                return ExitCode::FAILURE;
            }
            _ => folder = argument,
        }
    }
    let all: Vec<Race> = match if is_scaling { Ok(scaling_races()) } else { races(Path::new(&folder)) } {
        Ok(all) => all,
        Err(error) => {
            eprintln!("{folder}: {error}");
            return ExitCode::FAILURE;
        }
    };
    let mut by_name: BTreeMap<&str, Vec<Race>> = BTreeMap::new();
    for race in all.into_iter().filter(|race| race.name.contains(&only)) {
        by_name.entry(race.name).or_default().push(race);
    }
    let mut means: BTreeMap<&str, f64> = BTreeMap::new();
    for (name, mut races) in by_name {
        let (table, mean): (String, f64) = run(name, &mut races, budget);
        means.insert(name, (mean * 100.0).round() / 100.0);
        if !prints_json {
            println!("{table}");
        }
    }
    if prints_json {
        println!("{}", serde_json::json!(means));
    }
    ExitCode::SUCCESS
}

fn duration(seconds: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds.parse().ok()?).ok()
}

/// Returns a Markdown table of the races, and the geometric mean of their ratios.
fn run(name: &str, races: &mut [Race], budget: Duration) -> (String, f64) {
    let mut table: String = format!("| {:30} | ratio |", format!("{name}, ns a message"));
    table.extend(races[0].entrants.iter().map(|entrant| format!(" {:>12} |", entrant.name)));
    table += &format!("\n|---|{}\n", "--:|".repeat(races[0].entrants.len() + 1));
    let mut log_sum: f64 = 0.0;
    for race in &mut *races {
        let times: Vec<f64> = race.time(budget);
        let best = |role: Role| -> f64 {
            let of_role = race.entrants.iter().zip(&times).filter(|(entrant, _)| entrant.role == role);
            of_role.map(|(_, &time)| time).fold(f64::INFINITY, f64::min)
        };
        let ratio: f64 = best(Role::Rival) / best(Role::Ours);
        log_sum += ratio.ln();
        table += &format!("| {:30} | {ratio:5.2} |", race.case);
        table.extend(times.iter().map(|time| format!(" {time:12.0} |")).chain(["\n".into()]));
    }
    let mean: f64 = (log_sum / races.len() as f64).exp();
    (format!("{table}| {:30} | {mean:5.2} |\n", "geometric mean"), mean)
}
