//! The [`methods`] that append a value's canonical text.

use std::format;
use std::string::String;

use super::names::{Choice, Item, Member, Names, Shape, Struct, has_nil};
use super::syntax::{arm, bound, literal};
use crate::generate::code::Code;
use crate::model::{Field, Presence, Type, Value};
use crate::{escape, spelling};

pub(super) fn methods(code: &mut Code, item: &Item<'_>, names: &Names<'_>) {
    let name = &item.name;
    let mut writer = Writer { code, names };
    match &item.shape {
        Shape::Struct(structure) => {
            writer.map(name, structure);
            writer.payload(name, structure);
        }
        Shape::Choice(choice) => writer.choice(name, choice),
    }
}

struct Writer<'w> {
    code: &'w mut Code,
    names: &'w Names<'w>,
}

/// What follows a value that has been appended.
#[derive(Clone, Copy)]
enum Then<'n> {
    /// More statements. An error gains this step in its path.
    GoOn(&'n str),
    /// The end of a function.
    Return,
}

impl Writer<'_> {
    fn begin(&mut self, receiver: &str, method: &str, interface: &str) {
        self.code
            .blank()
            .line(format_args!("// {method} implements [accp.{interface}]."))
            .open(format_args!(
                "func (v {receiver}) {method}(out []byte) (_ []byte, err error) {{"
            ));
    }

    fn end_fields(&mut self) {
        self.code
            .line("return typed.Enclose(out, start, '{', '}'), nil")
            .close("}");
    }

    fn map(&mut self, name: &str, structure: &Struct<'_>) {
        self.begin(&format!("*{name}"), "AppendACCP", "Generated");
        self.code.line("start := len(out)");
        for member in structure.by_name() {
            self.field(&format!(",{}:", key(&member.field.name)), member);
        }
        self.end_fields();
    }

    fn payload(&mut self, name: &str, structure: &Struct<'_>) {
        let Some(schema) = &structure.schema else {
            return;
        };
        self.begin(&format!("*{name}"), "AppendPayloadACCP", "GeneratedPayload");
        self.code.line("start := len(out)");
        let mut assign = ":=";
        for entry in structure.on_the_wire() {
            let Some(member) = entry else {
                self.text(&format!("|schema:{}", schema.message.code));
                continue;
            };
            let key = format!("|{}:", member.field.spelled_key);
            if let Some(default) = self.comparable_default(member.field) {
                self.code
                    .open(format_args!("if v.{} != {default} {{", member.name));
                self.field(&key, member);
                self.code.close("}");
            } else if let Some(default) = member.field.default_text() {
                self.code.line(format_args!("field {assign} len(out)"));
                assign = "=";
                self.field(&key, member);
                let whole = literal(&format!("{key}{default}"));
                self.code
                    .line(format_args!("out = typed.DropDefault(out, field, {whole})"));
            } else {
                self.field(&key, member);
            }
        }
        self.end_fields();
    }

    /// A default as a Go constant, where equal values are just those with equal text.
    fn comparable_default(&self, field: &Field) -> Option<String> {
        let Presence::Default(default) = &field.presence else {
            return None;
        };
        let shape = self.names.item_of(&field.ty).map(|item| &item.shape);
        match (&field.ty, &default.value, shape) {
            (Type::Text(_), Value::Text(text), _) => Some(literal(text)),
            (Type::Integer { bits: ..=64, .. }, ..) => Some(default.text.clone()),
            (_, Value::Variant(place, _), Some(Shape::Choice(choice)))
                if !choice.definition.has_data() =>
            {
                Some(choice.arms[*place].constant.clone())
            }
            _ => None,
        }
    }

    fn field(&mut self, key: &str, member: &Member<'_>) {
        let field = member.field;
        let value = format!("v.{}", member.name);
        let then = Then::GoOn(&field.name);
        if field.presence != Presence::Omitted {
            self.text(key);
            return self.value(&value, &field.ty, then);
        }
        self.code.open(format_args!("if {value} != nil {{"));
        self.text(key);
        match &field.ty {
            Type::Nullable(inner) => self.present(&value, inner, then),
            any => self.value(&value, any, then),
        }
        self.code.close("}");
    }

    fn choice(&mut self, name: &str, choice: &Choice<'_>) {
        let (receiver, kind) = match choice.definition.has_data() {
            true => (format!("*{name}"), "v.Kind"),
            false => (name.into(), "v"),
        };
        self.begin(&receiver, "AppendACCP", "Generated");
        self.code.line(format_args!("switch {kind} {{"));
        let names = self.names;
        for case in &choice.arms {
            let variant = case.variant;
            arm(self.code, &format!("case {}", case.constant), |code| {
                let Some(data) = &variant.data else {
                    let spelled = literal(&variant.spelled);
                    code.line(format_args!("return append(out, {spelled}...), nil"));
                    return;
                };
                let mut writer = Writer { code, names };
                writer.text(&format!("{{{}:", variant.spelled));
                let value = format!("v.{}", case.member);
                writer.value(&value, data, Then::GoOn(&variant.name));
                code.line("return append(out, '}'), nil");
            });
        }
        self.code
            .line("}")
            .line(format_args!("return nil, typed.NotInEnum(string({kind}))"))
            .close("}");
    }

    fn text(&mut self, text: &str) {
        self.code
            .line(format_args!("out = append(out, {}...)", literal(text)));
    }

    /// Appends the Go expression `value`.
    fn value(&mut self, value: &str, ty: &Type, then: Then<'_>) {
        let call = |function: &str| format!("typed.Append{function}(out, {value})");
        let call_with =
            |function: &str, more: &str| format!("typed.Append{function}(out, {value}, {more})");
        match ty {
            Type::Bool => self.sure(&call("Bool"), then),
            Type::Integer { bits: 128, .. } | Type::Decimal => {
                self.fallible(&call_with("Wide", wide(ty)), then);
            }
            Type::Integer { is_signed, bits } => {
                let (function, widest) = match is_signed {
                    true => ("Int", "int64"),
                    false => ("Uint", "uint64"),
                };
                match bits {
                    64 => self.sure(&call(function), then),
                    _ => self.sure(
                        &format!("typed.Append{function}(out, {widest}({value}))"),
                        then,
                    ),
                }
            }
            Type::Any => self.fallible(&call("Any"), then),
            Type::F32 => self.fallible(&call("Float32"), then),
            Type::F64 => self.fallible(&call("Float64"), then),
            Type::Timestamp => self.fallible(&call("Timestamp"), then),
            Type::Text(most) => self.fallible(&call_with("Text", &bound(*most)), then),
            Type::Bytes(most) => self.fallible(&call_with("Bytes", &bound(*most)), then),
            Type::Named(_) => self.fallible(&format!("{}.AppendACCP(out)", receiver(value)), then),
            Type::Nullable(inner) => self.nullable(value, inner, then),
            Type::List(item, most) => {
                self.container(&format!("List(out, {value}, {}", bound(*most)), item, then);
            }
            Type::Map {
                key,
                value: item,
                entries,
            } => {
                let call = format!("Map(out, {value}, {}, {}", bound(*key), bound(*entries));
                self.container(&call, item, then);
            }
        }
    }

    fn nullable(&mut self, value: &str, inner: &Type, then: Then<'_>) {
        self.code.open(format_args!("if {value} == nil {{"));
        self.sure("append(out, '~')", then);
        if let Then::Return = then {
            self.code.close("}");
            return self.present(value, inner, then);
        }
        let mut rest = Code::new("\t");
        let names = self.names;
        let code = &mut rest;
        Writer { code, names }.present(value, inner, then);
        self.code.close("} else {");
        for line in rest.finish().lines() {
            self.code.line(format_args!("\t{line}"));
        }
        self.code.line("}");
    }

    /// Appends a nullable value that is not nil.
    fn present(&mut self, value: &str, inner: &Type, then: Then<'_>) {
        let star = if has_nil(inner) { "" } else { "*" };
        self.value(&format!("{star}{value}"), inner, then);
    }

    /// `call` lacks its last argument, the function that appends an item.
    fn container(&mut self, call: &str, item: &Type, then: Then<'_>) {
        let lead = match then {
            Then::GoOn(_) => "out, err =",
            Then::Return => "return",
        };
        let item_type = self.names.spell(item);
        self.code.open(format_args!(
            "{lead} typed.Append{call}, func(out []byte, item *{item_type}) ([]byte, error) {{"
        ));
        self.value("*item", item, Then::Return);
        self.code.close("})");
        if let Then::GoOn(step) = then {
            self.leave("if err != nil {", step);
        }
    }

    fn sure(&mut self, call: &str, then: Then<'_>) {
        match then {
            Then::GoOn(_) => self.code.line(format_args!("out = {call}")),
            Then::Return => self.code.line(format_args!("return {call}, nil")),
        };
    }

    fn fallible(&mut self, call: &str, then: Then<'_>) {
        match then {
            Then::GoOn(step) => self.leave(&format!("if out, err = {call}; err != nil {{"), step),
            Then::Return => _ = self.code.line(format_args!("return {call}")),
        }
    }

    fn leave(&mut self, condition: &str, step: &str) {
        let step = literal(step);
        self.code
            .open(condition)
            .line(format_args!("return nil, typed.InField(err, {step})"))
            .close("}");
    }
}

/// The runtime's name for `decimal`, `i128` or `u128`.
pub(super) fn wide(ty: &Type) -> &'static str {
    match ty {
        Type::Integer {
            is_signed: true, ..
        } => "typed.Int128",
        Type::Integer { .. } => "typed.Uint128",
        _ => "typed.Decimal",
    }
}

/// A method call follows one pointer by itself: `*item` gives `item`, and `**item` gives `(*item)`.
fn receiver(value: &str) -> String {
    match value.strip_prefix('*').unwrap_or(value) {
        pointer if pointer.starts_with('*') => format!("({pointer})"),
        plain => plain.into(),
    }
}

/// A name as the key of a map.
pub(super) fn key(name: &str) -> String {
    if spelling::is_bare_key(name.as_bytes()) {
        return name.into();
    }
    let mut quoted = String::new();
    escape::push_quoted(&mut quoted, name);
    quoted
}
