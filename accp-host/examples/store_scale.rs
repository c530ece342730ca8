//! Times one durable session at 10,000 and at 100,000 messages, from its opening to its closing.
//!
//!     cargo run --release -p accp-host --example store_scale -- MESSAGES.jsonl [MESSAGES_PER_COMMIT]

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;
use std::{env, fs};

use accp_host::contract;
use accp_host::session::{EncodeOptions, Session};

/// The process's peak resident memory, where the system tells it.
fn peak_memory() -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().into()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let log = fs::read_to_string(
        env::args()
            .nth(1)
            .ok_or("name a file of messages as JSON Lines")?,
    )?;
    let per_commit: usize = env::args().nth(2).map_or(Ok(1), |count| count.parse())?;
    let mut times: Vec<f64> = Vec::new();
    for count in [10_000, 100_000] {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("session");
        let messages: Vec<&str> = log.lines().cycle().take(count).collect();
        let start = Instant::now();
        let mut session = Session::open(&path)?;
        for batch in messages.chunks(per_commit.max(1)) {
            session.batch(|session| {
                batch.iter().try_for_each(|json| {
                    session
                        .encode_json(json.as_bytes(), &EncodeOptions::default())
                        .map(drop)
                })
            })??;
        }
        session.close()?;
        let seconds = start.elapsed().as_secs_f64();
        let status = Session::open(&path)?.status()?;
        let reopening = start.elapsed().as_secs_f64() - seconds;
        let megabytes = |path: PathBuf| fs::metadata(path).map(|file| file.len() as f64 / 1e6);
        println!(
            "{} messages, {} blocks: {seconds:.2} s, reopened in {reopening:.2} s; store {:.1} MB, sidecar {:.1} MB; peak {}",
            status.messages,
            status.blocks,
            megabytes(path.clone())?,
            megabytes(contract::path_beside(&path))?,
            peak_memory().unwrap_or("unknown".into()),
        );
        times.push(seconds);
    }
    println!("ratio of the times: {:.1}", times[1] / times[0]);
    Ok(())
}
