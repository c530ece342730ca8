//! Runs the firmware under QEMU, to test and to measure it. The programs must have been built.

mod figures;
mod link;
mod program;
mod trace;

pub use figures::assert_stated;
pub use link::{Device, seal};
pub use program::Program;
pub use trace::Run;
