//! The example runs, and prints both forms and the definition.

#[test]
fn it_prints_both_forms_and_the_definition() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_accp-example-derive"))
        .output()
        .unwrap();
    assert!(output.status.success());
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.starts_with("@monitor>esc:incident{owner:~|refunds:[{amount:12.50,customer:Ada},"),
        "{text}"
    );
    assert!(
        text.contains("[{amount,customer}\n12.50,Ada\n") && text.contains(r#"code = "IR""#),
        "{text}"
    );
}
