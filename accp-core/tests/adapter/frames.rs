//! Single frames, good and bad.

use accp_core::ErrorKind;
use accp_core::profile::Chat;
use accp_core::session::Stamp;

use crate::agent::agent;

#[test]
fn a_ping_gets_a_correlated_pong() {
    let replies = agent().reply_to("@peer>ping:health{}[mid:m,seq:1,ts:0,cid:c,sid:s]");
    assert_eq!(replies, ["@me>pong:health{}[cid:c,aid:m,sid:s]"]);
}

#[test]
fn a_callback_can_send_and_can_refuse() {
    let mut agent = agent();
    let expected = ["one", "two"]
        .map(|word| format!("@me>done:chat{{content:{word}|schema:CH}}[cid:1,aid:1]"));
    assert_eq!(
        agent.reply_to("@peer>req:greet{}[mid:1,seq:1,ts:0]"),
        expected
    );
    assert_eq!(
        agent.reply_to("@peer>req:forbidden{}[mid:2,seq:2,ts:0]"),
        ["@me>fail:error{code:E5001|msg:a policy denies the message|schema:ER}[cid:2,aid:2]"]
    );
}

#[test]
fn send_returns_the_frame_s_id_whatever_its_text() {
    let (mut agent, mut stamp) = (agent(), Stamp::NONE);
    stamp.correlation_id = Some(r#"}[mid:false,"\"#);
    let id = agent
        .adapter
        .send(&mut agent.notes, &Chat::new("}[mid:false,"), &stamp)
        .unwrap();
    assert_eq!(id.as_str(), "0000000000000000");
}

#[test]
fn a_refused_frame_gets_one_error_frame_and_the_next_one_passes() {
    for (frame, code, ids) in [
        ("noise\nmore noise", "E1001", "}"),
        ("@peer>req:x{a:\"cut", "E1001", "}"),
        ("@peer>req:x{}", "E1001", "}"),
        (
            "@peer>shout:x{}[mid:m,seq:1,ts:0]",
            "E1002",
            "[cid:m,aid:m]",
        ),
        (
            "@peer>req:x{a:}[mid:\"m[\",seq:1,ts:0,cid:c]",
            "E1001",
            "[cid:c,aid:\"m[\"]",
        ),
        (
            "@peer>req:x{schema:ZZ}[mid:m,seq:1,ts:0]",
            "E1902",
            "[cid:m,aid:m]",
        ),
        (
            "@peer>req:x{}[mid:m,seq:1,ts:10,ttl:5]",
            "E3001",
            "[cid:m,aid:m]",
        ),
        (
            "@peer>req:x{}[mid:seen,seq:1,ts:0]",
            "E3002",
            "[cid:seen,aid:seen]",
        ),
        (
            "@peer>req:tool{schema:TC}[mid:m,seq:1,ts:0]",
            "E1903",
            "[cid:m,aid:m]",
        ),
        ("@\"a>fail:\">req:x{}", "E1001", "}"),
    ] {
        let mut agent = agent();
        agent.notes.now = 100;
        agent.receive("@peer>req:before{}[mid:seen,seq:1,ts:0]");
        let replies = agent.reply_to(&format!(
            "{frame}\n@peer>req:after{{}}[mid:next,seq:2,ts:0]"
        ));
        let [reply] = &replies[..] else {
            panic!("{frame}: {replies:?}")
        };
        assert!(
            reply.starts_with(&format!("@me>fail:error{{code:{code}|")) && reply.ends_with(ids),
            "{reply}"
        );
        assert_eq!(agent.notes.heard, ["req:before {}", "req:after {}"]);
        assert_eq!(agent.notes.errors.len(), 1);
    }
}

#[test]
fn an_error_frame_never_gets_one() {
    let mut agent = agent();
    agent.notes.now = 100;
    let whole = "@peer>fail:error{code:E4002|msg:no|schema:ER}[mid:m,seq:1,ts:0]";
    agent.receive(whole);
    (7..=whole.len()).for_each(|len| agent.receive(&whole[..len]));
    agent.receive("@peer>fail:error{}[mid:old,seq:1,ts:1,ttl:1]");
    agent.receive("@peer>fail:forbidden{}[mid:denied,seq:1,ts:0]");
    assert_eq!(agent.said(), [""; 0]);
    assert!(agent.error_kinds().ends_with(&[
        ErrorKind::Duplicate,
        ErrorKind::Expired,
        ErrorKind::PolicyDenied
    ]));
}

#[test]
fn a_saved_file_reads_as_a_clean_one_and_its_last_frame_needs_no_line_break() {
    let mut agent = agent();
    let file = "\u{feff}@p>req:a{}[mid:1,seq:1,ts:0]\r\n\r\n  @p>req:b{}[mid:2,seq:2,ts:0]";
    file.bytes()
        .for_each(|byte| agent.adapter.receive(&mut agent.notes, &[byte]).unwrap());
    agent.adapter.on_session_end(&mut agent.notes).unwrap();
    assert_eq!(agent.notes.heard, ["req:a {}", "req:b {}"]);
    assert_eq!(agent.said(), [""; 0]);
}
