//! What folding costs: its time beside sonic-rs parsing and writing the same request, how that time
//! grows, and its memory.
//!
//! Each argument is a file of requests, whose histories are put in a row until they fill 1 MB.

use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use accp_benches::Role::{Ours, Rival};
use accp_benches::{Race, SAMPLE_FOLDER};
use accp_fold::{Options, fold};
use accp_testkit::{CountingAllocator, memory_of};
use serde_json::{Deserializer, Value};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const REQUEST_BYTES: usize = 1_000_000;
const TIME_FOR_A_RACE: Duration = Duration::from_secs(1);

fn main() -> Result<(), Box<dyn Error>> {
    let mut files: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    if files.is_empty() {
        files.push(PathBuf::from(SAMPLE_FOLDER).join("conversation.json"));
    }
    println!("| requests | turns | ms | over sonic-rs | ten times the turns | memory over size |");
    println!("|---|--:|--:|--:|--:|--:|");
    for file in files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let text = fs::read_to_string(&file).map_err(|error| format!("{name}: {error}"))?;
        let requests: Result<Vec<Value>, _> = Deserializer::from_str(&text).into_iter().collect();
        println!("| {name} | {} |", measure(&requests?)?);
    }
    Ok(())
}

fn measure(requests: &[Value]) -> Result<String, Box<dyn Error>> {
    let request = joined(requests, 1).ok_or("a request has no history")?;
    let longer = joined(requests, 10).ok_or("a request has no history")?;
    let mut options = Options::default();
    options.user_results = true;
    let options: &Options = Box::leak(Box::new(options));

    let folding = |request: &'static str| {
        move || fold(request, options).map_or(0, |folded| folded.request.len() as u64)
    };
    let rewriting = move || {
        let value = sonic_rs::from_str::<sonic_rs::Value>(request);
        let text = value.and_then(|value| sonic_rs::to_string(&value));
        text.map_or(0, |text| text.len() as u64)
    };
    let folded = fold(request, options)?;
    let outcome = Race::new("fold", "", 1)
        .with(Ours, "fold", folded.request.len() as u64, folding(request))
        .with(Rival, "sonic-rs", request.len() as u64, rewriting)
        .with(Rival, "longer", folding(longer)(), folding(longer))
        .time(TIME_FOR_A_RACE);
    let [ours, sonic, tenfold] = [0, 1, 2].map(|entrant| outcome.times[entrant].nanoseconds);
    let memory = |request: &str| {
        let (bytes, _) = memory_of(|| drop(black_box(fold(request, options))));
        bytes as f64 / request.len() as f64
    };
    Ok(format!(
        "{} | {:.1} | {:.1} | {:.1} | {:.1}",
        folded.report.turns,
        ours / 1e6,
        ours / sonic,
        tenfold / ours,
        memory(request).max(memory(longer)),
    ))
}

/// The first request with 1 MB of all their messages, `times` over.
fn joined(requests: &[Value], times: usize) -> Option<&'static str> {
    let mut body = requests.first()?.clone();
    let key = ["messages", "input"]
        .into_iter()
        .find(|&key| body[key].is_array())?;
    let histories = requests
        .iter()
        .filter_map(|request| request[key].as_array());
    let messages = histories
        .flatten()
        .filter(|message| message["role"] != "system");
    let mut bytes = 0;
    let fits = |message: &&Value| {
        bytes += message.to_string().len();
        bytes <= REQUEST_BYTES
    };
    let once: Vec<&Value> = messages.cycle().take_while(fits).collect();
    body[key] = once.repeat(times).into_iter().cloned().collect();
    Some(body.to_string().leak())
}
