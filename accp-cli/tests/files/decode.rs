//! `accp decode`.

use crate::program::{accp, indented, message};

#[test]
fn frames_read_the_same_however_they_were_saved() {
    let stream = "@a>req:op{t:[{x,y}\n1,\"two\nlines\"\n2,~]}\n@a>req:op{pri:1.0}";
    let expected = [
        r#"{"t":[{"x":1,"y":"two\nlines"},{"x":2,"y":null}]}"#,
        r#"{"priority":1.0}"#,
    ]
    .map(message);
    let windows = format!("\u{feff}{}\r\n", stream.replace('\n', "\r\n"));
    let airy = format!("\n\n  {} \n\n", stream.replace("\n@", "\t\n\n \t@"));
    for saved in [stream.into(), windows, airy] {
        assert_eq!(accp(&["decode"], saved).ok(), expected.join("\n") + "\n");
    }
}

#[test]
fn pretty_indents_as_serde_json_does_and_keeps_number_spellings() {
    let value = r#"{"a":[],"b":{},"c":[[1,{"d":"\\"}],"\",:{[",true]}"#;
    assert_eq!(
        accp(&["decode", "--value", "--pretty"], value).ok(),
        indented(value) + "\n"
    );
    let pretty = accp(&["decode", "--pretty"], "@a>req:op{n:1.10E+2}").ok();
    assert!(
        pretty.contains("\n  \"payload\": {\n    \"n\": 1.10E+2\n  }\n}"),
        "{pretty}"
    );
    assert_eq!(
        accp(&["encode", "--no-envelope"], pretty).ok(),
        "@a>req:op{n:1.10E+2}\n"
    );
}
