//! A process that was left behind would hold standard error open, so `finish` would take its whole sleep and then
//! read the word that it prints.

use std::io::Write;
use std::process::Command;

use crate::client::Client;

const STUBBORN_CHILD: &str = "(trap '' TERM; echo ready; sleep 20; echo survived >&2) &";

fn start(script: &str) -> Client {
    let mut client = Client::with_server(&[], &["sh", "-c", script]);
    assert_eq!(client.read(), b"ready\n");
    client
}

fn signal(client: &Client, name: &str) {
    let sent = Command::new("sh")
        .arg("-c")
        .arg(format!("kill -s {name} {}", client.proxy.id()))
        .status();
    assert!(sent.unwrap().success());
}

#[test]
fn the_servers_end_ends_the_proxy_with_its_status_and_its_last_words() {
    let mut client = start(&format!(
        "{STUBBORN_CHILD} read line; echo \"$line\"; printf last; echo oops >&2; exit 7"
    ));
    assert_eq!(client.send("go"), "go");
    assert_eq!(client.read(), b"last");
    assert_eq!(client.read(), b"");
    let (code, errors) = client.finish();
    assert!(
        code == Some(7) && errors.starts_with("oops\naccp mcp: 0 tokens saved"),
        "{code:?} {errors}"
    );
    assert!(!errors.contains("survived"));
}

#[test]
fn a_server_that_outlives_its_input_is_terminated_and_then_killed() {
    let (polite, stubborn) = (
        start("echo ready; exec sleep 20"),
        start("trap '' TERM; echo ready; sleep 20"),
    );
    let stubborn = std::thread::spawn(move || stubborn.finish().0);
    assert_eq!(
        (polite.finish().0, stubborn.join().unwrap()),
        (Some(128 + 15), Some(128 + 9))
    );
}

#[test]
fn a_stuck_server_is_ended_though_input_waits_for_it() {
    let mut client = start("echo ready; exec sleep 60");
    // More than the server's pipe holds, and less than both pipes do.
    let waiting = ("x".repeat(999) + "\n").repeat(120);
    let input = client.proxy.stdin.as_mut().unwrap();
    input.write_all(waiting.as_bytes()).unwrap();
    assert_eq!(client.finish().0, Some(128 + 15));
}

#[test]
fn signals_reach_the_server() {
    for name in ["TERM", "INT", "HUP", "USR1"] {
        let mut client = start(&format!(
            "trap 'echo caught; exit 3' {name}; sleep 20 & echo ready; wait"
        ));
        signal(&client, name);
        assert_eq!(client.read(), b"caught\n", "{name}");
        assert_eq!(client.finish().0, Some(3), "{name}");
    }
}

#[test]
fn killing_the_proxy_leaves_nothing_behind() {
    let client = start(&format!("{STUBBORN_CHILD} wait"));
    signal(&client, "KILL");
    assert_eq!(client.finish(), (None, String::new()));
}

#[test]
fn a_server_that_cannot_start_is_named() {
    let (code, errors) = Client::with_server(&[], &["./no-such-server"]).finish();
    assert!(
        code == Some(1) && errors.contains("cannot run `./no-such-server`"),
        "{errors}"
    );
}
