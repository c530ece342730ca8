//! A budget of tokens, which comes before all other rules.

use accp_mock::Api;
use serde_json::json;

use crate::harness::{options, send_with};
use crate::script::{Script, log};

#[test]
fn every_request_fits_and_few_break_the_cache() {
    let budget = options(|options| options.budget = Some(4000));
    for api in Api::ALL {
        let script = (0..6).fold(Script::new(api), |script, round| {
            script.work(9).say("More?").user(&log(900 + round, 12))
        });
        for script in script.each_request() {
            let report = send_with(&script, &budget).report;
            assert!(
                report.tokens_after <= 4000 && !report.is_over_budget,
                "{report:?}"
            );
            assert!(report.checkpoints <= report.turns / 2, "{report:?}");
        }
    }
}

#[test]
fn the_newest_result_is_cut_to_fit() {
    let script = Script::new(Api::Chat)
        .work(3)
        .call("job_log", json!({}), &log(99, 900));
    let sent = send_with(&script, &options(|options| options.budget = Some(2000)));
    assert!(sent.report.tokens_after <= 2000);
    assert!(sent.reachable().0.contains(&log(99, 900)));
}

#[test]
fn what_cannot_leave_stays_and_is_reported() {
    let opening = log(99, 200);
    let script = Script::empty(Api::Chat).user(&opening).work(3);
    let sent = send_with(&script, &options(|options| options.budget = Some(1000)));
    assert!(sent.report.is_over_budget && sent.shows(&opening));
}
