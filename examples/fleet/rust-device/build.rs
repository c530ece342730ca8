//! Turns the schema file into Rust types.

fn main() -> Result<(), accp_schemas::definition::DefinitionError> {
    accp_schemas::build::generate("../schemas/fleet.toml")
}
