//! The job with serde-json-core.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    budget::run(|input, buffers| budget::json::answer(input, buffers, i32::saturating_add))
}
