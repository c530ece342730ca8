use std::fs;
use std::path::Path;

use accp_host::session::{Error, OpenOptions, Session, SidecarPath};

use crate::{history, talk};

/// A closed store's bytes, and its messages.
fn stored(path: &Path) -> (Vec<u8>, Vec<String>) {
    let mut session =
        Session::open_with(path, &OpenOptions::default().with_sidecar(SidecarPath::Off)).unwrap();
    talk(&mut session, 1..=40);
    let messages = history(&mut session);
    drop(session);
    (fs::read(path).unwrap(), messages)
}

/// Opens a file of these bytes, and checks that a refusal names it and leaves it alone.
fn open(path: &Path, bytes: &[u8]) -> Result<Session, Error> {
    fs::write(path, bytes).unwrap();
    Session::open_with(path, &OpenOptions::default().with_sidecar(SidecarPath::Off)).inspect_err(
        |error| {
            assert!(fs::read(path).unwrap() == bytes, "changed, after {error}");
            assert!(
                error.to_string().starts_with(path.to_str().unwrap()),
                "{error}"
            );
        },
    )
}

#[test]
fn a_newer_store_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let (mut bytes, _) = stored(&path);
    let heading = b"accp session store, format 1\n";
    assert!(bytes.starts_with(heading));
    bytes[heading.len() - 2] = b'3';
    assert!(matches!(
        open(&path, &bytes),
        Err(Error::Newer { version: 3, .. })
    ));
}

#[test]
fn a_store_from_a_newer_redb_is_not_called_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let (mut bytes, _) = stored(&path);
    // Each of redb's two commit slots starts with its version.
    for slot in [4096 + 64, 4096 + 192] {
        assert_eq!(bytes[slot], 3);
        bytes[slot] = 4;
    }
    let outcome = open(&path, &bytes);
    assert!(matches!(outcome, Err(Error::Newer { .. })), "{outcome:?}");
}

#[test]
fn readers_and_a_writer_keep_each_other_out_and_a_reader_stores_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let (bytes, messages) = stored(&path);
    let read = || Session::open_as_reader(&path, std::time::Duration::ZERO);

    let mut readers = [read().unwrap(), read().unwrap()];
    assert!(matches!(Session::open(&path), Err(Error::Locked { .. })));
    talk(&mut readers[0], 41..=42);
    assert_eq!(history(&mut readers[1]), messages);
    drop(readers);
    assert!(fs::read(&path).unwrap() == bytes);

    let _writer = Session::open(&path).unwrap();
    assert!(matches!(read(), Err(Error::Locked { .. })));
}

#[test]
fn a_store_in_use_is_refused_until_it_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let mut holder = Session::open(&path).unwrap();
    talk(&mut holder, 1..=3);
    let before = fs::read(&path).unwrap();
    assert!(matches!(Session::open(&path), Err(Error::Locked { .. })));
    assert!(fs::read(&path).unwrap() == before);
    holder.close().unwrap();
    assert_eq!(Session::open(&path).unwrap().status().unwrap().messages, 3);
}

#[test]
fn another_kind_of_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    for bytes in [&b"{\"role\":\"user\"}\n"[..], b"\n", &[0; 10_000]] {
        assert!(matches!(open(&path, bytes), Err(Error::NotAStore { .. })));
    }
    assert!(matches!(
        Session::open(folder.path()),
        Err(Error::Io { .. })
    ));
    assert!(
        Session::open_with(
            folder.path().join("absent"),
            &OpenOptions::default().existing()
        )
        .is_err()
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_store_that_is_cut_short_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let (bytes, _) = stored(&path);
    for len in [
        30,
        4096,
        4100,
        4200,
        8192,
        12_288,
        bytes.len() / 2 / 4096 * 4096,
        bytes.len() - 4096,
        bytes.len() - 1,
    ] {
        let outcome = open(&path, &bytes[..len]);
        assert!(
            matches!(outcome, Err(Error::Damaged { .. })),
            "cut to {len}: {outcome:?}"
        );
    }
}

#[test]
fn a_flipped_bit_is_refused_or_harmless() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let (bytes, messages) = stored(&path);
    let page_starts =
        (2..bytes.len() / 4096).flat_map(|page| [0, 2, 5, 200].map(|at| page * 4096 + at));
    let mut refused = 0;
    for (turn, at) in (0..30)
        .chain(4096..4096 + 320)
        .chain(page_starts)
        .enumerate()
    {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (turn % 8);
        match open(&path, &flipped) {
            Ok(mut session) => assert!(
                history(&mut session) == messages,
                "byte {at} changed the history"
            ),
            Err(Error::Damaged { .. } | Error::NotAStore { .. } | Error::Newer { .. }) => {
                refused += 1
            }
            Err(other) => panic!("byte {at}: {other}"),
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_store_whose_creation_was_interrupted_starts_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = b"This file is being made into a session store.\n".to_vec();
    bytes.resize(20_000, 7);
    let mut session = open(&folder.path().join("s"), &bytes).unwrap();
    assert_eq!(talk(&mut session, 1..=2).len(), history(&mut session).len());
}

#[test]
fn damage_to_the_last_commit_before_a_crash_is_refused_and_not_rolled_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::open(folder.path().join("s")).unwrap();
    talk(&mut session, 1..=2);
    talk(&mut session, 777..=777);
    let mut crashed = fs::read(folder.path().join("s")).unwrap();
    let at = crashed
        .windows(5)
        .position(|bytes| bytes == b"P-777")
        .unwrap();
    crashed[at] ^= 1;
    let outcome = open(&folder.path().join("copy"), &crashed);
    assert!(matches!(outcome, Err(Error::Damaged { .. })), "{outcome:?}");
}
