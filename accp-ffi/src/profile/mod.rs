//! Profiles, error frames and streams. Nothing here allocates.

pub mod any;
pub mod business;
pub mod conversation;
pub mod failure;
pub mod message;
pub mod streams;
