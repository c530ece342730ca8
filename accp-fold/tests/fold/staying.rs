//! What stays when its turn is old.

use accp_mock::{Api, Kind};
use serde_json::{Value, json};

use crate::harness::{options, send, send_with};
use crate::script::{Part, Script, Step, log};

#[test]
fn a_short_answer_keeps_its_question() {
    let question = "Shall I 1) add a cache, or 2) split the job?";
    for api in Api::ALL {
        let sent = send(
            &Script::new(api)
                .work(2)
                .say(question)
                .user("The second one.")
                .work(50),
        );
        assert!(sent.report.folded_turns > 3);
        assert!(sent.shows(&format!("{question}\nThe second one.")));
    }
}

#[test]
fn past_their_allowance_the_users_oldest_words_keep_their_ends() {
    let paste = |number| {
        format!(
            "Here is log {number}.\n{}\nWhy is log {number} slow?",
            log(number, 150)
        )
    };
    let opening = paste(500);
    let script = (0..30).fold(Script::empty(Api::Chat).user(&opening), |script, number| {
        script.say("Seen.").user(&paste(number))
    });
    let sent = send(&script.work(60));
    assert!(sent.shows(&opening) && sent.shows(&paste(29)));
    assert!(
        !sent.shows(&paste(0)) && sent.shows("Here is log 0.") && sent.shows("Why is log 0 slow?")
    );
    assert!(sent.reachable().0.contains(&paste(0)));
}

#[test]
fn what_steers_the_agent_stays() {
    let cases = [
        (
            "Skill",
            json!({"skill": "deploy"}),
            "Always deploy in two steps.",
        ),
        ("ToolSearch", json!({"query": "mail"}), "Loaded: send_mail"),
        ("AskUserQuestion", json!({}), "Blue, please."),
        (
            "shell",
            json!({"cmd": "cat skills/deploy/SKILL.md"}),
            "Always deploy in two steps.",
        ),
        (
            "Bash",
            json!({"command": "rm -r build"}),
            "The user doesn't want to proceed with this tool use.",
        ),
        ("policy", json!({}), "Refunds need a receipt."),
    ];
    let keeping = options(|options| options.keep_tools = vec!["policy".into()]);
    for (name, arguments, result) in cases {
        let sent = send_with(
            &Script::new(Api::Anthropic)
                .work(1)
                .call(name, arguments, result)
                .work(50),
            &keeping,
        );
        assert!(sent.report.folded_turns > 2);
        assert!(
            sent.prompt
                .all(Kind::Result)
                .any(|block| block.text == result),
            "{name}"
        );
    }
}

#[test]
fn only_the_newest_plan_stays() {
    let plan = |script: Script, step: &str| {
        script.call("update_plan", json!({"plan": step}), "Plan updated")
    };
    let sent = send(&plan(plan(Script::new(Api::Responses), "old").work(2), "new").work(50));
    let plans = sent
        .prompt
        .all(Kind::Call)
        .filter(|call| call.name == "update_plan");
    assert_eq!(
        plans.map(|call| &*call.text).collect::<Vec<_>>(),
        [r#"{"plan":"new"}"#]
    );
}

#[test]
fn compaction_and_unknown_blocks_stay_as_they_are() {
    let in_reply = |block: Value| json!({"role": "assistant", "content": [block]});
    let cases = [
        (
            Api::Anthropic,
            in_reply(json!({"type": "compaction", "content": "So far, little."})),
        ),
        (
            Api::Anthropic,
            in_reply(json!({"type": "hologram", "depth": 3})),
        ),
        (
            Api::Responses,
            json!({"type": "compaction", "encrypted_content": "c2VhbGVk"}),
        ),
        (Api::Responses, json!({"type": "hologram", "depth": 3})),
    ];
    for (api, message) in cases {
        let script = Script::new(api)
            .work(2)
            .then(Step::Raw(message.clone()))
            .user("Go on.");
        let sent = send(&script.work(50));
        assert!(sent.report.folded_turns > 3);
        assert!(sent.text.contains(&message.to_string()), "{message}");
    }
}

#[test]
fn a_search_stays_while_a_later_reply_cites_it() {
    let mut script = Script::new(Api::Anthropic).work(1);
    let Step::Reply(reply) = &mut script.steps[1] else {
        unreachable!()
    };
    reply.searches = true;
    let has_search = |script: &Script| send(script).text.contains("web_search_tool_result");
    assert!(!has_search(&script.clone().work(50)));

    let citation = json!({"type": "web_search_result_location", "url": "https://example.com/1"});
    let citing = json!({"role": "assistant", "content": [{"type": "text", "text": "It is slow.", "citations": [citation]}]});
    assert!(has_search(
        &script
            .work(5)
            .then(Step::Raw(citing))
            .user("Go on.")
            .work(50)
    ));
}

#[test]
fn the_users_newest_pictures_stay_and_older_ones_can_be_fetched() {
    let data = |number: usize| format!("iVBORw0K{number:04}");
    let show = |script: Script, number| {
        script
            .say("Next?")
            .then(Step::User(vec![Part::Picture(data(number))]))
    };
    let sent = send(&(0..8).fold(Script::new(Api::Anthropic), show).work(60));
    assert!(sent.text.contains(&data(7)) && !sent.text.contains(&data(0)));
    assert!(sent.reachable().1.contains(&data(0)));
}

#[test]
fn a_commands_output_leaves_only_when_asked() {
    let run = |script: Script, number| {
        script
            .say(&format!("```sh\ncat job_{number}.log\n```"))
            .user(&log(number, 30))
    };
    let script = Script::new(Api::Chat)
        .set("tools", Value::Null)
        .say("May I?")
        .user("Yes, but be quick.");
    let script = (0..40).fold(script, run);
    assert!(send(&script).shows(&log(0, 30)));

    let sent = send_with(&script, &options(|options| options.user_results = true));
    assert!(!sent.shows(&log(0, 30)) && sent.shows("Yes, but be quick."));
    assert!(
        sent.trail_line("job_0.log")
            .ends_with("ran cat job_0.log → 30 lines")
    );
    assert!(sent.reachable().0.contains(&log(0, 30)));
}
