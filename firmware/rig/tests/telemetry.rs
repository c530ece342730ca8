//! One message of a schema file, decoded and encoded by programs for a Cortex-M0.

use rig::{Program, assert_stated};

const FLASH_BUDGET: usize = 22 * 1024;

/// Checks the reply, and the flash and the stack that the manual states.
fn measure(name: &str, input: &str, reply: &str) -> usize {
    let program = Program::for_cortex_m0(name);
    let run = program.trace(input);
    assert_eq!(run.reply.as_deref(), Some(reply));
    assert_stated(name, &[program.flash(), run.stack]);
    program.flash()
}

#[test]
fn generated_types_keep_to_the_flash_budget() {
    let input = "@pump>sync:tm{at:2026-01-02T04:04:05.50+01:00|dev:pump-1|pos:{lat:52.520008,lon:-1.3e1}\
        |readings:[{sensor,value,quality}|t,21.50,9|rpm,16777217,]|schema:TM|sig:AQI=}[mid:m1,seq:1,ts:0]";
    let reply = "@pump>sync:tm{at:2026-01-02T03:04:05.5Z|dev:pump-1|pos:{lat:52.520008,lon:-13.0}\
        |readings:[{quality:9,sensor:t,value:21.5},{sensor:rpm,value:16777216.0}]|schema:TM|sig:AQI=}\
        [mid:m1,seq:1,ts:0]";
    let flash = measure("telemetry", input, reply);
    assert!(flash <= FLASH_BUDGET, "{flash} bytes");
}

#[test]
fn postcard_takes_what_the_manual_states() {
    // Every byte is ASCII, since the rig passes text. The floats are 2.0.
    let position = "\0\0\0\0\0\0\0@".repeat(2);
    let message = format!("\x06pump-1\x02\x05\x01{position}\x01\x01t\0\0\0@\x01\x09\x02\x01\x02\0");
    measure("telemetry-postcard", &message, &message);
}
