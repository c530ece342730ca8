//! `accp._native`, on which the Python package in `../python/accp` stands. `_native.pyi` has its types.
//!
//! Python's values are copied into a `value::Snapshot` while the GIL is held. The codec then works
//! on the copy, so it needs no GIL, and can try again with larger buffers without calling Python twice.

#![cfg(feature = "extension")]

mod adapter;
mod classes;
mod error;
mod fold;
mod lock;
mod lone;
mod message;
mod profiles;
mod registry;
mod session;
mod text;
mod value;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        adapter::Adapter,
        fold::{FoldOptions, recall_tool},
        lone::{dumps, loads},
        profiles::{failure, routes},
        registry::{Registry, abbreviations, error_codes, intents},
        session::{Session, set_tokenizer},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const PRIMER: &str = accp_host::PRIMER;
    #[pymodule_export]
    const REGISTRY_VERSION: u32 = accp_core::Registry::VERSION;
    #[pymodule_export]
    const CHECKPOINT_TOKENS: u32 = accp_core::session::Settings::DEFAULT.checkpoint_tokens;
    #[pymodule_export]
    const FAILED_STATUS: &str = crate::profiles::FAILED.status;
    #[pymodule_export]
    const RECALL_NAME: &str = accp_core::session::Recall::NAME;
    #[pymodule_export]
    const RECALL_DESCRIPTION: &str = accp_core::session::Recall::DESCRIPTION;
    #[pymodule_export]
    const RECALL_INPUT_SCHEMA: &str = accp_core::session::Recall::INPUT_SCHEMA;
}
