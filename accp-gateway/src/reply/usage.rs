//! The provider's usage figures over the rounds of one reply.

use serde_json::{Map, Value};

/// The members of `usage` that count what the model produced, and so add up over rounds.
const OUTPUT_MEMBERS: [&str; 5] = [
    "output_tokens",
    "output_tokens_details",
    "completion_tokens",
    "completion_tokens_details",
    "server_tool_use",
];

/// One round's usage, the same for every format.
#[derive(Clone, Copy)]
pub(crate) struct Tokens {
    /// All of the input, cached or not.
    pub(crate) input: u64,
    pub(crate) cache_read: u64,
    pub(crate) output: u64,
}

#[derive(Default)]
pub(crate) struct Usage {
    earlier: Vec<Value>,
    current: Map<String, Value>,
}

impl Usage {
    /// Takes a `usage` object. A stream may give several, and the newest figure holds.
    pub(super) fn note(&mut self, usage: Option<&str>) {
        if let Some(Ok(Value::Object(figures))) = usage.map(serde_json::from_str) {
            let given = figures.into_iter().filter(|(_, figure)| !figure.is_null());
            self.current.extend(given);
        }
    }

    pub(super) fn next_round(&mut self) {
        self.earlier.push(std::mem::take(&mut self.current).into());
    }

    /// The last round's input, by which a client judges how full the context is, and all the output.
    pub(super) fn for_client(&self) -> Value {
        let mut usage = Value::Object(self.current.clone());
        for round in &self.earlier {
            for key in OUTPUT_MEMBERS {
                if let Some(figure) = round.get(key) {
                    add(&mut usage[key], figure);
                }
            }
            if let Some(total) = usage.get_mut("total_tokens") {
                add(total, &Tokens::of(round).output.into());
            }
        }
        usage
    }

    /// Each round for which the provider gave figures.
    pub(crate) fn rounds(&self) -> Vec<Tokens> {
        let current = Value::Object(self.current.clone());
        let rounds = self.earlier.iter().chain([&current]).map(Tokens::of);
        rounds.filter(|tokens| tokens.input > 0).collect()
    }
}

fn add(sum: &mut Value, more: &Value) {
    match (&mut *sum, more) {
        (Value::Null, _) => *sum = more.clone(),
        (Value::Object(sums), Value::Object(members)) => {
            for (key, member) in members {
                add(sums.entry(key).or_insert(Value::Null), member);
            }
        }
        _ => {
            if let Some((left, right)) = sum.as_u64().zip(more.as_u64()) {
                *sum = left.saturating_add(right).into();
            }
        }
    }
}

impl Tokens {
    fn of(usage: &Value) -> Self {
        let figure = |path: &&str| usage.pointer(path)?.as_u64();
        let first = |paths: &[&str]| paths.iter().find_map(figure).unwrap_or(0);
        // Anthropic counts cached input apart. OpenAI's figure includes it.
        let anthropic_input = [
            "/input_tokens",
            "/cache_creation_input_tokens",
            "/cache_read_input_tokens",
        ];
        let input = anthropic_input.iter().filter_map(figure);
        Self {
            input: figure(&"/prompt_tokens").unwrap_or(input.fold(0, u64::saturating_add)),
            cache_read: first(&[
                "/prompt_tokens_details/cached_tokens",
                "/input_tokens_details/cached_tokens",
                "/cache_read_input_tokens",
            ]),
            output: first(&["/completion_tokens", "/output_tokens"]),
        }
    }
}
