use accp_core::adapter::{Adapter, Buffers, Harness, Incoming, Outbox, Reply};
use accp_core::profile::{Chat, ToolCall};
use accp_core::{Error, ErrorKind};
use accp_host::contract::Sidecar;
use accp_host::session::{DenyColdReferences, Session, Tier};

#[derive(Default)]
struct Echo {
    refusals: Vec<ErrorKind>,
}

impl Harness for Echo {
    fn on_message_out(&mut self, _: &[u8]) {}

    fn on_message_in(&mut self, message: &Incoming, outbox: &mut Outbox) -> Result<(), Error> {
        outbox
            .send(
                &Chat::new(message.frame.payload().require("q")?.as_str()?),
                &message.reply_stamp(),
            )
            .map(drop)
    }

    fn on_tool_call(&mut self, _: &ToolCall, _: &mut Reply) -> Result<(), Error> {
        Err(ErrorKind::ToolNotFound.into())
    }

    fn on_error(&mut self, error: &Error, _: &[u8]) {
        self.refusals.push(error.kind());
    }
}

#[test]
fn an_adapter_records_into_a_durable_session_under_its_policies() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::open(folder.path().join("s")).unwrap();
    session.settings_mut().checkpoint_tokens = 1;
    session.add_policy(DenyColdReferences);
    session
        .set("open", &"lighthouse".into(), Tier::Warm, None)
        .unwrap();
    session
        .set("sealed", &"vault".into(), Tier::Cold, None)
        .unwrap();
    let (mut adapter, mut echo) = (
        Adapter::new("echo", &mut session, Buffers::growing()),
        Echo::default(),
    );
    adapter.on_session_start(&mut echo).unwrap();
    let frames = "@a>qry:ask{q:$warm.open}[mid:1,seq:1,ts:0]\n@a>qry:ask{q:$cold.sealed}[mid:2,seq:2,ts:0]\n";
    adapter.receive(&mut echo, frames.as_bytes()).unwrap();
    assert_eq!(echo.refusals, [ErrorKind::PolicyDenied]);
    drop(adapter);
    assert!(
        !Sidecar::read(folder.path().join("s.acp.json"))
            .unwrap()
            .blocks
            .is_empty()
    );
    let history = crate::history(&mut session).concat();
    assert!(
        history.contains(r#""content":"lighthouse""#) && !history.contains("vault"),
        "{history}"
    );
}
