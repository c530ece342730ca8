//! The source file: a descriptor for each type that a message holds, and the functions, each of which
//! is one call to libaccp. Sizes and offsets are left to the compiler, so the file suits any target.

use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use super::header::{decode_head, encode_head, register_head, typed_head};
use super::layout::{Declared, Held, Layout};
use super::members::{self, Member};
use super::{list, literal};
use crate::generate::NOTICE;
use crate::generate::code::Code;
use crate::generate::names::{Case, Scope};
use crate::model::{Body, Bound, Message, Type, TypeId};

pub(super) fn write(layout: &Layout<'_>, header_name: &str) -> String {
    let mut source = Source {
        layout,
        names: layout.globals.clone(),
        described: Vec::new(),
        code: Code::new("    "),
    };
    source.code.line(format_args!("// {NOTICE}")).blank();
    source.code.line(format_args!("#include \"{header_name}\""));
    for (declared, message) in layout.messages.iter().zip(&layout.model.messages) {
        source.message(declared, message);
    }
    source.code.blank().line("#ifndef ACCP_STRUCTS_ONLY");
    source.register();
    source.code.blank().line("#endif");
    source.code.finish()
}

/// Where a type is used: a named C type, and the members that lead from it.
#[derive(Clone)]
struct Site {
    owner: String,
    path: Vec<String>,
}

impl Site {
    fn of(owner: &str) -> Self {
        Self {
            owner: owner.into(),
            path: Vec::new(),
        }
    }

    fn member(&self, name: &str) -> Self {
        let mut site = self.clone();
        site.path.push(name.into());
        site
    }

    fn size(&self) -> String {
        match self.path.is_empty() {
            true => format!("sizeof({})", self.owner),
            false => format!("ACCP_SIZE_OF({}, {})", self.owner, self.path.join(".")),
        }
    }

    fn offset_of(&self, member: &str) -> String {
        match self.path.is_empty() {
            true => format!("offsetof({}, {member})", self.owner),
            false => format!(
                "ACCP_OFFSET_IN({}, {}, {member})",
                self.owner,
                self.path.join(".")
            ),
        }
    }
}

/// The designated initialisers of one descriptor.
type Parts = Vec<String>;

fn laid_out(layout: &str) -> String {
    format!(".layout = ACCP_LAYOUT_{layout}")
}

fn converted(function: &str) -> String {
    format!(".convert = accp_convert_{function}")
}

fn bounded(bound: Bound) -> String {
    bound.map_or(".bound = SIZE_MAX".into(), |bound| {
        format!(".bound = {bound}")
    })
}

struct Source<'a> {
    layout: &'a Layout<'a>,
    names: Scope,
    /// Equal types lie alike wherever they are used, so each has one descriptor.
    described: Vec<(Type, String)>,
    code: Code,
}

impl Source<'_> {
    fn message(&mut self, declared: &Declared<'_>, message: &Message) {
        let name = &declared.name;
        let parts = self.record(declared, &members::of_payload(message));
        let payload = self.define("accp_type", &format!("{name}_payload"), &parts);
        let parts = [
            ".struct_size = sizeof(accp_struct_schema)".into(),
            ".type_size = sizeof(accp_type)".into(),
            ".member_size = sizeof(accp_member)".into(),
            format!(".code = {}", literal::view(&message.code)),
            format!(".payload = &{payload}"),
            format!(".needs_code = {}", message.needs_code),
        ];
        let schema = self.define("accp_struct_schema", &format!("{name}_schema"), &parts);

        let code = &mut self.code;
        encode_head(code.blank(), name, ") {");
        code.indent();
        code.line(format_args!(
            "return accp_struct_encode(&{schema}, message, header, out, len, error);"
        ));
        decode_head(code.close("}").blank(), name, ") {");
        code.indent();
        code.line(format_args!(
            "return accp_struct_decode(&{schema}, frame, scratch, message, header, error);"
        ));
        typed_head(code.close("}").blank(), name, ") {");
        let parts = [
            ".struct_size = sizeof(accp_typed)".into(),
            ".intent = intent".into(),
            ".operation = operation".into(),
            format!(".schema = &{schema}"),
            ".message = message".into(),
        ];
        list(code.indent(), "return (accp_typed){", &parts, "};");
        code.close("}");
    }

    fn register(&mut self) {
        let mut calls = Vec::new();
        for message in members::registered(&self.layout.model.messages) {
            let fields = members::registry_fields(message);
            let rows: Vec<Parts> = (fields.iter())
                .map(|texts| {
                    let parts = ["name", "abbreviation", "default_value"].iter().zip(texts);
                    let given = parts.filter(|(part, text)| **part == "name" || !text.is_empty());
                    given
                        .map(|(part, text)| format!(".{part} = {}", literal::view(text)))
                        .collect()
                })
                .collect();
            let array = match rows.is_empty() {
                true => "NULL".into(),
                false => {
                    self.define_array("accp_field", &format!("fields_of_{}", message.code), &rows)
                }
            };
            let code = literal::string(&message.code);
            calls.push(format!(
                "accp_registry_add(registry, ACCP_STR({code}), {array}, {}, error)",
                rows.len()
            ));
        }
        let code = self.code.blank();
        code.open(format_args!("{} {{", register_head(self.layout)));
        code.line("accp_status status = ACCP_OK;");
        if calls.is_empty() {
            code.line("(void)registry;").line("(void)error;");
        }
        for call in calls {
            code.line(format_args!("if (!status) status = {call};"));
        }
        code.line("return status;").close("}");
    }

    /// Defines a static, and returns its name.
    fn define(&mut self, c_type: &str, wanted: &str, parts: &[String]) -> String {
        let name = self.names.claim(wanted, Case::Snake);
        let head = format!("static const {c_type} {name} = {{");
        list(self.code.blank(), &head, parts, "};");
        name
    }

    fn define_array(&mut self, c_type: &str, wanted: &str, rows: &[Parts]) -> String {
        let name = self.names.claim(wanted, Case::Snake);
        self.code
            .blank()
            .open(format_args!("static const {c_type} {name}[] = {{"));
        for row in rows {
            list(&mut self.code, "{", row, "},");
        }
        self.code.close("};");
        name
    }

    /// The name of the type's descriptor, which is defined if it is new.
    fn describe(&mut self, held: &Held<'_>, site: &Site) -> String {
        if let Some((_, name)) = self.described.iter().find(|(known, _)| known == held.ty) {
            return name.clone();
        }
        let own_name = self.layout.type_name(held.ty);
        let site = own_name.as_deref().map_or(site.clone(), Site::of);
        let mut parts = self.parts(held, &site);
        if !matches!(held.ty, Type::Named(_)) {
            parts.push(format!(".size = {}", site.size()));
        }
        let wanted = match held.ty {
            Type::Any => "type_of_any".into(),
            Type::Text(Some(bound)) => format!("type_of_text_{bound}"),
            _ => format!("type_of_{}_{}", site.owner, site.path.join("_")),
        };
        let name = self.define("accp_type", &wanted, &parts);
        self.described.push((held.ty.clone(), name.clone()));
        name
    }

    fn parts(&mut self, held: &Held<'_>, site: &Site) -> Parts {
        let offset = |member: &str| format!(".offset = {}", site.offset_of(member));
        match *held.ty {
            Type::Any => vec![converted("any"), bounded(None)],
            Type::Bool => vec![laid_out("BOOL"), converted("bool")],
            Type::Integer { is_signed, bits } => match (is_signed, bits) {
                (true, 128) => vec![converted("i128")],
                (false, 128) => vec![converted("u128")],
                (true, _) => vec![laid_out("SIGNED"), converted("signed")],
                (false, _) => vec![laid_out("UNSIGNED")],
            },
            Type::F32 => vec![laid_out("F32"), converted("f32")],
            Type::F64 => vec![laid_out("F64"), converted("f64")],
            Type::Decimal => vec![converted("decimal")],
            Type::Timestamp => vec![converted("timestamp")],
            Type::Text(None) => vec![laid_out("TEXT_VIEW"), converted("text_view"), bounded(None)],
            Type::Text(bound) => vec![laid_out("TEXT"), bounded(bound)],
            Type::Bytes(None) => vec![converted("bytes_view"), bounded(None), offset("data")],
            Type::Bytes(bound) => vec![converted("bytes"), bounded(bound), offset("data")],
            Type::Nullable(_) => {
                let item = self.describe(held.inner(), &site.member("value"));
                vec![
                    laid_out("OPTIONAL"),
                    offset("value"),
                    format!(".item = &{item}"),
                ]
            }
            Type::List(_, bound) => {
                let item = self.describe(held.inner(), &Site::of(&self.layout.item_name(held)));
                let how = bound.map_or(converted("list_view"), |_| laid_out("LIST"));
                vec![
                    how,
                    bounded(bound),
                    offset("items"),
                    format!(".item = &{item}"),
                ]
            }
            Type::Map { key, entries, .. } => {
                let entry = self.entry(held, key);
                let how = converted(entries.map_or("map_view", |_| "map"));
                vec![
                    how,
                    bounded(entries),
                    offset("items"),
                    format!(".item = &{entry}"),
                ]
            }
            Type::Named(id) => self.named(id),
        }
    }

    /// Defines the record of a map's key and value.
    fn entry(&mut self, map: &Held<'_>, key: Bound) -> String {
        let name = self.layout.item_name(map);
        let site = Site::of(&name);
        let key_type = Type::Text(key);
        let rows =
            [("key", &Held::leaf(&key_type)), ("value", map.inner())].map(|(member, held)| {
                let value_type = self.describe(held, &site.member(member));
                vec![
                    format!(".value_type = &{value_type}"),
                    format!(".offset = {}", site.offset_of(member)),
                ]
            });
        let mut parts = vec![laid_out("RECORD")];
        parts.extend(self.with_members(&name, &rows));
        self.define("accp_type", &format!("type_of_{name}"), &parts)
    }

    fn named(&mut self, id: TypeId) -> Parts {
        let declared = &self.layout.types[id.0];
        let name = &declared.name;
        let choices = match &self.layout.model[id].body {
            Body::Record(fields) => return self.record(declared, &members::of_record(fields)),
            Body::Enum(choices) => choices,
        };
        let rows = self.rows(declared, &members::of_enum(choices), "as.");
        let kind = if choices.has_data() { "_kind" } else { "" };
        let mut parts = vec![
            laid_out("ENUM"),
            format!(".tag_size = sizeof({name}{kind})"),
        ];
        parts.extend(self.with_members(name, &rows));
        parts
    }

    fn record(&mut self, declared: &Declared<'_>, members: &[Member<'_>]) -> Parts {
        let rows = self.rows(declared, members, "");
        let mut parts = vec![laid_out("RECORD")];
        parts.extend(self.with_members(&declared.name, &rows));
        parts
    }

    /// Defines the members of the C type `owner`, and returns the parts that refer to them.
    fn with_members(&mut self, owner: &str, rows: &[Parts]) -> Parts {
        let array = self.define_array("accp_member", &format!("members_of_{owner}"), rows);
        vec![
            format!(".size = sizeof({owner})"),
            format!(".members = {array}"),
            format!(".member_count = {}", rows.len()),
        ]
    }

    /// `within` leads to the union that holds the members, if there is one.
    fn rows(
        &mut self,
        declared: &Declared<'_>,
        members: &[Member<'_>],
        within: &str,
    ) -> Vec<Parts> {
        let owner = Site::of(&declared.name);
        let mut rows = Vec::new();
        for member in members {
            let mut row = vec![
                format!(".name = {}", literal::view(member.name)),
                format!(".spelled = {}", literal::view(&member.spelled)),
            ];
            row.extend(
                member
                    .default
                    .map(|text| format!(".default_value = {}", literal::view(text))),
            );
            if let Some(slot) = member.index.map(|index| declared.slot(index)) {
                let path = format!("{within}{}", slot.name);
                let value_type = self.describe(&slot.held, &owner.member(&path));
                row.push(format!(".value_type = &{value_type}"));
                row.push(format!(".offset = {}", owner.offset_of(&path)));
            }
            row.extend(member.flags().map(|flags| format!(".flags = {flags}")));
            rows.push(row);
        }
        rows
    }
}
