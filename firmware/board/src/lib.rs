//! QEMU's mps2-an386. Semihosting stands in for a serial line, and for a word of flash.

#![no_std]

mod host;

use host::{File, Mode};

/// As in `memory.x`.
const RAM_START: usize = 0x2000_0000;
const RAM_LEN: usize = 32 * 1024;

/// The serial line: QEMU's standard input and output.
pub struct Serial {
    input: File,
    output: File,
}

impl Serial {
    /// Opens the line.
    pub fn open() -> Self {
        let (Some(input), Some(output)) = (
            File::open(c":tt", Mode::Read),
            File::open(c":tt", Mode::Write),
        ) else {
            halt()
        };
        Self { input, output }
    }

    /// Waits for some bytes. There are none once the line is closed.
    pub fn read<'b>(&mut self, buffer: &'b mut [u8]) -> &'b [u8] {
        self.input.read(buffer)
    }

    /// Sends all of `bytes`.
    pub fn write(&mut self, bytes: &[u8]) {
        if self.output.write(bytes) > 0 {
            halt();
        }
    }
}

/// Counts this boot in the file `boots`, and returns its number.
pub fn count_boot() -> u32 {
    let mut stored = [0u8; 4];
    if let Some(file) = File::open(c"boots", Mode::Read) {
        file.read(&mut stored);
    }
    let boots = u32::from_le_bytes(stored) + 1;
    if File::open(c"boots", Mode::Write).is_none_or(|file| file.write(&boots.to_le_bytes()) > 0) {
        halt();
    }
    boots
}

/// Writes all of RAM to the file `ram`, which shows how far the stack has reached.
pub fn save_ram() {
    if File::open(c"ram", Mode::Write).is_none_or(|file| file.write_memory(RAM_START, RAM_LEN) > 0)
    {
        halt();
    }
}

/// Ends QEMU with success.
pub fn power_off() -> ! {
    host::exit(0)
}

/// Ends QEMU with failure.
pub fn halt() -> ! {
    host::exit(1)
}

#[allow(unsafe_code)]
#[cortex_m_rt::exception(trampoline = false)]
unsafe fn HardFault() -> ! {
    halt()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    halt()
}
