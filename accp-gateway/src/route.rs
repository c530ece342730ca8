//! Where a request goes, and what its path says of it. Only the settings choose the host.

use accp_fold::Format;
use hyper::http::request;
use hyper::{Method, Uri};

use crate::Error;

/// Sends the requests under a path to one upstream.
#[derive(Clone)]
pub struct Route {
    prefix: String,
    header: Option<String>,
    upstream: Uri,
}

impl Route {
    /// Puts the URL `upstream` in the place of `prefix`, which is empty or like `/openai`.
    pub fn new(prefix: &str, upstream: &str) -> Result<Self, Error> {
        let upstream = upstream
            .trim()
            .parse::<Uri>()
            .ok()
            .filter(|url| matches!(url.scheme_str(), Some("http" | "https")))
            .ok_or(Error::Upstream(
                "must look like https://HOST or http://HOST:PORT/PATH",
            ))?;
        if upstream
            .authority()
            .is_some_and(|authority| authority.as_str().contains('@'))
        {
            return Err(Error::Upstream(
                "must hold no name or password: clients send their own",
            ));
        }
        Ok(Self {
            prefix: prefix.trim_end_matches('/').to_owned(),
            header: None,
            upstream,
        })
    }

    /// Narrows the route to requests that carry a header of this name.
    #[must_use]
    pub fn with_header(mut self, name: &str) -> Self {
        self.header = Some(name.to_owned());
        self
    }

    pub(crate) fn is_https(&self) -> bool {
        self.upstream.scheme_str() == Some("https")
    }

    /// The upstream's URL for a request, if the route matches it.
    pub(crate) fn target(&self, request: &request::Parts) -> Option<Uri> {
        if let Some(name) = &self.header {
            request.headers.get(name.as_str())?;
        }
        let path = below(request.uri.path(), &self.prefix)?;
        let base = self.upstream.path().trim_end_matches('/');
        // OpenAI's base URLs end in /v1, so people write it in the upstream and in the client.
        let path = below(path, "/v1")
            .filter(|_| base.ends_with("/v1"))
            .unwrap_or(path);
        let query = match (self.upstream.query(), request.uri.query()) {
            (Some(ours), Some(theirs)) => format!("?{ours}&{theirs}"),
            (Some(query), None) | (None, Some(query)) => format!("?{query}"),
            (None, None) => String::new(),
        };
        let whole_path = format!("{base}{path}");
        let root = if whole_path.is_empty() { "/" } else { "" };
        let mut target = self.upstream.clone().into_parts();
        target.path_and_query = Some(format!("{root}{whole_path}{query}").parse().ok()?);
        Uri::from_parts(target).ok()
    }
}

/// What follows `prefix`, if that is whole segments of `path`.
fn below<'a>(path: &'a str, prefix: &str) -> Option<&'a str> {
    path.strip_prefix(prefix)
        .filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A path whose requests are folded.
#[derive(Clone, Copy)]
pub(crate) struct Endpoint {
    pub(crate) format: Format,
    /// Whether a model replies. Otherwise the upstream only counts or compacts the history.
    pub(crate) has_reply: bool,
}

impl Endpoint {
    pub(crate) fn of(request: &request::Parts) -> Option<Self> {
        const ENDINGS: [(&str, Format, bool); 6] = [
            ("/chat/completions", Format::Chat, true),
            ("/responses", Format::Responses, true),
            ("/responses/compact", Format::Responses, false),
            ("/responses/input_tokens", Format::Responses, false),
            ("/messages", Format::Anthropic, true),
            ("/messages/count_tokens", Format::Anthropic, false),
        ];
        let path = request.uri.path().trim_end_matches('/');
        ENDINGS
            .into_iter()
            .find(|(ending, ..)| request.method == Method::POST && path.ends_with(ending))
            .map(|(_, format, has_reply)| Self { format, has_reply })
    }
}
