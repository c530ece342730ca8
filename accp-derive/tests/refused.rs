//! Each mistake is a compile error on the token that makes it. `TRYBUILD=overwrite` renews the messages.

#[test]
fn mistakes_do_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/refused/*.rs");
}
