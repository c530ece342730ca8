//! An upstream's faults reach the client as they would without the gateway.

use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use accp_mock::Api;
use accp_mock::http::{self, Message, STREAM_HEAD, chunk};
use serde_json::json;

use crate::client::Client;
use crate::harness::{canned, gateway, gateway_with, read, say, think};

/// A stream in which the gateway has nothing to change.
fn stream(client: &Client) -> Vec<String> {
    client
        .reply_of(vec![think("a"), say("né"), read()])
        .events(&client.request)
}

fn seen(client: &Client, address: SocketAddr) -> (u16, Vec<u8>, bool) {
    let response = client.send(address);
    (response.status(), response.body, response.is_whole)
}

/// Cuts `body` after each of its bytes, and expects the client to get just those, and a break.
fn assert_cuts_pass(client: &Client, head: String, body: String, frame: fn(&[u8]) -> Vec<u8>) {
    const THREADS: usize = 16;
    let whole = body.clone().into_bytes();
    let upstream = http::serve(move |request, socket| {
        let at: usize = request.header("x-cut").unwrap().parse().unwrap();
        let framed = if at == 0 {
            Vec::new()
        } else {
            frame(&body.as_bytes()[..at])
        };
        socket.write_all(&[head.as_bytes(), &framed].concat())?;
        Err(io::ErrorKind::ConnectionAborted.into())
    });
    let gateway = gateway(upstream);
    let start = format!("POST {}", client.api.path());
    let check = |at: usize| {
        let request = http::request(
            &start,
            &[&format!("x-cut: {at}")],
            client.request.to_string(),
        );
        let response = http::send(gateway.address, &request);
        assert_eq!(
            (response.status(), response.is_whole),
            (200, false),
            "{start} at {at}"
        );
        assert!(response.body == whole[..at], "{start} at {at}");
    };
    std::thread::scope(|scope| {
        for first in 0..THREADS {
            let cuts = (first..whole.len()).step_by(THREADS);
            scope.spawn(|| cuts.for_each(check));
        }
    });
    assert_eq!(gateway.stop().requests as usize, whole.len());
}

#[test]
fn a_stream_cut_at_any_byte() {
    for api in Api::ALL {
        let client = Client::new(api).streaming();
        assert_cuts_pass(
            &client,
            STREAM_HEAD.to_owned(),
            stream(&client).concat(),
            |bytes| chunk(bytes),
        );
    }
}

#[test]
fn a_plain_reply_cut_at_any_byte() {
    let client = Client::new(Api::Anthropic);
    let body = client
        .reply_of(vec![say("né")])
        .whole(&client.request)
        .to_string();
    let head = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n", body.len());
    assert_cuts_pass(&client, head, body, <[u8]>::to_vec);
}

#[test]
fn malformed_events() {
    let malformed: [&[u8]; 7] = [
        b"data: {\"type\":\"content_block_delta\",\"ind\n\n",
        b"data: \xff\xfe\n\n",
        b": a comment\r\n\r\n",
        b"event: new\rdata: [1,\rdata: 2]\r\r",
        b"data: {\"type\":7,\"choices\":[null],\"usage\":\"none\"}\n\n",
        b"data: {\"type\":\"error\",\"error\":{\"type\":\"overloaded_error\"}}\n\n",
        b"\n\n<html>\n\n",
    ];
    for api in Api::ALL {
        let client = Client::new(api).streaming();
        let events = stream(&client).into_iter().zip(malformed.iter().cycle());
        let body: Vec<u8> = events
            .flat_map(|(good, bad)| [bad, good.as_bytes()].concat())
            .collect();
        let (upstream, _) = canned(vec![
            [STREAM_HEAD.as_bytes(), &chunk(&body), &chunk("")].concat(),
        ]);
        assert_eq!(seen(&client, gateway(upstream).address), (200, body, true));
    }
}

#[test]
fn a_429_and_a_529_with_their_headers() {
    for (status, api) in [429, 529]
        .into_iter()
        .flat_map(|status| Api::ALL.map(|api| (status, api)))
    {
        let headers = [
            "retry-after: 17",
            "x-should-retry: true",
            "date: Tue, 29 Dec 2026 00:00:00 GMT",
        ];
        let body = json!({"error": {"message": "later"}}).to_string();
        let (upstream, requests) = canned(vec![http::message(
            &format!("HTTP/1.1 {status} Busy"),
            &headers,
            body,
        )]);
        let client = Client::new(api).streaming();
        let mut through = client.send(gateway(upstream).address);
        assert_eq!(requests.lock().unwrap().len(), 1);
        let mut direct = client.send(upstream);
        through.headers.sort();
        direct.headers.sort();
        assert_eq!(through, direct);
    }
}

/// An upstream that sends `start` and stalls. It reports when it has, and when it is hung up on.
fn stalling(start: Vec<u8>) -> (SocketAddr, mpsc::Receiver<&'static str>) {
    let (sender, reports) = mpsc::channel();
    let sender = Mutex::new(sender);
    let address = http::serve(move |_, socket| {
        socket.write_all(&start)?;
        let _ = sender.lock().unwrap().send("stalled");
        let _ = socket.read(&mut [0]);
        let _ = sender.lock().unwrap().send("closed");
        Ok(())
    });
    (address, reports)
}

#[test]
fn a_stall_holds_nothing_back_and_a_client_that_leaves_cancels_the_request() {
    for api in Api::ALL {
        let client = Client::new(api).streaming();
        let events = stream(&client);
        for count in 1..events.len() {
            let sent = events[..count].concat();
            let (upstream, reports) = stalling([STREAM_HEAD.as_bytes(), &chunk(&sent)].concat());
            let gateway = gateway(upstream);
            let mut reader = http::open(gateway.address, &client.bytes()).unwrap();
            Message::read_head(&mut reader).unwrap();
            let mut body = Vec::new();
            while body.len() < sent.len() {
                http::read_chunk(&mut reader, &mut body).unwrap();
            }
            assert_eq!(body, sent.as_bytes());
            drop(reader);
            assert_eq!(
                reports.iter().take(2).collect::<Vec<_>>(),
                ["stalled", "closed"]
            );
        }
    }
}

#[test]
fn a_client_that_leaves_before_the_response_cancels_the_request() {
    let (upstream, reports) = stalling(Vec::new());
    let gateway = gateway(upstream);
    let reader = http::open(gateway.address, &Client::new(Api::Chat).bytes()).unwrap();
    assert_eq!(reports.recv(), Ok("stalled"));
    drop(reader);
    assert_eq!(reports.recv(), Ok("closed"));
}

#[test]
fn silence_has_a_limit() {
    let client = Client::new(Api::Chat).streaming();
    let through = |start: Vec<u8>| {
        let gateway = gateway_with(stalling(start).0, |it| {
            it.upstream_timeout = Duration::from_secs(1)
        });
        seen(&client, gateway.address)
    };
    assert_eq!(through(Vec::new()).0, 504);
    let start = [STREAM_HEAD.as_bytes(), &chunk("data: {")].concat();
    assert_eq!(through(start), (200, b"data: {".to_vec(), false));
}

#[test]
fn a_request_that_may_have_been_served_is_not_repeated() {
    let requests = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&requests);
    // The second request comes on the connection of the first, where HTTP clients like to retry.
    let upstream = http::serve(
        move |_, socket| match counted.fetch_add(1, Ordering::SeqCst) {
            0 => socket.write_all(&http::json_response(200, &json!({}))),
            _ => Err(io::ErrorKind::ConnectionAborted.into()),
        },
    );
    let gateway = gateway(upstream);
    let client = Client::new(Api::Chat);
    assert_eq!(client.send(gateway.address).status(), 200);
    let failed = client.send(gateway.address);
    assert!(failed.status() == 502 && failed.text().contains("no response from the upstream"));
    assert_eq!(requests.load(Ordering::SeqCst), 2);
}
