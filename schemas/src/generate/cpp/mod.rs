//! C++17: one header of value types, over the runtime that generated C uses.
//!
//! `values` writes the types that users see. `shapes` writes, for each, the plain view that libaccp
//! reads and fills, with its descriptor; `include/accp/structs.hpp` has those of the standard types.
//! `names` chooses every identifier first.

mod names;
mod shapes;
mod values;

use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use super::c::{list, literal, members};
use super::code::Code;
use super::{NOTICE, OutputFile, file_stem};
use crate::model::Model;
use names::Names;

/// `NAME.accp.hpp`
pub(super) fn generate(model: &Model) -> Vec<OutputFile> {
    let names = Names::of(model);
    let namespace = &names.namespace;
    let guard = format!("{}_ACCP_HPP", file_stem(model).to_ascii_uppercase());
    let mut file = Code::new("    ");
    let code = &mut file;
    code.line(format_args!("// {NOTICE}")).blank();
    code.line(format_args!("#ifndef {guard}"));
    code.line(format_args!("#define {guard}")).blank();
    code.line("#include <accp/structs.hpp>").blank();
    code.line(format_args!("namespace {namespace} {{"));
    values::write(code, &names);
    register(code, model);
    code.blank()
        .line("// How libaccp sees the types above. Nothing here is for you to call.");
    code.line("namespace shapes {");
    shapes::write(code, &names);
    code.blank().line("}  // namespace shapes");
    for message in &names.messages {
        methods(code, &message.name);
    }
    code.blank()
        .line(format_args!("}}  // namespace {namespace}"));
    code.blank().line(format_args!("#endif  // {guard}"));
    vec![OutputFile {
        name: format!("{}.accp.hpp", file_stem(model)),
        text: file.finish(),
    }]
}

/// The parameters have capitals, which no field has, so that they hide none.
fn methods(code: &mut Code, name: &str) {
    let shape = format!("shapes::{name}Shape");
    let mut define =
        |result: &str, method: &str, parameters: &[&str], tail: &str, body: &[&str]| {
            let parameters: Vec<String> = parameters
                .iter()
                .map(|&parameter| parameter.into())
                .collect();
            let head = format!("inline {result} {name}::{method}(");
            list(code.blank(), &head, &parameters, tail);
            code.indent();
            for line in body {
                code.line(line);
            }
            code.close("}");
        };
    let text = "std::string_view frameText";
    let encode = format!("return accp::shape::encode<{shape}>(*this, frameHeader);");
    let decode = format!("return accp::shape::decode<{shape}>(frameText, frameHeader);");
    let message = format!("accp::Result<{name}>");
    let route = ["accp_intent frameIntent", "std::string_view frameOperation"];
    let typed = format!("return accp::Typed::of<{shape}>(*this, frameIntent, frameOperation);");
    define(
        "accp::Result<std::string>",
        "encode",
        &["const accp::Header &frameHeader"],
        ") const {",
        &[&encode],
    );
    define("accp::Typed", "typed", &route, ") const {", &[&typed]);
    define(
        &message,
        "decode",
        &[text, "accp::FrameHeader &frameHeader"],
        ") {",
        &[&decode],
    );
    define(
        &message,
        "decode",
        &[text],
        ") {",
        &["accp::FrameHeader frameHeader;", &decode],
    );
}

fn register(code: &mut Code, model: &Model) {
    let words = "Adds the newest version of each schema to a registry, for drafts, JSON and the \
        adapter. Encoding and decoding need none.";
    code.blank().comment("// ", words);
    code.open(
        "inline accp::Result<void> register_schemas([[maybe_unused]] accp::Registry &registry) {",
    );
    code.line("accp::Result<void> outcome;");
    for message in members::registered(&model.messages) {
        // None of these texts has a NUL but the name, since the wire escapes it.
        let field = |[name, abbreviation, default]: [&str; 3]| {
            let name = format!("{{{}, {}}}", literal::string(name), name.len());
            format!(
                "accp::Field{{{name}, {}, {}}}",
                literal::string(abbreviation),
                literal::string(default)
            )
        };
        let fields: Vec<String> = members::registry_fields(message)
            .into_iter()
            .map(field)
            .collect();
        let head = format!(
            "if (outcome) outcome = registry.add({}, {{",
            literal::string(&message.code)
        );
        list(code, &head, &fields, "});");
    }
    code.line("return outcome;").close("}");
}
