//! Rust identifiers for names that may be any text.

use std::collections::BTreeSet;
use std::format;
use std::string::String;

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};

/// The identifiers of one scope.
#[derive(Default)]
pub(super) struct Names(BTreeSet<String>);

impl Names {
    /// `incident_report` gives `IncidentReport`.
    pub(super) fn for_type(&mut self, name: &str) -> Result<Ident, String> {
        self.claim(name.to_upper_camel_case())
    }

    /// `affectedService` and `affected-service` give `affected_service`.
    pub(super) fn for_field(&mut self, name: &str) -> Result<Ident, String> {
        self.claim(name.to_snake_case())
    }

    fn claim(&mut self, mut name: String) -> Result<Ident, String> {
        name.retain(unicode_ident::is_xid_continue);
        if !name.starts_with(unicode_ident::is_xid_start) {
            name.insert(0, '_');
        }
        // Any other keyword can be a raw identifier.
        if matches!(name.as_str(), "_" | "self" | "Self" | "super" | "crate") {
            name.push('_');
        }
        if !self.0.insert(name.clone()) {
            return Err(format!(
                "this name and an earlier one are both `{name}` in Rust"
            ));
        }
        Ok(Ident::new_raw(&name, Span::call_site()))
    }
}
