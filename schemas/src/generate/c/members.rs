//! What an `accp_member` and an `accp_field` say, for C and C++ alike: all but the type and the offset.

use std::format;
use std::string::String;
use std::vec::Vec;

use crate::SCHEMA_KEY;
use crate::model::{self, Enum, Field, Message, Presence, Type};

/// One entry of a payload or a record, or one variant.
pub(in crate::generate) struct Member<'m> {
    pub(in crate::generate) name: &'m str,
    pub(in crate::generate) spelled: String,
    pub(in crate::generate) default: Option<&'m str>,
    /// Its place in the author's order, if it holds a value.
    pub(in crate::generate) index: Option<usize>,
    flags: Vec<&'static str>,
}

impl Member<'_> {
    /// The expression for its flags, if it has any.
    pub(in crate::generate) fn flags(&self) -> Option<String> {
        (!self.flags.is_empty()).then(|| self.flags.join(" | "))
    }
}

/// The type that a struct holds a field as. Empty text stands for an `any` that is left out, so an
/// optional one needs no more.
pub(in crate::generate) fn held_type(field: &Field) -> &Type {
    match (&field.ty, &field.presence) {
        (Type::Nullable(inner), Presence::Omitted) if **inner == Type::Any => inner,
        (other, _) => other,
    }
}

fn of_field<'m>(fields: &[Field], field: &'m Field, is_in_payload: bool) -> Member<'m> {
    let default = field.default_text();
    let flags = [
        ("ACCP_MEMBER_ABBREVIATED", field.abbrev.is_some()),
        ("ACCP_MEMBER_OMITTED", field.presence == Presence::Omitted),
        ("ACCP_MEMBER_ELIDED", is_in_payload && default.is_some()),
    ];
    let flags = flags.into_iter().filter(|&(_, is_set)| is_set);
    let separator = if is_in_payload { '|' } else { ',' };
    Member {
        name: &field.name,
        spelled: format!("{separator}{}:", field.spelled_key),
        default,
        index: fields.element_offset(field),
        flags: flags.map(|(flag, _)| flag).collect(),
    }
}

/// In the order of the wire, with the entry for the schema's code.
pub(in crate::generate) fn of_payload(message: &Message) -> Vec<Member<'_>> {
    let of_entry = |field| match field {
        Some(field) => of_field(&message.fields, field, true),
        None => Member {
            name: SCHEMA_KEY,
            spelled: format!("|{SCHEMA_KEY}:{}", message.code),
            default: None,
            index: None,
            flags: ["ACCP_MEMBER_CODE"].into(),
        },
    };
    message.wire_order().into_iter().map(of_entry).collect()
}

/// In the order of the wire.
pub(in crate::generate) fn of_record(fields: &[Field]) -> Vec<Member<'_>> {
    let sorted = model::wire_order(fields).into_iter();
    sorted.map(|field| of_field(fields, field, false)).collect()
}

/// In the author's order, which numbers them.
pub(in crate::generate) fn of_enum(choices: &Enum) -> Vec<Member<'_>> {
    let mut members = Vec::new();
    for (index, variant) in choices.variants.iter().enumerate() {
        let catch_all = (choices.catch_all == Some(index)).then_some("ACCP_MEMBER_CATCH_ALL");
        members.push(Member {
            name: &variant.name,
            spelled: match variant.data {
                Some(_) => format!(",{}:", variant.spelled),
                None => variant.spelled.clone(),
            },
            default: None,
            index: variant.data.as_ref().map(|_| index),
            flags: catch_all.into_iter().collect(),
        });
    }
    members
}

/// The messages that a registry must be told of.
pub(in crate::generate) fn registered(messages: &[Message]) -> impl Iterator<Item = &Message> {
    (messages.iter()).filter(|message| message.is_newest && !message.is_builtin)
}

/// The name, the short form and the default of each field that has either of those.
pub(in crate::generate) fn registry_fields(message: &Message) -> Vec<[&str; 3]> {
    let mut fields = Vec::new();
    for field in &message.fields {
        let abbreviation = field.abbrev.as_deref().unwrap_or("");
        let default = field.default_text().unwrap_or("");
        if !abbreviation.is_empty() || !default.is_empty() {
            fields.push([&field.name, abbreviation, default]);
        }
    }
    fields
}
