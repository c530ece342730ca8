//! The Rust types that `c_structs` compares generated C with.

fn main() -> Result<(), accp_schemas::definition::DefinitionError> {
    accp_schemas::build::generate("../accp-ffi/tests/structs/every.toml")
}
