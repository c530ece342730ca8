//! Writes a definition as a schema file.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::{FieldDefinition, FieldType, SchemaDefinition, default};
use crate::escape;

impl SchemaDefinition {
    /// The text of a schema file that holds this definition. Several such texts, joined, are one file too.
    pub fn to_toml(&self) -> String {
        let code = quoted(&self.code);
        let name = quoted(&self.name);
        let profile = quoted(&self.profile);
        let version = self.version;
        let doc = self
            .doc
            .as_deref()
            .map(|doc| format!("doc = {}\n", quoted(doc)))
            .unwrap_or_default();
        let fields: String = self
            .fields
            .iter()
            .map(|field| format!("    {{ {} }},\n", field.members()))
            .collect();
        format!(
            "[[schema]]\ncode = {code}\nname = {name}\nversion = {version}\nprofile = {profile}\n{doc}\
             fields = [\n{fields}]\n"
        )
    }
}

impl FieldDefinition {
    fn members(&self) -> String {
        let member = |key: &str, text: &str| -> String { format!("{key} = {}", quoted(text)) };
        let members = [
            Some(member("name", &self.name)),
            (self.field_type != FieldType::Any)
                .then(|| member("type", &self.field_type.to_string())),
            self.abbrev
                .as_deref()
                .map(|abbrev| member("abbrev", abbrev)),
            self.default
                .as_deref()
                .map(|text| match default::to_toml(text, &self.field_type) {
                    Some(toml::Value::String(text)) => member("default", &text),
                    Some(_) => format!("default = {text}"),
                    None => member("default_accp", text),
                }),
            self.omit_none.then(|| "omit_none = true".to_string()),
            self.doc.as_deref().map(|doc| member("doc", doc)),
        ];
        members
            .into_iter()
            .flatten()
            .collect::<Vec<String>>()
            .join(", ")
    }
}

/// A TOML string on one line: its escapes are the wire's, and DEL's besides.
fn quoted(text: &str) -> String {
    let mut out = String::new();
    escape::push_quoted(&mut out, text);
    out.replace('\u{7f}', "\\u007f")
}
