use accp_host::contract::Sidecar;
use accp_host::session::{Session, Tier};

use crate::{chat, history, talk};

#[test]
fn an_abandoned_batch_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let on_disk = Session::open(folder.path().join("s")).unwrap();
    for mut session in [Session::new(), on_disk] {
        talk(&mut session, 1..=10);
        session.set("kept", &1.into(), Tier::Warm, None).unwrap();
        let state = |session: &mut Session| {
            let context = session.context().unwrap();
            (history(session), context, session.values().unwrap())
        };
        let before = state(&mut session);

        assert!(session.begin_batch().unwrap());
        talk(&mut session, 11..=40);
        session.remove("kept").unwrap();
        session.set("new", &2.into(), Tier::Hot, None).unwrap();
        session.checkpoint().unwrap();
        session.abandon_batch().unwrap();

        assert_eq!(state(&mut session), before);
        assert!(session.encode(&chat(11)).unwrap().contains(",seq:6,"));
        if let Some(sidecar) = session.sidecar_path() {
            let published = Sidecar::read(sidecar).unwrap().blocks.len();
            assert_eq!(published as u64, session.status().unwrap().blocks);
        }
    }
}
