//! The parts of the tape that the C library needs. Not part of the public API.
