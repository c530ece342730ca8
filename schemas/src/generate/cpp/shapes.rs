//! A shape for each generated type. `include/accp/structs.hpp` says what a shape is.

use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use super::names::{Declared, Names};
use crate::generate::c::members::{self, Member, held_type};
use crate::generate::c::{list, literal};
use crate::generate::code::Code;
use crate::model::{Body, Bound, Enum, Field, Type};

pub(super) fn write(code: &mut Code, names: &Names<'_>) {
    for (declared, named) in names.types.iter().zip(&names.model.types) {
        match &named.body {
            Body::Record(fields) => {
                record(code, names, declared, fields, &members::of_record(fields))
            }
            Body::Enum(choices) => enumeration(code, names, declared, choices),
        }
        code.close("};");
    }
    for (declared, message) in names.messages.iter().zip(&names.model.messages) {
        record(
            code,
            names,
            declared,
            &message.fields,
            &members::of_payload(message),
        );
        let parts = [
            "Value::schema_code".into(),
            "&type".into(),
            format!("{}", message.needs_code),
        ];
        list(
            code.blank(),
            "static constexpr auto schema = accp::shape::schema(",
            &parts,
            ");",
        );
        code.close("};");
    }
}

/// The shape of any type.
fn shape(names: &Names<'_>, ty: &Type) -> String {
    let most = |bound: Bound| bound.map_or("SIZE_MAX".into(), |bound| format!("{bound}"));
    let own = match ty {
        Type::Any => "AnyValue".into(),
        Type::Bool => "Bool".into(),
        Type::Integer { .. } | Type::F32 | Type::F64 | Type::Decimal | Type::Timestamp => {
            format!("Plain<{}>", names.value_type(ty))
        }
        Type::Text(bound) => format!("Text<{}>", most(*bound)),
        Type::Bytes(bound) => format!("Bytes<{}>", most(*bound)),
        Type::Nullable(inner) => format!("Optional<{}>", shape(names, inner)),
        Type::List(item, bound) => format!("List<{}, {}>", shape(names, item), most(*bound)),
        Type::Map {
            key,
            value,
            entries,
        } => {
            format!(
                "Map<{}, {}, {}>",
                most(*key),
                shape(names, value),
                most(*entries)
            )
        }
        Type::Named(id) => return format!("{}Shape", names.types[id.0].name),
    };
    format!("accp::shape::{own}")
}

/// Writes the array `members`. `place` gives the descriptor and the offset of one that holds a value.
fn member_array(code: &mut Code, members: &[Member<'_>], place: impl Fn(usize) -> [String; 2]) {
    code.blank()
        .open("static constexpr accp_member members[] = {");
    for member in members {
        let texts = [member.name, &member.spelled, member.default.unwrap_or("")];
        let mut parts = Vec::from(texts.map(literal::view));
        parts.extend(member.index.map_or(["nullptr".into(), "0".into()], &place));
        parts.push(member.flags().unwrap_or("0".into()));
        list(code, "accp::shape::member(", &parts, "),");
    }
    code.close("};");
}

/// Leaves the shape's struct open.
fn record(
    code: &mut Code,
    names: &Names<'_>,
    declared: &Declared,
    fields: &[Field],
    members: &[Member<'_>],
) {
    let Declared {
        name,
        members: held,
    } = declared;
    code.blank().open(format_args!("struct {name}Shape {{"));
    code.line(format_args!("using Value = ::{}::{name};", names.namespace));
    for (index, field) in fields.iter().enumerate() {
        code.line(format_args!(
            "using Field{index} = {};",
            shape(names, held_type(field))
        ));
    }
    code.blank().open("struct View {");
    for (index, member) in held.iter().enumerate() {
        code.line(format_args!("Field{index}::View {member};"));
    }
    code.close("};");
    member_array(code, members, |index| {
        [
            format!("&Field{index}::type"),
            format!("offsetof(View, {})", held[index]),
        ]
    });
    code.line("static constexpr accp_type type = accp::shape::record(sizeof(View), members);");
    code.blank();
    if held.is_empty() {
        code.line("static void lend(const Value &, View &, accp::shape::Arena &) {}");
        code.line("static void own(const View &, Value &) {}");
        return;
    }
    code.open("static void lend(const Value &value, View &view, accp::shape::Arena &arena) {");
    for (index, member) in held.iter().enumerate() {
        code.line(format_args!(
            "Field{index}::lend(value.{member}, view.{member}, arena);"
        ));
    }
    code.close("}").blank();
    code.open("static void own(const View &view, Value &value) {");
    for (index, member) in held.iter().enumerate() {
        code.line(format_args!(
            "Field{index}::own(view.{member}, value.{member});"
        ));
    }
    code.close("}");
}

/// Leaves the shape's struct open.
fn enumeration(code: &mut Code, names: &Names<'_>, declared: &Declared, choices: &Enum) {
    let name = &declared.name;
    let data: Vec<String> = (choices.variants.iter())
        .map(|variant| {
            variant
                .data
                .as_ref()
                .map_or("accp::shape::NoData".into(), |ty| shape(names, ty))
        })
        .collect();
    let mut arguments = vec![format!("::{}::{name}", names.namespace)];
    let base = match choices.has_data() {
        true => {
            arguments.extend(data.iter().cloned());
            "Variants"
        }
        false => "Enumerators",
    };
    list(
        code.blank(),
        &format!("struct {name}Shape : accp::shape::{base}<"),
        &arguments,
        "> {",
    );
    code.indent();
    member_array(code, &members::of_enum(choices), |index| {
        [
            format!("&{}::type", data[index]),
            "offsetof(View, data)".into(),
        ]
    });
    code.line("static constexpr accp_type type = accp::shape::enumeration(sizeof(View), members);");
}
