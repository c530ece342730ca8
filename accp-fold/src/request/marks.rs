//! Finds the marks with which a client asks for a cache's breakpoints.

use super::Request;
use crate::Format;
use crate::json::Json;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MarkStyle {
    /// Anthropic's, which some hosts of Chat take too.
    CacheControl,
    /// OpenAI's, from GPT-5.6 on.
    Breakpoint,
}

impl MarkStyle {
    pub(crate) const ALL: [Self; 2] = [Self::CacheControl, Self::Breakpoint];

    pub(crate) const fn key(self) -> &'static str {
        match self {
            Self::CacheControl => "cache_control",
            Self::Breakpoint => "prompt_cache_breakpoint",
        }
    }

    /// The style that `request` uses. `None` if it asks for no cache with breakpoints.
    pub(crate) fn of(request: &Request<'_>) -> Option<Self> {
        let is_used = |style: &Self| {
            let is_named =
                || memchr::memmem::find(request.text.as_bytes(), style.key().as_bytes()).is_some();
            style.is_automatic(request)
                || (is_named() && !style.marked(request.body(), request.format).is_empty())
        };
        Self::ALL.into_iter().find(is_used)
    }

    /// Whether the server sets a breakpoint at the end by itself.
    pub(crate) fn is_automatic(self, request: &Request<'_>) -> bool {
        let body = request.body();
        match self {
            Self::CacheControl => body.has(self.key()),
            Self::Breakpoint => {
                let is_off = body
                    .get("prompt_cache_options")
                    .is_some_and(|cache| cache.says("mode", "explicit"));
                let is_openai = request.format != Format::Anthropic && !request.model.is_claude();
                is_openai && request.model.has_breakpoints && !is_off
            }
        }
    }

    /// The objects that have a mark, in the prompt's order: tools, the system prompt, the history.
    pub(crate) fn marked<'t, 'a>(self, body: Json<'t, 'a>, format: Format) -> Vec<Json<'t, 'a>> {
        let mut found = Vec::new();
        for object in body
            .items_of("tools")
            .chain(body.items_of("system"))
            .chain(body.items_of(format.history_key()))
        {
            self.find(object, 2, &mut found);
        }
        found
    }

    fn find<'t, 'a>(self, object: Json<'t, 'a>, depth: usize, found: &mut Vec<Json<'t, 'a>>) {
        if depth > 0 {
            for part in object.items_of("content").chain(object.items_of("output")) {
                self.find(part, depth - 1, found);
            }
        }
        found.extend(object.has(self.key()).then_some(object));
    }
}
