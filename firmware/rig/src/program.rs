//! A program for the board, and what its file says of it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A linked program.
pub struct Program(PathBuf);

impl Program {
    /// The program of this name in the release folder.
    pub fn named(name: &str) -> Self {
        Self::built_for("thumbv7em-none-eabihf", name)
    }

    /// The same for a Cortex-M0, whose instructions the board also runs.
    pub fn for_cortex_m0(name: &str) -> Self {
        Self::built_for("thumbv6m-none-eabi", name)
    }

    fn built_for(target: &str, name: &str) -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("../target/{target}/release"))
            .join(name);
        assert!(
            path.exists(),
            "{} is not built: see docs/firmware.md",
            path.display()
        );
        Self(path)
    }

    /// Bytes of code, constants and initial data.
    pub fn flash(&self) -> usize {
        let [text, data, _] = self.sections();
        text + data
    }

    /// Bytes of RAM that are not stack.
    pub fn static_ram(&self) -> usize {
        let [_, data, bss] = self.sections();
        data + bss
    }

    fn sections(&self) -> [usize; 3] {
        let table = self.inspect("arm-none-eabi-size", "--format=berkeley");
        let mut sizes = table
            .split_whitespace()
            .filter_map(|word| word.parse().ok());
        std::array::from_fn(|_| sizes.next().expect("`size` gives text, data and bss"))
    }

    /// The symbols whose names hold any of `words`.
    pub fn symbols_with(&self, words: &[&str]) -> Vec<String> {
        let symbols = self.inspect("arm-none-eabi-nm", "--demangle");
        symbols
            .lines()
            .filter(|symbol| words.iter().any(|word| symbol.contains(word)))
            .map(String::from)
            .collect()
    }

    fn inspect(&self, tool: &str, flag: &str) -> String {
        let output = Command::new(tool)
            .arg(flag)
            .arg(&self.0)
            .output()
            .expect("Arm's binutils are installed");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// QEMU with this program, and pipes for its serial line. `timeout` ends a program that hangs.
    pub(crate) fn qemu(&self) -> Command {
        let mut command = Command::new("timeout");
        command.args(["600", "qemu-system-arm"]);
        command.args(["-M", "mps2-an386"]);
        for device in ["-display", "-serial", "-monitor"] {
            command.args([device, "none"]);
        }
        command.args(["-semihosting-config", "enable=on,target=native"]);
        command.arg("-kernel").arg(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }
}
