//! The types that users see: aggregates of standard types, whose members start as their defaults.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::names::{Declared, Names};
use crate::generate::c::members::held_type;
use crate::generate::c::{doc, list, literal};
use crate::generate::code::Code;
use crate::model::{Body, Enum, Field, Message, Presence, Type, Value};

pub(super) fn write(code: &mut Code, names: &Names<'_>) {
    for (declared, named) in names.types.iter().zip(&names.model.types) {
        let words = named.doc.as_deref();
        match &named.body {
            Body::Record(fields) => record(code, names, declared, words, fields, None),
            Body::Enum(choices) if choices.has_data() => {
                variants(code, names, declared, words, choices);
            }
            Body::Enum(choices) => enumeration(code, declared, words, choices),
        }
    }
    for (declared, message) in names.messages.iter().zip(&names.model.messages) {
        let words = message.doc.as_deref();
        record(code, names, declared, words, &message.fields, Some(message));
    }
}

fn record(
    code: &mut Code,
    names: &Names<'_>,
    declared: &Declared,
    words: Option<&str>,
    fields: &[Field],
    message: Option<&Message>,
) {
    doc(code.blank(), words);
    code.open(format_args!("struct {} {{", declared.name));
    for (field, member) in fields.iter().zip(&declared.members) {
        let ty = held_type(field);
        let initial = match &field.presence {
            Presence::Default(default) => format!(" = {}", value(names, ty, &default.value)),
            _ => "{}".into(),
        };
        doc(code, field.doc.as_deref());
        bound_note(code, ty);
        code.line(format_args!("{} {member}{initial};", names.value_type(ty)));
    }
    if let Some(message) = message {
        message_members(code, &declared.name, message);
    }
    code.close("};");
    comparisons(code, &declared.name, &declared.members);
}

/// The standard types do not show their bounds, so a comment does.
fn bound_note(code: &mut Code, ty: &Type) {
    let (bound, unit) = match ty {
        Type::Nullable(inner) => return bound_note(code, inner),
        Type::Text(Some(bound)) | Type::Bytes(Some(bound)) => (bound, "bytes"),
        Type::List(_, Some(bound)) => (bound, "items"),
        Type::Map {
            entries: Some(bound),
            ..
        } => (bound, "entries"),
        _ => return,
    };
    code.line(format_args!("// At most {bound} {unit}."));
}

fn message_members(code: &mut Code, name: &str, message: &Message) {
    const TEXT: &str = "static constexpr std::string_view";
    code.blank().line(
        "// The code that frames carry, the hash that peers compare, and the author's version.",
    );
    code.line(format_args!(
        "{TEXT} schema_code = {};",
        literal::string(&message.code)
    ));
    code.line(format_args!(
        "{TEXT} schema_hash = {};",
        literal::string(&message.hash)
    ));
    code.line(format_args!(
        "static constexpr std::uint32_t schema_version = {}u;",
        message.version
    ));
    if let Some(len) = message.max_payload_len {
        code.line("// The most bytes that the payload takes.");
        code.line(format_args!(
            "static constexpr std::uint64_t max_payload_len = {len}u;"
        ));
    }
    code.blank().line("// Writes a canonical frame.");
    code.line("accp::Result<std::string> encode(const accp::Header &) const;");
    code.line("// The message on a route, for a Draft or an Adapter. It borrows the message.");
    code.line("accp::Typed typed(accp_intent, std::string_view) const;");
    code.line(
        "// Reads one whole frame. The message borrows nothing, and the header borrows the frame.",
    );
    code.line(format_args!(
        "static accp::Result<{name}> decode(std::string_view);"
    ));
    code.line(format_args!(
        "static accp::Result<{name}> decode(std::string_view, accp::FrameHeader &);"
    ));
}

fn comparisons(code: &mut Code, name: &str, members: &[String]) {
    let head = |code: &mut Code, operator: &str, left: &str, right: &str| {
        let parameters = [
            format!("const {name} &{left}"),
            format!("const {name} &{right}"),
        ];
        list(
            code.blank(),
            &format!("inline bool operator{operator}("),
            &parameters,
            ") {",
        );
        code.indent();
    };
    match members.is_empty() {
        true => head(code, "==", "", ""),
        false => head(code, "==", "left", "right"),
    }
    for member in members {
        code.line(format_args!(
            "if (left.{member} != right.{member}) return false;"
        ));
    }
    code.line("return true;").close("}");
    head(code, "!=", "left", "right");
    code.line("return !(left == right);").close("}");
}

fn variant_doc(code: &mut Code, choices: &Enum, index: usize) {
    doc(code, choices.variants[index].doc.as_deref());
    if choices.catch_all == Some(index) {
        code.line("// Also stands for every name that is not listed here.");
    }
}

fn enumeration(code: &mut Code, declared: &Declared, words: Option<&str>, choices: &Enum) {
    doc(code.blank(), words);
    code.open(format_args!("enum class {} {{", declared.name));
    for (index, enumerator) in declared.members.iter().enumerate() {
        variant_doc(code, choices, index);
        code.line(format_args!("{enumerator},"));
    }
    code.close("};");
}

/// A struct for each variant, so that two with the same data can be told apart.
fn variants(
    code: &mut Code,
    names: &Names<'_>,
    declared: &Declared,
    words: Option<&str>,
    choices: &Enum,
) {
    for (index, name) in declared.members.iter().enumerate() {
        variant_doc(code.blank(), choices, index);
        let Some(data) = &choices.variants[index].data else {
            code.line(format_args!("struct {name} {{}};"));
            comparisons(code, name, &[]);
            continue;
        };
        code.open(format_args!("struct {name} {{"));
        bound_note(code, data);
        code.line(format_args!("{} value{{}};", names.value_type(data)));
        code.close("};");
        comparisons(code, name, &["value".into()]);
    }
    doc(code.blank(), words);
    let head = format!("using {} = std::variant<", declared.name);
    list(code, &head, &declared.members, ">;");
}

/// An expression of exactly the type `ty`, so that no braces can be taken for another constructor's.
fn value(names: &Names<'_>, ty: &Type, given: &Value) -> String {
    let type_name = names.value_type(ty);
    let made_of = |parts: Vec<String>| format!("{type_name}{{{}}}", parts.join(", "));
    match (ty, given) {
        (Type::Nullable(_), Value::Null) => made_of(Vec::new()),
        (Type::Nullable(inner), _) => made_of([value(names, inner, given)].into()),
        (_, Value::Null) => made_of([string("~")].into()),
        (_, Value::Any(text)) => made_of([string(text)].into()),
        (_, Value::Bool(is_true)) => is_true.to_string(),
        (_, Value::Number(spelling)) => match literal::number(ty, spelling) {
            braced if braced.starts_with('{') => format!("{type_name}{braced}"),
            plain => made_of([plain].into()),
        },
        (_, Value::Text(text)) => string(text),
        (_, Value::Bytes(bytes)) => made_of(bytes.iter().map(u8::to_string).collect()),
        (_, Value::Timestamp { seconds, nanos }) => {
            format!("{type_name}{}", literal::timestamp(*seconds, *nanos))
        }
        (Type::List(item, _), Value::List(items)) => made_of(
            items
                .iter()
                .map(|given| value(names, item, given))
                .collect(),
        ),
        (Type::Map { value: held, .. }, Value::Map(entries)) => {
            let entry = |(key, given): &(String, Value)| {
                format!("{{{}, {}}}", string(key), value(names, held, given))
            };
            made_of(entries.iter().map(entry).collect())
        }
        (Type::Named(id), _) => match (&names.model[*id].body, given) {
            (Body::Record(fields), Value::Record(values)) => {
                let member = |(field, given): (&Field, &Option<Value>)| match given {
                    Some(given) => value(names, held_type(field), given),
                    None => format!("{}{{}}", names.value_type(held_type(field))),
                };
                made_of(fields.iter().zip(values).map(member).collect())
            }
            (Body::Enum(choices), Value::Variant(index, data)) => {
                let variant = &names.types[id.0].members[*index];
                if !choices.has_data() {
                    return format!("{type_name}::{variant}");
                }
                let data = choices.variants[*index].data.as_ref().zip(data.as_deref());
                let data = data.map_or(String::new(), |(ty, given)| value(names, ty, given));
                made_of([format!("{variant}{{{data}}}")].into())
            }
            _ => unreachable!("a default fits its type"),
        },
        _ => unreachable!("a default fits its type"),
    }
}

fn string(text: &str) -> String {
    match text.contains('\0') {
        true => format!("std::string({}, {})", literal::string(text), text.len()),
        false => format!("std::string({})", literal::string(text)),
    }
}
