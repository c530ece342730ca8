//! The job with `Codec` and `Builder`.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    budget::run(|input, buffers| budget::tape::answer(input, buffers).ok())
}
