//! A session's status, context and audit log, as text or as JSON.

use std::io::Write;

use accp_core::session::controls_escaped;
use accp_host::session::{Session, Status, StoredValue, system_time};
use serde::Serialize;
use serde_json::{Value, json};

use super::Output;

pub(super) fn status(session: &mut Session, as_json: bool, out: &mut Output) -> anyhow::Result<()> {
    let (status, values): (Status, Vec<StoredValue>) = (session.status()?, session.values()?);
    let pinned = session.pins()?;
    let counts = [
        ("messages", status.messages),
        (
            "hot_messages",
            status.messages - status.checkpointed_messages,
        ),
        ("hot_tokens", status.hot_tokens),
        ("pins", pinned.len() as u64),
        ("checkpoints", status.checkpoints),
        ("rollups", status.blocks - status.checkpoints),
        ("audit_entries", status.audit_entries - status.audit_dropped),
    ];
    let reference =
        |value: &StoredValue| -> String { format!("${}.{}", value.tier.name(), value.name) };
    if as_json {
        let describe = |value: &StoredValue| -> Value {
            json!({"reference": reference(value), "bytes": value.len, "expires_at": value.expires_at})
        };
        let mut all: Value = counts.into_iter().collect();
        all["values"] = values.iter().map(describe).collect();
        all["pinned_messages"] = pinned.into();
        return Ok(writeln!(out, "{all}")?);
    }
    for (name, count) in counts.into_iter().chain([("values", values.len() as u64)]) {
        writeln!(out, "{:16} {count}", name.replace('_', " "))?;
        if name == "pins" {
            pinned
                .iter()
                .try_for_each(|number| writeln!(out, "  message {number}"))?;
        }
    }
    for value in &values {
        let life = match value.expires_at.map(|at| at.checked_sub(system_time())) {
            Some(Some(seconds)) => format!(", expires in {seconds} s"),
            Some(None) => ", expired".into(),
            None => String::new(),
        };
        writeln!(out, "  {} ({} bytes{life})", reference(value), value.len)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct ChatMessage<'a> {
    role: &'a str,
    content: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    call_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_name: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_error: bool,
}

pub(super) fn context(
    session: &mut Session,
    as_json: bool,
    out: &mut Output,
) -> anyhow::Result<()> {
    if !as_json {
        return Ok(out.write_all(session.context()?.as_bytes())?);
    }
    let entries = session.context_messages()?;
    let messages: Vec<ChatMessage<'_>> = (entries.iter())
        .map(|entry| ChatMessage {
            role: entry.role.name(),
            content: &entry.content,
            call_id: entry.call_id.as_deref(),
            tool_name: entry.tool_name.as_deref(),
            is_error: entry.is_error,
        })
        .collect();
    Ok(writeln!(
        out,
        "{}",
        controls_escaped(&serde_json::to_string(&messages)?)
    )?)
}

pub(super) fn audit(session: &mut Session, as_json: bool, out: &mut Output) -> anyhow::Result<()> {
    let status = session.status()?;
    for number in status.audit_dropped + 1..=status.audit_entries {
        session
            .read_audit_entry(number, |entry| match as_json {
                true => writeln!(out, "{}", controls_escaped(&entry.json().to_string())),
                false => writeln!(out, "{entry}"),
            })?
            .transpose()?;
    }
    Ok(())
}
