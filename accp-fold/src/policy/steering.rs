//! Which turns must not leave: those that steer the agent, and those that others depend on.

use std::sync::LazyLock;

use foldhash::HashMap;
use memchr::memmem::Finder;

use crate::conversation::Conversation;
use crate::request::block::{Call, Kind, Outcome};

/// Tools that load tools or skills, ask the user, or change one item of a to-do list. The names are
/// Claude Code's and Codex's, and those of agents that follow them.
const STEERING_TOOLS: [&str; 11] = [
    "ToolSearch",
    "tool_search",
    "tool_search_tool_regex",
    "tool_search_tool_bm25",
    "Skill",
    "activate_skill",
    "AskUserQuestion",
    "request_user_input",
    "request_user_input_async",
    "TaskCreate",
    "TaskUpdate",
];
/// Tools whose newest call holds a whole plan or to-do list.
const PLAN_TOOLS: [&str; 4] = ["TodoWrite", "ExitPlanMode", "update_plan", "write_todos"];
/// How harnesses report in a result that the user refused or answered.
const USER_SPOKE: [&str; 7] = [
    "The user doesn't want to",
    "[Request interrupted by user",
    "User has answered your question",
    "User rejected",
    "The user rejected",
    "rejected by user",
    "aborted by user",
];
/// Such a report stands within this many bytes of a result's start.
const REPORT_BYTES: usize = 120;
/// Claude Code puts what the user types during a call after that call's result.
static INTERJECTION: LazyLock<Finder<'_>> =
    LazyLock::new(|| Finder::new("<system-reminder>\nThe user sent "));
/// Codex loads a skill by reading this file, with a short command.
const SKILL_FILE: &str = "SKILL.md";
const LONGEST_READ_BYTES: usize = 400;
/// With manual thinking, the reply that opened the present round of calls must keep its thinking.
const ROUND_OPENER: &str = "";
/// More turns than this without reasoning of their own are not parallel calls of one reply.
const LONGEST_GROUP: usize = 8;

/// Whether `name` is one of `tools`, with or without an MCP server's prefix.
pub(super) fn is_listed(name: &str, tools: &[String]) -> bool {
    let has_prefix = |tool: &String| {
        name.strip_suffix(tool)
            .is_some_and(|rest| rest.ends_with("__"))
    };
    tools.iter().any(|tool| name == tool || has_prefix(tool))
}

#[derive(Default)]
pub(super) struct Steering<'r> {
    /// For each turn so far.
    stays_for_good: Vec<bool>,
    /// For each turn, the first of those that it must stay or leave with.
    group: Vec<usize>,
    /// The newest turn of each kind of which only the newest stays.
    newest: HashMap<&'static str, usize>,
    /// The newest turn in which a search found each address.
    sources: HashMap<&'r str, usize>,
}

impl<'r> Steering<'r> {
    pub(super) fn add(&mut self, conversation: &Conversation<'r>, turn: usize) {
        let request = conversation.request;
        let mut stays = request.turns[turn].has_loose_end;
        stays |= request.blocks_of(turn).iter().any(|block| block.stays);
        for &exchange in &request.turns[turn].exchanges {
            let (call, outcome) = request.exchange(exchange);
            stays |=
                is_listed(&call.name, &conversation.options.keep_tools) || steers(call, outcome);
            let plan = PLAN_TOOLS
                .into_iter()
                .find(|tool| call.name.eq_ignore_ascii_case(tool));
            self.newest
                .extend(plan.filter(|_| !outcome.is_error).map(|plan| (plan, turn)));
            self.sources
                .extend(outcome.sources.iter().map(|&address| (address, turn)));
        }
        self.stays_for_good.push(stays);
        self.keep_what_is_cited(conversation, turn);

        let follows_user = turn == 0 || conversation.is_answered_by_user(turn - 1);
        let has_calls = !request.turns[turn].exchanges.is_empty();
        if follows_user && has_calls && conversation.has_reasoning(turn) {
            let thinking = request.body().get("thinking");
            if thinking.is_some_and(|thinking| thinking.says("type", "enabled")) {
                self.newest.insert(ROUND_OPENER, turn);
            }
        }
        let joins_group = !follows_user && self.may_share_reasoning(conversation, turn);
        self.group.push(if joins_group {
            self.group[turn - 1]
        } else {
            turn
        });
    }

    /// A citation is refused without the search result that it points to.
    fn keep_what_is_cited(&mut self, conversation: &Conversation<'r>, turn: usize) {
        for block in conversation.request.blocks_of(turn) {
            let Kind::Words(words) = &block.kind else {
                continue;
            };
            for &source in words
                .cited
                .iter()
                .filter_map(|address| self.sources.get(address))
            {
                self.stays_for_good[source] |= source != turn;
            }
        }
    }

    /// Some clients put each of a reply's parallel calls beside its output. The later calls then look
    /// like turns, but are refused without the reasoning item of the first.
    fn may_share_reasoning(&self, conversation: &Conversation<'r>, turn: usize) -> bool {
        let first = self.group[turn - 1];
        let opening = conversation.kind(conversation.blocks_of(turn).start);
        matches!(opening, Kind::Call(call) if call.needs_reasoning)
            && conversation.has_reasoning(first)
            && turn - first < LONGEST_GROUP
    }

    /// Whether `turn` may stay while the one before it leaves.
    pub(super) fn starts_group(&self, turn: usize) -> bool {
        self.group[turn] == turn
    }

    fn group_of(&self, turn: usize) -> impl Iterator<Item = usize> {
        let first = self.group[turn];
        (first..self.group.len()).take_while(move |&other| self.group[other] == first)
    }

    pub(super) fn holds_for_good(&self, turn: usize) -> bool {
        self.group_of(turn).any(|turn| self.stays_for_good[turn])
    }

    /// Whether `turn` must stay, as the conversation stands now.
    pub(super) fn holds(&self, turn: usize) -> bool {
        let is_newest = |turn| self.newest.values().any(|&newest| newest == turn);
        self.holds_for_good(turn) || self.group_of(turn).any(is_newest)
    }
}

fn steers(call: &Call<'_>, outcome: &Outcome<'_>) -> bool {
    let has_user_words = |text: &str| {
        let start = &text[..text.floor_char_boundary(REPORT_BYTES)];
        USER_SPOKE.iter().any(|report| start.contains(report))
            || INTERJECTION.find(text.as_bytes()).is_some()
    };
    STEERING_TOOLS
        .iter()
        .any(|tool| call.name.eq_ignore_ascii_case(tool))
        || (call.arguments.len() <= LONGEST_READ_BYTES && call.arguments.contains(SKILL_FILE))
        || outcome.texts.iter().any(|text| has_user_words(&text.value))
}
