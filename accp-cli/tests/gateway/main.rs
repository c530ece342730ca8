//! `accp serve` and `accp run` as processes. Every upstream is a mock on loopback.
#![cfg(all(unix, feature = "gateway"))]

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{Mutex, mpsc};
use std::thread;

use accp_mock::agent::RECALL;
use accp_mock::{Log, Part, Provider, http};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

fn accp(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_accp"));
    command
        .args(arguments)
        .env_clear()
        .env("PATH", "/usr/bin:/bin");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn run(provider: &Provider, arguments: &[&str]) -> Command {
    let mut command = accp(&[&["run"], arguments].concat());
    command.env("ANTHROPIC_BASE_URL", format!("{}/a", provider.url()));
    command.env("OPENAI_BASE_URL", format!("{}/o/v1", provider.url()));
    command
}

fn greeter() -> Provider {
    Provider::start(
        |_| Ok(vec![Part::Text("Hello.".to_owned())]),
        Log::Everything,
    )
}

fn first_line(reader: &mut impl BufRead) -> String {
    reader.lines().next().unwrap().unwrap()
}

/// Sends a request that is good in both formats with `messages`.
fn ask(url: &str) -> http::Message {
    let (address, path) = url
        .strip_prefix("http://")
        .unwrap()
        .split_once('/')
        .unwrap();
    let body = json!({
        "model": "m",
        "max_tokens": 9,
        "tools": [{"name": "read"}],
        "messages": [{"role": "user", "content": "private words"}],
    });
    let headers = ["x-api-key: private-key", "anthropic-version: 1"];
    http::send(
        address.parse().unwrap(),
        &http::request(&format!("POST /{path}"), &headers, body.to_string()),
    )
}

struct Server {
    child: Child,
    log: BufReader<ChildStderr>,
    url: String,
}

impl Server {
    fn start(upstream: &str, variables: &[(&str, String)]) -> Self {
        let mut command = accp(&[
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--log",
            "trace",
            "--upstream",
            upstream,
        ]);
        let mut child = command.envs(variables.iter().cloned()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        let url = first_line(&mut log)
            .strip_prefix("accp: listening on ")
            .unwrap()
            .to_owned();
        Self { child, log, url }
    }

    fn stop(&mut self) -> String {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        let log = io::read_to_string(&mut self.log).unwrap();
        assert!(self.child.wait().unwrap().success());
        log
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn run_points_the_command_at_a_gateway_and_reports_the_providers_figures() {
    let provider = greeter();
    let script = "echo $ANTHROPIC_BASE_URL $OPENAI_BASE_URL; read line; exit 7";
    let mut child = run(&provider, &["--", "sh", "-c", script]).spawn().unwrap();
    let urls = first_line(&mut BufReader::new(child.stdout.take().unwrap()));
    let (anthropic, openai) = urls.split_once(' ').unwrap();
    assert_eq!(ask(&format!("{anthropic}/v1/messages")).status(), 200);
    assert_eq!(ask(&format!("{openai}/chat/completions")).status(), 200);
    let output = child.wait_with_output().unwrap();

    let log = provider.take_log();
    assert_eq!(
        [log[0].0.target(), log[1].0.target()],
        ["/a/v1/messages", "/o/v1/chat/completions"]
    );
    assert!(log[0].0.text().contains(RECALL));
    let input: usize = log
        .iter()
        .map(|(_, reply)| reply.as_ref().unwrap().usage.input)
        .sum();
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(
        report.contains(&format!("sent {input} input tokens in place of about")),
        "{report}"
    );
    assert_eq!(output.status.code(), Some(7));
}

#[test]
fn run_warns_when_nothing_arrived_and_passes_a_signal_on() {
    let mut child = run(&greeter(), &["sh", "-c", "echo started; read line"])
        .spawn()
        .unwrap();
    let _open = child.stdin.take();
    first_line(&mut BufReader::new(child.stdout.take().unwrap()));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("no request arrived")
    );
    assert_eq!(output.status.code(), Some(128 + Signal::TERM.as_raw()));
}

#[test]
fn what_cannot_start_is_named() {
    let provider = greeter();
    let taken = provider.address.to_string();
    let mut bad_variable = run(&provider, &["true"]);
    bad_variable.env("OPENAI_BASE_URL", "localhost");
    for (mut command, cause) in [
        (
            run(&provider, &["./no-such-program"]),
            "cannot run ./no-such-program",
        ),
        (
            run(&provider, &["--store", "me:private@localhost", "true"]),
            "must look like redis://",
        ),
        (run(&provider, &["--max-request", "65", "true"]), "1..=64"),
        (
            bad_variable,
            "OPENAI_BASE_URL: the upstream's URL must look like",
        ),
        (
            accp(&["serve", "--upstream", &provider.url(), "--listen", &taken]),
            "cannot listen",
        ),
    ] {
        let output = command.output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            !output.status.success() && message.contains(cause) && !message.contains("private"),
            "{message}"
        );
    }
}

#[test]
fn serve_logs_why_it_fell_back_but_no_text_and_no_credential() {
    let refusal = "messages.0.content: 'private words' with private-key";
    let provider = Provider::start(move |_| Err((400, refusal.to_owned())), Log::Nothing);
    let mut server = Server::start(&provider.url(), &[]);
    assert_eq!(
        ask(&format!("{}/v1/messages?key=private", server.url)).status(),
        400
    );
    let log = server.stop();
    assert!(
        log.contains("the original is sent: Invalid invalid_request_error messages.0.content"),
        "{log}"
    );
    assert!(!log.contains("private"), "{log}");
}

/// A proxy that reports each `CONNECT`, and joins the connection to `upstream`.
fn proxy_to(upstream: SocketAddr) -> (SocketAddr, mpsc::Receiver<http::Message>) {
    let (sender, requests) = mpsc::channel();
    let sender = Mutex::new(sender);
    let address = http::serve(move |request, socket| {
        let _ = sender.lock().unwrap().send(request);
        let mut onward = TcpStream::connect(upstream)?;
        let mut answers = onward.try_clone()?;
        let mut back = socket.try_clone()?;
        socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        thread::spawn(move || io::copy(&mut answers, &mut back));
        io::copy(Read::by_ref(socket), &mut onward).map(drop)
    });
    (address, requests)
}

#[test]
fn serve_uses_the_proxy_of_the_environment() {
    let provider = greeter();
    let (proxy, requests) = proxy_to(provider.address);
    let server = Server::start(
        &provider.url(),
        &[("HTTP_PROXY", format!("http://a:b@{proxy}"))],
    );
    assert!(
        ask(&format!("{}/v1/messages", server.url))
            .text()
            .contains("Hello.")
    );
    let connect = requests.try_recv().unwrap();
    assert_eq!(
        connect.first_line,
        format!("CONNECT {} HTTP/1.1", provider.address)
    );
    assert_eq!(connect.header("proxy-authorization"), Some("Basic YTpi"));
}
