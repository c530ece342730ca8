//! Sessions: envelopes, tiered state and checkpoints.
