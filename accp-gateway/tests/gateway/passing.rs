//! What passes through as it is.

use std::io::Write;

use accp_gateway::Route;
use accp_mock::agent::RECALL;
use accp_mock::{Api, http};
use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use crate::client::Client;
use crate::harness::{canned, gateway, gateway_with, recall, say};

fn ok() -> Vec<Vec<u8>> {
    vec![http::json_response(200, &json!({}))]
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// A frame with one block that is stored as it is.
fn zstd(text: &str) -> Vec<u8> {
    let last_raw_block = ((text.len() as u32) << 3 | 1).to_le_bytes();
    [
        &[0x28, 0xB5, 0x2F, 0xFD, 0, 0x58],
        &last_raw_block[..3],
        text.as_bytes(),
    ]
    .concat()
}

#[test]
fn other_requests_and_their_responses_keep_everything() {
    let headers = [
        "content-encoding: br",
        "location: /elsewhere",
        "set-cookie: a",
        "set-cookie: b",
    ];
    let (upstream, requests) = canned(vec![http::message(
        "HTTP/1.1 307 Moved",
        &headers,
        b"\xff\0",
    )]);
    let gateway = gateway(upstream);
    let own = [
        "x-own: 1",
        "accept-encoding: br",
        "connection: x-hop",
        "x-hop: 1",
        "upgrade: h2c",
    ];
    for (start, body) in [
        ("PUT /v1/files?a=%20&b", &b"\0\xff"[..]),
        ("GET /v1/messages", b""),
        ("POST /v1/messages/batches", b"{}"),
    ] {
        let response = http::send(gateway.address, &http::request(start, &own, body));
        assert_eq!(
            (response.status(), &response.body[..]),
            (307, &b"\xff\0"[..])
        );
        let lines: Vec<String> = response
            .headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}"))
            .collect();
        assert!(
            headers
                .iter()
                .all(|header| lines.iter().any(|line| line == header))
        );

        let [sent] = &std::mem::take(&mut *requests.lock().unwrap())[..] else {
            panic!("not one request")
        };
        assert_eq!(
            (&sent.first_line, &sent.body[..]),
            (&format!("{start} HTTP/1.1"), body)
        );
        let host = upstream.to_string();
        let names = [
            "x-own",
            "accept-encoding",
            "host",
            "x-hop",
            "upgrade",
            "transfer-encoding",
        ];
        assert_eq!(
            names.map(|name| sent.header(name)),
            [Some("1"), Some("br"), Some(&host), None, None, None]
        );
    }
}

#[test]
fn only_the_settings_choose_the_upstream() {
    let (upstream, requests) = canned(ok());
    let (other, strays) = canned(ok());
    let gateway = gateway_with(upstream, |settings| {
        let route = |prefix, path| Route::new(prefix, &format!("http://{upstream}{path}")).unwrap();
        settings.routes = vec![
            route("/a", "/special").with_header("x-special"),
            route("/a", "/v1/?v=2"),
            route("/b", ""),
        ];
    });
    let absolute = format!("http://{other}/b/models");
    let like_a_host = format!("/b//{other}/models");
    for (path, header, expected) in [
        ("/a/models", "x-special: 1", "/special/models"),
        ("/a/models?q", "x: 1", "/v1/models?v=2&q"),
        ("/a/v1/models", "x: 1", "/v1/models?v=2"),
        ("/b", "x: 1", "/"),
        (&absolute, &format!("x-forwarded-host: {other}"), "/models"),
        (&like_a_host, "x: 1", &like_a_host[2..]),
    ] {
        http::send(
            gateway.address,
            &http::request(&format!("GET {path}"), &[header], ""),
        );
        assert_eq!(requests.lock().unwrap().pop().unwrap().target(), expected);
    }
    assert_eq!(gateway.get("/ab").status(), 404);
    assert_eq!(
        http::send(
            gateway.address,
            &http::request(&format!("CONNECT {other}"), &[], "")
        )
        .status(),
        405
    );
    assert!(strays.lock().unwrap().is_empty());
}

#[test]
fn a_bad_upstream_is_named_without_being_quoted() {
    for (url, reason) in [
        ("localhost:80", "must look like"),
        ("ftp://localhost", "must look like"),
        ("http://me:secret@localhost", "password"),
    ] {
        let message = Route::new("", url).err().unwrap().to_string();
        assert!(
            message.contains(reason) && !message.contains("secret"),
            "{message}"
        );
    }
}

#[test]
fn every_folded_route_is_folded_under_any_prefix() {
    let (upstream, requests) = canned(ok());
    let gateway = gateway(upstream);
    for (api, path) in [
        (
            Api::Chat,
            "/openai/deployments/d/chat/completions?api-version=1",
        ),
        (Api::Responses, "/responses"),
        (Api::Responses, "/backend-api/codex/responses/compact"),
        (Api::Responses, "/v1/responses/input_tokens"),
        (Api::Anthropic, "/v1/messages?beta=true"),
        (Api::Anthropic, "/anthropic/v1/messages/count_tokens"),
    ] {
        let body = Client::new(api).request.to_string();
        http::send(
            gateway.address,
            &http::request(&format!("POST {path}"), &["x-api-key: k"], body),
        );
        let sent = requests.lock().unwrap().pop().unwrap();
        assert_eq!((sent.target(), sent.header("x-api-key")), (path, Some("k")));
        assert!(sent.json()["tools"].to_string().contains(RECALL), "{path}");
    }
}

#[test]
fn what_cannot_be_folded_goes_on_unchanged() {
    let (upstream, requests) = canned(ok());
    let gateway = gateway(upstream);
    let with = |key: &str, value| {
        let mut request = Client::new(Api::Responses).request;
        request[key] = value;
        request.to_string().into_bytes()
    };
    let deep = format!(
        "{{\"input\":[{}{}]}}",
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    let bodies = [
        b"".to_vec(),
        b"{\"input\":".to_vec(),
        b"\xff".to_vec(),
        b"[]".to_vec(),
        deep.into_bytes(),
        with("input", json!(3)),
        with("previous_response_id", json!("r")),
        with("background", json!(true)),
        with("n", json!(2)),
    ];
    for body in bodies {
        let response = http::send(
            gateway.address,
            &http::request("POST /v1/responses", &[], &body),
        );
        assert_eq!(response.status(), 200);
        assert!(requests.lock().unwrap().pop().unwrap().body == body);
    }
}

#[test]
fn a_compressed_request_is_folded_and_an_unknown_encoding_passes() {
    let (upstream, requests) = canned(ok());
    let gateway = gateway(upstream);
    let send = |encoding: &str, body: &[u8]| {
        let header = format!("content-encoding: {encoding}");
        http::send(
            gateway.address,
            &http::request("POST /responses", &[&header], body),
        );
        requests.lock().unwrap().pop().unwrap()
    };
    let text = Client::new(Api::Responses).request.to_string();
    for sent in [send("gzip", &gzip(&text)), send("zstd", &zstd(&text))] {
        assert!(sent.header("content-encoding").is_none() && sent.text().contains(RECALL));
    }
    let nothing_to_fold = gzip(r#"{"model":"m","input":"Hello"}"#);
    for (encoding, body) in [
        ("br", &b"\x01\x02"[..]),
        ("gzip", b"broken"),
        ("gzip", &nothing_to_fold),
    ] {
        let sent = send(encoding, body);
        assert_eq!(
            (sent.header("content-encoding"), &sent.body[..]),
            (Some(encoding), body)
        );
    }
}

#[test]
fn a_compressed_reply_is_read_and_stays_compressed_if_it_hides_nothing() {
    let client = Client::new(Api::Anthropic);
    let body = |part| {
        gzip(
            &client
                .reply_of(vec![part])
                .whole(&client.request)
                .to_string(),
        )
    };
    let response = |body| http::message("HTTP/1.1 200 OK", &["content-encoding: gzip"], body);
    let (upstream, _) = canned(vec![response(body(recall())), response(body(say("Hi.")))]);
    let gateway = gateway(upstream);
    let joined = client.send(gateway.address);
    assert_eq!(
        (
            joined.header("content-encoding"),
            &joined.json()["content"][0]["text"]
        ),
        (None, &json!("Hi."))
    );
    let untouched = client.send(gateway.address);
    assert_eq!(
        (untouched.header("content-encoding"), &untouched.body),
        (Some("gzip"), &body(say("Hi.")))
    );
}

#[test]
fn an_upgrade_is_refused_so_that_clients_fall_back() {
    let (upstream, requests) = canned(ok());
    let request = http::request(
        "GET /v1/responses",
        &["connection: upgrade", "upgrade: websocket"],
        "",
    );
    assert_eq!(
        http::send(gateway(upstream).address, &request).status(),
        426
    );
    assert!(requests.lock().unwrap().is_empty());
}
