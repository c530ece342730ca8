//! A request of any format, read as blocks and turns. Entered by [`Request::read`].
//!
//! Each format has one small reader, which finds the blocks of one message.

mod anthropic;
pub(crate) mod block;
mod chat;
mod content;
mod detect;
pub(crate) mod marks;
mod responses;
pub(crate) mod thinking;
pub(crate) mod tools;
pub(crate) mod turn;

use std::ops::Range;

use block::{Block, Call, Kind, Outcome};
use content::Blocks;
use tools::{Tools, tool_tokens};
use turn::{Exchange, Turn};

use crate::json::{Json, Span, Tape, Text};
use crate::model::Model;
use crate::{Error, ErrorKind, Format, MAX_REQUEST_BYTES, Options};

pub(crate) struct Request<'a> {
    pub(crate) text: &'a str,
    tape: Tape<'a>,
    pub(crate) format: Format,
    pub(crate) model: Model,
    pub(crate) tools: Tools,
    /// The system prompt, where it stands outside the history.
    pub(crate) system: Vec<Block<'a>>,
    pub(crate) messages: Vec<Span>,
    /// Each message has at least one.
    pub(crate) blocks: Vec<Block<'a>>,
    pub(crate) turns: Vec<Turn>,
}

impl<'a> Request<'a> {
    pub(crate) fn read(text: &'a str, options: &Options) -> Result<Self, Error> {
        options.check()?;
        if text.len() > MAX_REQUEST_BYTES {
            let cause = format!(
                "the request has {} bytes, and the limit is 64 MiB",
                text.len()
            );
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        let tape = Tape::parse(text).map_err(|error| {
            Error::new(ErrorKind::NotJson, format!("not JSON: {}", error.cause))
                .at(text, error.offset)
        })?;
        let body = tape.root();
        if !body.is_object() {
            return Err(body.refuse("a request is a JSON object"));
        }
        let format = options.format.map_or_else(|| detect::format(body), Ok)?;
        let mut model = Model::named(&body.string_of("model"), format);
        model.prices.read = options.read_price.unwrap_or(model.prices.read);
        model.prices.write = options.write_price.unwrap_or(model.prices.write);

        let mut system = Vec::new();
        if let Some(prompt) = body.get("system").or(body.get("instructions")) {
            Blocks {
                all: &mut system,
                message: 0,
                is_reply: false,
            }
            .instructions(prompt, Some(prompt));
        }
        let (messages, blocks) = history(body, format)?;
        Ok(Self {
            text,
            format,
            model,
            tools: Tools::read(body, &options.recall_name)?,
            system,
            messages,
            turns: turn::turns(&blocks),
            blocks,
            tape,
        })
    }

    pub(crate) fn body(&self) -> Json<'_, 'a> {
        self.tape.root()
    }

    /// The messages, or items.
    pub(crate) fn history(&self) -> impl Iterator<Item = Json<'_, 'a>> {
        self.body().items_of(self.format.history_key())
    }

    pub(crate) fn is_held_by_server(&self) -> bool {
        is_held_by_server(self.body())
    }

    /// The blocks before the first turn.
    pub(crate) fn opening(&self) -> Range<usize> {
        0..self
            .turns
            .first()
            .map_or(self.blocks.len(), |turn| turn.blocks.start)
    }

    /// The message that `turn` starts with. Past the last turn, the number of messages.
    pub(crate) fn first_message(&self, turn: usize) -> usize {
        let turn = self.turns.get(turn);
        turn.map_or(self.messages.len(), |turn| {
            self.blocks[turn.blocks.start].message
        })
    }

    pub(crate) fn blocks_of(&self, turn: usize) -> &[Block<'a>] {
        &self.blocks[self.turns[turn].blocks.clone()]
    }

    pub(crate) fn exchange(&self, exchange: Exchange) -> (&Call<'a>, &Outcome<'a>) {
        match (
            &self.blocks[exchange.call].kind,
            &self.blocks[exchange.result].kind,
        ) {
            (Kind::Call(call), Kind::Result(outcome)) => (call, outcome),
            _ => unreachable!("an exchange is made of a call and a result"),
        }
    }

    /// What the model said in `turn`, besides its calls.
    pub(crate) fn words(&self, turn: usize) -> String {
        let mut all = String::new();
        let mut previous: Option<&Block<'_>> = None;
        for block in self.blocks_of(turn) {
            if let Kind::Words(words) = &block.kind {
                // Citations cut one sentence into neighbouring blocks.
                let goes_on = previous.is_some_and(|previous| {
                    previous.message == block.message && matches!(previous.kind, Kind::Words(_))
                });
                if !goes_on && !all.is_empty() {
                    all.push_str("\n\n");
                }
                all.push_str(&words.text);
            }
            previous = Some(block);
        }
        all
    }

    pub(crate) fn is_recall(&self, call: &Call<'_>) -> bool {
        call.name == self.tools.recall_name
    }

    /// The tokens of the tools and of the system prompt, which stand before the history.
    pub(crate) fn prefix_tokens(&self) -> usize {
        let tokenizer = self.model.tokenizer;
        let tools = self
            .body()
            .items_of("tools")
            .map(|tool| tool_tokens(&tool.minified(), tokenizer));
        tools
            .chain(self.system.iter().map(|block| block.tokens(tokenizer)))
            .sum()
    }

    pub(crate) fn block_tokens(&self) -> Vec<usize> {
        self.blocks
            .iter()
            .map(|block| block.tokens(self.model.tokenizer))
            .collect()
    }
}

fn is_held_by_server(body: Json<'_, '_>) -> bool {
    ["previous_response_id", "conversation", "thread"]
        .iter()
        .any(|key| body.has(key))
}

fn history<'a>(body: Json<'_, 'a>, format: Format) -> Result<(Vec<Span>, Vec<Block<'a>>), Error> {
    let key = format.history_key();
    let mut messages = Vec::new();
    let mut all = Vec::new();
    match body.get(key) {
        Some(history) if history.is_array() => {}
        Some(words) if words.is_string() && format == Format::Responses => {
            messages.push(words.span());
            Blocks {
                all: &mut all,
                message: 0,
                is_reply: false,
            }
            .said(words)?;
        }
        Some(other) => return Err(other.refuse(format!("`{key}` must be an array"))),
        None if is_held_by_server(body) || body.get("prompt").is_some_and(Json::is_object) => {}
        None => return Err(body.refuse(format!("a request of the {format} format has `{key}`"))),
    }
    let read = match format {
        Format::Chat => chat::read,
        Format::Responses => responses::read,
        Format::Anthropic => anthropic::read,
    };
    for (place, message) in body.items_of(key).enumerate() {
        let first = all.len();
        let mut blocks = Blocks {
            all: &mut all,
            message: place,
            is_reply: false,
        };
        read(message, &mut blocks).map_err(|error| error.within(format_args!("{key}[{place}]")))?;
        if blocks.all.len() == first {
            let nothing = if blocks.is_reply {
                Kind::Words(block::Words {
                    text: "".into(),
                    cited: Vec::new(),
                })
            } else {
                Kind::UserText(Text::fixed(""))
            };
            blocks.push(message, nothing);
        }
        messages.push(message.span());
    }
    Ok((messages, all))
}
