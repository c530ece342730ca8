//! Limits, health and shutdown.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use accp_mock::Api;
use accp_mock::http::{self, Message, STREAM_HEAD, chunk};
use serde_json::json;

use crate::client::Client;
use crate::harness::{gateway, gateway_with, scripted};

fn long_client(api: Api, bytes: usize) -> Client {
    let mut client = Client::new(api);
    client.history()[0]["content"] = json!("a ".repeat(bytes / 2));
    client
}

/// An upstream that streams one event, and a second when it is told to.
fn gated() -> (SocketAddr, mpsc::Sender<()>) {
    let (gate, opened) = mpsc::channel();
    let opened = Mutex::new(opened);
    let address = http::serve(move |_, socket| {
        socket.write_all(&[STREAM_HEAD.as_bytes(), &chunk("data: 1\n\n")].concat())?;
        let _ = opened.lock().unwrap().recv();
        socket.write_all(&[chunk("data: 2\n\n"), chunk("")].concat())
    });
    (address, gate)
}

#[test]
fn a_body_over_the_limit_gets_the_providers_error_for_a_long_context() {
    let provider = scripted([]);
    let gateway = gateway_with(provider.address, |settings| {
        settings.max_request_bytes = 1000
    });
    for api in Api::ALL {
        let start = format!("POST {} HTTP/1.1\r\nhost: client\r\n", api.path());
        let only_a_head = format!("{start}content-length: 1001\r\n\r\n").into_bytes();
        let without_an_end = [
            format!("{start}transfer-encoding: chunked\r\n\r\n").into_bytes(),
            chunk([b' '; 1001]),
        ]
        .concat();
        let more_than_sockets_buffer =
            http::request(&format!("POST {}", api.path()), &[], vec![b' '; 20 << 20]);
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&[b' '; 5000]).unwrap();
        let compressed = http::request(
            &format!("POST {}", api.path()),
            &["content-encoding: gzip"],
            encoder.finish().unwrap(),
        );
        for request in [
            only_a_head,
            without_an_end,
            more_than_sockets_buffer,
            compressed,
        ] {
            let response = http::send(gateway.address, &request);
            let error = &response.json()["error"];
            assert_eq!(response.status(), 400);
            match api {
                Api::Anthropic => assert!(
                    error["message"]
                        .as_str()
                        .unwrap()
                        .starts_with("prompt is too long")
                ),
                _ => assert_eq!(error["code"], "context_length_exceeded"),
            }
        }
    }
    assert!(provider.take_log().is_empty());
}

#[test]
fn requests_in_memory_are_bounded_and_the_room_comes_back() {
    let (upstream, gate) = gated();
    let gateway = gateway_with(upstream, |settings| settings.max_held_bytes = 15_000);
    let client = long_client(Api::Chat, 10_000).streaming();
    let mut reader = http::open(gateway.address, &client.bytes()).unwrap();
    let mut first = Message::read_head(&mut reader).unwrap();
    let second = client.send(gateway.address);
    assert_eq!(
        (second.status(), second.header("retry-after")),
        (503, Some("1"))
    );
    drop(gate);
    first.read_body(&mut reader);
    assert_eq!(client.send(gateway.address).status(), 200);
}

#[test]
fn a_connection_past_the_limit_waits_for_an_idle_one_to_be_closed() {
    let gateway = gateway_with(scripted([]).address, |settings| {
        settings.max_connections = 1;
        settings.client_timeout = Duration::from_secs(1);
    });
    let mut idle = TcpStream::connect(gateway.address).unwrap();
    assert!(
        gateway
            .get("/metrics")
            .text()
            .contains("\naccp_gateway_connections 1\n")
    );
    idle.set_nonblocking(true).unwrap();
    assert_eq!(idle.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_client_that_stops_sending_or_reading_is_dropped() {
    let (sender, ended) = mpsc::channel();
    let upstream = http::serve(move |_, socket| {
        socket.write_all(STREAM_HEAD.as_bytes())?;
        while socket.write_all(&chunk([b'a'; 65536])).is_ok() {}
        let _ = sender.send(());
        Ok(())
    });
    let gateway = gateway_with(upstream, |settings| {
        settings.client_timeout = Duration::from_secs(1)
    });
    let _unread = http::open(gateway.address, &http::request("GET /endless", &[], "")).unwrap();
    let request = Client::new(Api::Chat).bytes();
    assert_eq!(
        http::send(gateway.address, &request[..request.len() - 1]).status(),
        408
    );
    ended.recv().unwrap();
}

#[test]
fn a_shutdown_lets_a_stream_finish() {
    let (upstream, gate) = gated();
    let gateway = gateway(upstream);
    let mut idle = http::open(gateway.address, &http::request("GET /healthz", &[], "")).unwrap();
    assert_eq!(Message::read(&mut idle).unwrap().text(), "ok\n");
    let mut reader =
        http::open(gateway.address, &Client::new(Api::Chat).streaming().bytes()).unwrap();
    let mut response = Message::read_head(&mut reader).unwrap();

    let stopping = thread::spawn(|| gateway.stop());
    assert_eq!(idle.read(&mut [0]).unwrap(), 0);
    drop(gate);
    response.read_body(&mut reader);
    assert_eq!(
        (response.text().as_str(), response.is_whole),
        ("data: 1\n\ndata: 2\n\n", true)
    );
    assert_eq!(stopping.join().unwrap().replies, 1);
}
