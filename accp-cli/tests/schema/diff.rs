//! `accp schema diff`, on each kind of change.

use std::fs;

use crate::accp;

const OLD: &str = r#"
format = 2
[[enum]]
name = "closed"
values = ["a", "b"]
[[enum]]
name = "open"
values = ["other", { name = "go", type = "i16" }]
catch_all = "other"
[[record]]
name = "row"
fields = [{ name = "x", type = "u8" }, { name = "y", type = "f32", default = 1 }]
[[schema]]
code = "A"
name = "message"
fields = [
    { name = "device", type = "text<8>", abbrev = "dev" },
    { name = "mode", type = "closed", default = "a" },
    { name = "order", type = "open?" },
    { name = "rows", type = "[row]<4>" },
    { name = "note", type = "text?", omit_none = true },
    # more
]
"#;

fn diff(old: &str, new: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("old.toml", old), ("new.toml", new)].map(|(name, text)| {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    });
    let (status, out, errors) = accp(&["schema", "diff", &paths[0], &paths[1]], "");
    (status, out + &errors)
}

#[track_caller]
fn check(status: i32, cases: &[(&str, &str, &str)]) {
    for (from, to, expected) in cases {
        assert!(OLD.contains(from), "{from}");
        let new = OLD.replace(from, to);
        let (found, out) = diff(OLD, &new);
        assert!(
            found == status && out.contains(expected),
            "{to}: {found}: {out}"
        );
        assert_eq!(diff(&new, OLD).0, status, "undoing {to}");
    }
}

#[test]
fn safe_changes_pass() {
    assert_eq!(
        diff(OLD, OLD),
        (0, "ok: old and new peers read each other's values\n".into())
    );
    check(
        0,
        &[
            ("closed", "renamed", "ok: "),
            (r#"["a", "b"]"#, r#"["b", "a"]"#, "ok: "),
            (", omit_none = true", "", "ok: "),
            ("default = 1", "default = 2", "ok: "),
            (
                "# more",
                "{ name = 'n', type = 'u8?' }",
                "note: A.n: the field is added",
            ),
            (
                "# more",
                "{ name = 'n', type = 'u8', default = 3 }",
                "handshake refuse each other's frames (E1904)",
            ),
            (
                r#"["other","#,
                r#"["other", "c","#,
                "note: A.order: the value `c` is added: old peers read it as `other`",
            ),
        ],
    );
}

#[test]
fn each_breaking_change_gives_its_reason() {
    check(
        1,
        &[
            (
                "# more",
                "{ name = 'n', type = 'u8' }",
                "A.n: a required field is added: new peers refuse",
            ),
            (
                r#"name = "x""#,
                r#"name = "z""#,
                "A.rows[].x: a required field is removed: old peers refuse",
            ),
            (
                r#"default = "a""#,
                r#"default = "b""#,
                "A.mode: old peers leave it out when it is `a`, and new peers read that as `b`",
            ),
            (r#", default = "a""#, "", "new peers require it"),
            (
                "omit_none = true",
                "default = 'x'",
                "A.note: old peers leave it out when it is `~`, and new peers read that as `x`",
            ),
            (
                r#""dev""#,
                r#""dv""#,
                "A.device: old peers write it as `dev`, which new peers skip as unknown",
            ),
            (r#", abbrev = "dev""#, "", "which new peers skip as unknown"),
            (
                "# more",
                "{ name = 'n', type = 'u8?', abbrev = 'note' }",
                "A.note: old peers write it as `note`, which new peers read as `n`",
            ),
            (
                "text<8>",
                "text<9>",
                "from `text<8>` to `text<9>`: old peers cannot read every new value",
            ),
            (
                "[row]<4>",
                "[row]<3>",
                "new peers cannot read every old value",
            ),
            (
                r#""u8""#,
                r#""i8""#,
                "A.rows[].x: the type changes from `u8` to `i8`: neither",
            ),
            (r#""u8""#, r#""u8?""#, "old peers cannot"),
            (
                "f32",
                "f64",
                "A.rows[].y: the type changes from `f32` to `f64`: old peers cannot",
            ),
            (
                "i16",
                "f32",
                "A.order.go: the type changes from `i16` to `f32`: old peers cannot",
            ),
            ("open?", "row?", "A.order: an enum becomes a record"),
            (
                r#", type = "i16""#,
                "",
                "A.order.go: the value loses its data",
            ),
            (
                r#""b"]"#,
                r#""b", "c"]"#,
                "A.mode: the value `c` is added: old peers have no catch-all",
            ),
            (
                r#"code = "A""#,
                r#"code = "B""#,
                "breaking: A: the schema is removed",
            ),
        ],
    );
}

#[test]
fn a_version_that_is_kept_must_stay_as_it_was() {
    let (_, schema) = OLD.split_once("[[schema]]").unwrap();
    let newer = schema.replace("# more", "{ name = 'n', type = 'u8', default = 3 }");
    let both = |kept: &str| format!("{kept}[[schema]]\nversion = 2{newer}");
    let (status, out) = diff(OLD, &both(OLD));
    assert!(status == 0 && !out.contains("E1904"), "{out}");
    let (status, out) = diff(OLD, &both(&OLD.replace("text<8>", "text<4>")));
    assert!(status == 1 && out.contains("A(version 1).device"), "{out}");
}

#[test]
fn a_mistake_in_a_file_is_not_a_verdict() {
    let (status, out) = diff(OLD, &OLD.replace("[row]", "[none]"));
    assert!(status == 2 && out.contains("new.toml: "), "{out}");
}
