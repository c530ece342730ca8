//! Generates the types of the schema file.

fn main() -> Result<(), accp_schemas::definition::DefinitionError> {
    accp_schemas::build::generate("../../schemas/tests/fixtures/fleet.toml")
}
