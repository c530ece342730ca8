//! The replay's arithmetic, and the figures that sessions promise.

use accp_core::Codec;
use accp_core::session::Settings;
use accp_host::count_o200k_tokens;
use serde_json::json;

use super::log::Log;

fn message(conversation: &str, route: &str, payload: &str) -> String {
    let (intent, operation) = route.split_once(':').unwrap();
    let route = format!(r#""agent_id":"a","intent":"{intent}","operation":"{operation}""#);
    format!(r#"{{{route},"payload":{payload},"envelope":{{"session_id":"{conversation}"}}}}"#)
}

#[test]
fn the_figures_add_up_when_each_message_is_one_token() {
    let count = |text: &str| text.lines().count();
    let mut log = Log::new(Codec::new(), &count);
    for line in [
        message(
            "one",
            "done:chat",
            r#"{"role":"system","content":"Use RULE_1."}"#,
        ),
        message(
            "one",
            "done:chat",
            r#"{"role":"user","content":"Find 20417 or ORD_77."}"#,
        ),
        message("two", "done:chat", r#"{"role":"user","content":"OTHER_1"}"#),
        message(
            "one",
            "done:chat",
            r#"{"role":"assistant","content":"Looking."}"#,
        ),
        message(
            "one",
            "req:tool",
            r#"{"arguments":{"a":["ORD_77",20417],"b":"RULE_1","c":"OTHER_1","d":"or"}}"#,
        ),
        message("one", "done:tool", r#"{"result":"$warm.text"}"#),
        message(
            "one",
            "done:chat",
            r#"{"role":"assistant","content":"Found."}"#,
        ),
    ] {
        log.push(line.as_bytes()).unwrap();
    }
    let figures = log.replay(Settings::DEFAULT).unwrap();
    assert_eq!(
        (
            log.messages(),
            log.conversations(),
            figures.tool_calls,
            figures.turns
        ),
        (7, 2, 1, 2)
    );
    assert_eq!((figures.context_tokens, figures.history_tokens), (2, 2));
    assert_eq!((figures.needed_values, figures.held_values), (2, 2));
    // Each of the two prompts also has the recall tool. Both are too short for the cache.
    assert_eq!(
        (figures.prompt_tokens, figures.history_prompt_tokens),
        (3 + 6, 2 + 5)
    );
    assert_eq!((figures.cached_cost, figures.recall_cost), (9.0, 0.0));
}

#[test]
fn the_cache_is_paid_for_and_so_is_a_recall() {
    let count = |text: &str| 1000 * text.lines().count();
    let mut log = Log::new(Codec::new(), &count);
    let rows: Vec<u32> = (70_000..70_400).collect();
    for (route, payload) in [
        ("req:tool", json!({"tool_name": "list"})),
        ("done:tool", json!({"tool_name": "list", "result": rows})),
        ("done:chat", json!({"content": "Listed."})),
        ("done:chat", json!({"role": "user", "content": "Which?"})),
        ("done:chat", json!({"content": "It is 70200."})),
    ] {
        let line = message("one", route, &payload.to_string());
        log.push(line.as_bytes()).unwrap();
    }
    let figures = log.replay(Settings::DEFAULT).unwrap();
    assert_eq!((figures.turns, figures.recalls), (3, 1));
    assert_eq!((figures.needed_values, figures.held_values), (1, 0));
    // Two messages are written, and then read while two more are written.
    assert_eq!(figures.history_cached_cost, 2500.0 + 200.0 + 2500.0);
    assert!(figures.recall_cost > 2000.0 && figures.bill_share() > figures.cached_share());
}

#[test]
fn an_empty_log_has_no_shares() {
    let figures = Log::new(Codec::new(), &str::len)
        .replay(Settings::DEFAULT)
        .unwrap();
    assert_eq!(
        [
            figures.context_share(),
            figures.held_share(),
            figures.cached_share()
        ],
        [None; 3]
    );
}

#[test]
fn the_context_is_under_half_of_the_history_and_holds_what_calls_need() {
    let Some(path) = accp_testkit::shared("corpus/sessions.jsonl") else {
        return;
    };
    let mut log = Log::new(Codec::new(), &count_o200k_tokens);
    std::fs::read_to_string(path)
        .unwrap()
        .lines()
        .for_each(|line| log.push(line.as_bytes()).unwrap());
    let [default, cached] =
        [Settings::DEFAULT, Settings::CACHED].map(|settings| log.replay(settings).unwrap());
    assert!(
        default.context_share().unwrap() <= 0.45 && default.held_share().unwrap() >= 0.95,
        "{default:?}"
    );
    assert!(
        cached.cached_cost < default.cached_cost && cached.held_share().unwrap() >= 0.95,
        "{cached:?}"
    );
}
