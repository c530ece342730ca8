//! Runs the races in Rust, and prints the table of ratios.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use accp_benches::{Outcome, Row, SAMPLE_FOLDER, chart, races, scaling_races, summary};

const USAGE: &str = "usage: ratios [FOLDER] [--json] [--scaling] [--only=NAME] [--seconds=PER_RACE] [--with=TIMES] [--chart=FILE.svg]";

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut folder: String = SAMPLE_FOLDER.into();
    let mut only = String::new();
    let mut prints_json = false;
    let mut is_scaling = false;
    let mut budget = Duration::from_secs(1);
    let mut outcomes: Vec<Outcome> = Vec::new();
    let mut chart_path: Option<String> = None;
    for argument in env::args().skip(1) {
        match argument.split_once('=').unwrap_or((&argument, "")) {
            ("--json", "") => prints_json = true,
            ("--scaling", "") => is_scaling = true,
            ("--only", name) => only = name.into(),
            ("--seconds", seconds) => budget = Duration::try_from_secs_f64(seconds.parse()?)?,
            ("--with", path) => {
                outcomes = fs::read_to_string(path)?
                    .lines()
                    .map(Outcome::parse)
                    .collect::<Result<_, _>>()?
            }
            ("--chart", path) => chart_path = Some(path.into()),
            _ if argument.starts_with('-') => return Err(USAGE.into()),
            _ => folder = argument,
        }
    }
    let all = if is_scaling {
        scaling_races()
    } else {
        races(Path::new(&folder)).map_err(|error| format!("{folder}: {error}"))?
    };
    outcomes.extend(
        all.into_iter()
            .filter(|race| race.name.contains(&only))
            .map(|mut race| race.time(budget)),
    );
    let rows = Row::group(outcomes);
    if let Some(path) = chart_path {
        fs::write(path, chart(&rows))?;
    }
    if prints_json {
        let ratios: BTreeMap<&str, f64> = rows
            .iter()
            .map(|row| (&*row.name, (row.ratio() * 1000.0).round() / 1000.0))
            .collect();
        println!("{}", serde_json::to_string(&ratios)?);
        return Ok(());
    }
    rows.iter().for_each(|row| println!("{}", row.details()));
    if !is_scaling {
        print!("{}", summary(&rows));
    }
    Ok(())
}
