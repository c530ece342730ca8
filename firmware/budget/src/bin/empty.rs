//! Does nothing. Its size is taken off that of the others.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    budget::run(|input, _| core::hint::black_box(Some(input.len())))
}
