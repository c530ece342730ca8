//! A conversation that knows no format. `spelling` writes it as a request.

use accp_mock::Api;
use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Text(String),
    /// Its base64.
    Picture(String),
    Document(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) name: String,
    pub(crate) arguments: Value,
    pub(crate) result: Vec<Part>,
    pub(crate) is_error: bool,
}

impl Call {
    pub(crate) fn new(name: &str, arguments: Value, result: &str) -> Self {
        Self {
            name: name.into(),
            arguments,
            result: vec![Part::Text(result.into())],
            is_error: false,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reply {
    pub(crate) thinks: bool,
    /// Whether the server searched the web for it, where the format has that.
    pub(crate) searches: bool,
    pub(crate) words: Option<String>,
    pub(crate) calls: Vec<Call>,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    System(String),
    User(Vec<Part>),
    Reply(Reply),
    /// A message, or item, as it is.
    Raw(Value),
}

#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub(crate) api: Api,
    /// Members of the body besides its history, or in place of the usual ones. Null removes one.
    pub(crate) settings: Value,
    /// Whether the client marks the ends of its system prompt and its history for the cache.
    pub(crate) has_marks: bool,
    pub(crate) steps: Vec<Step>,
}

/// The lines of a log that no other `number` has.
pub(crate) fn log(number: usize, lines: usize) -> String {
    let line = |line| {
        format!(
            "job {number} step {line}: copied {} files to the \"cache\"",
            line * 7 + number
        )
    };
    (0..lines).map(line).collect::<Vec<_>>().join("\n")
}

/// A list of records whose keys are not sorted.
pub(crate) fn records(number: usize, rows: usize) -> String {
    let row = |row| {
        format!(r#"{{"shop": "shop {number}-{row}", "jan": {row}.50, "feb": null, "open": true}}"#)
    };
    format!("[{}]", (0..rows).map(row).collect::<Vec<_>>().join(", "))
}

impl Script {
    pub(crate) fn empty(api: Api) -> Self {
        Self {
            api,
            settings: json!({}),
            has_marks: false,
            steps: Vec::new(),
        }
    }

    /// A conversation that the user has opened.
    pub(crate) fn new(api: Api) -> Self {
        Self::empty(api).user("Find out why the nightly job is slow.")
    }

    pub(crate) fn set(mut self, key: &str, value: Value) -> Self {
        self.settings[key] = value;
        self
    }

    pub(crate) fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    pub(crate) fn user(self, words: &str) -> Self {
        self.then(Step::User(vec![Part::Text(words.into())]))
    }

    pub(crate) fn say(self, words: &str) -> Self {
        self.then(Step::Reply(Reply {
            words: Some(words.into()),
            ..Reply::default()
        }))
    }

    pub(crate) fn calls(self, calls: Vec<Call>) -> Self {
        self.then(Step::Reply(Reply {
            calls,
            ..Reply::default()
        }))
    }

    pub(crate) fn call(self, name: &str, arguments: Value, result: &str) -> Self {
        self.calls(vec![Call::new(name, arguments, result)])
    }

    /// Adds turns that each read a log of their own. Forty are enough for a checkpoint.
    pub(crate) fn work(self, turns: usize) -> Self {
        (0..turns).fold(self, |script, _| {
            let number = script.steps.len();
            script.call("job_log", json!({"job": number}), &log(number, 24))
        })
    }

    /// Lets every reply think first.
    pub(crate) fn thinking(mut self) -> Self {
        for step in &mut self.steps {
            if let Step::Reply(reply) = step {
                reply.thinks = true;
            }
        }
        self
    }

    /// The conversation as it stood each time that the client sent it.
    pub(crate) fn each_request(&self) -> impl Iterator<Item = Self> {
        let awaits_reply = |&end: &usize| {
            let is_next = matches!(self.steps.get(end), None | Some(Step::Reply(_)));
            is_next && !matches!(&self.steps[end - 1], Step::Reply(reply) if reply.calls.is_empty())
        };
        (1..=self.steps.len()).filter(awaits_reply).map(|end| Self {
            api: self.api,
            settings: self.settings.clone(),
            has_marks: self.has_marks,
            steps: self.steps[..end].to_vec(),
        })
    }
}
