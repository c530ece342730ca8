//! The example agents, run against each other.

use std::process::Command;

const PIPE_AGENT: &str = env!("CARGO_BIN_EXE_pipe-agent");

fn transcript(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn expected(incident: &str) -> String {
    format!(
        "ping: pong\nchat: You said: Hello, agent\ntool: 42\nfailing tool: E4002\nunknown tool: E4001\n{incident}\
         stream: ONCE UPON A TIME, IN A CAFÉ FAR AWAY\n"
    )
}

#[test]
fn the_blocking_and_the_tokio_assistant_give_the_same_replies() {
    assert_eq!(transcript(&mut Command::new(PIPE_AGENT)), expected(""));
    assert_eq!(
        transcript(Command::new(PIPE_AGENT).args(["ask", env!("CARGO_BIN_EXE_tokio-agent")])),
        expected("")
    );
}

#[test]
#[cfg(unix)]
fn different_registries_cost_only_the_schema_that_differs() {
    for (level, incident) in [("low", "incident: ack\n"), ("high", "incident: E1904\n")] {
        let arguments = [
            "ask",
            "env",
            &format!("INCIDENT_LEVEL={level}"),
            PIPE_AGENT,
            "serve",
        ];
        assert_eq!(
            transcript(
                Command::new(PIPE_AGENT)
                    .env("INCIDENT_LEVEL", "low")
                    .args(arguments)
            ),
            expected(incident)
        );
    }
}
