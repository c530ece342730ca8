//! Rust identifiers, from [`claim`]. Unlike the other languages', they keep letters of any script.

use std::format;
use std::string::String;

use crate::generate::names::{Case, Scope};

/// The keywords that can be raw identifiers.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// A namespace without the keywords that cannot be raw.
pub(super) fn scope() -> Scope {
    Scope::new(&["_", "self", "Self", "super", "crate"])
}

/// `affectedService` and `affected-service` give the field `affected_service`, and `type` gives `r#type`.
pub(super) fn claim(scope: &mut Scope, text: &str, case: Case) -> String {
    let mut name = case.apply(text);
    name.retain(unicode_ident::is_xid_continue);
    if !name.starts_with(unicode_ident::is_xid_start) {
        name.insert(0, '_');
    }
    let name = scope.claim_identifier(&name, case);
    if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        return format!("r#{name}");
    }
    name
}
