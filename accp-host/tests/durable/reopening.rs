use std::fs;

use accp_core::{Codec, ErrorKind, Field, RegistryBuffer, Schema};
use accp_host::Workspace;
use accp_host::session::{Session, Tier};
use accp_testkit::Json;

use crate::{chat, encode_json, history, talk};

#[test]
fn a_session_goes_on_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let mut session = Session::open(&path).unwrap();
    let first = talk(&mut session, 1..=30);
    let incoming = Session::new().encode(&chat(32)).unwrap();
    session.decode(incoming.as_bytes()).unwrap();
    session.set("x", &1.5.into(), Tier::Cold, None).unwrap();
    let before = (
        session.status().unwrap(),
        session.context().unwrap(),
        history(&mut session),
    );
    drop(session);

    let mut session = Session::open(&path).unwrap();
    assert_eq!(
        (
            session.status().unwrap(),
            session.context().unwrap(),
            history(&mut session)
        ),
        before
    );
    assert_eq!(session.get_json("$cold.x").unwrap(), "1.5");
    assert_eq!(
        session.decode(incoming.as_bytes()).unwrap_err().kind(),
        ErrorKind::Duplicate
    );
    let next = session.encode(&chat(1)).unwrap();
    assert!(next.contains(",seq:16,"), "{next}");
    let id = next
        .split("[mid:")
        .nth(1)
        .unwrap()
        .split(',')
        .next()
        .unwrap();
    assert!(first.iter().all(|frame| !frame.contains(id)));
}

#[test]
fn the_checkpoints_and_then_hot_state_give_back_the_corpus() {
    let Some(path) = accp_testkit::shared("corpus/sessions.jsonl") else {
        return;
    };
    let lines = fs::read_to_string(path).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let encode = |session: &mut Session| {
        lines
            .lines()
            .map(|line| encode_json(session, line))
            .collect::<Vec<_>>()
    };
    let frames = Session::open(&path).unwrap().batch(encode).unwrap();

    let mut session = Session::open(&path).unwrap();
    let status = session.status().unwrap();
    assert!(status.checkpoints > 100);
    let mut numbers = Vec::new();
    (1..=status.checkpoints)
        .for_each(|at| numbers.extend(session.find_block(&format!("ckpt_{at}")).unwrap().messages));
    numbers.extend(status.checkpointed_messages + 1..=status.messages);
    assert_eq!(numbers.len(), frames.len());
    let (codec, mut workspace) = (Codec::new(), Workspace::new());
    for (number, frame) in numbers.into_iter().zip(frames) {
        let sent = Json::parse(workspace.frame_to_json(&codec, frame.as_bytes()).unwrap());
        assert_eq!(Json::parse(&session.message_json(number).unwrap()), sent);
    }
}

#[test]
fn history_reads_the_same_after_a_schema_changes_or_goes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    for default in ["low", "high"] {
        let mut schemas = RegistryBuffer::<64>::new();
        schemas
            .register(&Schema::new(
                "IR",
                &[Field::new("severity")
                    .with_abbrev("sev")
                    .with_default(default)],
            ))
            .unwrap();
        let mut session = Session::open(&path).unwrap();
        session.set_codec(&Codec::new().with_registry(schemas.registry()));
        let frame = session
            .encode(&chat(1).with_schema("IR").with("severity", default))
            .unwrap();
        assert!(!frame.contains(default), "{frame}");
    }
    let mut session = Session::open(&path).unwrap();
    session.checkpoint().unwrap();
    let severities: Vec<_> = session
        .expand("ckpt_1")
        .unwrap()
        .iter()
        .map(|sent| sent.payload["severity"].clone())
        .collect();
    assert_eq!(severities, ["low".into(), "high".into()]);
}

#[test]
fn reading_changes_no_byte() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    talk(&mut Session::open(&path).unwrap(), 1..=30);
    let before = fs::read(&path).unwrap();
    let mut session = Session::open(&path).unwrap();
    assert_eq!(history(&mut session).len(), 30);
    session.close().unwrap();
    assert!(fs::read(&path).unwrap() == before);
}

#[test]
fn a_batch_reaches_the_file_only_at_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let (path, copy) = (folder.path().join("s"), folder.path().join("copy"));
    let messages_on_disk = || {
        fs::copy(&path, &copy).unwrap();
        Session::open(&copy).unwrap().status().unwrap().messages
    };
    let mut session = Session::open(&path).unwrap();
    session.encode(&chat(1)).unwrap();
    let during = session
        .batch(|session| (talk(session, 2..=20).len(), messages_on_disk()))
        .unwrap();
    assert_eq!((during, messages_on_disk()), ((19, 1), 20));
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_files() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("was-empty"), "").unwrap();
    for name in ["new", "was-empty"] {
        talk(
            &mut Session::open(folder.path().join(name)).unwrap(),
            1..=10,
        );
    }
    let mode = |entry: std::io::Result<fs::DirEntry>| {
        entry.unwrap().metadata().unwrap().permissions().mode() & 0o777
    };
    assert_eq!(
        fs::read_dir(folder.path())
            .unwrap()
            .map(mode)
            .collect::<Vec<_>>(),
        [0o600; 4]
    );
}

#[test]
fn a_preset_does_not_shorten_the_audit_log() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::open(folder.path().join("s")).unwrap();
    *session.settings_mut() = accp_host::session::Settings::CACHED;
    session
        .batch(|session| (0..1030).for_each(|_| _ = session.decode(b"junk").unwrap_err()))
        .unwrap();
    let status = session.status().unwrap();
    assert_eq!((status.audit_entries, status.audit_dropped), (1030, 0));
}
