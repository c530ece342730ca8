//! Watches the stack pointer after every instruction. Painting the stack would miss room that is
//! never written.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::Program;

/// One run of a program, and what its function `answer` took.
#[derive(Debug, Default)]
pub struct Run {
    /// What the program sent, unless it failed.
    pub reply: Option<String>,
    /// The most bytes of stack.
    pub stack: usize,
    /// The functions that were active then, each with the bytes in use up to its own.
    pub deepest: Vec<(String, usize)>,
}

impl Program {
    /// Runs the program on `input`, one instruction at a time.
    pub fn trace(&self, input: &str) -> Run {
        let mut command = self.qemu();
        command
            .args(single_step())
            .args(["-d", "exec,cpu,nochain", "-D", "/dev/stderr"])
            .stderr(Stdio::piped());
        let mut qemu = command.spawn().expect("QEMU starts");
        qemu.stdin
            .take()
            .expect("it is piped")
            .write_all(input.as_bytes())
            .expect("QEMU reads");
        let mut run = follow(BufReader::new(qemu.stderr.take().expect("it is piped")));
        let output = qemu.wait_with_output().expect("QEMU ends");
        run.reply = output
            .status
            .success()
            .then(|| String::from_utf8_lossy(&output.stdout).into_owned());
        run
    }
}

/// QEMU 8.1 renamed the option.
fn single_step() -> &'static [&'static str] {
    let help = Command::new("qemu-system-arm")
        .arg("-help")
        .output()
        .expect("QEMU is installed");
    let is_renamed = String::from_utf8_lossy(&help.stdout).contains("one-insn-per-tb");
    if is_renamed {
        &["-accel", "tcg,one-insn-per-tb=on"]
    } else {
        &["-singlestep"]
    }
}

fn follow(log: impl BufRead) -> Run {
    let mut run = Run::default();
    let mut function = String::new();
    let mut active: Vec<(String, usize)> = Vec::new();
    // The stack pointer as `answer` starts, and the address that it returns to.
    let mut entry: Option<(usize, usize)> = None;
    let mut has_returned = false;
    for line in log.lines().map_while(Result::ok) {
        if line.starts_with("Trace") {
            function = line.rsplit(' ').next().unwrap_or_default().to_owned();
        }
        let Some([sp, lr, pc]) = registers(&line).filter(|_| !has_returned) else {
            continue;
        };
        // A return address has its lowest bit set, which stands for Thumb code.
        entry = entry.or(function.contains("answer").then_some((sp, lr & !1)));
        let Some((top, return_address)) = entry else {
            continue;
        };
        has_returned = pc == return_address;
        // A function that has only just been entered has pushed nothing yet, and its caller is
        // still active.
        active.retain(|(name, used)| *used <= top - sp && *name != function);
        if active.last().is_none_or(|(_, used)| *used < top - sp) {
            active.push((function.clone(), top - sp));
        }
        if top - sp > run.stack {
            run.stack = top - sp;
            run.deepest = active.clone();
        }
    }
    assert!(
        has_returned,
        "the trace does not show `answer` from start to end"
    );
    run
}

/// From a line such as `R12=00000000 R13=20007f00 R14=00000411 R15=00000432`.
fn registers(line: &str) -> Option<[usize; 3]> {
    let mut values = line
        .strip_prefix("R12=")?
        .split('=')
        .skip(1)
        .map(|rest| usize::from_str_radix(rest.get(..8)?, 16).ok());
    Some([values.next()??, values.next()??, values.next()??])
}
