//! The types and constants that a user of the package reads. [`item`] writes one.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::names::{Arm, Choice, Item, Member, Names, Schema, Shape, Struct};
use super::read;
use super::syntax::{Row, doc, literal, rows};
use crate::generate::code::Code;
use crate::model::{Field, Presence};

pub(super) fn item(code: &mut Code, item: &Item<'_>, names: &Names<'_>) {
    let name = &item.name;
    code.blank();
    match (item.doc, &item.shape) {
        (Some(text), _) => doc(code, name, text),
        (None, Shape::Struct(Struct { schema, .. })) => {
            let what = schema.as_ref().map_or("a record".into(), |schema| {
                format!("the payload of schema {}", schema.message.code)
            });
            code.line(format_args!("// {name} is {what}."));
        }
        (None, Shape::Choice(_)) => _ = code.line(format_args!("// {name} is an enum.")),
    }
    match &item.shape {
        Shape::Struct(structure) => declare_struct(code, name, structure, names),
        Shape::Choice(choice) => declare_choice(code, name, choice, names),
    }
}

fn declare_struct(code: &mut Code, name: &str, structure: &Struct<'_>, names: &Names<'_>) {
    let row = |member: &Member<'_>| Row {
        doc: member.field.doc.clone(),
        name: member.name.clone(),
        ty: names.spell(&member.field.ty),
        rest: json_tag(member.field),
    };
    code.open(format_args!("type {name} struct {{"));
    rows(code, &structure.members.iter().map(row).collect::<Vec<_>>());
    code.close("}");
    if let Some(schema) = &structure.schema {
        constants(code, name, schema);
    }
    if let Some(constructor) = &structure.constructor {
        code.blank()
            .line(format_args!(
                "// {constructor} returns a value whose fields are their defaults, or else zero."
            ))
            .open(format_args!("func {constructor}() *{name} {{"))
            .line(format_args!("v := new({name})"))
            .line("var r *typed.Reader");
        let members = structure.on_the_wire().into_iter().flatten().enumerate();
        for (index, member) in members.filter(|(_, member)| member.field.default_text().is_some()) {
            code.line(format_args!(
                "r = typed.FromDefault(recordOf{name}, {index})"
            ));
            read::value(
                code,
                &format!("v.{} = ", member.name),
                &member.field.ty,
                names,
            );
        }
        code.line("return v").close("}");
    }
}

/// The tag is for encoding/json alone, which takes only plain names.
fn json_tag(field: &Field) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    let name = &field.name;
    match field.presence {
        _ if name.is_empty() || name == "-" || !name.bytes().all(is_plain) => String::new(),
        Presence::Omitted => format!("`json:\"{name},omitzero\"`"),
        _ => format!("`json:\"{name}\"`"),
    }
}

fn constants(code: &mut Code, name: &str, schema: &Schema<'_>) {
    let message = schema.message;
    code.blank()
        .line(format_args!("// The schema of [{name}]."))
        .open("const (");
    let mut constant = |name: &str, meaning: &str, value: String| {
        code.line(format_args!("// {name} is {meaning}."))
            .line(format_args!("{name} = {value}"));
    };
    constant(&schema.code, "what frames carry", literal(&message.code));
    constant(
        &schema.hash,
        "how the handshake names this version",
        literal(&message.hash),
    );
    constant(
        &schema.version,
        "the author's version",
        format!("{}", message.version),
    );
    if let Some(most) = message.max_payload_len {
        constant(
            &schema.max_payload_len,
            "the most bytes that a payload takes",
            format!("{most}"),
        );
    }
    code.close(")");
}

fn declare_choice(code: &mut Code, name: &str, choice: &Choice<'_>, names: &Names<'_>) {
    let kind = &choice.kind;
    if choice.definition.has_data() {
        let row = |name: &str, ty: String, doc: String| Row {
            doc: Some(doc),
            name: name.into(),
            ty,
            rest: String::new(),
        };
        let meaning = "which value this is. Only that one's data is written.";
        let mut members = Vec::from([row("Kind", kind.clone(), meaning.into())]);
        for arm in &choice.arms {
            let meaning = format!("the data of [{}].", arm.constant);
            let data = arm.variant.data.as_ref();
            members.extend(data.map(|ty| row(&arm.member, names.spell(ty), meaning)));
        }
        code.open(format_args!("type {name} struct {{"));
        rows(code, &members);
        code.close("}").blank();
        code.line(format_args!("// {kind} names a value of [{name}]."));
    }
    code.line(format_args!("type {kind} string")).blank();

    let row = |arm: &Arm<'_>| Row {
        doc: arm.variant.doc.clone(),
        name: arm.constant.clone(),
        ty: kind.clone(),
        rest: format!("= {}", literal(&arm.variant.name)),
    };
    code.line(format_args!("// The values of [{name}]."));
    if let Some(place) = choice.definition.catch_all {
        let catch_all = &choice.arms[place].constant;
        code.line(format_args!("// Any other is read as [{catch_all}]."));
    }
    code.open("const (");
    rows(code, &choice.arms.iter().map(row).collect::<Vec<_>>());
    code.close(")");
}
