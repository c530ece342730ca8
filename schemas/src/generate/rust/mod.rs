//! Rust structs and enums that carry the derive. [`source`] is one module, as rustfmt would write it.

mod names;
mod types;

use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use super::code::{Code, WIDTH};
use super::names::Case;
use super::{GenerateError, NOTICE, OutputFile, file_stem};
use crate::model::{Body, Enum, Field, Message, Model, Presence};
use names::{claim, scope};
use types::{ALLOC, RustTypes, needs_heap};

const INDENT: &str = "    ";
/// The most columns that rustfmt leaves on one line between an attribute's parentheses.
const ATTRIBUTE_WIDTH: usize = 70;

/// One file, to be a module or to be included.
pub fn generate(model: &Model) -> Result<Vec<OutputFile>, GenerateError> {
    Ok(vec![OutputFile {
        name: format!("{}.rs", file_stem(model)),
        text: source(model),
    }])
}

/// The model's types, and a `REGISTRY` that holds its schemas.
pub fn source(model: &Model) -> String {
    let types = RustTypes::new(model);
    let mut code = Code::new(INDENT);
    code.comment("// ", NOTICE).blank();
    // A crate without a heap must not name `alloc`.
    if needs_heap(model) {
        code.line(format_args!("extern crate alloc as {ALLOC};"));
    }
    for (named, name) in model.types.iter().zip(&types.named) {
        let item = match &named.body {
            Body::Record(fields) => structure(name, fields, true, &types),
            Body::Enum(choice) => enumeration(name, choice, &types),
        };
        item.write(code.blank(), named.doc.as_deref());
    }
    for (message, name) in model.messages.iter().zip(&types.messages) {
        // The derive knows the defaults of a built-in code, and takes no others.
        let mut item = structure(name, &message.fields, !message.is_builtin, &types);
        item.attributes.extend(schema_attributes(message));
        item.write(code.blank(), message.doc.as_deref());
    }
    code.blank()
        .line("/// The built-in schemas, and every schema of this module.")
        .line("#[allow(dead_code, unreachable_pub)]")
        .line("#[rustfmt::skip]")
        .open("pub const REGISTRY: ::accp_core::Registry<'static> = ::accp_core::Registry::from_packed(")
        .line(format_args!("{},", literal(&model.registry())))
        .close(");");
    code.finish()
}

/// A struct or an enum.
struct Item {
    traits: &'static str,
    attributes: Vec<String>,
    head: String,
    members: Vec<Member>,
}

/// A field or a variant.
struct Member {
    doc: Option<String>,
    attributes: Vec<String>,
    declaration: String,
}

fn structure(name: &str, fields: &[Field], has_own_defaults: bool, types: &RustTypes) -> Item {
    let mut scope = scope();
    let member = |field: &Field| {
        let name = claim(&mut scope, &field.name, Case::Snake);
        let mut settings = Vec::from_iter(renaming(&name, &field.name));
        settings.extend(field.abbrev.iter().map(|short| setting("abbrev", short)));
        match &field.presence {
            Presence::Default(default) if has_own_defaults => {
                settings.push(setting("default_accp", &default.text));
            }
            Presence::Omitted => settings.push("omit_none".into()),
            _ => {}
        }
        Member {
            doc: field.doc.clone(),
            attributes: attributes(&settings),
            declaration: format!("pub {name}: {},", types.of_field(field)),
        }
    };
    Item {
        traits: "Clone, Debug, PartialEq",
        attributes: Vec::new(),
        head: format!("pub struct {name}"),
        members: fields.iter().map(member).collect(),
    }
}

fn enumeration(name: &str, choice: &Enum, types: &RustTypes) -> Item {
    let mut scope = scope();
    let mut members = Vec::new();
    for (place, variant) in choice.variants.iter().enumerate() {
        let name = claim(&mut scope, &variant.name, Case::UpperCamel);
        let mut settings = Vec::from_iter(renaming(&name, &variant.name));
        settings.extend((choice.catch_all == Some(place)).then(|| "catch_all".into()));
        members.push(Member {
            doc: variant.doc.clone(),
            attributes: attributes(&settings),
            declaration: match &variant.data {
                Some(data) => format!("{name}({}),", types.of(data)),
                None => format!("{name},"),
            },
        });
    }
    Item {
        traits: match choice.has_data() {
            true => "Clone, Debug, PartialEq",
            false => "Clone, Copy, Debug, PartialEq, Eq, Hash",
        },
        attributes: Vec::new(),
        head: format!("pub enum {name}"),
        members,
    }
}

fn schema_attributes(message: &Message) -> Vec<String> {
    attributes(&[
        setting("code", &message.code),
        setting("name", &message.name),
        format!("version = {}", message.version),
        setting("profile", &message.profile),
    ])
}

fn renaming(identifier: &str, key: &str) -> Option<String> {
    // The compiler normalises an identifier that is not ASCII, and a key must stay as it is.
    (identifier != key || !key.is_ascii()).then(|| setting("rename", key))
}

fn setting(key: &str, text: &str) -> String {
    format!("{key} = {}", literal(text))
}

/// In ASCII, so that its length is its width.
fn literal(text: &str) -> String {
    format!("\"{}\"", text.escape_default()).replace("\\'", "'")
}

/// The settings in one attribute, or in one each where rustfmt would break the line.
fn attributes(settings: &[String]) -> Vec<String> {
    let attribute = |inside: &String| format!("#[accp({inside})]");
    let joined = settings.join(", ");
    match joined.len() {
        1..=ATTRIBUTE_WIDTH => vec![attribute(&joined)],
        _ => settings.iter().map(attribute).collect(),
    }
}

impl Item {
    fn write(&self, code: &mut Code, doc: Option<&str>) {
        write_doc(code, doc);
        let traits = self.traits;
        code.line(format_args!("#[derive({traits}, ::accp_core::AccpSchema)]"));
        for attribute in &self.attributes {
            code.line(attribute);
        }
        // The schema chooses the names, the sizes and how deep the types nest.
        code.line("#[allow(dead_code, missing_docs, nonstandard_style, unreachable_pub)]")
            .line("#[allow(clippy::style, clippy::complexity, clippy::perf)]");
        if self.has_long_line() {
            code.line("#[rustfmt::skip]");
        }
        if self.members.is_empty() {
            code.line(format_args!("{} {{}}", self.head));
            return;
        }
        code.open(format_args!("{} {{", self.head));
        for member in &self.members {
            write_doc(code, member.doc.as_deref());
            for line in member.lines() {
                code.line(line);
            }
        }
        code.close("}");
    }

    /// Whether rustfmt might break a line. It keeps a few columns spare.
    fn has_long_line(&self) -> bool {
        let lines = self.members.iter().flat_map(Member::lines);
        let mut lines = lines.chain(&self.attributes).chain([&self.head]);
        lines.any(|line| line.len() + 2 * INDENT.len() > WIDTH)
    }
}

impl Member {
    fn lines(&self) -> impl Iterator<Item = &String> {
        self.attributes.iter().chain([&self.declaration])
    }
}

/// Escapes Markdown's marks, so that a file's words never become a link, HTML or a doc test.
fn write_doc(code: &mut Code, doc: Option<&str>) {
    let mut text = String::new();
    for character in doc.unwrap_or_default().chars() {
        text.extend(matches!(character, '\\' | '`' | '~' | '[' | ']' | '<' | '*').then_some('\\'));
        text.push(character);
    }
    code.comment("/// ", &text);
}
