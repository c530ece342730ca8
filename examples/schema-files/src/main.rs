//! One schema file, used twice: compiled into a type by `build.rs`, and loaded at run time as any host would.

use accp_core::{AccpSchema, Header, Intent};
use accp_example_schema_files::{IncidentReport, REGISTRY};
use accp_host::Workspace;
use accp_host::schemas::Schemas;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let report = IncidentReport {
        severity: "medium",
        affected_service: "checkout",
        owner: None,
        error_rate: 0.25,
        regions: vec!["eu-west", "us-east"],
    };
    let mut out = [0; 256];
    let len = report.encode(&Header::new("monitor", Intent::Esc, "page"), &mut out)?;
    println!("frame:  {}", str::from_utf8(&out[..len])?);

    let schemas = Schemas::from_paths([concat!(env!("CARGO_MANIFEST_DIR"), "/schemas")])?;
    println!(
        "JSON:   {}",
        Workspace::new().frame_to_json(&schemas.codec(), &out[..len])?
    );
    println!(
        "hashes: {} generated, {} loaded",
        REGISTRY.hash(),
        schemas.registry().hash()
    );
    Ok(())
}
