//! Prints a [`JsonSchema`], in the shape that `accp schema export` gives a schema file.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::outline::{JsonSchema, Member, Named, Object, Outline};
use super::shape::Shape;
use crate::wire::output::Output;
use crate::wire::write::text;
use crate::{Dynamic, Form};

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";
const INTEGER_KEY: &str = "^(0|-?[1-9][0-9]*)$";

/// A schema's keywords, each with its value as JSON text.
#[derive(Default)]
struct Keywords(Vec<(String, String)>);

impl Keywords {
    fn of_type(name: &str) -> Self {
        Self::default().with("type", quoted(name))
    }

    fn with(self, keyword: &str, value: impl fmt::Display) -> Self {
        self.with_some(keyword, Some(value))
    }

    /// Of two values for one keyword, the first stays.
    fn with_some(mut self, keyword: &str, value: Option<impl fmt::Display>) -> Self {
        if let Some(value) = value.filter(|_| self.0.iter().all(|(known, _)| known != keyword)) {
            self.0.push((keyword.into(), value.to_string()));
        }
        self
    }

    fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    fn unless_empty(self) -> Option<Self> {
        (!self.0.is_empty()).then_some(self)
    }

    fn or_null(mut self) -> Self {
        let is_narrowed = |(keyword, _): &(String, String)| keyword == "enum" || keyword == "const";
        let is_typed_alone = !self.0.iter().any(is_narrowed);
        match self.0.first_mut() {
            None => {}
            Some((keyword, name)) if keyword == "type" && name.contains("null") => {}
            Some((keyword, name)) if keyword == "type" && is_typed_alone => {
                *name = format!(r#"[{name},"null"]"#);
            }
            Some(_) => return Self::default().with("anyOf", array([self, Self::of_type("null")])),
        }
        self
    }
}

impl fmt::Display for Keywords {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |(keyword, value): &(String, String)| format!("{}:{value}", quoted(keyword));
        write!(formatter, "{{{}}}", joined(self.0.iter().map(entry)))
    }
}

/// Canonical quoted text is a JSON string.
fn quoted(string: &str) -> String {
    let mut buffer = alloc::vec![0; super::size::quoted(string.len())];
    let mut out = Output::new(&mut buffer);
    text::quoted(&mut out, string.as_bytes(), Form::Canonical);
    String::from_utf8_lossy(out.written()).into_owned()
}

fn joined(items: impl IntoIterator<Item: fmt::Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(",")
}

fn array(items: impl IntoIterator<Item: fmt::Display>) -> String {
    format!("[{}]", joined(items))
}

fn default_json(default: &Dynamic<'_>) -> String {
    match default {
        Dynamic::Bool(value) => value.to_string(),
        Dynamic::Number(number) => number.to_string(),
        Dynamic::Text(text) => quoted(text),
        Dynamic::Array(items) => array(items.iter().map(default_json)),
        Dynamic::Map(entries) => {
            let entry =
                |(key, value): &(&str, Dynamic<'_>)| ((*key).to_owned(), default_json(value));
            Keywords(entries.iter().map(entry).collect()).to_string()
        }
        _ => "null".into(),
    }
}

fn scalar(shape: Shape) -> Keywords {
    match shape {
        Shape::Null => Keywords::of_type("null"),
        Shape::Bool => Keywords::of_type("boolean"),
        Shape::Integer(below, above) => Keywords::of_type("integer")
            .with("minimum", 0i128.wrapping_sub_unsigned(below))
            .with("maximum", above),
        Shape::Number => Keywords::of_type("number"),
        Shape::Text(usize::MAX) | Shape::Reference => Keywords::of_type("string"),
        Shape::Text(most) => Keywords::of_type("string").with("maxLength", most),
        Shape::Char => scalar(Shape::Text(1)).with("minLength", 1),
        _ => Keywords::default(),
    }
}

/// The variants' names, if that is all that they are.
fn words(variants: &[Outline]) -> Option<String> {
    let word = |variant: &Outline| match variant {
        Outline::Word(word) => Some(quoted(word)),
        _ => None,
    };
    let words: Option<Vec<String>> = variants.iter().map(word).collect();
    words.map(array)
}

fn key_names(key: &Outline) -> Option<Keywords> {
    match key {
        Outline::Named(named) => key_names(named().body),
        Outline::Scalar(Shape::Integer(..)) | Outline::NonZero(_) => {
            Some(Keywords::default().with("pattern", quoted(INTEGER_KEY)))
        }
        Outline::Scalar(Shape::Text(most)) if *most != usize::MAX => {
            Some(Keywords::default().with("maxLength", most))
        }
        Outline::OneOf(variants) => Some(Keywords::default().with("enum", words(variants)?)),
        _ => None,
    }
}

/// What the fields that share one map say of it.
#[derive(Default)]
struct Shared {
    properties: Keywords,
    required: Vec<String>,
    /// A choice for each flattened enum.
    choices: Vec<Keywords>,
    /// The values of a flattened map.
    others: Option<String>,
}

/// The derived types that have been met. The first is the root, which stands under no name.
struct Document {
    root: Option<&'static str>,
    /// Each one's id and its name in `$defs`.
    names: Vec<(&'static str, String)>,
    definitions: Keywords,
}

impl Document {
    fn schema(&mut self, outline: &Outline) -> Keywords {
        match *outline {
            Outline::Scalar(shape) => scalar(shape),
            Outline::NonZero(shape) => scalar(shape).with("not", r#"{"const":0}"#),
            Outline::Bytes(most) => Keywords::of_type("string")
                .with("contentEncoding", quoted("base64"))
                .with_some("maxLength", most),
            Outline::Timestamp => Keywords::of_type("string").with("format", quoted("date-time")),
            Outline::Nullable(inner) => self.schema(inner).or_null(),
            Outline::List(item, least, most) => Keywords::of_type("array")
                .with("items", self.schema(item))
                .with_some("minItems", (least > 0).then_some(least))
                .with_some("maxItems", most),
            Outline::Set(item, most) => self
                .schema(&Outline::List(item, 0, most))
                .with("uniqueItems", true),
            Outline::Tuple(items, least) => Keywords::of_type("array")
                .with_some("prefixItems", self.each(items, Self::schema))
                .with("minItems", least)
                .with("maxItems", items.len()),
            Outline::Map(key, value, most) => Keywords::of_type("object")
                .with("additionalProperties", self.schema(value))
                .with_some("propertyNames", key_names(key))
                .with_some("maxProperties", most),
            Outline::Word(word) => Keywords::default().with("const", quoted(word)),
            Outline::Object(object) => self.object(outline, object.is_closed),
            Outline::OneOf(variants) => match words(variants) {
                Some(words) => Keywords::of_type("string").with("enum", words),
                None => Keywords::default().with_some("oneOf", self.each(variants, Self::schema)),
            },
            Outline::AnyOf(variants) => {
                Keywords::default().with_some("anyOf", self.each(variants, Self::schema))
            }
            Outline::Named(named) => {
                Keywords::default().with("$ref", quoted(&self.reference(named())))
            }
        }
    }

    /// JSON Schema allows no empty list of schemas.
    fn each(
        &mut self,
        outlines: &[Outline],
        schema: fn(&mut Self, &Outline) -> Keywords,
    ) -> Option<String> {
        (!outlines.is_empty()).then(|| array(outlines.iter().map(|each| schema(self, each))))
    }

    fn reference(&mut self, named: Named) -> String {
        if self.root == Some(named.id) {
            return "#".into();
        }
        let known = self.names.iter().find(|(id, _)| *id == named.id);
        let name = known.map(|(_, name)| name.clone());
        let name = name.unwrap_or_else(|| self.define(named));
        // A pointer in a URI's fragment: `a/é` is `a~1%C3%A9`.
        let escaped = name.bytes().map(|byte| match byte {
            b'~' => "~0".into(),
            b'/' => "~1".into(),
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | b'-' | b'.' => char::from(byte).into(),
            _ => format!("%{byte:02X}"),
        });
        format!("#/$defs/{}", escaped.collect::<String>())
    }

    fn define(&mut self, named: Named) -> String {
        let mut name = String::from(named.name);
        let mut count = 1;
        while self.names.iter().any(|(_, taken)| *taken == name) {
            count += 1;
            name = format!("{}_{count}", named.name);
        }
        self.names.push((named.id, name.clone()));
        let definition = self.body(named).to_string();
        self.definitions.0.push((name.clone(), definition));
        name
    }

    fn body(&mut self, named: Named) -> Keywords {
        self.schema(named.body)
            .with_some("description", named.doc.map(quoted))
    }

    fn object(&mut self, outline: &Outline, is_closed: bool) -> Keywords {
        let mut shared = Shared::default();
        self.merge(&mut shared, outline, true);
        // Only the second keyword sees the keys that a choice knows.
        let others_keyword = match shared.choices.is_empty() {
            true => "additionalProperties",
            false => "unevaluatedProperties",
        };
        let others = is_closed.then(|| "false".into()).or(shared.others);
        let required = (!shared.required.is_empty()).then(|| array(shared.required));
        let choices = (!shared.choices.is_empty()).then(|| array(shared.choices));
        Keywords::of_type("object")
            .with_some("properties", shared.properties.unless_empty())
            .with_some("required", required)
            .with_some("allOf", choices)
            .with_some(others_keyword, others)
    }

    /// Adds the keys of a part, which need not be there unless it `is_present`.
    fn merge(&mut self, shared: &mut Shared, part: &Outline, is_present: bool) {
        let (keyword, variants) = match *part {
            Outline::Named(named) => return self.merge(shared, named().body, is_present),
            Outline::Nullable(inner) => return self.merge(shared, inner, false),
            Outline::Object(Object { members, parts, .. }) => {
                for member in members {
                    self.add_member(shared, member, is_present);
                }
                return parts
                    .iter()
                    .for_each(|part| self.merge(shared, part, is_present));
            }
            Outline::Word(word) => {
                let member = Member::new(word, Outline::Scalar(Shape::Null));
                return self.add_member(shared, &member, is_present);
            }
            Outline::Map(_, value, _) => {
                shared.others = Some(self.schema(value).to_string());
                return;
            }
            Outline::OneOf(variants) if is_present => ("oneOf", variants),
            Outline::OneOf(variants) | Outline::AnyOf(variants) => ("anyOf", variants),
            _ => return,
        };
        let mut choices: Vec<Keywords> = variants
            .iter()
            .map(|variant| self.object(variant, false))
            .collect();
        if !is_present {
            choices.push(Keywords::default());
        }
        let choice = Keywords::default().with(keyword, array(choices));
        shared.choices.push(choice);
    }

    fn add_member(&mut self, shared: &mut Shared, member: &Member, is_present: bool) {
        let property = self
            .schema(&member.value)
            .with_some("description", member.doc.map(quoted))
            .with_some("default", member.default.as_ref().map(default_json));
        shared.properties = core::mem::take(&mut shared.properties).with(member.name, property);
        let name = quoted(member.name);
        if member.is_required && is_present && !shared.required.contains(&name) {
            shared.required.push(name);
        }
    }
}

impl fmt::Display for JsonSchema {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = match self.0 {
            Outline::Named(named) => Some(named()),
            _ => None,
        };
        let mut document = Document {
            root: root.map(|root| root.id),
            names: Vec::new(),
            definitions: Keywords::default(),
        };
        let body = match root {
            Some(root) => document.body(root),
            None => document.schema(self.0),
        };
        Keywords::default()
            .with("$schema", quoted(DIALECT))
            .with_some("title", root.map(|root| quoted(root.name)))
            .and(body)
            .with_some("$defs", document.definitions.unless_empty())
            .fmt(formatter)
    }
}
