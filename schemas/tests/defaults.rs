//! A default is taken only in the one spelling that a writer would compare it with.

use accp_schemas::{Field, Mistake, Problem, Schema};

fn check(default: &str) -> Result<(), Mistake> {
    Schema::new("A", &[Field::new("x").with_default(default)]).check(|_| false)
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn canonical_text_is_taken() {
    let scalars = [
        "~",
        "true",
        "-0",
        "1.50",
        "1E400",
        "two words",
        "a:b",
        "@dev",
        "$5",
        "é",
    ];
    let quoted = [
        r#""""#,
        r#""null""#,
        r#""007""#,
        r#""$warm.x""#,
        r#"" a""#,
        r#""a\nb\u0001\u2028""#,
    ];
    let containers = [
        "[]",
        "{}",
        "[1,[a],{}]",
        r#"{B:1,a:2,"a:b":3}"#,
        r#"{"\n":1,A:2}"#,
        &nested(16),
    ];
    for text in scalars.iter().chain(&quoted).chain(&containers) {
        assert_eq!(check(text), Ok(()), "{text}");
    }
}

#[test]
fn any_other_spelling_is_refused() {
    let bare = [
        "",
        " a",
        "a ",
        "null",
        "007",
        "+1",
        "a,b",
        "a|b",
        "$warm.x",
        "[$hot.y]",
        "a\u{2028}",
    ];
    let quoted = [
        r#""plain""#,
        r#""a"#,
        r#""\u000a""#,
        r#""\/,""#,
        r#""\u001F""#,
        r#""\ud800""#,
        "\"a\nb\"",
    ];
    let containers = [
        "[",
        "[1,]",
        "[1, 2]",
        "[1]]",
        "{b:1,a:2}",
        "{a:1,a:2}",
        r#"{"a":1}"#,
        "{a}",
        "[{a}|1|2]",
    ];
    for text in bare
        .iter()
        .chain(&quoted)
        .chain(&containers)
        .chain(&[nested(17).as_str(), &nested(100_000)])
    {
        assert_eq!(
            check(text),
            Err(Mistake {
                problem: Problem::BadDefault,
                field: Some(0)
            }),
            "{text}"
        );
    }
}
