//! The [`methods`] that read a value. Each type has one function, which serves text and decoded values alike.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::names::{Choice, Item, Names, Shape, Struct, has_nil};
use super::syntax::{arm, bound, literal};
use super::write::{key, wide};
use crate::generate::code::Code;
use crate::model::{Field, Presence, Type};

pub(super) fn methods(code: &mut Code, item: &Item<'_>, names: &Names<'_>) {
    let name = &item.name;
    code.blank()
        .line("// UnmarshalACCP implements [accp.Generated].")
        .open(format_args!(
            "func (v *{name}) UnmarshalACCP(value accp.Value) error {{"
        ))
        .line("r := typed.FromValue(value)")
        .line(format_args!("return typed.Store(&r, v, read{name}(&r))"))
        .close("}");
    match &item.shape {
        Shape::Struct(structure) => {
            if structure.schema.is_some() {
                payload_methods(code, name);
            }
            description(code, name, structure);
            read_struct(code, name, structure, names);
        }
        Shape::Choice(choice) => read_choice(code, name, choice, names),
    }
}

fn payload_methods(code: &mut Code, name: &str) {
    code.blank()
        .line("// ScanACCP implements [accp.GeneratedPayload].")
        .open(format_args!(
            "func (v *{name}) ScanACCP(text []byte, isPayload bool) bool {{"
        ))
        .line("r := typed.FromText(text, isPayload)")
        .line(format_args!(
            "return typed.Store(&r, v, read{name}(&r)) == nil"
        ))
        .close("}");
    code.blank()
        .line("// SchemaACCP implements [accp.GeneratedPayload].")
        .open(format_args!("func (*{name}) SchemaACCP() *accp.Schema {{"))
        .line(format_args!("return recordOf{name}.Schema()"))
        .close("}");
}

fn description(code: &mut Code, name: &str, structure: &Struct<'_>) {
    let entries = structure.on_the_wire();
    let call = match (&structure.schema, entries.iter().position(Option::is_none)) {
        (Some(schema), Some(place)) => format!("NewSchema({}, {place}, ", schema.code),
        _ => "NewRecord(".into(),
    };
    let head = format!("var recordOf{name} = typed.{call}[]typed.Field{{");
    if structure.members.is_empty() {
        code.blank().line(head + "})");
        return;
    }
    code.blank().open(head);
    for member in entries.into_iter().flatten() {
        code.line(format_args!("{{{}}},", describe(member.field)));
    }
    code.close("})");
}

fn describe(field: &Field) -> String {
    let own_key = Some(field.spelled_key.as_str()).filter(|spelled| *spelled != key(&field.name));
    let texts = [
        ("Name", Some(field.name.as_str())),
        ("Key", own_key),
        ("Abbrev", field.abbrev.as_deref()),
        ("Default", field.default_text()),
    ];
    let mut settings: Vec<String> = (texts.into_iter())
        .filter_map(|(setting, text)| Some(format!("{setting}: {}", literal(text?))))
        .collect();
    if matches!(field.presence, Presence::Nullable | Presence::Omitted) {
        settings.push("IsOptional: true".into());
    }
    settings.join(", ")
}

fn begin_function(code: &mut Code, name: &str) {
    code.blank().open(format_args!(
        "func read{name}(r *typed.Reader) (v {name}) {{"
    ));
}

fn read_struct(code: &mut Code, name: &str, structure: &Struct<'_>, names: &Names<'_>) {
    begin_function(code, name);
    code.line("var fields typed.Fields")
        .line(format_args!("r.Fields(&fields, recordOf{name})"))
        .open("for r.Next(&fields) {")
        .line("switch fields.Index {");
    for (index, member) in structure.on_the_wire().into_iter().flatten().enumerate() {
        let lead = format!("v.{} = ", member.name);
        let field = member.field;
        arm(code, &format!("case {index}"), |code| {
            match (&field.presence, &field.ty) {
                (Presence::Omitted, Type::Any) => _ = code.line(lead + "r.AnyOrNull()"),
                (_, ty) => value(code, &lead, ty, names),
            }
        });
    }
    code.line("}").close("}").line("return v").close("}");
}

fn read_choice(code: &mut Code, name: &str, choice: &Choice<'_>, names: &Names<'_>) {
    let kind = if choice.definition.has_data() {
        "v.Kind"
    } else {
        "v"
    };
    begin_function(code, name);
    code.line("switch variant := r.Variant(); variant.Name {");
    for case in &choice.arms {
        arm(
            code,
            &format!("case {}", literal(&case.variant.name)),
            |code| {
                code.line(format_args!("{kind} = {}", case.constant));
                match &case.variant.data {
                    None => _ = code.line("r.Plain(variant)"),
                    Some(data) => {
                        let call = format!("v.{} = typed.Data(r, variant", case.member);
                        holder(code, &call, data, names);
                    }
                }
            },
        );
    }
    arm(code, "default", |code| {
        match choice.definition.catch_all {
            Some(place) => code
                .line(format_args!("{kind} = {}", choice.arms[place].constant))
                .line("r.CatchAll(variant)"),
            None => code.line("r.Unknown(variant)"),
        };
    });
    code.line("}").line("return v").close("}");
}

/// The expression that reads a value from `r`, after `lead`.
pub(super) fn value(code: &mut Code, lead: &str, ty: &Type, names: &Names<'_>) {
    let expression = match ty {
        Type::Any => "r.Any()".into(),
        Type::Bool => "r.Bool()".into(),
        Type::Integer { bits: 128, .. } | Type::Decimal => format!("r.Wide({})", wide(ty)),
        Type::Integer { is_signed, bits } => {
            let call = format!("r.{}({bits})", if *is_signed { "Int" } else { "Uint" });
            match bits {
                64 => call,
                _ => format!("{}({call})", names.spell(ty)),
            }
        }
        Type::F32 => "r.Float32()".into(),
        Type::F64 => "r.Float64()".into(),
        Type::Timestamp => "r.Timestamp()".into(),
        Type::Text(most) => format!("r.Text({})", bound(*most)),
        Type::Bytes(most) => format!("r.Bytes({})", bound(*most)),
        Type::Named(_) => format!("read{}(r)", names.spell(ty)),
        Type::Nullable(inner) => {
            let function = if has_nil(inner) { "OrNil" } else { "Pointer" };
            return holder(code, &format!("{lead}typed.{function}(r"), inner, names);
        }
        Type::List(item, most) => {
            let call = format!("{lead}typed.List(r, {}", bound(*most));
            return holder(code, &call, item, names);
        }
        Type::Map {
            key,
            value: item,
            entries,
        } => {
            let call = format!("{lead}typed.Map(r, {}, {}", bound(*key), bound(*entries));
            return holder(code, &call, item, names);
        }
    };
    code.line(format_args!("{lead}{expression}"));
}

/// `call` lacks its last argument, the function that reads what the value holds.
fn holder(code: &mut Code, call: &str, inner: &Type, names: &Names<'_>) {
    code.open(format_args!("{call}, func() {} {{", names.spell(inner)));
    value(code, "return ", inner, names);
    code.close("})");
}
