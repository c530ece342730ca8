//! Schemas from TOML.

use accp_host::schemas::{SchemaError, Schemas};

use super::error::HostError;
use crate::codec::registry::{Packed, accp_registry};
use crate::error::{accp_error, guard};
use crate::memory::accp_str;
use crate::opaque::Opaque;
use crate::status::accp_status;

/// Lets `load` add to a copy of the registry, so that clashes are found, and then appends what is new.
fn extend(
    registry: &mut Packed,
    load: impl FnOnce(&mut Schemas) -> Result<(), SchemaError>,
) -> Result<(), HostError> {
    let mut schemas = Schemas::from_registry(registry.view());
    let known_len = schemas.registry().packed().len();
    load(&mut schemas)?;
    Ok(registry.append(&schemas.registry().packed()[known_len..])?)
}

/// Adds all the schemas in the text of a schema file, or none. Errors call the text `name`.
/// `ACCP_OUTPUT_TOO_SMALL` gives the storage needed.
#[unsafe(no_mangle)]
pub extern "C" fn accp_registry_add_toml(
    registry: Option<&mut accp_registry>,
    name: accp_str,
    toml: accp_str,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        let name = name.text()?;
        let toml = toml.text()?;
        extend(accp_registry::held_mut(registry)?, |schemas| {
            schemas.load_toml(name, toml)
        })
    })
}

/// As `accp_registry_add_toml`, for a file, or for each `.toml` file directly in a folder.
#[unsafe(no_mangle)]
pub extern "C" fn accp_registry_add_path(
    registry: Option<&mut accp_registry>,
    path: accp_str,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        let path = path.text()?;
        extend(accp_registry::held_mut(registry)?, |schemas| {
            schemas.load(path)
        })
    })
}
