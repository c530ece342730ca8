//! Every race under criterion. `ACCP_BENCH_FOLDER` names a folder of JSON Lines.

use std::env;
use std::path::PathBuf;

use accp_benches::{SAMPLE_FOLDER, races};
use criterion::{Criterion, Throughput};

fn main() -> std::io::Result<()> {
    // Cargo runs benchmarks in their package's folder, and people give paths from the workspace's.
    let workspace = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder: PathBuf =
        workspace.join(env::var_os("ACCP_BENCH_FOLDER").unwrap_or(SAMPLE_FOLDER.into()));
    let mut criterion = Criterion::default().configure_from_args();
    for race in races(&folder)? {
        let mut group = criterion.benchmark_group(format!("{}/{}", race.name, race.case));
        group.throughput(Throughput::Elements(race.messages as u64));
        for mut entrant in race.entrants {
            group.bench_function(entrant.name, |bencher| bencher.iter(|| entrant.run()));
        }
    }
    criterion.final_summary();
    Ok(())
}
