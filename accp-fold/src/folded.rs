//! [`fold`], from reading to the report.

use std::borrow::Cow;

use crate::conversation::Conversation;
use crate::policy::Plan;
use crate::request::Request;
use crate::request::block::Kind;
use crate::request::thinking::WayOut;
use crate::write::{CHECKPOINT_ID, write};
use crate::{Error, Format, Options, Prices};

/// A request to send in place of the client's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Folded<'a> {
    /// The body. It is borrowed if nothing has changed.
    pub request: Cow<'a, str>,
    /// The format that was named or found.
    pub format: Format,
    /// What must be sent with the body. Join a value to the client's own with a comma.
    pub headers: Vec<Header>,
    /// The recall tool's name, if the body lists it. Answer its calls with [`recall`](crate::recall).
    pub recall_name: Option<String>,
    /// What was done.
    pub report: Report,
}

/// An HTTP header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// In lower case.
    pub name: &'static str,
    /// One item of the header's list.
    pub value: &'static str,
}

/// What folding did to one request. Tokens are estimates, of the whole prompt.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The tokens that the client would have sent.
    pub tokens_before: usize,
    /// The tokens of the folded request.
    pub tokens_after: usize,
    /// The replies of the model in the request.
    pub turns: usize,
    /// How many of them have left the prompt.
    pub folded_turns: usize,
    /// The checkpoints made in the conversation so far. While this stays the same, each request
    /// starts with the one before.
    pub checkpoints: usize,
    /// The turns that are still in the prompt, but whose thinking a checkpoint has cost the model.
    pub turns_without_reasoning: usize,
    /// Whether what cannot leave is more than the budget.
    pub is_over_budget: bool,
    /// The prices that the decisions rest on.
    pub prices: Prices,
}

/// Makes a request shorter, and leaves out nothing that [`recall`](crate::recall) cannot give back.
///
/// Keep the history as it was, and fold all of it for each request. A request whose history the
/// server holds, or that has a checkpoint already, is returned as it is.
pub fn fold<'a>(request: &'a str, options: &Options) -> Result<Folded<'a>, Error> {
    let text = request;
    let request = Request::read(text, options)?;
    let conversation = Conversation::new(&request, options);
    let prefix_tokens = request.prefix_tokens();
    let tokens_before = prefix_tokens + conversation.tokens.iter().sum::<usize>();
    let mut folded = Folded {
        request: Cow::Borrowed(text),
        format: request.format,
        headers: Vec::new(),
        recall_name: request
            .tools
            .has_recall
            .then(|| request.tools.recall_name.clone()),
        report: Report {
            tokens_before,
            tokens_after: tokens_before,
            turns: request.turns.len(),
            folded_turns: 0,
            checkpoints: 0,
            turns_without_reasoning: 0,
            is_over_budget: false,
            prices: request.model.prices,
        },
    };
    if may_change(&request) {
        change(&conversation, prefix_tokens, &mut folded);
    }
    folded.report.is_over_budget = options
        .budget
        .is_some_and(|budget| folded.report.tokens_after > budget);
    Ok(folded)
}

fn may_change(request: &Request<'_>) -> bool {
    let is_checkpoint =
        |kind: &Kind<'_>| matches!(kind, Kind::Call(call) if call.id.starts_with(CHECKPOINT_ID));
    !request.is_held_by_server()
        && !request.tools.has_unlisted
        && !request
            .blocks
            .iter()
            .any(|block| is_checkpoint(&block.kind))
}

fn change(conversation: &Conversation<'_>, prefix_tokens: usize, folded: &mut Folded<'_>) {
    let request = conversation.request;
    let plan = Plan::make(conversation, prefix_tokens);
    let Some(written) = write(conversation, &plan, prefix_tokens) else {
        return;
    };

    let report = &mut folded.report;
    report.tokens_after = written.tokens;
    report.checkpoints = plan.checkpoints;
    report.folded_turns = plan.is_held.iter().filter(|&&is_held| !is_held).count();
    if WayOut::of(request) != WayOut::NoneNeeded {
        let kept = (0..plan.changed_after).filter(|&turn| plan.is_whole(turn));
        report.turns_without_reasoning = kept
            .filter(|&turn| conversation.has_reasoning(turn))
            .count();
    }
    folded.recall_name = plan
        .offers_recall
        .then(|| request.tools.recall_name.clone());
    folded.headers = written.headers;
    folded.request = Cow::Owned(written.text);
}
