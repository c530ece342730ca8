//! The adapter, against frames written out and against another adapter.

mod agent;
mod calls;
mod frames;
mod link;
mod registries;
mod sessions;
mod streams;
mod versions;

#[global_allocator]
static ALLOCATOR: accp_testkit::CountingAllocator = accp_testkit::CountingAllocator;
