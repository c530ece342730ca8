//! Measures `accp serve` in front of an upstream that answers at once. `benches/gateway/run` starts it.

mod conversation;

use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use accp_mock::Api;
use accp_mock::agent::RECALL;
use accp_mock::http::{self, Message, STREAM_HEAD, chunk};
use serde_json::json;

use self::conversation::Conversation;

const SAMPLES: usize = 201;
const OPEN_STREAMS: usize = 500;
const REQUESTS: usize = 100_000;
/// Asks the upstream for a recall beside a call with this id.
const RECALL_HEADER: &str = "x-recall-beside";
/// Asks it to leave the stream open.
const HOLD_HEADER: &str = "x-hold";

fn upstream(request: Message, socket: &mut TcpStream) -> io::Result<()> {
    if let Some(id) = request.header(RECALL_HEADER) {
        let query = json!({"query": format!("item_{}", request.body.len() % 9000)});
        let calls = json!([
            {"type": "tool_use", "id": format!("recall_{id}"), "name": RECALL, "input": query},
            {"type": "tool_use", "id": id, "name": "read", "input": {}},
        ]);
        let reply = json!({"content": calls, "stop_reason": "tool_use"});
        return socket.write_all(&http::json_response(200, &reply));
    }
    let mut response = [
        STREAM_HEAD.as_bytes(),
        &chunk("data: {\"type\":\"ping\"}\n\n"),
    ]
    .concat();
    if request.header(HOLD_HEADER).is_none() {
        response.extend(chunk(""));
    }
    socket.write_all(&response)
}

struct Gateway {
    process: Child,
    address: SocketAddr,
}

impl Gateway {
    fn start(accp: &str, upstream: SocketAddr, options: &[&str]) -> io::Result<Self> {
        let mut process = Command::new(accp)
            .args(["serve", "--listen", "127.0.0.1:0", "--upstream"])
            .arg(format!("http://{upstream}"))
            .args(options)
            .env_clear()
            .stderr(Stdio::piped())
            .spawn()?;
        let mut log = BufReader::new(process.stderr.take().expect("it is piped"));
        let mut line = String::new();
        log.read_line(&mut line)?;
        std::thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        let address = line.trim().rsplit('/').next().unwrap_or_default().parse();
        let address = address.map_err(|_| io::Error::other(line.clone()))?;
        Ok(Self { process, address })
    }

    /// A line of the process's status, such as `VmRSS`, in MB.
    fn megabytes(&self, name: &str) -> io::Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find(|line| line.starts_with(name));
        let kib = line.and_then(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok());
        Ok(kib.ok_or(io::ErrorKind::InvalidData)? * 1024.0 / 1e6)
    }

    /// A gateway that failed open would be quick for the wrong reason.
    fn assert_all_folded(&self) {
        let metrics = http::send(self.address, &http::request("GET /metrics", &[], ""));
        assert!(
            metrics
                .text()
                .contains("\naccp_gateway_not_folded_total 0\n")
        );
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The time from the request's first byte to the first of the response's body.
fn first_byte(connection: &mut BufReader<TcpStream>, request: &[u8]) -> io::Result<Duration> {
    let start = Instant::now();
    connection.get_mut().write_all(request)?;
    let mut response = Message::read_head(connection).ok_or(io::ErrorKind::UnexpectedEof)?;
    connection.fill_buf()?;
    let elapsed = start.elapsed();
    response.read_body(connection);
    assert!(response.status() == 200 && response.is_whole);
    Ok(elapsed)
}

fn median_milliseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn recall_request(conversation: &Conversation) -> Vec<u8> {
    conversation.request(&[&format!("{RECALL_HEADER}: {}", conversation.next_call_id())])
}

fn delay(accp: &str, upstream: SocketAddr) -> io::Result<()> {
    let gateway = Gateway::start(accp, upstream, &[])?;
    let mut direct = http::open(upstream, &[])?;
    let mut through = http::open(gateway.address, &[])?;
    println!("| request | earlier recalls | direct, ms | through the gateway, ms | added, ms |");
    println!("|---|--:|--:|--:|--:|");
    for bytes in [100_000, 1_000_000] {
        let without_recalls = Api::ALL.map(|api| (api, 0));
        for (api, recalls) in without_recalls.into_iter().chain([(Api::Anthropic, 3)]) {
            let mut conversation = Conversation::new(api, &format!("Task {bytes} {recalls}"));
            for recall in 1..=recalls {
                conversation.grow_to(bytes * recall / (recalls + 1));
                first_byte(&mut through, &recall_request(&conversation))?;
            }
            conversation.grow_to(bytes);
            let request = conversation.request(&[]);
            let mut times = [Vec::new(), Vec::new()];
            for _ in 0..SAMPLES {
                times[0].push(first_byte(&mut direct, &request)?);
                times[1].push(first_byte(&mut through, &request)?);
            }
            let [without, with] = times.map(median_milliseconds);
            let added = with - without;
            let kilobytes = request.len() / 1000;
            println!(
                "| {api:?}, {kilobytes} KB | {recalls} | {without:.2} | {with:.2} | {added:.2} |"
            );
        }
    }
    gateway.assert_all_folded();
    Ok(())
}

fn streams(accp: &str, upstream: SocketAddr) -> io::Result<()> {
    let gateway = Gateway::start(accp, upstream, &[])?;
    let mut conversation = Conversation::new(Api::Anthropic, "Task");
    conversation.grow_to(200_000);
    let request = conversation.request(&[&format!("{HOLD_HEADER}: 1")]);
    let opening = (0..OPEN_STREAMS).map(|_| http::open(gateway.address, &request));
    let mut open = opening.collect::<io::Result<Vec<_>>>()?;
    for stream in &mut open {
        assert_eq!(Message::read_head(stream).map(|it| it.status()), Some(200));
    }
    gateway.assert_all_folded();
    let peak = gateway.megabytes("VmHWM")?;
    println!("\n{OPEN_STREAMS} open streams with 200 KB requests: {peak:.0} MB at the peak");
    Ok(())
}

/// Every request is a new conversation, and every other one stores a recall. The store is made
/// small, so that it is full early and further growth would be a leak.
fn requests(accp: &str, upstream: SocketAddr) -> io::Result<()> {
    let gateway = Gateway::start(accp, upstream, &["--store-size", "1"])?;
    let mut connection = http::open(gateway.address, &[])?;
    print!("\nMB after each 10,000 requests of 10 KB:");
    for number in 1..=REQUESTS {
        let mut conversation = Conversation::new(Api::Anthropic, &format!("Task {number}"));
        conversation.grow_to(10_000);
        let request = match number % 2 {
            0 => conversation.request(&[]),
            _ => recall_request(&conversation),
        };
        first_byte(&mut connection, &request)?;
        if number.is_multiple_of(100) {
            connection = http::open(gateway.address, &[])?;
        }
        if number.is_multiple_of(10_000) {
            print!(" {:.1}", gateway.megabytes("VmRSS")?);
        }
    }
    println!();
    gateway.assert_all_folded();
    Ok(())
}

fn main() -> io::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let accp = arguments
        .next()
        .ok_or(io::Error::other("name the accp program"))?;
    let mut names: Vec<String> = arguments.collect();
    if names.is_empty() {
        names = ["delay", "streams", "requests"].map(str::to_owned).into();
    }
    let upstream = http::serve(upstream);
    names.iter().try_for_each(|name| match name.as_str() {
        "delay" => delay(&accp, upstream),
        "streams" => streams(&accp, upstream),
        "requests" => requests(&accp, upstream),
        _ => Err(io::Error::other(format!("there is no benchmark {name}"))),
    })
}
