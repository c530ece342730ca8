//! Long conversations, and what is reported of them.

use accp_gateway::Totals;
use accp_mock::agent::RECALL;
use accp_mock::{Api, Kind, Log, Logged, Prompt, Provider};

use crate::client::Client;
use crate::harness::{gateway_with, read, recall, think};

/// Fifty turns with long results. The model recalls once, as soon as the first result has left.
fn converse(api: Api, dry_run: bool) -> (Client, Vec<Logged>, Totals, String) {
    let model = |prompt: &Prompt| {
        let has_first = prompt
            .all(Kind::Result)
            .any(|result| result.text.contains("line 77 of result 1 "));
        let has_recalled = prompt
            .all(Kind::Call)
            .any(|call| call.name == RECALL && call.text.contains("line 77"));
        let mut call = read();
        if !has_first && !has_recalled && prompt.all(Kind::Result).count() > 0 {
            call = recall();
            if let accp_mock::Part::Call(_, arguments) = &mut call {
                arguments["query"] = "line 77 of result 1 is".into();
            }
        }
        Ok(vec![think("a"), call])
    };
    let provider = Provider::start(model, Log::Everything);
    let gateway = gateway_with(provider.address, |settings| settings.dry_run = dry_run);
    let mut client = Client::new(api);
    client.result_lines = 80;
    for _ in 0..50 {
        assert!(!client.turn(gateway.address).to_string().contains(RECALL));
    }
    let metrics = gateway.get("/metrics").text();
    (client, provider.take_log(), gateway.stop(), metrics)
}

#[test]
fn a_long_conversation_is_folded_and_what_left_can_be_recalled() {
    for api in Api::ALL {
        let (client, log, totals, metrics) = converse(api, false);
        let usage = || log.iter().map(|(_, reply)| reply.as_ref().unwrap().usage);
        let (last, _) = log.last().unwrap();
        assert!(last.body.len() < client.request.to_string().len() * 9 / 10);
        assert!(totals.recalls > 0);
        for (request, _) in log
            .iter()
            .filter(|(request, _)| request.text().contains("line 77 of result 1 is\\\""))
        {
            assert!(request.text().contains("is p77."));
        }
        if api == Api::Anthropic {
            assert_eq!(
                last.header("anthropic-beta"),
                Some("own,thinking-binding-controls-2026-08-01")
            );
        }

        assert_eq!(
            totals.provider_input_tokens as usize,
            usage().map(|it| it.input).sum::<usize>()
        );
        assert_eq!(
            totals.provider_cached_tokens as usize,
            usage().map(|it| it.read).sum::<usize>()
        );
        assert_eq!(
            totals.provider_output_tokens as usize,
            usage().map(|it| it.output).sum::<usize>()
        );
        assert_eq!(totals.folded_input_tokens, totals.provider_input_tokens);
        assert!(metrics.contains(
            "# TYPE accp_gateway_replies_total counter\naccp_gateway_replies_total 50\n"
        ));
    }
}

#[test]
fn a_dry_run_changes_nothing_and_both_modes_estimate_what_the_other_sends() {
    let (_, log, dry, _) = converse(Api::Chat, true);
    assert!(
        log.len() == 50
            && log
                .iter()
                .all(|(request, _)| !request.text().contains(RECALL))
    );
    assert_eq!(dry.plain_input_tokens, dry.provider_input_tokens);
    let (_, _, real, _) = converse(Api::Chat, false);
    let is_near = |estimate: u64, truth: u64| estimate.abs_diff(truth) < truth / 10;
    assert!(dry.folded_input_tokens < dry.plain_input_tokens);
    assert!(
        is_near(dry.folded_input_tokens, real.provider_input_tokens),
        "{dry:?} {real:?}"
    );
    assert!(
        is_near(real.plain_input_tokens, dry.provider_input_tokens),
        "{dry:?} {real:?}"
    );
}
