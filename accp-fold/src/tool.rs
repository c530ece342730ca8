//! The recall tool, as a model is told of it.

use crate::Format;
use crate::json::quoted;

/// By these words a client's tool is known for ours, so they never change.
pub(crate) const OPENING: &str = "Fetches what was folded out of this conversation";

/// Every request pays for this text, so it is short.
const DESCRIPTION_AFTER_OPENING: &str = ", exactly: give a $cold reference, or a query to search it all. \
    Use it rather than guess. JSON results may be compact: ~ is null, text is bare unless quoted, \
    and [{a,b}|1,2|3,] is a table with an absent key.";

const PARAMETERS: &str = concat!(
    r#"{"type":"object","properties":{"reference":{"type":"string"},"query":{"type":"string"},"#,
    r#""path":{"type":"string"},"start":{"type":"integer"},"count":{"type":"integer"}}}"#
);

/// The recall tool's definition, as JSON for a request's `tools`.
///
/// [`fold`](crate::fold) adds it by itself. This is for a framework that must know each tool that
/// it runs: where a request already has this definition, `fold` uses it.
pub fn recall_tool(format: Format, name: &str) -> String {
    let name = quoted(name);
    let named = format!(r#""name":{name},"description":"{OPENING}{DESCRIPTION_AFTER_OPENING}""#);
    match format {
        Format::Chat => {
            format!(r#"{{"type":"function","function":{{{named},"parameters":{PARAMETERS}}}}}"#)
        }
        // Without `strict`, the server would make every argument required.
        Format::Responses => {
            format!(r#"{{"type":"function",{named},"parameters":{PARAMETERS},"strict":false}}"#)
        }
        Format::Anthropic => format!(r#"{{{named},"input_schema":{PARAMETERS}}}"#),
    }
}
