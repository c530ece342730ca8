//! Turns schema files into Rust types.

fn main() -> Result<(), accp_schemas::definition::DefinitionError> {
    accp_schemas::build::generate("schemas")?;
    // Only the tests include these.
    accp_schemas::build::generate("tests/awkward.toml")?;
    accp_schemas::build::generate("../../schemas/tests/fixtures/format-1.toml")
}
