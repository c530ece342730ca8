//! The times of finished races, and the tables that show them.

use std::fmt::Write;

use crate::Role;

/// The entrant that only validates UTF-8, which no decoder can beat.
pub const FLOOR: &str = "UTF-8 floor";

/// Each piece of work, its peers, and the ratio that we aim for.
const WORK: [(&str, &str, f64); 21] = [
    ("tape-decode", "the faster of sonic-rs and simd-json", 2.4),
    ("compact-decode", "the same", 2.3),
    ("c-decode", "simdjson's DOM parser", 1.4),
    (
        "c-struct-decode",
        "the faster of yyjson and simdjson On-Demand",
        1.5,
    ),
    (
        "derived-decode-bare",
        "the fastest of sonic-rs, serde_json and serde-json-core",
        3.0,
    ),
    ("derived-decode", "the same, carrying the route too", 3.0),
    ("derived-encode", "the same, carrying the route too", 2.0),
    (
        "json-to-canonical",
        "sonic-rs parsing and writing the JSON",
        1.5,
    ),
    ("canonical-to-json", "the same", 2.4),
    ("json-to-compact", "toon-format", 20.0),
    ("go-view", "`encoding/json` into `any`", 8.0),
    ("go-unmarshal", "`encoding/json`", 2.0),
    ("go-marshal", "`encoding/json`", 2.0),
    ("python-loads", "`json.loads`", 2.0),
    ("python-dumps", "`json.dumps`", 2.0),
    ("go-generated-unmarshal", "`encoding/json`", 6.0),
    ("go-generated-marshal", "`encoding/json`", 4.0),
    ("go-generated-unmarshal-v2", "`encoding/json/v2`", 1.0),
    ("go-generated-marshal-v2", "`encoding/json/v2`", 1.0),
    ("session-decode", "our own bare decode", 0.33),
    ("session-checkpoints", "the same", 0.06),
];

/// Work that another language times, and the Rust work that decodes the same frames.
const SAME_FRAMES: [(&str, &str); 4] = [
    ("c-struct-decode", "derived-decode"),
    ("c-decode", "tape-decode"),
    ("go-view", "tape-decode"),
    ("go-unmarshal", "derived-decode"),
];

/// One entrant's result.
#[derive(Clone)]
pub struct Time {
    /// The library.
    pub name: String,
    /// What its time is for.
    pub role: Role,
    /// For one message.
    pub nanoseconds: f64,
}

/// One finished race.
pub struct Outcome {
    /// The work, such as `tape-decode`.
    pub name: String,
    /// The file or the struct.
    pub case: String,
    /// The result of each entrant.
    pub times: Vec<Time>,
}

impl Outcome {
    /// Reads a line that the benchmarks for C, Go and Python print.
    pub fn parse(line: &str) -> serde_json::Result<Self> {
        #[derive(serde::Deserialize)]
        struct Line {
            name: String,
            case: String,
            ours_ns: f64,
            peer: String,
            peer_ns: f64,
            /// A library that is shown for scale, and its time.
            yardstick: Option<(String, f64)>,
        }
        let line: Line = serde_json::from_str(line)?;
        let time = |name: String, role: Role, nanoseconds: f64| Time {
            name,
            role,
            nanoseconds,
        };
        let mut times = vec![
            time("accp".into(), Role::Ours, line.ours_ns),
            time(line.peer, Role::Rival, line.peer_ns),
        ];
        if let Some((name, nanoseconds)) = line.yardstick {
            times.push(time(name, Role::Yardstick, nanoseconds));
        }
        Ok(Self {
            name: line.name,
            case: line.case,
            times,
        })
    }

    fn best(&self, role: Role) -> f64 {
        self.times
            .iter()
            .filter(|time| time.role == role)
            .map(|time| time.nanoseconds)
            .fold(f64::INFINITY, f64::min)
    }

    fn ratio(&self) -> f64 {
        self.best(Role::Rival) / self.best(Role::Ours)
    }

    fn floor(&self) -> Option<&Time> {
        self.times.iter().find(|time| time.name == FLOOR)
    }
}

/// All the cases of one piece of work.
pub struct Row {
    /// The work.
    pub name: String,
    /// Its peers and its target, if it has one.
    pub aim: Option<(&'static str, f64)>,
    outcomes: Vec<Outcome>,
}

impl Row {
    /// Groups outcomes by their work, those with a target first.
    pub fn group(mut outcomes: Vec<Outcome>) -> Vec<Self> {
        for index in 0..outcomes.len() {
            let Outcome { name, case, .. } = &outcomes[index];
            let twin = outcomes
                .iter()
                .find(|other| other.case == *case && SAME_FRAMES.contains(&(name, &other.name)));
            let floor = twin.and_then(Outcome::floor).cloned();
            outcomes[index].times.extend(floor);
        }
        let place =
            |name: &str| -> Option<usize> { WORK.iter().position(|&(work, ..)| work == name) };
        outcomes.sort_by_key(|outcome| {
            (
                place(&outcome.name).unwrap_or(WORK.len()),
                outcome.name.clone(),
            )
        });
        let mut rows: Vec<Self> = Vec::new();
        for outcome in outcomes {
            match rows.last_mut() {
                Some(row) if row.name == outcome.name => row.outcomes.push(outcome),
                _ => {
                    let aim = place(&outcome.name)
                        .map(|place| WORK[place])
                        .map(|(_, peers, target)| (peers, target));
                    rows.push(Self {
                        name: outcome.name.clone(),
                        aim,
                        outcomes: vec![outcome],
                    });
                }
            }
        }
        rows
    }

    /// The geometric mean of the cases' ratios.
    pub fn ratio(&self) -> f64 {
        geometric_mean(self.outcomes.iter().map(Outcome::ratio))
    }

    /// A Markdown table of every case and entrant.
    pub fn details(&self) -> String {
        let entrants = &self.outcomes[0].times;
        let places = places_for(self.ratio());
        let mut table = format!("| {:34} | ratio |", format!("{}, ns a message", self.name));
        table.extend(
            entrants
                .iter()
                .map(|entrant| format!(" {:>12} |", entrant.name)),
        );
        let _ = writeln!(table, "\n|---|{}", "--:|".repeat(entrants.len() + 1));
        for outcome in &self.outcomes {
            let _ = write!(
                table,
                "| {:34} | {:5.places$} |",
                outcome.case,
                outcome.ratio()
            );
            table.extend(
                outcome
                    .times
                    .iter()
                    .map(|time| format!(" {:12.0} |", time.nanoseconds))
                    .chain(["\n".into()]),
            );
        }
        table + &format!("| {:34} | {:5.places$} |\n", "geometric mean", self.ratio())
    }
}

/// A Markdown table with one line for each piece of work that has a target.
pub fn summary(rows: &[Row]) -> String {
    let mut table: String =
        "| name | against | target | ratio | lowest case | ours, ns | UTF-8 floor, ns |\n".into();
    table += "|---|---|--:|--:|---|--:|--:|\n";
    for row in rows {
        let lowest = row
            .outcomes
            .iter()
            .min_by(|left, right| left.ratio().total_cmp(&right.ratio()));
        let (Some((peers, target)), Some(lowest)) = (row.aim, lowest) else {
            continue;
        };
        let ours = geometric_mean(row.outcomes.iter().map(|outcome| outcome.best(Role::Ours)));
        let floors: Vec<f64> = row
            .outcomes
            .iter()
            .filter_map(|outcome| Some(outcome.floor()?.nanoseconds))
            .collect();
        let floor = if floors.is_empty() {
            String::new()
        } else {
            format!("{:.0}", geometric_mean(floors.into_iter()))
        };
        let name = &row.name;
        let ratio = row.ratio();
        let case = &lowest.case;
        let least = lowest.ratio();
        let places = places_for(ratio);
        let _ = writeln!(
            table,
            "| {name} | {peers} | {target} | {ratio:.places$} | {least:.places$}, {case} | {ours:.0} | {floor} |"
        );
    }
    table
}

/// Two places would leave a small ratio a single digit.
pub(crate) fn places_for(ratio: f64) -> usize {
    if ratio < 0.1 { 3 } else { 2 }
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
