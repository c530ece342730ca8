//! The job with derived types, where the readings are floats.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    budget::run(|input, buffers| {
        budget::derived::answer(input, buffers, <f32 as core::ops::Add>::add).ok()
    })
}
