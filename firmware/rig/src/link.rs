//! The other end of an agent's serial line.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout};

use crc::{CRC_32_ISO_HDLC, Crc};

use crate::Program;

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// The line that carries `frame`, with its CRC.
pub fn seal(frame: &str) -> String {
    format!("{frame}*{:08x}\n", CRC.checksum(frame.as_bytes()))
}

/// A running agent.
pub struct Device {
    qemu: Child,
    frames: BufReader<ChildStdout>,
}

impl Device {
    /// Starts `program`. What it keeps across boots is in `folder`.
    pub fn boot(program: &Program, folder: &Path) -> Self {
        let mut qemu = program
            .qemu()
            .current_dir(folder)
            .spawn()
            .expect("QEMU starts");
        Self {
            frames: BufReader::new(qemu.stdout.take().expect("it is piped")),
            qemu,
        }
    }

    /// Puts bytes on the line as they are.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.qemu
            .stdin
            .as_mut()
            .expect("the line is open")
            .write_all(bytes.as_ref())
            .expect("the agent runs");
    }

    /// The next frame, whose CRC must hold, or `None` once the agent has stopped.
    pub fn read(&mut self) -> Option<String> {
        let mut line = String::new();
        self.frames
            .read_line(&mut line)
            .expect("the agent sends text");
        let frame = line
            .rsplit_once('*')
            .map_or(line.as_str(), |(frame, _)| frame);
        (!line.is_empty())
            .then(|| frame.to_owned())
            .inspect(|frame| assert_eq!(seal(frame), line))
    }

    /// Sends a frame, and waits for the next one.
    pub fn ask(&mut self, frame: &str) -> String {
        self.write(seal(frame));
        self.read().expect("the agent answers")
    }

    /// Closes the line, and returns the frames that were not read. The agent must end well.
    pub fn power_off(mut self) -> Vec<String> {
        drop(self.qemu.stdin.take());
        let rest: Vec<String> = std::iter::from_fn(|| self.read()).collect();
        assert!(
            self.qemu.wait().expect("QEMU ends").success(),
            "the agent halted after {rest:?}"
        );
        rest
    }
}
