//! The adapter between a harness and a session.
