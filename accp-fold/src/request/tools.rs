//! The client's tools, and the place of ours among them: [`Tools::read`].

use accp_core::session::Tokenizer;

use super::block::BLOCK_TOKENS;
use crate::json::Json;
use crate::{Error, tool};

pub(crate) struct Tools {
    /// The recall tool's name, which no other tool has.
    pub(crate) recall_name: String,
    /// Whether the request has the recall tool already.
    pub(crate) has_recall: bool,
    pub(crate) has_others: bool,
    /// Whether the model would be able to call the recall tool in this request.
    pub(crate) may_recall: bool,
    /// Whether the client has tools that cannot stand beside a list: Chat's older `functions`, or
    /// those of a stored prompt.
    pub(crate) has_unlisted: bool,
}

impl Tools {
    pub(super) fn read(body: Json<'_, '_>, wanted_name: &str) -> Result<Self, Error> {
        if let Some(tools) = body.get("tools").filter(|tools| !tools.is_array()) {
            return Err(tools.refuse("`tools` must be an array"));
        }
        let is_ours =
            |tool: &Json<'_, '_>| tool.string_of("description").starts_with(tool::OPENING);
        let listed = holders(body).flat_map(|holder| holder.items_of("tools"));
        let with_namespaced = listed.flat_map(|tool| tool.items_of("tools").chain([tool]));
        let (ours, others): (Vec<_>, Vec<_>) = with_namespaced.map(definition).partition(is_ours);
        let recall_name = match ours.first() {
            Some(tool) => tool.string_of("name").into_owned(),
            None => free_name(wanted_name, &others),
        };
        Ok(Self {
            has_recall: !ours.is_empty(),
            has_others: !others.is_empty(),
            has_unlisted: body.has("functions") || (body.has("prompt") && !body.has("tools")),
            may_recall: allows(body.get("tool_choice"), &recall_name),
            recall_name,
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.has_recall && !self.has_others
    }
}

/// What may list tools from the first turn on: the body, and opening items of Responses, as in Codex.
fn holders<'t, 'a>(body: Json<'t, 'a>) -> impl Iterator<Item = Json<'t, 'a>> {
    let opening = body
        .items_of("input")
        .take_while(|item| item.has("role") && !item.says("role", "assistant"));
    std::iter::once(body).chain(opening.filter(|item| item.says("type", "additional_tools")))
}

/// The list that the recall tool joins: the one that has the client's own functions.
pub(crate) fn home_list<'t, 'a>(body: Json<'t, 'a>) -> Option<Json<'t, 'a>> {
    let list =
        holders(body).find_map(|holder| holder.get("tools").filter(|tools| tools.is_array()))?;
    let is_default_namespace =
        |tool: &Json<'_, '_>| tool.says("type", "namespace") && tool.says("name", "functions");
    let inner = list
        .items()
        .find(is_default_namespace)
        .and_then(|namespace| namespace.get("tools"));
    Some(inner.filter(|tools| tools.is_array()).unwrap_or(list))
}

pub(crate) fn tool_tokens(definition: &str, tokenizer: Tokenizer) -> usize {
    BLOCK_TOKENS + tokenizer.estimate(definition)
}

/// The object with a tool's name, which Chat wraps in another.
fn definition<'t, 'a>(tool: Json<'t, 'a>) -> Json<'t, 'a> {
    tool.get("function").or(tool.get("custom")).unwrap_or(tool)
}

fn free_name(wanted: &str, tools: &[Json<'_, '_>]) -> String {
    let taken: foldhash::HashSet<_> = tools.iter().map(|tool| tool.string_of("name")).collect();
    let mut name = wanted.to_owned();
    for number in 2.. {
        if !taken.contains(&*name) {
            break;
        }
        name = format!("{wanted}_{number}");
    }
    name
}

fn allows(choice: Option<Json<'_, '_>>, name: &str) -> bool {
    let Some(choice) = choice else { return true };
    match &*choice.string().unwrap_or_else(|| choice.string_of("type")) {
        "auto" | "any" | "required" => true,
        "allowed_tools" => {
            let mut allowed = choice
                .get("allowed_tools")
                .unwrap_or(choice)
                .items_of("tools");
            allowed.any(|tool| definition(tool).says("name", name))
        }
        _ => definition(choice).says("name", name),
    }
}
