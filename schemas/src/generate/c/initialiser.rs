//! The `_INIT` macro of a struct, which gives each field its default and leaves the others zero.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::layout::{Declared, Held, Layout};
use super::literal;
use crate::generate::code::Code;
use crate::model::{Body, Field, Model, Presence, Type, Value};

pub(super) fn write_macro(
    code: &mut Code,
    layout: &Layout<'_>,
    declared: &Declared<'_>,
    fields: &[Field],
) {
    let mut parts = Vec::new();
    for (field, slot) in fields.iter().zip(declared.slots.iter().flatten()) {
        let initial = match (&field.presence, &field.ty) {
            (Presence::Default(default), _) => value(layout, &slot.held, &default.value),
            (_, Type::Named(id)) if has_default(layout.model, field) => {
                format!("{}_INIT", layout.types[id.0].upper())
            }
            _ => continue,
        };
        parts.push(format!(".{} = {initial}", slot.name));
    }
    let name = format!("{}_INIT", declared.upper());
    code.line("// An initialiser with the schema's defaults.");
    if parts.is_empty() {
        code.line(format_args!("#define {name} {{0}}"));
        return;
    }
    code.open(format_args!("#define {name} {{ \\"));
    for part in parts {
        code.line(format_args!("{part}, \\"));
    }
    code.close("}");
}

/// Whether the field has a default, or is a record with one somewhere inside.
fn has_default(model: &Model, field: &Field) -> bool {
    match (&field.presence, &field.ty) {
        (Presence::Default(_), _) => true,
        (_, Type::Named(id)) => match &model[*id].body {
            Body::Record(fields) => fields.iter().any(|field| has_default(model, field)),
            Body::Enum(_) => false,
        },
        _ => false,
    }
}

/// What stands before the items that a list points at. C99 cannot add `const` to a pointer to arrays.
pub(super) fn qualifier(container: &Held<'_>) -> &'static str {
    match container.ty {
        Type::List(item, _) if matches!(**item, Type::Text(Some(_))) => "",
        _ => "const ",
    }
}

fn value(layout: &Layout<'_>, held: &Held<'_>, given: &Value) -> String {
    match (held.ty, given) {
        (Type::Nullable(_), Value::Null) => "{.has_value = false}".into(),
        (Type::Nullable(_), _) => {
            let inner = value(layout, held.inner(), given);
            format!("{{.has_value = true, .value = {inner}}}")
        }
        (_, Value::Null) => literal::view("~"),
        (_, Value::Bool(is_true)) => is_true.to_string(),
        (number_type, Value::Number(spelling)) => literal::number(number_type, spelling),
        (Type::Text(Some(_)), Value::Text(text)) => literal::string(text),
        (_, Value::Text(text) | Value::Any(text)) => literal::view(text),
        (_, Value::Timestamp { seconds, nanos }) => literal::timestamp(*seconds, *nanos),
        (bytes_type, Value::Bytes(bytes)) => {
            let cast = if *bytes_type == Type::Bytes(None) {
                "(const uint8_t *)"
            } else {
                ""
            };
            let data = match bytes_type {
                Type::Bytes(Some(_)) if !bytes.is_empty() => {
                    braced(bytes.iter().map(u8::to_string))
                }
                _ => literal::string(bytes),
            };
            format!("{{.len = {}, .data = {cast}{data}}}", bytes.len())
        }
        (_, Value::List(items)) => {
            let items = items.iter().map(|item| value(layout, held.inner(), item));
            container(layout, held, items.collect())
        }
        (Type::Map { key, .. }, Value::Map(entries)) => {
            let key_type = Type::Text(*key);
            let entry = |(key, given): &(String, Value)| {
                let key = value(layout, &Held::leaf(&key_type), &Value::Text(key.clone()));
                braced([key, value(layout, held.inner(), given)])
            };
            container(layout, held, entries.iter().map(entry).collect())
        }
        (Type::Named(id), Value::Record(values)) => {
            let slots = layout.types[id.0].slots.iter().flatten();
            braced(slots.zip(values).map(|(slot, given)| {
                let initial = match (given, slot.held.ty) {
                    (Some(given), _) => value(layout, &slot.held, given),
                    (None, Type::Any) => literal::view(""),
                    (None, _) => value(layout, &slot.held, &Value::Null),
                };
                format!(".{} = {initial}", slot.name)
            }))
        }
        (Type::Named(id), Value::Variant(index, data)) => {
            variant(layout, &layout.types[id.0], *index, data.as_deref())
        }
        _ => unreachable!("a default fits its type"),
    }
}

fn variant(
    layout: &Layout<'_>,
    declared: &Declared<'_>,
    index: usize,
    data: Option<&Value>,
) -> String {
    let constant = &declared.constants[index];
    match data {
        Some(data) => {
            let slot = declared.slot(index);
            let data = value(layout, &slot.held, data);
            format!("{{.kind = {constant}, .as = {{.{} = {data}}}}}", slot.name)
        }
        None if declared.slots.iter().any(Option::is_some) => format!("{{.kind = {constant}}}"),
        None => constant.clone(),
    }
}

fn container(layout: &Layout<'_>, held: &Held<'_>, items: Vec<String>) -> String {
    let count = items.len();
    let cast = match held.ty {
        _ if count == 0 => return "{.count = 0}".into(),
        Type::List(_, None) | Type::Map { entries: None, .. } => {
            format!("({}{}[])", qualifier(held), layout.item_name(held))
        }
        _ => String::new(),
    };
    format!("{{.count = {count}, .items = {cast}{}}}", braced(items))
}

fn braced(items: impl IntoIterator<Item = String>) -> String {
    format!("{{{}}}", Vec::from_iter(items).join(", "))
}
