//! `accp encode`, `decode`, `stats` and `primer`, as a user runs them.

mod corpus;
mod decode;
mod encode;
mod errors;
mod fold;
mod limits;
#[cfg(unix)]
mod manual;
mod pipes;
mod program;
mod stats;
