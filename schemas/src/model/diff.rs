//! What changed between two models, from [`diff`], and whether peers of both still read each other.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::types::{Body, Bound, Enum, Field, Message, Model, Presence, Type, TypeId};

/// One difference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Whether one peer could refuse a value of the other's, or take it for another.
    pub is_breaking: bool,
    /// The schema's code and the path in it, such as `TM.readings[].sensor`.
    pub place: String,
    /// What changed, and what comes of it.
    pub reason: String,
}

/// Compares each code's newest versions, and each version that `new` keeps with what it was. A type
/// that stands in several places is reported at the first.
pub fn diff(old: &Model, new: &Model) -> Vec<Change> {
    let mut comparison = Comparison {
        old,
        new,
        compared: BTreeSet::new(),
        changes: Vec::new(),
    };
    for before in &old.messages {
        comparison.message(before);
    }
    for after in new.messages.iter().filter(|message| message.is_newest) {
        if versions(old, &after.code).next().is_none() {
            comparison.note(&after.code, "the schema is new: send it only to new peers");
        }
    }
    comparison.changes
}

fn versions<'m>(model: &'m Model, code: &'m str) -> impl Iterator<Item = &'m Message> {
    (model.messages.iter()).filter(move |message| message.code == code)
}

/// Who writes and who reads.
#[derive(Clone, Copy)]
struct Direction {
    writer: &'static str,
    reader: &'static str,
    /// What happened to a thing that only the writer has.
    event: &'static str,
}

const OLD_TO_NEW: Direction = Direction {
    writer: "old",
    reader: "new",
    event: "removed",
};
const NEW_TO_OLD: Direction = Direction {
    writer: "new",
    reader: "old",
    event: "added",
};

struct Comparison<'m> {
    old: &'m Model,
    new: &'m Model,
    compared: BTreeSet<(TypeId, TypeId)>,
    changes: Vec<Change>,
}

impl Comparison<'_> {
    fn report(&mut self, is_breaking: bool, place: &str, reason: impl Into<String>) {
        self.changes.push(Change {
            is_breaking,
            place: place.into(),
            reason: reason.into(),
        });
    }

    fn breaks(&mut self, place: &str, reason: impl Into<String>) {
        self.report(true, place, reason);
    }

    fn note(&mut self, place: &str, reason: impl Into<String>) {
        self.report(false, place, reason);
    }

    fn message(&mut self, before: &Message) {
        let Message { code, version, .. } = before;
        let new = self.new;
        let Some(newest) = versions(new, code).find(|after| after.is_newest) else {
            if before.is_newest {
                self.breaks(code, "the schema is removed: new peers refuse its frames");
            }
            return;
        };
        if before.is_newest {
            self.fields(code, &before.fields, &newest.fields, true);
        }
        let kept = versions(new, code).find(|after| after.version == *version);
        if let Some(kept) = kept.filter(|kept| !(kept.is_newest && before.is_newest)) {
            let place = format!("{code}(version {version})");
            self.fields(&place, &before.fields, &kept.fields, true);
        }
        if !versions(new, code).any(|after| after.hash == before.hash) {
            let reason = format!(
                "no new version has the hash {} of version {version}, so peers that make the \
                 handshake refuse each other's frames (E1904): keep it beside one with a higher \
                 `version`",
                before.hash
            );
            self.note(code, reason);
        }
    }

    fn fields(&mut self, owner: &str, old: &[Field], new: &[Field], is_payload: bool) {
        for (direction, written, read) in [(OLD_TO_NEW, old, new), (NEW_TO_OLD, new, old)] {
            for field in written {
                let place = format!("{owner}.{}", field.name);
                self.key(&place, direction, field, read);
                match named(read, &field.name) {
                    Some(other) => self.absence(&place, direction, field, other, is_payload),
                    None => self.lone_field(&place, direction, field),
                }
            }
        }
        for before in old {
            if let Some(after) = named(new, &before.name) {
                self.types(&format!("{owner}.{}", before.name), &before.ty, &after.ty);
            }
        }
    }

    /// Follows the key that `field` is written under to the field that it is read as.
    fn key(&mut self, place: &str, direction: Direction, field: &Field, read: &[Field]) {
        let Direction { writer, reader, .. } = direction;
        let is_expanded = |other: &&Field| other.abbrev.as_ref() == Some(&field.key);
        let expanded = read.iter().find(is_expanded).filter(|_| !field.is_shadowed);
        let taken_for = match (expanded, &field.abbrev) {
            (Some(other), _) => &other.name,
            (None, Some(unknown)) => unknown,
            (None, None) => &field.name,
        };
        let outcome = match (named(read, taken_for), named(read, &field.name)) {
            _ if *taken_for == field.name => return,
            (Some(_), _) => format!("read as `{taken_for}`"),
            (None, Some(_)) => "skip as unknown".into(),
            (None, None) => return,
        };
        let key = &field.key;
        let reason = format!("{writer} peers write it as `{key}`, which {reader} peers {outcome}");
        self.breaks(place, reason);
    }

    /// A field that only the writer has.
    fn lone_field(&mut self, place: &str, direction: Direction, field: &Field) {
        let Direction {
            writer,
            reader,
            event,
        } = direction;
        match when_missing(field) {
            Some(value) => self.note(
                place,
                format!("the field is {event}: {reader} peers skip it, and {writer} peers read it as `{value}` when it is missing"),
            ),
            None => self.breaks(
                place,
                format!("a required field is {event}: {writer} peers refuse what {reader} peers write"),
            ),
        }
    }

    /// Compares what the writer means by leaving `field` out with what the reader makes of that.
    fn absence(
        &mut self,
        place: &str,
        direction: Direction,
        field: &Field,
        other: &Field,
        is_payload: bool,
    ) {
        let Direction { writer, reader, .. } = direction;
        let meant = match &field.presence {
            Presence::Omitted => "~",
            Presence::Default(default) if is_payload => &default.text,
            _ => return,
        };
        let outcome = match when_missing(other) {
            Some(value) if value == meant => return,
            Some(value) => format!("read that as `{value}`"),
            None => "require it".into(),
        };
        let reason = format!(
            "{writer} peers leave it out when it is `{meant}`, and {reader} peers {outcome}"
        );
        self.breaks(place, reason);
    }

    fn types(&mut self, place: &str, old: &Type, new: &Type) {
        let (old_fits, new_fits) = match (old, new) {
            (&Type::Named(before), &Type::Named(after)) => {
                return self.named_types(place, before, after);
            }
            (Type::Nullable(before), Type::Nullable(after)) => {
                return self.types(place, before, after);
            }
            _ => (fits(old, new), fits(new, old)),
        };
        let outcome = match (old_fits, new_fits) {
            (true, true) => None,
            (true, false) => Some("old peers cannot read every new value"),
            (false, true) => Some("new peers cannot read every old value"),
            (false, false) => Some("neither can read every value of the other"),
        };
        if let Some(outcome) = outcome {
            let before = self.old.describe(old);
            let after = self.new.describe(new);
            let reason = format!("the type changes from `{before}` to `{after}`: {outcome}");
            self.breaks(place, reason);
        }
        match (not_null(old), not_null(new)) {
            (Type::List(before, _), Type::List(after, _)) => {
                self.types(&format!("{place}[]"), before, after);
            }
            (Type::Map { value: before, .. }, Type::Map { value: after, .. }) => {
                self.types(&format!("{place}{{}}"), before, after);
            }
            (&Type::Named(before), &Type::Named(after)) => self.named_types(place, before, after),
            _ => {}
        }
    }

    fn named_types(&mut self, place: &str, old: TypeId, new: TypeId) {
        if !self.compared.insert((old, new)) {
            return;
        }
        let (old_model, new_model) = (self.old, self.new);
        match (&old_model[old].body, &new_model[new].body) {
            (Body::Record(before), Body::Record(after)) => self.fields(place, before, after, false),
            (Body::Enum(before), Body::Enum(after)) => self.variants(place, before, after),
            (Body::Record(_), Body::Enum(_)) => self.breaks(place, "a record becomes an enum"),
            (Body::Enum(_), Body::Record(_)) => self.breaks(place, "an enum becomes a record"),
        }
    }

    fn variants(&mut self, owner: &str, old: &Enum, new: &Enum) {
        for (direction, written, read) in [(OLD_TO_NEW, old, new), (NEW_TO_OLD, new, old)] {
            let Direction { reader, event, .. } = direction;
            for variant in &written.variants {
                if read.variants.iter().any(|other| other.name == variant.name) {
                    continue;
                }
                let change = format!("the value `{}` is {event}: {reader} peers", variant.name);
                match read.catch_all.map(|place| &read.variants[place].name) {
                    Some(name) => self.note(owner, format!("{change} read it as `{name}`")),
                    None => {
                        self.breaks(owner, format!("{change} have no catch-all, and refuse it"))
                    }
                }
            }
        }
        for before in &old.variants {
            let after = new.variants.iter().find(|after| after.name == before.name);
            let place = format!("{owner}.{}", before.name);
            match (&before.data, after.map(|after| &after.data)) {
                (Some(before), Some(Some(after))) => self.types(&place, before, after),
                (Some(_), Some(None)) => self.breaks(&place, "the value loses its data"),
                (None, Some(Some(_))) => self.breaks(&place, "the value gains data"),
                (None, Some(None)) | (_, None) => {}
            }
        }
    }
}

fn named<'f>(fields: &'f [Field], name: &str) -> Option<&'f Field> {
    fields.iter().find(|field| field.name == name)
}

/// The text of what a missing field is read as, if it may be missing.
fn when_missing(field: &Field) -> Option<&str> {
    match &field.presence {
        Presence::Required => None,
        Presence::Nullable | Presence::Omitted => Some("~"),
        Presence::Default(default) => Some(&default.text),
    }
}

fn not_null(ty: &Type) -> &Type {
    match ty {
        Type::Nullable(inner) => inner,
        plain => plain,
    }
}

/// Whether a reader of type `read` takes every value of type `written` unchanged. What containers
/// hold is compared apart.
fn fits(written: &Type, read: &Type) -> bool {
    let within = |written: &Bound, read: &Bound| {
        read.is_none_or(|most| written.is_some_and(|len| len <= most))
    };
    match (written, read) {
        _ if *not_null(read) == Type::Any => true,
        (_, Type::Nullable(read)) => fits(not_null(written), read),
        (&Type::Integer { is_signed, bits }, _) => {
            let magnitude_bits = bits - u32::from(is_signed);
            match *read {
                Type::Integer {
                    is_signed: takes_sign,
                    bits,
                } => (takes_sign || !is_signed) && magnitude_bits <= bits - u32::from(takes_sign),
                Type::F32 => magnitude_bits <= f32::MANTISSA_DIGITS,
                Type::F64 => magnitude_bits <= f64::MANTISSA_DIGITS,
                Type::Decimal => magnitude_bits < i128::BITS,
                _ => false,
            }
        }
        (Type::F32, Type::F64) | (Type::Named(_), Type::Named(_)) => true,
        (Type::Timestamp | Type::Bytes(_), Type::Text(None)) => true,
        (Type::Text(written), Type::Text(read))
        | (Type::Bytes(written), Type::Bytes(read))
        | (Type::List(_, written), Type::List(_, read)) => within(written, read),
        (
            Type::Map { key, entries, .. },
            Type::Map {
                key: read_key,
                entries: read_entries,
                ..
            },
        ) => within(key, read_key) && within(entries, read_entries),
        _ => written == read,
    }
}

impl Model {
    /// The type as a file spells it.
    fn describe(&self, ty: &Type) -> String {
        let bounded = |text: &str, bound: &Bound| match bound {
            Some(most) => format!("{text}<{most}>"),
            None => text.into(),
        };
        match ty {
            Type::Any => "any".into(),
            Type::Bool => "bool".into(),
            Type::Integer { is_signed, bits } => {
                format!("{}{bits}", if *is_signed { 'i' } else { 'u' })
            }
            Type::F32 => "f32".into(),
            Type::F64 => "f64".into(),
            Type::Decimal => "decimal".into(),
            Type::Timestamp => "timestamp".into(),
            Type::Text(bound) => bounded("text", bound),
            Type::Bytes(bound) => bounded("bytes", bound),
            Type::Nullable(inner) => self.describe(inner) + "?",
            Type::List(item, bound) => bounded(&format!("[{}]", self.describe(item)), bound),
            Type::Map {
                key,
                value,
                entries,
            } => {
                let key = key.map_or(String::new(), |most| format!("text<{most}>:"));
                bounded(&format!("{{{key}{}}}", self.describe(value)), entries)
            }
            Type::Named(id) => self[*id].label.clone(),
        }
    }
}
