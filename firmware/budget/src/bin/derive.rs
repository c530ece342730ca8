//! The job with derived types.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    budget::run(|input, buffers| budget::derived::answer(input, buffers, i32::saturating_add).ok())
}
