//! The model's recall calls are answered, hidden, and put back.

use accp_mock::agent::RECALL;
use accp_mock::{Api, Kind, Log, Logged, Part, Prompt, Provider, Reply};
use serde_json::{Value, json};

use crate::client::{Client, events, outline};
use crate::harness::{gateway, gateway_with, read, recall, say, scripted, think};

/// The rounds of replies that hide something.
fn cases() -> Vec<Vec<Vec<Part>>> {
    vec![
        vec![vec![recall()], vec![say("It is p1.")]],
        vec![
            vec![think("a"), say("One moment…"), recall()],
            vec![think("b"), say("Here."), read()],
        ],
        vec![
            vec![think("a"), recall(), recall()],
            vec![say("Again."), recall()],
            vec![think("c"), say("Done.")],
        ],
        vec![vec![think("a"), say("Both."), recall(), read()]],
        vec![vec![think("a"), read(), recall(), read(), recall()]],
        vec![
            vec![think("a"), say("First."), recall()],
            vec![think("b"), recall(), read()],
        ],
    ]
}

/// The one reply that the client should see for these rounds.
fn merged(api: Api, rounds: &[Logged]) -> Reply {
    let replies: Vec<&Reply> = rounds
        .iter()
        .map(|(_, reply)| reply.as_ref().unwrap())
        .collect();
    let mut merged = (*replies.last().unwrap()).clone();
    let parts = replies.iter().flat_map(|reply| reply.parts.clone());
    merged.parts = parts
        .filter(|part| !part.to_string().contains(RECALL))
        .collect();
    merged.usage.output = replies.iter().map(|reply| reply.usage.output).sum();
    if api == Api::Chat {
        let later_texts = merged
            .parts
            .iter_mut()
            .filter(|part| part.is_string())
            .skip(1);
        later_texts.for_each(|text| *text = json!(format!("\n\n{}", text.as_str().unwrap())));
    }
    merged
}

/// The next request must go on from the last round, as the model wrote that.
fn assert_restored(
    client: &mut Client,
    provider: &Provider,
    address: std::net::SocketAddr,
    rounds: &[Logged],
) {
    let (last_request, last_reply) = rounds.last().unwrap();
    let mut expected = client.clone();
    expected.request = last_request.json();
    expected.take(&last_reply.as_ref().unwrap().whole(&last_request.json()));
    let expected = Prompt::read(client.api, expected.request).blocks;
    let end = expected
        .iter()
        .rposition(|block| block.role == "assistant")
        .unwrap()
        + 1;

    assert_eq!(client.send(address).status(), 200);
    let log = provider.take_log();
    assert_eq!(log.len(), 1, "{:?}", log[0].1);
    let sent = Prompt::read(client.api, log[0].0.json()).blocks;
    assert_eq!(
        format!("{:#?}", &sent[..end]),
        format!("{:#?}", &expected[..end])
    );
    let is_ours = |id: &str| sent.iter().any(|call| call.id == id && call.name == RECALL);
    let mut answers = sent
        .iter()
        .filter(|block| block.kind == Kind::Result && is_ours(&block.id))
        .peekable();
    assert!(answers.peek().is_some() && answers.all(|answer| answer.text.contains("is p1.")));
}

#[test]
fn a_plain_reply_hides_its_recalls_and_the_next_request_has_them() {
    for (api, case) in Api::ALL
        .into_iter()
        .flat_map(|api| cases().into_iter().map(move |case| (api, case)))
    {
        let provider = scripted([vec![read()]].into_iter().chain(case.clone()).map(Ok));
        let gateway = gateway(provider.address);
        let mut client = Client::new(api);
        client.turn(gateway.address);
        provider.take_log();

        let reply = client.turn(gateway.address);
        let rounds = provider.take_log();
        assert_eq!(rounds.len(), case.len());
        assert_eq!(
            reply,
            merged(api, &rounds).whole(&client.request),
            "{api:?} {case:?}"
        );
        assert_restored(&mut client, &provider, gateway.address, &rounds);
        let totals = gateway.stop();
        assert_eq!(totals.hidden_rounds as usize, case.len() - 1);
        assert_eq!(
            (totals.replies, totals.fallbacks, totals.thinking_retries),
            (3, 0, 0)
        );
    }
}

/// A stream without what must come from its first round, and with Chat's text in one piece.
fn comparable(api: Api, stream: &str) -> Vec<Value> {
    let mut events = events(stream);
    for event in &mut events {
        for path in ["/id", "/response/id", "/message/id", "/message/usage"] {
            event.pointer_mut(path).map(Value::take);
        }
        if event["type"] == "message_delta" {
            event["usage"] = event["usage"]["output_tokens"].take();
        }
    }
    if api == Api::Chat {
        let piece = |event: &Value| {
            event["choices"][0]["delta"]["content"]
                .as_str()
                .map(str::to_owned)
        };
        let text: String = events.iter().filter_map(piece).collect();
        events.retain(|event| piece(event).is_none());
        events.push(json!(text));
    }
    events
}

#[test]
fn a_stream_is_that_of_one_reply_and_the_next_request_has_its_recalls() {
    for (api, case) in Api::ALL
        .into_iter()
        .flat_map(|api| cases().into_iter().map(move |case| (api, case)))
    {
        let provider = scripted([vec![read()]].into_iter().chain(case.clone()).map(Ok));
        let gateway = gateway(provider.address);
        let mut client = Client::new(api);
        client.turn(gateway.address);
        provider.take_log();

        let mut client = client.streaming();
        let response = client.send(gateway.address);
        let stream = response.text();
        let rounds = provider.take_log();
        let merged = merged(api, &rounds);
        let expected = merged.events(&client.request).concat();
        assert!(response.is_whole);
        assert_eq!(
            comparable(api, &stream),
            comparable(api, &expected),
            "{api:?} {case:?}"
        );
        let all = events(&stream);
        match api {
            Api::Chat => {
                assert!(all.iter().all(|chunk| chunk["id"] == all[0]["id"]));
                assert_eq!(
                    (
                        stream.matches("assistant").count(),
                        stream.matches("[DONE]").count()
                    ),
                    (1, 1)
                );
            }
            Api::Responses => {
                assert_eq!(
                    all[0]["response"]["id"],
                    all[all.len() - 1]["response"]["id"]
                );
            }
            Api::Anthropic if rounds.len() > 1 => {
                assert_eq!(
                    all[all.len() - 2]["usage"],
                    merged.whole(&client.request)["usage"]
                );
            }
            _ => {}
        }
        client.take(&merged.whole(&client.request));
        assert_restored(&mut client, &provider, gateway.address, &rounds);
    }
}

fn has_recall(api: Api, provider: &Provider) -> bool {
    let (request, _) = provider.take_log().pop().unwrap();
    Prompt::read(api, request.json())
        .all(Kind::Call)
        .any(|call| call.name == RECALL)
}

#[test]
fn a_round_goes_back_only_to_the_same_credential_history_and_reply() {
    for api in Api::ALL {
        let provider = scripted([Ok(vec![recall()]), Ok(vec![say("Mine.")])]);
        let gateway = gateway(provider.address);
        let mut client = Client::new(api);
        client.turn(gateway.address);

        let mut stranger = client.clone();
        stranger.credential = "key-of-bob";
        let edited = |from: &str, to: &str| {
            let mut other = client.clone();
            other.request =
                serde_json::from_str(&client.request.to_string().replace(from, to)).unwrap();
            other
        };
        for other in [stranger, edited("Begin", "Start"), edited("Mine", "Yours")] {
            assert_eq!(other.send(gateway.address).status(), 200);
            assert!(!has_recall(api, &provider), "{api:?}");
        }
        client.send(gateway.address);
        assert!(has_recall(api, &provider), "{api:?}");
    }
}

#[test]
fn a_round_survives_what_clients_do_to_their_history() {
    let rounds = [
        vec![think("a"), say("Wait. "), recall()],
        vec![think("b"), say("Found.")],
    ];
    let provider = scripted(rounds.map(Ok));
    let gateway = gateway(provider.address);
    let mut client = Client::new(Api::Anthropic);
    client.request["model"] = json!("claude-sonnet-5");
    client.turn(gateway.address);

    client.request["system"] = json!("It is now later.");
    let marked =
        json!({"type": "text", "text": "Begin the task.", "cache_control": {"type": "ephemeral"}});
    client.history()[0]["content"] = json!([marked]);
    client.history()[1]["content"] = json!("Wait.\nFound.");
    client.send(gateway.address);
    let (request, reply) = provider.take_log().pop().unwrap();
    assert!(reply.is_ok());
    let blocks = Prompt::read(Api::Anthropic, request.json()).blocks;
    let said = blocks
        .iter()
        .filter(|block| block.role == "assistant" && block.kind != Kind::Call);
    assert_eq!(
        said.map(|block| &block.text).collect::<Vec<_>>(),
        ["a", "Wait. ", "Found."]
    );
}

#[test]
fn a_recall_is_answered_later_as_it_was_at_first() {
    for api in Api::ALL {
        let provider = scripted(
            [
                vec![read()],
                vec![recall()],
                vec![read()],
                vec![recall(), read()],
            ]
            .map(Ok),
        );
        let gateway = gateway(provider.address);
        let mut client = Client::new(api);
        (0..6).for_each(|_| drop(client.turn(gateway.address)));
        let prompts: Vec<_> = provider
            .take_log()
            .iter()
            .map(|(request, _)| outline(api, request))
            .collect();
        assert!(
            prompts.windows(2).all(|pair| pair[1].starts_with(&pair[0])),
            "{prompts:#?}"
        );
    }
}

#[test]
fn past_the_limit_the_model_keeps_the_clients_tools_but_not_ours() {
    for api in Api::ALL {
        let model = |prompt: &Prompt| {
            assert!(prompt.offers("read"));
            Ok(vec![
                think("a"),
                if prompt.offers(RECALL) {
                    recall()
                } else {
                    read()
                },
            ])
        };
        let provider = Provider::start(model, Log::Everything);
        let gateway = gateway_with(provider.address, |settings| settings.max_rounds = 2);
        let mut client = Client::new(api);
        for _ in 0..2 {
            let reply = client.turn(gateway.address).to_string();
            assert!(reply.contains("notes.txt") && !reply.contains(RECALL));
        }
        let totals = gateway.stop();
        assert_eq!((totals.hidden_rounds, totals.fallbacks), (4, 0));
    }
}

#[test]
fn a_model_that_recalls_without_the_tool_ends_its_turn() {
    for api in Api::ALL {
        let provider = Provider::start(|_| Ok(vec![say("Hm."), recall()]), Log::Everything);
        let gateway = gateway_with(provider.address, |settings| settings.max_rounds = 1);
        for client in [Client::new(api), Client::new(api).streaming()] {
            let reply = client.send(gateway.address).text();
            assert_eq!(provider.take_log().len(), 2);
            assert!(reply.contains("Hm.") && !reply.contains(RECALL), "{reply}");
            assert!(
                !reply.contains("\"tool_use\"") && !reply.contains("\"tool_calls\""),
                "{reply}"
            );
        }
    }
}

#[test]
fn a_clients_own_tool_of_our_name_is_left_to_it() {
    for api in Api::ALL {
        let provider = scripted([Ok(vec![recall()])]);
        let gateway = gateway(provider.address);
        let mut client = Client::new(api);
        client.request = serde_json::from_str(
            &client
                .request
                .to_string()
                .replace("\"read\"", "\"accp_recall\""),
        )
        .unwrap();
        assert!(
            client
                .turn(gateway.address)
                .to_string()
                .contains("password")
        );
        assert_eq!(gateway.stop().recalls, 0);
    }
}

#[test]
fn a_client_that_lists_our_tool_answers_it_itself() {
    let provider = scripted([Ok(vec![recall()])]);
    let mut client = Client::new(Api::Anthropic);
    let tool = accp_fold::recall_tool(accp_fold::Format::Anthropic, RECALL);
    client.request["tools"][0] = serde_json::from_str(&tool).unwrap();
    assert_eq!(
        client.turn(gateway(provider.address).address)["content"][0]["name"],
        RECALL
    );
}

#[test]
fn an_input_that_is_one_string_can_have_a_round() {
    let provider = scripted([Ok(vec![recall()]), Ok(vec![say("Hello.")])]);
    let gateway = gateway(provider.address);
    let mut client = Client::new(Api::Responses);
    let mut first = client.clone();
    first.request["input"] = json!("Begin the task.");
    client.take(&first.send(gateway.address).json());
    client.send(gateway.address);
    assert!(has_recall(Api::Responses, &provider));
}
