//! The Rust agent and the C one, each driven over its serial line.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rig::{Device, Program, assert_stated, seal};

const MAX_FRAME: usize = 1024;
const RAM: usize = 32 * 1024;

fn folder(program: &str, test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{program}-{test}"));
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn boot(program: &str, folder: &Path) -> Device {
    let mut device = Device::boot(&Program::named(program), folder);
    let handshake = device.read().unwrap();
    assert!(
        handshake.starts_with("@edge>sync:registry{hash:"),
        "{handshake}"
    );
    device
}

fn call(id: &str, tool: &str, arguments: &str) -> String {
    format!(
        "@hub>req:tool{{args:{arguments}|schema:TC|tool:{tool}}}[mid:{id},seq:1,ts:1714000000,ttl:5]"
    )
}

fn step(id: &str) -> String {
    call(id, "move", "{steps:1}")
}

#[track_caller]
fn assert_reply(frame: &str, start: &str, id: Option<&str>) {
    let end = id.map_or(",ts:0]".to_owned(), |id| {
        format!(",ts:0,cid:{id},aid:{id}]")
    });
    assert!(
        frame.starts_with(start) && frame.ends_with(&end),
        "expected {start}…{end}, got {frame}"
    );
}

#[track_caller]
fn assert_position(frame: &str, position: usize, id: &str) {
    assert_reply(
        frame,
        &format!("@edge>done:tool{{res:{position}|schema:TC|tool:move}}"),
        Some(id),
    );
}

#[track_caller]
fn assert_error(frame: &str, code: &str, id: Option<&str>) {
    assert_reply(frame, &format!("@edge>fail:error{{code:{code}|"), id);
}

fn answers_and_recovers_within_its_ram(program: &str) {
    let folder = folder(program, "answers");
    let mut device = boot(program, &folder);

    let table = call(
        "table",
        "sum",
        "{label:\"tank \\\"A\\\"\",readings:[{at,value}\n1,50\n2,-8]}",
    );
    assert_reply(
        &device.ask(&table),
        r#"@edge>done:tool{res:{label:"tank \"A\"",total:42}|"#,
        Some("table"),
    );
    assert_reply(
        &device.ask("@hub>ping:up{}[mid:p,seq:1,ts:0]"),
        "@edge>pong:up{}",
        Some("p"),
    );
    assert_error(
        &device.ask(&call("unknown", "fly", "{}")),
        "E4001",
        Some("unknown"),
    );
    assert_error(
        &device.ask(&call("wrong", "move", "{steps:far}")),
        "E4002",
        Some("wrong"),
    );
    assert_error(
        &device.ask(&call("bad", "move", "{steps 1}")),
        "E1001",
        Some("bad"),
    );

    let first = device.ask(&step("once"));
    assert_position(&first, 1, "once");
    assert_eq!(device.ask(&step("once")), first);

    let label =
        |id: &str, len: usize| "x".repeat(len - call(id, "sum", "{label:,readings:[]}").len());
    let sized = |id: &str, len: usize| {
        call(
            id,
            "sum",
            &format!("{{label:{},readings:[]}}", label(id, len)),
        )
    };
    let echoed = format!(
        "@edge>done:tool{{res:{{label:{},total:0}}",
        label("full", MAX_FRAME)
    );
    assert_reply(
        &device.ask(&sized("full", MAX_FRAME)),
        &echoed,
        Some("full"),
    );
    assert_error(&device.ask(&sized("over", MAX_FRAME + 1)), "E1901", None);
    assert_error(&device.ask(&sized("huge", 4 * RAM)), "E1901", None);
    assert_error(
        &device.ask(&call("wide", "move", &format!("[{}0]", "0,".repeat(200)))),
        "E1901",
        Some("wide"),
    );

    let deep = call(
        "deep",
        "move",
        &format!("{{steps:1,trail:{}{}}}", "[".repeat(100), "]".repeat(100)),
    );
    assert_position(&device.ask(&deep), 2, "deep");
    seal(&step("bytes"))
        .bytes()
        .for_each(|byte| device.write([byte]));
    assert_position(&device.read().unwrap(), 3, "bytes");
    assert_eq!(device.power_off(), [""; 0]);

    // RAM starts as zeros, and the stack grows down towards the statics.
    let program_file = Program::named(program);
    let ram = fs::read(folder.join("ram")).unwrap();
    let untouched = ram[program_file.static_ram() + 8..]
        .iter()
        .take_while(|&&byte| byte == 0)
        .count();
    assert!(
        ram.len() == RAM && untouched > 1024,
        "{untouched} bytes were left"
    );
    assert_eq!(program_file.symbols_with(&["alloc", "sbrk"]), [""; 0]);
    assert_stated(program, &[program_file.flash(), RAM - untouched]);
}

fn acts_on_no_frame_that_lost_a_byte(program: &str) {
    let mut device = boot(program, &folder(program, "crc"));
    // Without its 0 this is still a valid call, for another distance.
    let line = seal(&call("far", "move", "{steps:10}"));
    device.write(line.replacen("10}", "1}", 1));
    assert_error(&device.read().unwrap(), "E1001", None);

    for lost in (0..line.len()).rev() {
        device.write([&line[..lost], &line[lost + 1..]].concat());
    }
    // An error frame gets none, even when it is damaged.
    device.write("@hub>fail:error{code:E1001|schema:ER}[mid:e,seq:1,ts:0]*00000000\n");
    device.write(seal(&step("after")));
    let mut frames = device.power_off();
    assert_position(&frames.pop().unwrap(), 1, "after");
    frames
        .iter()
        .for_each(|frame| assert_error(frame, "E1001", None));
    // The line that lost its LF has run into the next.
    assert_eq!(frames.len(), line.len() - 1);
}

fn answers_100_000_calls_and_goes_on_after_a_reboot(program: &str) {
    const BATCH: usize = 200;
    let folder = folder(program, "long");
    let mut ids = HashSet::new();
    for calls in [100_000, 1_000] {
        let mut device = boot(program, &folder);
        for first in (1..=calls).step_by(BATCH) {
            device.write(
                (first..first + BATCH)
                    .map(|number| seal(&step(&format!("m{number}"))))
                    .collect::<String>(),
            );
            for number in first..first + BATCH {
                let frame = device.read().unwrap();
                assert_position(&frame, number, &format!("m{number}"));
                let (id, rest) = frame
                    .split_once("[mid:")
                    .unwrap()
                    .1
                    .split_once(',')
                    .unwrap();
                assert!(
                    ids.insert(id.to_owned()) && rest.starts_with(&format!("seq:{},", number + 1)),
                    "{frame}"
                );
            }
        }
        assert_eq!(device.power_off(), [""; 0]);
    }
}

macro_rules! for_both {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn rust() {
                super::$test("agent");
            }

            #[test]
            fn c() {
                super::$test("c-agent");
            }
        }
    )*};
}

for_both!(
    answers_and_recovers_within_its_ram,
    acts_on_no_frame_that_lost_a_byte,
    answers_100_000_calls_and_goes_on_after_a_reboot
);
