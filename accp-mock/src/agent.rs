//! A model that works through 150 steps with a client's tool `read`, and now and then recalls.
//!
//! `read` takes `step` and `page`. Its result for page 0 has a line such as
//! `The password of step 3 is word21.`, where the number is seven times the step.

use serde_json::{Value, json};

use crate::{Answer, Kind, Part, Prompt};

/// The name of the gateway's tool.
pub const RECALL: &str = "accp_recall";
const STEPS: u64 = 150;
/// Before these steps the model recalls in a turn of its own. The first comes before any checkpoint.
const RECALLS_ALONE: [u64; 3] = [4, 70, 130];
/// In these it recalls beside its calls of `read`.
const RECALLS_BESIDE: [u64; 3] = [6, 50, 100];
/// In every third step it reads two pages at once.
const PARALLEL_EVERY: u64 = 3;

pub(crate) fn is_recall(part: &Part) -> bool {
    matches!(part, Part::Call(name, _) if name == RECALL)
}

/// The model. It fails with a 500 if a recall was answered wrongly.
pub fn model(prompt: &Prompt) -> Answer {
    if !prompt.offers("read") {
        return Ok(vec![Part::Text("Hello from the mock.".to_owned())]);
    }
    check_recalls(prompt)?;
    let last_read = prompt.all(Kind::Call).rfind(|call| call.name == "read");
    let arguments = last_read.and_then(|call| serde_json::from_str::<Value>(&call.text).ok());
    let step = arguments.and_then(|it| it["step"].as_u64()).unwrap_or(0) + 1;
    let thinking = |words: &str| Part::Thinking(format!("Step {step}. {words}"));
    if step > STEPS {
        let done = Part::Text(format!("All {STEPS} steps are done."));
        return Ok(vec![thinking("Nothing is left."), done]);
    }

    let query = json!({"query": format!("password of step {} is", step / 2)});
    let recall = Part::Call(RECALL.to_owned(), query);
    let last_call = prompt.all(Kind::Call).next_back();
    let may_recall = prompt.offers(RECALL) && last_call.is_some_and(|call| call.name != RECALL);
    if may_recall && RECALLS_ALONE.contains(&step) {
        let words = Part::Text("Let me look back.".to_owned());
        return Ok(vec![thinking("I need a password."), words, recall]);
    }
    let mut parts = vec![thinking("I should read on.")];
    if step % 2 == 0 {
        parts.push(Part::Text(format!("Reading step {step}, naïvely ✓")));
    }
    if may_recall && RECALLS_BESIDE.contains(&step) {
        parts.push(recall);
    }
    for page in 0..=u64::from(step % PARALLEL_EVERY == 0) {
        let arguments = json!({"page": page, "step": step});
        parts.push(Part::Call("read".to_owned(), arguments));
    }
    Ok(parts)
}

fn check_recalls(prompt: &Prompt) -> Result<(), (u16, String)> {
    for call in prompt.all(Kind::Call).filter(|call| call.name == RECALL) {
        let asked = call.text.split_once("password of step ");
        let step = asked.and_then(|(_, rest)| rest.split(' ').next()?.parse::<u64>().ok());
        let Some(step) = step else { continue };
        let password = format!("word{}.", step * 7);
        let mut results = prompt.all(Kind::Result);
        if !results.any(|result| result.id == call.id && result.text.contains(&password)) {
            return Err((500, format!("the recall for step {step} lacks its answer")));
        }
    }
    Ok(())
}
