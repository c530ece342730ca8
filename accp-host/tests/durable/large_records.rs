//! Records that the store keeps in parts.

use std::fs;
use std::path::Path;

use accp_host::session::{Recall, Session, Tier};

/// A text in which every place differs from every other.
pub(crate) fn numbered_text(len: usize) -> String {
    let mut text: String = (0..len / 7 + 1).map(|n| format!("{n:06} ")).collect();
    text.truncate(len);
    text
}

fn set(session: &mut Session, text: &str) {
    session.set("t", &text.into(), Tier::Warm, None).unwrap();
}

fn heading(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()[..28]).into()
}

#[test]
fn any_page_of_a_large_text_is_exact() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let text = numbered_text(6 * 65_000);
    set(&mut Session::open(&path).unwrap(), &text);

    let mut session = Session::open(&path).unwrap();
    for start in [0, 64_999, 65_000, 129_000, text.len() - 1, text.len()] {
        for count in [1, 2000, 140_000] {
            let mut call = Recall::new("$warm.t");
            call.start = start;
            call.count = Some(count);
            let page = session.recall(&call, 200_000).unwrap();
            assert!(page.content == text[start..text.len().min(start + count)]);
            assert_eq!(page.total, text.len());
        }
    }
}

#[test]
fn a_record_may_grow_shrink_and_go() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    set(
        &mut Session::open(&path).unwrap(),
        &numbered_text(256 << 10),
    );
    assert_eq!(heading(&path), "accp session store, format 1");

    for len in [500_000, (256 << 10) + 1, 10, 400_000] {
        let text = numbered_text(len);
        set(&mut Session::open(&path).unwrap(), &text);
        let stored = Session::open(&path).unwrap().get("$warm.t").unwrap();
        assert!(stored.as_str() == Some(&text), "{len}");
    }
    assert_eq!(heading(&path), "accp session store, format 2");
    let mut session = Session::open(&path).unwrap();
    assert!(session.remove("t").unwrap());
    assert_eq!(session.values().unwrap(), []);
}
