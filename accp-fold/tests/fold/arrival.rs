//! The form that a result has while it is in the prompt.

use accp_fold::{Options, fold};
use accp_mock::{Api, Kind};
use serde_json::json;

use crate::harness::{fetch, options, references, send, send_with};
use crate::script::{Script, log, records};

fn shown(name: &str, arguments: serde_json::Value, result: &str) -> String {
    send(&Script::new(Api::Chat).call(name, arguments, result))
        .last_result()
        .into()
}

#[test]
fn json_is_compact_with_its_keys_in_order_and_its_numbers_as_spelled() {
    assert_eq!(
        shown("sales", json!({}), &records(7, 3)),
        "[{shop,jan,feb,open}\nshop 7-0,0.50,~,true\nshop 7-1,1.50,~,true\nshop 7-2,2.50,~,true]"
    );
}

#[test]
fn json_with_a_repeated_key_is_left_alone() {
    let repeated = records(7, 9).replace("\"feb\"", "\"jan\"");
    assert_eq!(shown("sales", json!({}), &repeated), repeated);
}

#[test]
fn json_that_may_be_a_file_is_left_alone() {
    let file = records(7, 9);
    assert_eq!(shown("Read", json!({"file_path": "data"}), &file), file);
    assert_eq!(shown("Bash", json!({"command": "cat sales"}), &file), file);
    assert_eq!(shown("fetch", json!({"name": "sales.json"}), &file), file);
}

#[test]
fn an_exact_tool_is_neither_made_compact_nor_pointed_nor_cut() {
    let exact = options(|options| options.exact_tools = vec!["sales".into()]);
    for result in [records(7, 9), log(1, 30), log(1, 2500)] {
        let script = (0..2).fold(Script::new(Api::Chat), |script, _| {
            script.call("mcp__shop__sales", json!({}), &result)
        });
        assert_eq!(send_with(&script, &exact).last_result(), result);
        assert_ne!(send(&script).last_result(), result);
    }
}

#[test]
fn half_a_surrogate_pair_is_not_rewritten() {
    let result = records(7, 9).replace("shop 7-3", "HALF");
    let request = Script::new(Api::Chat)
        .call("sales", json!({}), &result)
        .request()
        .replace("HALF", r"\ud83d");
    assert!(
        fold(&request, &Options::default())
            .unwrap()
            .request
            .contains(r"\ud83d")
    );
}

#[test]
fn a_repeated_run_keeps_its_ends_and_points_to_the_rest() {
    let later = format!("again\n{}\nthe end", log(1, 20));
    let script = Script::new(Api::Chat)
        .call("job_log", json!({}), &log(1, 30))
        .work(1)
        .call("job_log", json!({}), &later);
    let sent = send(&script);
    let lines: Vec<&str> = sent.last_result().lines().collect();
    let all: Vec<&str> = later.lines().collect();
    assert_eq!(
        [lines[0], lines[1], lines[3], lines[4]],
        [all[0], all[1], all[20], all[21]]
    );
    assert!(lines[2].starts_with(
        "[accp: the same 18 lines as between these two in the job_log result 2 turns earlier; "
    ));
    assert_eq!(
        fetch(&sent.history(), &references(lines[2]).next().unwrap(), "").0,
        later
    );
}

#[test]
fn a_pointer_is_written_out_again_when_its_original_leaves() {
    let text = log(999, 30);
    let again = |script: Script| script.call("job_log", json!({}), &text).work(3);
    let script = (0..25).fold(Script::new(Api::Anthropic), |script, _| again(script));
    for script in script.each_request().skip(1) {
        assert_eq!(send(&script).visible().matches(&text).count(), 1);
    }
    assert!(send(&script).report.checkpoints > 1);
}

#[test]
fn nothing_points_to_what_the_server_may_clear() {
    let edits = json!({"edits": [{"type": "clear_tool_uses_20250919"}]});
    let script = Script::new(Api::Anthropic).set("context_management", edits);
    let script = (0..2).fold(script, |script, _| {
        script.call("job_log", json!({}), &log(1, 30))
    });
    assert_eq!(send(&script).last_result(), log(1, 30));
}

#[test]
fn an_answer_that_only_points_back_gets_the_reference_of_what_left() {
    let read = |script: Script, result: &str| {
        script.call("Read", json!({"file_path": "/app/job.py"}), result)
    };
    let first = read(Script::new(Api::Anthropic), &log(999, 20));
    let unchanged = "File unchanged since last read.";
    assert_eq!(
        send(&read(first.clone(), unchanged)).last_result(),
        unchanged
    );

    let sent = send(&read(first.work(40), unchanged));
    assert!(sent.last_result().starts_with(unchanged));
    let reference = references(sent.last_result()).next().unwrap();
    assert_eq!(fetch(&sent.history(), &reference, "").0, log(999, 20));
}

#[test]
fn a_huge_result_shows_its_ends_and_its_failure() {
    let huge = [log(1, 1500), "error: the disk is full".into(), log(2, 1500)].join("\n");
    for api in Api::ALL {
        let sent = send(&Script::new(api).call("job_log", json!({}), &huge));
        let shown = sent.last_result();
        assert!(shown.len() < huge.len() / 4);
        assert!(shown.starts_with(&log(1, 9)) && shown.ends_with(huge.lines().last().unwrap()));
        assert!(
            shown.contains("error: the disk is full")
                && shown.contains(" bytes cut; recall $cold.")
        );
        assert_eq!(
            fetch(&sent.history(), &references(shown).next().unwrap(), "").0,
            huge
        );
        assert_eq!(sent.prompt.all(Kind::Call).count(), 1);
    }
}
