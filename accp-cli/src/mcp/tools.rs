//! What the server has said of its tools, noted in [`Tools`] as it lists them.

use std::collections::BTreeMap;

use super::json::Object;

/// For each tool's name, whether it serves an app.
#[derive(Default)]
pub(super) struct Tools(BTreeMap<String, bool>);

impl Tools {
    pub(super) fn note(&mut self, tool: &Object<'_>) {
        if let Some(name) = tool.get("name") {
            self.0.insert(name, serves_app(tool));
        }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether an app may read this tool's results. `None` stands for any tool.
    pub(super) fn may_serve_app(&self, name: Option<&str>) -> bool {
        match name {
            Some(name) => self.0.get(name) == Some(&true),
            None => self.0.values().any(|&serves_app| serves_app),
        }
    }
}

/// Whether a tool's definition, or a result, is marked as one for an app's user interface.
///
/// Such an app parses the result, and its `structuredContent` is not meant for the model.
pub(super) fn serves_app(marked: &Object<'_>) -> bool {
    let meta: Object<'_> = marked.get("_meta").unwrap_or_default();
    let ui: Object<'_> = meta.get("ui").unwrap_or_default();
    let callers: Vec<String> = ui.get("visibility").unwrap_or_default();
    ui.member("resourceUri").is_some()
        || callers.iter().any(|caller| caller == "app")
        // The earlier spelling of MCP Apps, and those of OpenAI's Apps SDK.
        || meta.member("ui/resourceUri").is_some()
        || meta.member("openai/outputTemplate").is_some()
        || meta.get("openai/widgetAccessible") == Some(true)
}
