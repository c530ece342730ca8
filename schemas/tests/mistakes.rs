//! Each kind of mistake in each definition file is reported with the file, the entry and the cause.
#![cfg(feature = "toml")]

use accp_schemas::builtin::{FILES, Files, Tables};
use accp_schemas::definition::File;

/// Changes one shipped file, and asserts that the error starts with its name and holds each expected text.
#[track_caller]
fn refused(
    pick: for<'f, 't> fn(&'f mut Files<'t>) -> &'f mut File<'t>,
    from: &str,
    to: &str,
    expected: &[&str],
) {
    let mut files = FILES;
    let file = pick(&mut files);
    assert!(file.text.contains(from), "{from}");
    let (name, text) = (file.name, file.text.replacen(from, to, 1));
    file.text = &text;
    let error = Tables::load(files).expect_err(to).to_string();
    assert!(error.starts_with(&format!("{name}: ")), "{error}");
    assert!(expected.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn the_shipped_files_load() {
    let tables = Tables::load(FILES).unwrap();
    let counts = [
        tables.abbreviations.len(),
        tables.intents.len(),
        tables.errors.len(),
        tables.schemas.len(),
    ];
    assert_eq!(counts, [25, 14, 14, 7]);
}

#[test]
fn abbreviations() {
    let cases: [(&str, &str, &[&str]); 7] = [
        (
            r#""pri""#,
            r#""Pri""#,
            &["abbreviation `Pri`", "lower-case"],
        ),
        (
            r#""pri""#,
            r#""schema""#,
            &["abbreviation `schema`", "not `schema`"],
        ),
        (
            r#""priority""#,
            r#""prio rity""#,
            &["abbreviation `prio rity`", "a full key"],
        ),
        (r#""pri""#, r#""d""#, &["abbreviation `d`", "twice"]),
        (
            r#""priority""#,
            r#""data""#,
            &["abbreviation `data`", "twice"],
        ),
        (r#""priority""#, r#""f""#, &["abbreviation `f`", "twice"]),
        (
            r#", full = "priority""#,
            "",
            &["line 6", r#"short = "pri""#, "missing field `full`"],
        ),
    ];
    for (from, to, expected) in cases {
        refused(|files| &mut files.abbreviations, from, to, expected);
    }
}

#[test]
fn intents() {
    refused(
        |files| &mut files.intents,
        r#""done""#,
        r#""Done""#,
        &["intent `Done`", "lower-case"],
    );
    refused(
        |files| &mut files.intents,
        r#""done""#,
        r#""""#,
        &["intent ``", "lower-case"],
    );
    refused(
        |files| &mut files.intents,
        r#""done""#,
        r#""req""#,
        &["intent `req`", "twice"],
    );
    refused(
        |files| &mut files.intents,
        "meaning",
        "means",
        &[r#"name = "req""#, "unknown field `means`"],
    );
}

#[test]
fn errors() {
    for code in ["1002", "E102", "E01002", "E0999", "E+999"] {
        refused(
            |files| &mut files.errors,
            "E1002",
            code,
            &[&format!("error `{code}`"), "1000 to 9999"],
        );
    }
    refused(
        |files| &mut files.errors,
        "E1002",
        "E1001",
        &["error `E1001`", "twice"],
    );
    refused(
        |files| &mut files.errors,
        "TIMEOUT",
        "Timeout",
        &["error `Timeout`", "upper-case"],
    );
    refused(
        |files| &mut files.errors,
        "TIMEOUT",
        "DUPLICATE",
        &["error `DUPLICATE`", "twice"],
    );
    refused(
        |files| &mut files.errors,
        "true",
        "1",
        &["E3001", "expected a boolean"],
    );
}

#[test]
fn schemas() {
    let many: String = (0..1024)
        .map(|index| format!(r#"{{ name = "f{index}" }},"#))
        .collect();
    let cases: [(&str, &str, &[&str]); 9] = [
        (
            r#""task_assignment""#,
            r#""""#,
            &["schema `TA`: ", "name is empty"],
        ),
        (r#""TA""#, r#""ta""#, &["schema `ta`: ", "upper-case"]),
        (
            r#""TA""#,
            r#""TASKTASK9""#,
            &["schema `TASKTASK9`: ", "up to seven more"],
        ),
        (r#""TA""#, r#""SR""#, &["schema `SR`: ", "another schema"]),
        (
            r#"{ name = "task" },"#,
            &many,
            &["schema `TA`: ", "1,023 fields"],
        ),
        (r#"name = "chat""#, "", &["line 28", "missing field `name`"]),
        (
            r#"{ name = "task" }"#,
            r#""task""#,
            &["line 22", "a field such as"],
        ),
        (
            r#"{ name = "task" }"#,
            r#"{ name = "task", abrev = "t" }"#,
            &["line 22", "unknown field `abrev`"],
        ),
        (
            "[[schema]]",
            "format = 3\nnews = 1\n[[schema]]",
            &["format 3: ", "reads formats 1 to 2"],
        ),
    ];
    for (from, to, expected) in cases {
        refused(|files| &mut files.schemas, from, to, expected);
    }
}

#[test]
fn fields_of_schemas() {
    let cases = [
        (r#""assignee""#, "another field"),
        (r#""x", abbrev = "a:b""#, "needs no quotes"),
        (r#""x", abbrev = """#, "needs no quotes"),
        (r#""x", abbrev = "schema""#, "not `schema`"),
        (r#""x", abbrev = "pri""#, "built-in table"),
        (r#""status", abbrev = "s""#, "built-in table"),
        (r#""x", abbrev = "x""#, "stands twice"),
        (
            r#""y", abbrev = "a" }, { name = "x", abbrev = "a""#,
            "stands twice",
        ),
        (r#""x", default = nan"#, "NaN"),
        (r#""x", default = 2024-01-01"#, "no dates"),
        (r#""x", default_accp = "[1, 2]""#, "canonical form"),
        (r#""x", default = 1, default_accp = "1""#, "not both"),
        (r#""x", type = "string""#, "`string` is not a type"),
        (r#""x", type = "[text""#, "is not a type"),
        (r#""x", type = "u8??""#, "is not a type"),
        (
            r#""x", type = "u8", default = 256"#,
            "`256` is not a value of type `u8`",
        ),
        (r#""x", type = "u8", default = -1"#, "not a value of type"),
        (r#""x", type = "i8", default = -129"#, "not a value of type"),
        (r#""x", type = "i8", default = 128"#, "not a value of type"),
        (r#""x", type = "text", default = 1"#, "not a value of type"),
        (
            r#""x", type = "text", default_accp = "~""#,
            "not a value of type",
        ),
        (
            r#""x", type = "bool", default = "true""#,
            "not a value of type",
        ),
        (
            r#""x", type = "[u8]", default = [1, "a"]"#,
            "not a value of type",
        ),
        (
            r#""x", type = "{bool}", default = { a = true, b = 1 }"#,
            "not a value of type",
        ),
        (
            r#""x", type = "f64", default_accp = "1.50""#,
            "as that type writes it",
        ),
        (r#""x", type = "f32", default = 0.123456789012"#, "rounded"),
        (
            r#""x", type = "f64", default = 9007199254740993"#,
            "rounded",
        ),
        (r#""x", type = "decimal", default = 9.50"#, "default_accp"),
        (
            r#""x", type = "u8?", default = 1, omit_none = true"#,
            "beside a default",
        ),
        (r#""x", type = "u8", omit_none = true"#, "`u8?`"),
    ];
    for (members, cause) in cases {
        let last = members
            .rsplit("name = ")
            .next()
            .unwrap()
            .split('"')
            .nth(1)
            .unwrap();
        let (entry, to) = (
            format!("schema `TA`, field `{last}`: "),
            format!("name = {members}"),
        );
        refused(
            |files| &mut files.schemas,
            r#"name = "task""#,
            &to,
            &[&entry, cause],
        );
    }
}
