//! The flash and the stack that one job takes, done in several ways.

use rig::{Program, Run, assert_stated};

const FLASH_BUDGET: usize = 12 * 1024;
const FLOATS_FLASH_BUDGET: usize = 18 * 1024;
const STACK_BUDGET: usize = 1024;
const PANICS: &[&str] = &["panic", "core::fmt", "begin_unwind"];

/// With the payload and its arguments, `trail` nests 16 deep. It ends in a table with a group,
/// inside a keyed table.
const TRAIL: &str = r#"[{a:[{b:[{c:[{d:[{{rows}|k:[{id,size{h,w}}|1,2,3|"é\n",,4]}]}]}]}]}]"#;
const JSON_TRAIL: &str = r#"[{"a":[{"b":[{"c":[{"d":[{"k":{"rows":[{"id":1,"size":{"h":2,"w":3}},{"id":"é\n","size":{"w":4}}]}}]}]}]}]}]"#;

/// The status is left to its default.
fn call([first, second]: [&str; 2]) -> String {
    let arguments = format!(
        r#"{{label:"tank \"A\" \u00b0C",readings:[{{at,value}}|1,{first}|2,{second}],trail:{TRAIL}}}"#
    );
    format!(
        "@hub>req:tool{{args:{arguments}|schema:TC|tool:sum}}[mid:m7,seq:7,ts:1714000000,cid:job]"
    )
}

fn reply(total: &str) -> String {
    let payload = format!(r#"{{res:{{label:"tank \"A\" °C",total:{total}}}|schema:TC|tool:sum}}"#);
    format!("@edge>done:tool{payload}[mid:0000000100000000,seq:1,ts:0,cid:job,aid:m7]")
}

fn json_call([first, second]: [&str; 2]) -> String {
    let readings = format!(r#"[{{"at":1,"value":{first}}},{{"at":2,"value":{second}}}]"#);
    let arguments =
        format!(r#"{{"label":"tank \"A\" \u00b0C","readings":{readings},"trail":{JSON_TRAIL}}}"#);
    let route = r#""agent_id":"hub","intent":"req","operation":"tool","schema_code":"TC""#;
    let envelope = r#"{"msg_id":"m7","sequence":7,"timestamp":1714000000,"correlation_id":"job"}"#;
    format!(
        r#"{{{route},"payload":{{"arguments":{arguments},"tool_name":"sum"}},"envelope":{envelope}}}"#
    )
}

fn json_reply(total: &str) -> String {
    let route = r#""agent_id":"edge","intent":"done","operation":"tool","schema_code":"TC""#;
    let payload = format!(
        r#"{{"tool_name":"sum","status":"ok","result":{{"label":"tank \"A\" °C","total":{total}}}}}"#
    );
    let envelope = r#"{"msg_id":"0000000100000000","sequence":1,"timestamp":0,"correlation_id":"job","causation_id":"m7"}"#;
    format!(r#"{{{route},"payload":{payload},"envelope":{envelope}}}"#)
}

const INTEGERS: [&str; 2] = ["50", "-8"];
const FLOATS: [&str; 2] = ["21.5", "-1.25e1"];

/// Checks the reply, and the flash and the stack that the manual states.
fn measure(name: &str, call: &str, reply: &str) -> usize {
    let program = Program::named(name);
    let flash = program.flash() - Program::named("empty").flash();
    let run = program.trace(call);
    assert_eq!(run.reply.as_deref(), Some(reply));
    assert_stated(name, &[flash, run.stack]);
    flash
}

#[test]
fn derived_types_keep_to_the_flash_budget_and_cannot_panic() {
    let flash = measure("derive", &call(INTEGERS), &reply("42"));
    assert!(
        flash <= FLASH_BUDGET,
        "{flash} bytes: `arm-none-eabi-nm -SC --size-sort` shows where they go"
    );
    for name in ["derive", "floats", "codec", "session"] {
        assert_eq!(
            Program::named(name).symbols_with(PANICS),
            [""; 0],
            "in {name}"
        );
    }
    assert!(
        !Program::named("json").symbols_with(PANICS).is_empty(),
        "the check should see these"
    );
}

#[test]
fn derived_types_keep_to_the_stack_budget_whatever_is_16_deep() {
    let good = call(INTEGERS);
    let nest = |inner: &str| format!("{}{inner}{}", "[".repeat(13), "]".repeat(13));
    let header = nest(r#"[{"\ud83d\ude00",b{"\u00e9",c}}|"\u00e9",,]"#);
    let tables = format!("{}[]{}", "[{a}|".repeat(7), "]".repeat(7));
    let beside = |field: &str| good.replace("|schema", &format!("|{field}|schema"));
    let inputs = [
        (beside(&format!("x:{header}|y:{tables}")), true),
        (beside(&format!(r#""\u00e9":1|é:{header}"#)), false),
        (
            beside(&format!("x:{}", header.replace("u00e9", "ud83d"))),
            false,
        ),
        (good.replace("tool:sum", &format!("tool:{header}")), false),
        (good.replace("m7", r#""\u00e9\n""#), true),
        (good.replace("|1,50", "|1,5e1"), true),
        (good.replace("|1,50", "|1,5e-1"), false),
        (good.clone(), true),
    ];
    for (input, is_valid) in inputs {
        let Run {
            reply,
            stack,
            deepest,
            ..
        } = Program::named("derive").trace(&input);
        println!("{stack} bytes of stack for {input}");
        assert_eq!(reply.is_some(), is_valid, "{input}");
        assert!(
            stack <= STACK_BUDGET,
            "{stack} bytes for {input}, in {deepest:#?}"
        );
    }
}

#[test]
fn floats_keep_to_their_flash_budget() {
    let flash = measure("floats", &call(FLOATS), &reply("9.0"));
    assert!(flash <= FLOATS_FLASH_BUDGET, "{flash} bytes");
}

#[test]
fn the_other_ways_take_what_the_manual_states() {
    measure("codec", &call(INTEGERS), &reply("42"));
    measure("session", &call(INTEGERS), &reply("42"));
    measure("json", &json_call(INTEGERS), &json_reply("42"));
    measure("json-floats", &json_call(FLOATS), &json_reply("9.0"));
}
