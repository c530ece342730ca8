//! Sends a script through folding, and looks at what a provider would get.

use std::collections::BTreeSet;

use accp_fold::{Answer, Header, History, Options, Report, fold};
use accp_mock::{Api, Block, Kind, Prompt, refusal};
use serde_json::{Value, json};

use crate::script::Script;

pub(crate) struct Sent {
    /// As the client wrote it, and folded.
    pub(crate) original: String,
    pub(crate) text: String,
    pub(crate) prompt: Prompt,
    pub(crate) headers: Vec<Header>,
    pub(crate) recall_name: Option<String>,
    pub(crate) report: Report,
}

pub(crate) fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

pub(crate) fn send(script: &Script) -> Sent {
    send_with(script, &Options::default())
}

pub(crate) fn send_with(script: &Script, options: &Options) -> Sent {
    send_text(script.api, script.request(), options)
}

/// Fails if the provider would refuse the folded request.
pub(crate) fn send_text(api: Api, original: String, options: &Options) -> Sent {
    let folded = fold(&original, options).unwrap();
    let prompt = Prompt::read(api, serde_json::from_str(&folded.request).unwrap());
    let betas: String = folded.headers.iter().map(|header| header.value).collect();
    assert_eq!(refusal(&prompt, &betas), None, "{}", folded.request);
    Sent {
        text: folded.request.into(),
        prompt,
        headers: folded.headers,
        recall_name: folded.recall_name,
        report: folded.report,
        original,
    }
}

pub(crate) fn is_checkpoint(block: &Block) -> bool {
    block.id.starts_with("accp_ckpt_")
}

pub(crate) fn references(text: &str) -> impl Iterator<Item = String> {
    text.split("$cold.").skip(1).map(|rest| {
        let is_inside = |letter: &char| letter.is_ascii_digit() || *letter == '-';
        format!(
            "$cold.{}",
            String::from_iter(rest.chars().take_while(is_inside))
        )
    })
}

/// Every page of a text, without the headings; and the first page's answer.
pub(crate) fn fetch(history: &History<'_>, reference: &str, path: &str) -> (String, Answer) {
    let page = |start: usize| {
        history.recall(&json!({"reference": reference, "path": path, "start": start}).to_string())
    };
    let first = page(0);
    let mut answer = first.clone();
    let mut text = String::new();
    while let Some((heading, content)) = answer.text.split_once('\n').filter(|_| !answer.is_error) {
        text.push_str(content);
        let Some((_, next)) = heading.split_once("next start: ") else {
            break;
        };
        answer = page(next.parse().unwrap());
    }
    (text, first)
}

impl Sent {
    /// All that the model reads, in order.
    pub(crate) fn visible(&self) -> String {
        let texts = self.prompt.blocks.iter().map(|block| &*block.text);
        texts.collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn shows(&self, words: &str) -> bool {
        self.visible().contains(words)
    }

    pub(crate) fn trails(&self) -> String {
        let trails = self
            .prompt
            .all(Kind::Result)
            .filter(|block| is_checkpoint(block));
        trails.map(|block| format!("{}\n", block.text)).collect()
    }

    /// The line of the trails that has `words`.
    pub(crate) fn trail_line(&self, words: &str) -> String {
        let trails = self.trails();
        let line = trails.lines().find(|line| line.contains(words));
        line.unwrap_or_else(|| panic!("no {words:?} in {trails}"))
            .into()
    }

    pub(crate) fn last_result(&self) -> &str {
        &self.prompt.all(Kind::Result).next_back().unwrap().text
    }

    pub(crate) fn history(&self) -> History<'_> {
        History::read(&self.original, &Options::default()).unwrap()
    }

    pub(crate) fn recall(&self, arguments: Value) -> Answer {
        self.history().recall(&arguments.to_string())
    }

    /// What a model can fetch by following references from its prompt: the texts, and the results' JSON.
    pub(crate) fn reachable(&self) -> (String, String) {
        let history = self.history();
        let mut waiting: Vec<String> = references(&self.visible()).collect();
        let mut seen = BTreeSet::new();
        let (mut texts, mut contents) = (String::new(), String::new());
        while let Some(reference) = waiting.pop() {
            if seen.insert(reference.clone()) {
                let (text, first) = fetch(&history, &reference, "");
                waiting.extend(references(&text));
                texts.push_str(&text);
                contents.push_str(&first.content);
            }
        }
        (texts, contents)
    }
}
