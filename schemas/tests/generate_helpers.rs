//! The names and comments that every language's generator shares.
#![cfg(feature = "codegen")]

use accp_schemas::definition::File;
use accp_schemas::generate::code::Code;
use accp_schemas::generate::names::{Case, Scope, identifier};
use accp_schemas::generate::{Language, comment, generate};
use accp_schemas::model::Model;

#[test]
fn any_text_gives_an_ascii_identifier() {
    assert_eq!(identifier("takenAt", Case::UpperSnake), "TAKEN_AT");
    assert_eq!(identifier("__taken--at__", Case::Snake), "taken_at");
    assert_eq!(identifier("2nd é", Case::Snake), "n_2nd_u00e9");
    assert_eq!(identifier("…", Case::UpperCamel), "N");
}

#[test]
fn a_scope_gives_each_name_once() {
    let mut scope = Scope::new(&["int"]);
    let names = ["int", "Int", "a b", "a_b_2", "a-b"].map(|text| scope.claim(text, Case::Snake));
    assert_eq!(names, ["int_", "int_2", "a_b", "a_b_2", "a_b_3"]);
}

#[test]
fn a_family_is_free_as_a_whole() {
    let mut scope = Scope::new(&["size_t", "int"]);
    let mut claim = |text| scope.claim_family(text, Case::Snake, |stem| vec![format!("{stem}_t")]);
    assert_eq!(
        ["size", "int", "a", "a_t"].map(&mut claim),
        ["size_2", "int_2", "a", "a_t_2"]
    );
}

#[test]
fn comments_stay_comments() {
    let lines = comment::lines("a */ b /*/\n#include ??/ c\\ d\u{202E}e\\", 12);
    assert_eq!(lines, ["a * / b / *", "/ #include ?", "?/ c\\ d e\\ ."]);
}

#[test]
fn blank_lines_stand_only_between_lines() {
    let mut code = Code::new("\t");
    code.blank().open("{").blank().line("a").blank().blank();
    code.line("b").blank().close("}").blank();
    assert_eq!(code.finish(), "{\n\ta\n\n\tb\n}\n");
}

#[test]
fn no_language_takes_a_decimal_default_that_it_cannot_hold() {
    let cases = [
        ("9".repeat(38), true),
        ("9".repeat(39), false),
        (format!("0.{}", "0".repeat(39)), false),
    ];
    for (default, is_taken) in cases {
        let field = format!("{{ name = 'x', type = '[decimal?]', default_accp = '[{default}]' }}");
        let text = &format!("[[schema]]\ncode = 'A'\nname = 'a'\nfields = [{field}]");
        let model = Model::from_files("a", &[File { name: "a", text }]).unwrap();
        for &language in Language::ALL {
            assert_eq!(generate(&model, language).is_ok(), is_taken, "{default}");
        }
    }
}
