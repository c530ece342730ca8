//! Requests as a cache and a model see them, for `accp replay`. Not part of the promised API.

use std::borrow::Cow;

use twox_hash::XxHash3_64;

use crate::json::Json;
use crate::model::Model;
use crate::request::Request;
use crate::request::block::{Block, Kind};
use crate::request::marks::MarkStyle;
use crate::request::tools::tool_tokens;
use crate::{Error, Format, Options, Prices};

/// One tool, text, call or result of a prompt.
#[derive(Debug)]
pub struct Piece<'a> {
    /// What the model reads.
    pub text: Cow<'a, str>,
    /// Of all that a cache compares.
    pub hash: u64,
    /// By estimate.
    pub tokens: usize,
    /// Whether it has a cache mark.
    pub is_marked: bool,
}

/// How a request's model caches.
#[derive(Clone, Copy, Debug)]
pub struct CacheRules {
    /// From the options, or else the model's.
    pub prices: Prices,
    /// The fewest tokens that are stored.
    pub least_prefix: usize,
    /// Whether a prefix is stored only at a mark.
    pub has_breakpoints: bool,
    /// Whether the marks are Anthropic's, each of which looks only a few pieces back.
    pub looks_back: bool,
}

impl CacheRules {
    /// Those of Anthropic's API, at its most common prices.
    pub fn anthropic() -> Self {
        Self::of(Model::named("", Format::Anthropic), Format::Anthropic)
    }

    fn of(model: Model, format: Format) -> Self {
        Self {
            prices: model.prices,
            least_prefix: model.least_prefix,
            // Through Chat, a host sets Claude's breakpoints as it likes.
            has_breakpoints: model.has_breakpoints
                && (format == Format::Anthropic || !model.is_claude()),
            looks_back: model.is_claude(),
        }
    }
}

/// A request that has been read.
pub struct Inspected<'a>(Request<'a>);

impl std::fmt::Debug for Inspected<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Inspected").finish_non_exhaustive()
    }
}

impl<'a> Inspected<'a> {
    /// Reads a request as folding does.
    pub fn read(request: &'a str, options: &Options) -> Result<Self, Error> {
        Request::read(request, options).map(Self)
    }

    /// The format that was named or found.
    pub fn format(&self) -> Format {
        self.0.format
    }

    /// Whether the request lacks the start of its history.
    pub fn is_held_by_server(&self) -> bool {
        self.0.is_held_by_server()
    }

    /// The rules of its model's cache.
    pub fn cache_rules(&self) -> CacheRules {
        CacheRules::of(self.0.model, self.0.format)
    }

    /// How many replies of the model it holds.
    pub fn turns(&self) -> usize {
        self.0.turns.len()
    }

    /// Whether it waits for a reply that it does not hold.
    pub fn awaits_reply(&self) -> bool {
        self.0.blocks.last().is_some_and(|block| !block.is_reply)
    }

    /// The request that `turn` replied to. For Anthropic, it asks for a breakpoint at its end.
    pub fn before_turn(&self, turn: usize) -> String {
        let Request { text, messages, .. } = &self.0;
        let count = self.0.first_message(turn);
        let (Some(kept), Some(last)) = (messages[..count].last(), messages.last()) else {
            return (*text).into();
        };
        let body = self.0.body();
        let asks = self.0.format == Format::Anthropic && !body.has(MarkStyle::CacheControl.key());
        let mark = if asks {
            r#","cache_control":{"type":"ephemeral"}"#
        } else {
            ""
        };
        [
            &text[..kept.end],
            &text[last.end..body.span().end - 1],
            mark,
            "}",
        ]
        .concat()
    }

    /// How many pieces that request has.
    pub fn pieces_before(&self, turn: usize) -> usize {
        let request = &self.0;
        let blocks = request
            .turns
            .get(turn)
            .map_or(request.blocks.len(), |turn| turn.blocks.start);
        request.body().items_of("tools").count() + request.system.len() + blocks
    }

    /// The model's words in `turn`, and its calls' arguments.
    pub fn reply(&self, turn: usize) -> impl Iterator<Item = &str> {
        self.0
            .blocks_of(turn)
            .iter()
            .filter_map(|block| match &block.kind {
                Kind::Words(words) => Some(&*words.text),
                Kind::Call(call) => Some(&*call.arguments),
                _ => None,
            })
    }

    /// The tools and a system prompt outside the history; then the history.
    pub fn pieces(&self) -> (Vec<Piece<'_>>, Vec<Piece<'_>>) {
        let request = &self.0;
        let tokenizer = request.model.tokenizer;
        let style = MarkStyle::of(request);
        let marks = style
            .map(|style| style.marked(request.body(), request.format))
            .unwrap_or_default();
        let piece = |block| {
            let (text, hash) = text_and_hash(block);
            let is_marked = marks
                .iter()
                .any(|object| block.span.contains(&object.span().start));
            Piece {
                text,
                hash,
                tokens: block.tokens(tokenizer),
                is_marked,
            }
        };
        let tools = request
            .body()
            .items_of("tools")
            .map(Json::minified)
            .map(|text| Piece {
                hash: XxHash3_64::oneshot(text.as_bytes()),
                tokens: tool_tokens(&text, tokenizer),
                is_marked: false,
                text,
            });
        (
            tools.chain(request.system.iter().map(piece)).collect(),
            request.blocks.iter().map(piece).collect(),
        )
    }
}

fn text_and_hash<'b>(block: &'b Block<'_>) -> (Cow<'b, str>, u64) {
    let (text, id): (Cow<'b, str>, &str) = match &block.kind {
        Kind::Instructions(text) => (Cow::Borrowed(text), ""),
        Kind::UserText(text) => (Cow::Borrowed(&text.value), ""),
        Kind::UserAttachment(_) => ("".into(), ""),
        Kind::Words(words) => (Cow::Borrowed(&words.text), ""),
        Kind::Reasoning(reasoning) => (Cow::Borrowed(&reasoning.text), ""),
        Kind::Call(call) => (Cow::Borrowed(&call.arguments), &call.id),
        Kind::Result(outcome) => (outcome.text(), &outcome.call_id),
        Kind::Compaction(raw) | Kind::Unknown(raw) => (Cow::Borrowed(raw), ""),
    };
    let attachments = block
        .attachments()
        .iter()
        .map(|attachment| &*attachment.data);
    let hash = [&*text, id]
        .into_iter()
        .chain(attachments)
        .fold(u64::from(block.is_reply), |seed, part| {
            XxHash3_64::oneshot_with_seed(seed, part.as_bytes())
        });
    (text, hash)
}
