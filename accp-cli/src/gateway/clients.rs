//! What `accp run` knows of clients: where they would have sent their requests, and what makes them
//! send those to the gateway.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use accp_gateway::Route;
use anyhow::Context;

const ANTHROPIC_URL: &str = "https://api.anthropic.com";
/// Vercel's AI SDK takes `ANTHROPIC_BASE_URL` to end in `/v1`, and adds only `/messages`.
const ANTHROPIC_MESSAGES_URL: &str = "https://api.anthropic.com/v1/messages";
const OPENAI_URL: &str = "https://api.openai.com/v1";
/// Codex goes here when its user has signed in with ChatGPT, and then sends this header.
const CHATGPT_URL: &str = "https://chatgpt.com/backend-api/codex";
const CHATGPT_HEADER: &str = "chatgpt-account-id";
const PROXY_VARIABLES: [&str; 6] = [
    "http_proxy",
    "HTTP_PROXY",
    "https_proxy",
    "HTTPS_PROXY",
    "all_proxy",
    "ALL_PROXY",
];

/// Looks up a variable of the environment.
type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// One of the gateway's routes.
#[derive(Debug, PartialEq)]
struct Upstream<'a> {
    prefix: &'static str,
    /// Only requests with this header go there.
    header: Option<&'static str>,
    url: &'a str,
}

pub(super) struct Client<'a> {
    environment: Environment<'a>,
    is_codex: bool,
    anthropic_url: Option<String>,
    openai_url: Option<String>,
}

impl<'a> Client<'a> {
    pub(super) fn new(program: &OsStr, environment: Environment<'a>) -> anyhow::Result<Self> {
        let is_codex = Path::new(program).file_stem() == Some("codex".as_ref());
        let configured = if is_codex {
            codex_base_url(environment)?
        } else {
            None
        };
        Ok(Self {
            environment,
            is_codex,
            anthropic_url: environment("ANTHROPIC_BASE_URL"),
            openai_url: configured.or(environment("OPENAI_BASE_URL")),
        })
    }

    fn upstreams(&self) -> Vec<Upstream<'_>> {
        let upstream = |prefix, header, url| Upstream {
            prefix,
            header,
            url,
        };
        let anthropic_url = self.anthropic_url.as_deref().unwrap_or(ANTHROPIC_URL);
        let mut upstreams = Vec::new();
        if self.anthropic_url.is_none() {
            upstreams.push(upstream(
                "/anthropic/messages",
                None,
                ANTHROPIC_MESSAGES_URL,
            ));
        }
        upstreams.push(upstream("/anthropic", None, anthropic_url));
        if self.openai_url.is_none() {
            upstreams.push(upstream("/openai", Some(CHATGPT_HEADER), CHATGPT_URL));
        }
        let openai_url = self.openai_url.as_deref().unwrap_or(OPENAI_URL);
        upstreams.push(upstream("/openai", None, openai_url));
        upstreams
    }

    pub(super) fn routes(&self) -> anyhow::Result<Vec<Route>> {
        let route = |upstream: Upstream<'_>| {
            let variable = upstream.prefix.trim_start_matches('/').to_uppercase();
            let route = Route::new(upstream.prefix, upstream.url)
                .with_context(|| format!("{variable}_BASE_URL"))?;
            Ok(upstream.header.into_iter().fold(route, Route::with_header))
        };
        self.upstreams().into_iter().map(route).collect()
    }

    /// What goes before the command's own arguments.
    pub(super) fn arguments(&self, gateway: &str) -> Vec<String> {
        if !self.is_codex {
            return Vec::new();
        }
        let setting = format!("openai_base_url=\"{gateway}/openai\"");
        vec!["-c".to_owned(), setting]
    }

    /// The variables to set for the command.
    pub(super) fn environment(&self, gateway: &str) -> Vec<(&'static str, String)> {
        let earlier = self.environment;
        let mut variables = vec![
            ("ANTHROPIC_BASE_URL", format!("{gateway}/anthropic")),
            ("OPENAI_BASE_URL", format!("{gateway}/openai")),
        ];
        // Claude Code turns tool search off for any host but Anthropic's, which may lack it.
        let url = self.anthropic_url.as_deref();
        let is_anthropics = url.is_none_or(|url| url.trim_end_matches('/') == ANTHROPIC_URL);
        if is_anthropics && earlier("ENABLE_TOOL_SEARCH").is_none() {
            variables.push(("ENABLE_TOOL_SEARCH", "true".to_owned()));
        }
        // A proxy on another machine cannot reach the gateway, which uses that proxy itself.
        if PROXY_VARIABLES.into_iter().any(|it| earlier(it).is_some()) {
            let exempt = match earlier("no_proxy").or(earlier("NO_PROXY")) {
                Some(all) if all == "*" => all,
                Some(hosts) => format!("{hosts},127.0.0.1"),
                None => "127.0.0.1".to_owned(),
            };
            variables.extend([("no_proxy", exempt.clone()), ("NO_PROXY", exempt)]);
        }
        variables
    }
}

/// The `openai_base_url` of Codex's settings. Ours overrides it, so it must become the upstream.
fn codex_base_url(environment: Environment<'_>) -> anyhow::Result<Option<String>> {
    let home = environment("HOME").or(environment("USERPROFILE"));
    let folder = environment("CODEX_HOME")
        .map(PathBuf::from)
        .or(home.map(|home| Path::new(&home).join(".codex")));
    let path = folder.map(|folder| folder.join("config.toml"));
    let Some(path) = path.filter(|path| path.exists()) else {
        return Ok(None);
    };
    let name = || format!("cannot read {}", path.display());
    let text = std::fs::read_to_string(&path).with_context(name)?;
    // The parser's own report would quote the line, which may hold a key.
    let settings = text.parse::<toml::Table>();
    let settings = settings.map_err(|error| anyhow::anyhow!("{}: {}", name(), error.message()))?;
    let url = settings
        .get("openai_base_url")
        .and_then(toml::Value::as_str);
    Ok(url.filter(|url| !url.is_empty()).map(str::to_owned))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with<T>(program: &str, variables: &[(&str, &str)], check: impl Fn(&Client) -> T) -> T {
        let environment = |name: &str| {
            let found = variables.iter().find(|(key, _)| *key == name);
            found.map(|(_, value)| (*value).to_owned())
        };
        check(&Client::new(program.as_ref(), &environment).unwrap())
    }

    fn urls(client: &Client) -> Vec<String> {
        let describe = |it: Upstream| format!("{} {:?} {}", it.prefix, it.header, it.url);
        client.upstreams().into_iter().map(describe).collect()
    }

    fn set(client: &Client) -> Vec<String> {
        let variables = client.environment("G").into_iter().skip(2);
        variables.map(|(key, it)| format!("{key}={it}")).collect()
    }

    #[test]
    fn the_upstreams_are_the_earlier_values_or_the_providers_own() {
        assert_eq!(
            with("agent", &[], urls),
            [
                "/anthropic/messages None https://api.anthropic.com/v1/messages",
                "/anthropic None https://api.anthropic.com",
                "/openai Some(\"chatgpt-account-id\") https://chatgpt.com/backend-api/codex",
                "/openai None https://api.openai.com/v1",
            ]
        );
        let earlier = [("ANTHROPIC_BASE_URL", "A"), ("OPENAI_BASE_URL", "O")];
        assert_eq!(
            with("agent", &earlier, urls),
            ["/anthropic None A", "/openai None O"]
        );
    }

    #[test]
    fn tool_search_stays_as_it_would_have_been() {
        assert_eq!(with("claude", &[], set), ["ENABLE_TOOL_SEARCH=true"]);
        assert!(with("claude", &[("ENABLE_TOOL_SEARCH", "false")], set).is_empty());
        assert!(with("claude", &[("ANTHROPIC_BASE_URL", "A")], set).is_empty());
    }

    #[test]
    fn the_gateway_is_exempt_from_the_proxy() {
        let earlier = [("HTTPS_PROXY", "P"), ("NO_PROXY", "a,b")];
        assert_eq!(
            with("agent", &earlier, set)[1..],
            ["no_proxy=a,b,127.0.0.1", "NO_PROXY=a,b,127.0.0.1"]
        );
    }

    #[test]
    fn codex_is_told_by_an_argument_and_its_own_setting_becomes_the_upstream() {
        let arguments = |client: &Client| client.arguments("G");
        assert_eq!(
            with("bin/codex", &[], arguments),
            ["-c", "openai_base_url=\"G/openai\""]
        );
        assert!(with("codexes", &[], arguments).is_empty());

        let home = tempfile::tempdir().unwrap();
        let settings = "\u{feff}model = 'm'\r\nopenai_base_url = 'C'\r\n";
        std::fs::write(home.path().join("config.toml"), settings).unwrap();
        let variables = [("CODEX_HOME", home.path().to_str().unwrap())];
        assert_eq!(with("codex", &variables, urls)[2..], ["/openai None C"]);
    }
}
