//! What the gateway sends after an error, and what it leaves to the client.

use accp_mock::agent::RECALL;
use accp_mock::{Api, Kind, Log, Prompt, Provider, http};
use serde_json::json;

use crate::client::{Client, events};
use crate::harness::{canned, gateway, gateway_with, read, recall, say, scripted, think};

#[test]
fn after_a_refusal_the_original_is_sent_once() {
    for api in Api::ALL {
        let refusal = |words: &str| Err((400, words.to_owned()));
        let provider = scripted([
            refusal("one"),
            Ok(vec![say("Fine.")]),
            refusal("two"),
            refusal("three"),
        ]);
        let gateway = gateway(provider.address);
        let client = Client::new(api);
        assert!(client.send(gateway.address).text().contains("Fine."));
        let second = client.send(gateway.address);
        assert_eq!((second.status(), second.json()), (400, api.error("three")));
        let log = provider.take_log();
        let is_original = log
            .iter()
            .map(|(request, _)| request.body == client.request.to_string().as_bytes());
        assert_eq!(is_original.collect::<Vec<_>>(), [false, true, false, true]);
        assert_eq!(gateway.stop().fallbacks, 2);
    }
}

#[test]
fn no_other_error_is_followed_by_a_second_request() {
    let too_long = [
        "prompt is too long: 300000 tokens > 200000 maximum",
        "This model's maximum context length is 128000 tokens.",
    ];
    let errors = [
        (400, too_long[0]),
        (400, too_long[1]),
        (401, "who?"),
        (413, "large"),
        (500, "oops"),
    ];
    for (status, message) in errors {
        let provider = scripted([Err((status, message.to_owned()))]);
        let response = Client::new(Api::Chat).send(gateway(provider.address).address);
        assert_eq!(
            (response.status(), response.json()),
            (status, Api::Chat.error(message))
        );
        assert_eq!(provider.take_log().len(), 1);
    }
}

fn thoughts(api: Api, request: &http::Message) -> Vec<String> {
    Prompt::read(api, request.json())
        .all(Kind::Thinking)
        .map(|block| block.text.clone())
        .collect()
}

#[test]
fn a_lost_round_costs_at_most_one_retry_and_only_the_thinking_from_there_on() {
    // For a model that is known to bind its thinking, fold asks that it be dropped, not refused.
    for (api, model, retries) in [
        (Api::Anthropic, "alias", 1),
        (Api::Responses, "gpt-5.6", 1),
        (Api::Anthropic, "claude-opus-5-5", 0),
    ] {
        let turns = [
            ("early", read()),
            ("hidden", recall()),
            ("stale", read()),
            ("new", read()),
            ("newer", read()),
        ];
        let provider = scripted(turns.map(|(thought, call)| Ok(vec![think(thought), call])));
        let mut client = Client::new(api);
        client.request["model"] = json!(model);
        let first = gateway(provider.address);
        client.turn(first.address);
        client.turn(first.address);
        provider.take_log();

        let second = gateway(provider.address);
        (0..3).for_each(|_| drop(client.turn(second.address)));
        let log = provider.take_log();
        let refused: Vec<bool> = log.iter().map(|(_, reply)| reply.is_err()).collect();
        assert_eq!(
            refused,
            [true, false, false, false][1 - retries..],
            "{model}"
        );
        let (request, reply) = log.last().unwrap();
        let dropped = reply.as_ref().unwrap().dropped.as_slice();
        // Anthropic binds thinking to what came before it, and OpenAI to what follows.
        let (sent, stale): (&[&str], &[&str]) = match model {
            "alias" => (&["early", "hidden", "new", "newer"], &[]),
            "gpt-5.6" => (&["early", "new", "newer"], &[]),
            _ => (
                &["early", "hidden", "stale", "new", "newer"],
                &["messages.3.content.1"],
            ),
        };
        assert_eq!(thoughts(api, request), sent, "{model}");
        assert_eq!(dropped, stale, "{model}");
        let totals = second.stop();
        assert_eq!(
            (totals.thinking_retries as usize, totals.fallbacks),
            (retries, 0)
        );
    }
}

#[test]
fn a_conversation_with_bound_thinking_can_join_and_can_fall_back() {
    let model = |prompt: &Prompt| match prompt.offers(RECALL) && prompt.all(Kind::Call).count() == 3
    {
        true => Err((400, "unknown tool".to_owned())),
        false => Ok(vec![think("a"), read()]),
    };
    let provider = Provider::start(model, Log::Nothing);
    let mut client = Client::new(Api::Anthropic);
    client.turn(provider.address);
    let gateway = gateway(provider.address);
    (0..5).for_each(|_| drop(client.turn(gateway.address)));
    let totals = gateway.stop();
    assert_eq!((totals.replies, totals.fallbacks), (5, 1));
}

#[test]
fn an_error_in_a_later_round_reaches_the_client() {
    for api in Api::ALL {
        let round = || {
            [
                Ok(vec![say("Wait."), recall()]),
                Err((529, "Overloaded".to_owned())),
            ]
        };
        let provider = scripted(round().into_iter().chain(round()));
        let gateway = gateway(provider.address);
        let plain = Client::new(api).send(gateway.address);
        assert_eq!(
            (plain.status(), plain.json()),
            (529, api.error("Overloaded"))
        );

        let last = events(&Client::new(api).streaming().send(gateway.address).text())
            .pop()
            .unwrap();
        let holder = last.get("response").unwrap_or(&last);
        assert_eq!(holder["error"]["message"], "Overloaded", "{last}");
        assert_eq!(provider.take_log().len(), 4);
    }
}

#[test]
fn a_refused_later_round_falls_back_within_the_same_reply() {
    for api in Api::ALL {
        for client in [Client::new(api), Client::new(api).streaming()] {
            let provider = scripted([
                Ok(vec![recall()]),
                Err((400, "no".to_owned())),
                Ok(vec![say("Anyway.")]),
            ]);
            let response = client.send(gateway(provider.address).address);
            assert!(response.is_whole && response.text().contains("Anyway."));
            assert_eq!(provider.take_log()[2].0.json(), client.request);
        }
    }
}

#[test]
fn a_store_that_never_answers_costs_the_round_but_no_request() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let store = format!("redis://{}", silent.local_addr().unwrap());
    let provider = scripted([Ok(vec![think("a"), recall()]), Ok(vec![think("b"), read()])]);
    let gateway = gateway_with(provider.address, |settings| settings.store = Some(store));
    let mut client = Client::new(Api::Anthropic);
    client.turn(gateway.address);
    client.turn(gateway.address);
    let log = provider.take_log();
    assert!(log.iter().all(|(_, reply)| reply.is_ok()));
    // Another replica could not know the round, so this one must not send it either.
    let last = Prompt::read(Api::Anthropic, log[2].0.json());
    assert!(last.all(Kind::Call).all(|call| call.name != RECALL));
    assert!(
        !gateway
            .get("/metrics")
            .text()
            .contains("\naccp_gateway_store_failures_total 0\n")
    );
}

#[test]
fn each_round_has_its_own_idempotency_key_and_leaves_out_reasoning_that_was_not_stored() {
    let mut client = Client::new(Api::Responses);
    let mut first = client
        .reply_of(vec![think("a"), recall()])
        .whole(&client.request);
    first["output"][0]["encrypted_content"] = json!(null);
    let second = client.reply_of(vec![say("Done.")]).whole(&client.request);
    let (upstream, requests) = canned(vec![
        http::json_response(200, &first),
        http::json_response(200, &second),
    ]);
    client.request["store"] = json!(false);
    let request = http::request(
        "POST /responses",
        &["idempotency-key: k"],
        client.request.to_string(),
    );
    http::send(gateway(upstream).address, &request);
    let requests = requests.lock().unwrap();
    assert_eq!(
        requests
            .iter()
            .map(|it| it.header("idempotency-key").unwrap())
            .collect::<Vec<_>>(),
        ["k", "k-1"]
    );
    assert!(
        requests[1].text().contains("function_call_output") && !requests[1].text().contains("rs_1")
    );
}
