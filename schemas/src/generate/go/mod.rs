//! Plain Go structs, as gofmt would write them. Their methods call the package `accp/typed`.
//!
//! [`declare`] writes the types, [`write`] their methods that append text, and [`read`] those that
//! read it.

mod declare;
mod names;
mod read;
mod syntax;
mod write;

use std::collections::BTreeSet;
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, vec};

use super::code::Code;
use super::{GenerateError, NOTICE, OutputFile};
use crate::model::{Message, Model};
use names::Names;
use syntax::literal;

/// One file, which is a package of the model's name.
pub(super) fn generate(model: &Model) -> Result<Vec<OutputFile>, GenerateError> {
    let names = Names::new(model);
    let mut code = Code::new("\t");
    code.comment("// ", NOTICE).blank();
    code.line(format_args!("package {}", names.package)).blank();
    imports(&mut code, &names);

    for item in names.items() {
        declare::item(&mut code, item, &names);
    }
    register(&mut code, model);
    for item in names.items() {
        write::methods(&mut code, item, &names);
        read::methods(&mut code, item, &names);
    }
    Ok(vec![OutputFile {
        name: format!("{}.accp.go", names.package),
        text: code.finish(),
    }])
}

fn imports(code: &mut Code, names: &Names<'_>) {
    code.open("import (");
    if names.needs_time() {
        code.line(r#""time""#).blank();
    }
    code.line(r#""accp""#);
    if names.items().next().is_some() {
        code.line(r#""accp/typed""#);
    }
    code.close(")");
}

/// A registry takes several versions of a code only from a schema file, so the package holds a small one.
fn register(code: &mut Code, model: &Model) {
    // Two files may give one version of a code under two names.
    let mut known = BTreeSet::new();
    let mut lines: Vec<String> = (model.messages.iter())
        .filter(|message| !message.is_builtin && known.insert((&message.code, message.version)))
        .flat_map(definition)
        .collect();
    code.blank()
        .line("// Register adds every version of this package's schemas to a registry, for a codec that")
        .line("// an adapter, a session or a view is to use. Marshal and Unmarshal need none.")
        .open("func Register(registry *accp.Registry) error {");
    let Some(last) = lines.pop() else {
        code.line("return nil").close("}");
        return;
    };
    code.open(r#"const file = "format = 2\n" +"#);
    for line in lines {
        code.line(format_args!("{} +", literal(&format!("{line}\n"))));
    }
    let name = literal(&model.name);
    code.line(literal(&last))
        .close(format_args!(
            "return registry.AddTOML({name}, []byte(file))"
        ))
        .close("}");
}

/// The lines of TOML that say what a message means on the wire.
fn definition(message: &Message) -> Vec<String> {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let mut lines = vec![
        "[[schema]]".into(),
        format!("code = {}", quoted(&message.code)),
        format!("name = {}", quoted(&message.name)),
        format!("version = {}", message.version),
        "fields = [".into(),
    ];
    for field in &message.fields {
        let mut settings = vec![format!("name = {}", quoted(&field.name))];
        let abbrev = field.abbrev.as_deref().map(quoted);
        settings.extend(abbrev.map(|abbrev| format!("abbrev = {abbrev}")));
        let default = field.default_text().map(quoted);
        settings.extend(default.map(|default| format!("default_accp = {default}")));
        lines.push(format!("  {{ {} }},", settings.join(", ")));
    }
    lines.push("]".into());
    lines
}
