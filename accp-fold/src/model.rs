//! What a model's name says about its cache, its tokens and its thinking: [`Model::named`].

use accp_core::session::Tokenizer;

use crate::Format;

/// What cached tokens cost, where a plain input token costs 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prices {
    /// A token that is read from the cache.
    pub read: f64,
    /// A token that is written to it.
    pub write: f64,
}

type Version = (u32, u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Model {
    pub(crate) prices: Prices,
    pub(crate) tokenizer: Tokenizer,
    /// The fewest tokens that the cache stores.
    pub(crate) least_prefix: usize,
    /// Whether the cache can be read only where an earlier request had a breakpoint.
    pub(crate) has_breakpoints: bool,
    /// Whether a thinking block is refused once anything before it has changed.
    pub(crate) binds_thinking: bool,
}

impl Model {
    /// A model with a cache of any shared prefix, at the most common price.
    const UNKNOWN: Self = Self {
        prices: Prices {
            read: 0.1,
            write: 1.0,
        },
        tokenizer: Tokenizer::Gpt,
        least_prefix: 1024,
        has_breakpoints: false,
        binds_thinking: false,
    };

    /// `name` may have a host's prefix and a date, as `us.anthropic.claude-opus-4-5-20251101` has.
    pub(crate) fn named(name: &str, format: Format) -> Self {
        let name = name.to_ascii_lowercase();
        let after = |family: &str| name.split_once(family).map(|(_, rest)| rest);
        if let Some(rest) = after("claude") {
            Self::claude(rest)
        } else if format == Format::Anthropic {
            Self::claude("")
        } else if let Some(rest) = after("gpt-").filter(|rest| !rest.starts_with("oss")) {
            Self::gpt(rest)
        } else if let Some(rest) = after("gemini-") {
            Self::gemini(version(rest, &['.']))
        } else {
            Self::UNKNOWN
        }
    }

    pub(crate) fn is_claude(&self) -> bool {
        self.tokenizer == Tokenizer::Claude
    }

    fn claude(name: &str) -> Self {
        let families = ["opus", "sonnet", "haiku", "fable", "mythos"];
        let family = families.into_iter().find(|family| name.contains(family));
        let version = version(name, &['-', '.']);
        let read = match family {
            Some("fable" | "mythos") if version >= (5, 1) => 0.025,
            Some("opus") if version >= (5, 5) => 0.05,
            _ => 0.1,
        };
        let least_prefix = match (family, version) {
            (Some("opus" | "fable" | "mythos"), (5.., _)) => 512,
            (Some("opus"), (4, 7)) => 2048,
            (Some("opus"), (4, 5 | 6)) | (Some("haiku"), (4, 5)) => 4096,
            _ => 1024,
        };
        let first_to_bind = match family {
            Some("fable" | "mythos") => (5, 1),
            _ => (5, 5),
        };
        Self {
            prices: Prices { read, write: 1.25 },
            tokenizer: Tokenizer::Claude,
            least_prefix,
            has_breakpoints: true,
            binds_thinking: version >= first_to_bind,
        }
    }

    fn gpt(name: &str) -> Self {
        let version = version(name, &['.']);
        // Azure writes GPT-3.5 as `gpt-35`.
        let has_breakpoints = version >= (5, 6) && version.0 != 35;
        let read = match version {
            (4, 1) => 0.25,
            (4, _) => 0.5,
            (6, 1) if name.contains("sol") => 0.05,
            _ => 0.1,
        };
        let write = if has_breakpoints { 1.25 } else { 1.0 };
        Self {
            prices: Prices { read, write },
            has_breakpoints,
            ..Self::UNKNOWN
        }
    }

    fn gemini(version: Version) -> Self {
        let read = if version >= (4, 0) { 0.05 } else { 0.1 };
        Self {
            prices: Prices { read, write: 1.0 },
            tokenizer: Tokenizer::Gemini,
            least_prefix: if version >= (3, 0) { 4096 } else { 2048 },
            ..Self::UNKNOWN
        }
    }
}

/// The first number in `name`, and the one straight after a separator unless that is a date.
fn version(name: &str, separators: &[char]) -> Version {
    fn number(text: &str) -> (u32, &str) {
        let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let digits = &text[..text.len() - rest.len()];
        (
            digits
                .parse()
                .ok()
                .filter(|_| digits.len() <= 2)
                .unwrap_or(0),
            rest,
        )
    }
    let (major, rest) = number(name.trim_start_matches(|letter: char| !letter.is_ascii_digit()));
    let minor = rest
        .strip_prefix(separators)
        .map_or(0, |rest| number(rest).0);
    (major, minor)
}
