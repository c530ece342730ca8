//! Support for serde.
