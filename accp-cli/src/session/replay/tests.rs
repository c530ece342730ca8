//! The replay's arithmetic, and the figures that sessions promise.

use accp_core::Codec;
use accp_core::session::Settings;
use accp_host::count_o200k_tokens;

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
            r#"{"role":"system","content":"Use RULE-1."}"#,
        ),
        message(
            "one",
            "done:chat",
            r#"{"role":"user","content":"Find \"A\\B\" or ORD-77."}"#,
        ),
        message("two", "done:chat", r#"{"role":"user","content":"OTHER-1"}"#),
        message(
            "one",
            "done:chat",
            r#"{"role":"assistant","content":"Looking."}"#,
        ),
        message(
            "one",
            "req:tool",
            r#"{"arguments":{"a":["ORD-77","\"A\\B\""],"b":"RULE-1","c":"OTHER-1","d":"or"}}"#,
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
    assert_eq!(
        (figures.prompt_tokens, figures.history_prompt_tokens),
        (2 + 5, 2 + 5)
    );
    assert!(
        (figures.cached_cost - 5.2).abs() < 1e-9
            && (figures.history_cached_cost - 5.2).abs() < 1e-9
    );

    // The last prompt is the pin, which alone is cached, then two summaries, the call and its result.
    let mut eager = Settings::DEFAULT;
    eager.checkpoint_tokens = 0;
    let figures = log.replay(eager).unwrap();
    assert!(
        (figures.cached_cost - (2.0 + 0.1 + 4.0)).abs() < 1e-9,
        "{figures:?}"
    );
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
fn the_context_is_a_quarter_of_the_history_and_holds_what_calls_need() {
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
        default.context_share().unwrap() <= 0.25 && default.held_share().unwrap() >= 0.95,
        "{default:?}"
    );
    assert!(
        cached.cached_cost < default.cached_cost && cached.held_share().unwrap() >= 0.95,
        "{cached:?}"
    );
}
