//! The block sidecar that other programs read.
