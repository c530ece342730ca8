//! A session whose buffers start empty and grow on request, so that every test also tests that a retry is safe.
#![allow(unreachable_pub)]

use std::collections::BTreeMap;

use accp_core::session::*;
use accp_core::{Codec, Error, ErrorKind, Form, Frame, Node};
use serde_json::{Value, json};

pub type Records = BTreeMap<Key, Vec<u8>>;

#[derive(Default)]
pub struct MapStore {
    pub records: Records,
    undo: Vec<(Key, Option<Vec<u8>>)>,
    /// How many more writes and commits succeed.
    pub fails_after: Option<usize>,
    pub reads: usize,
}

impl MapStore {
    pub fn of(records: Records) -> Self {
        Self {
            records,
            ..Self::default()
        }
    }

    fn spend(&mut self) -> Result<(), Error> {
        self.fails_after = self
            .fails_after
            .map(|left| left.checked_sub(1).ok_or(ErrorKind::StorageFull))
            .transpose()?;
        Ok(())
    }
}

impl Store for MapStore {
    fn read(&mut self, key: Key, offset: usize, out: &mut [u8]) -> Result<Option<usize>, Error> {
        self.reads += 1;
        Ok(self
            .records
            .get(&key)
            .map(|record| copy_record(record, offset, out)))
    }

    fn write(&mut self, key: Key, head: &[u8], body: &[u8]) -> Result<(), Error> {
        self.spend()?;
        self.undo
            .push((key, self.records.insert(key, [head, body].concat())));
        Ok(())
    }

    fn remove(&mut self, key: Key) -> Result<(), Error> {
        assert!(key.table >= Key::DENSE_TABLES);
        self.undo.push((key, self.records.remove(&key)));
        Ok(())
    }

    fn commit(&mut self) -> Result<(), Error> {
        self.spend()?;
        self.undo.clear();
        Ok(())
    }

    fn roll_back(&mut self) {
        for (key, old) in self.undo.drain(..).rev() {
            match old {
                Some(old) => self.records.insert(key, old),
                None => self.records.remove(&key),
            };
        }
    }
}

#[derive(Default)]
pub struct Plugs {
    pub policies: Vec<Box<dyn Policy>>,
    pub summariser: Option<Box<dyn Summariser>>,
    pub counter: Option<fn(&str) -> usize>,
}

impl Hooks for Plugs {
    fn policy(&mut self, index: usize) -> Option<&mut dyn Policy> {
        self.policies
            .get_mut(index)
            .map(|policy| &mut **policy as _)
    }

    fn summariser(&mut self) -> Option<&mut dyn Summariser> {
        self.summariser
            .as_mut()
            .map(|summariser| &mut **summariser as _)
    }

    fn count_tokens(&mut self, text: &str) -> Option<usize> {
        self.counter.map(|count| count(text))
    }
}

pub struct Harness {
    pub session: Session<MapStore>,
    pub codec: Codec<'static>,
    pub now: u64,
    pub plugs: Plugs,
    nodes: Vec<Node>,
    scratch: Vec<u8>,
    received: u64,
}

#[derive(Debug, PartialEq)]
pub struct Shown {
    pub kind: MessageKind,
    pub role: Role,
    pub content: String,
    pub call_id: Option<String>,
    pub is_error: bool,
}

pub fn written(mut write: impl FnMut(&mut [u8]) -> Result<usize, Error>) -> Result<String, Error> {
    let mut out = vec![0; write(&mut []).or_else(|error| error.needed().ok_or(error))?];
    write(&mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

pub fn to_json(frame: &Frame) -> Value {
    serde_json::from_str(&written(|out| frame.write_json(out)).unwrap()).unwrap()
}

impl Harness {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Settings)) -> Self {
        Self::over(MapStore::default(), change)
    }

    pub fn over(store: MapStore, change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::DEFAULT;
        change(&mut settings);
        let received = store.records.len() as u64;
        let session = Session::open(store, settings, Origin::BootCount(1)).unwrap();
        Self {
            session,
            codec: Codec::new(),
            now: 1000,
            plugs: Plugs::default(),
            nodes: vec![],
            scratch: vec![],
            received,
        }
    }

    pub fn call<T>(
        &mut self,
        mut call: impl FnMut(&mut Session<MapStore>, Loan) -> Result<T, Error>,
    ) -> Result<T, Error> {
        loop {
            let loan = Loan::new(self.codec, self.now, &mut self.nodes, &mut self.scratch)
                .with_hooks(&mut self.plugs);
            match call(&mut self.session, loan) {
                Err(error) if error.kind() == ErrorKind::NodesTooFew => {
                    self.nodes = vec![Node::EMPTY; error.needed().unwrap()];
                }
                Err(error) if error.kind() == ErrorKind::ScratchTooSmall => {
                    self.scratch = vec![0; error.needed().unwrap()]
                }
                outcome => return outcome,
            }
        }
    }

    pub fn records(&mut self) -> Records {
        self.session.store().records.clone()
    }

    pub fn decode(&mut self, frame: &str) -> Result<(Value, Option<Gap>), Error> {
        self.call(|session, loan| {
            session
                .decode(loan, frame.as_bytes())
                .map(|got| (to_json(&got.frame), got.gap))
        })
    }

    /// Decodes a frame under a fresh envelope that ends with `more`, and returns its payload.
    pub fn hear_with(&mut self, frame: &str, more: &str) -> Result<Value, Error> {
        self.received += 1;
        let frame = format!("{frame}[mid:m{0},seq:{0},ts:0{more}]", self.received);
        self.decode(&frame)
            .map(|(message, _)| message["payload"].clone())
    }

    pub fn hear(&mut self, frame: &str) -> Result<Value, Error> {
        self.hear_with(frame, "")
    }

    pub fn say(&mut self, role: &str, content: &str) {
        self.hear(&format!(
            "@a>done:chat{{content:{}|role:{role}}}",
            json!(content)
        ))
        .unwrap();
    }

    pub fn encode(&mut self, json: &str, stamp: Stamp) -> Result<String, Error> {
        let (codec, needs) = (self.codec, self.codec.json_needs(json.as_bytes()));
        let (mut nodes, mut scratch) = (vec![Node::EMPTY; needs.nodes], vec![0; needs.scratch]);
        let mut out = vec![0; 6 * json.len() + 256];
        let len = self.call(|session, loan| {
            let draft = codec.draft_json(json.as_bytes(), &mut nodes, &mut scratch)?;
            session.encode(loan, draft, &stamp, Form::Canonical, &mut out)
        })?;
        Ok(String::from_utf8(out[..len].to_vec()).unwrap())
    }

    pub fn set(&mut self, name: &str, value: &str, tier: Tier, ttl: Option<u64>) {
        self.call(|session, loan| session.set(loan, name, value.as_bytes(), tier, ttl))
            .unwrap();
    }

    pub fn get(&mut self, reference: &str) -> Result<Value, Error> {
        self.call(|session, loan| {
            let document = session.get(loan, reference)?;
            Ok(serde_json::from_str(&written(|out| document.root().write_json(out))?).unwrap())
        })
    }

    pub fn message(&mut self, number: u64) -> Value {
        self.call(|session, loan| session.message(loan, number).map(|frame| to_json(&frame)))
            .unwrap()
    }

    pub fn checkpoint(&mut self) -> Option<String> {
        self.call(|session, loan| {
            Ok(session
                .checkpoint(loan)?
                .map(|block| block.summary.to_owned()))
        })
        .unwrap()
    }

    pub fn context(&mut self) -> String {
        written(|out| self.call(|session, loan| session.context(loan, out))).unwrap()
    }

    pub fn shown(&mut self) -> Vec<Shown> {
        self.call(|session, loan| {
            let mut all = Vec::new();
            session.context_messages(
                loan,
                &mut |&ContextMessage {
                          kind,
                          role,
                          content,
                          call_id,
                          is_error,
                          ..
                      }| {
                    all.push(Shown {
                        kind,
                        role,
                        content: content.into(),
                        call_id: call_id.map(Into::into),
                        is_error,
                    });
                },
            )?;
            Ok(all)
        })
        .unwrap()
    }

    pub fn use_tool(&mut self, tool: &str, arguments: Value, result: Value) {
        for (intent, key, value) in [("req", "arguments", arguments), ("done", "result", result)] {
            let payload = json!({"tool_name": tool, key: value});
            let message = json!({"agent_id": "bot", "intent": intent, "operation": "tool", "payload": payload});
            self.encode(&message.to_string(), Stamp::NONE).unwrap();
        }
    }

    /// One round of a made-up conversation: a request, a call, its result and a reply.
    pub fn round(&mut self, number: usize) {
        self.say(
            "user",
            &format!("Please check where my parcel PK{number:05} is, and when it will arrive."),
        );
        self.hear(&format!(
            "@a>req:tool{{args:{{parcel:PK{number:05}}}|tool:track}}"
        ))
        .unwrap();
        let stops: Vec<_> = (0..number % 7)
            .map(|stop| format!("{{depot:D{number}X{stop},hours:{stop}}}"))
            .collect();
        self.hear(&format!(
            "@a>done:tool{{res:{{stops:[{}]}}|tool:track}}",
            stops.join(",")
        ))
        .unwrap();
        self.say(
            "assistant",
            "It is on its way, and should be with you within a few days.",
        );
    }
}

#[track_caller]
pub fn code<T: std::fmt::Debug>(outcome: Result<T, Error>) -> String {
    outcome.unwrap_err().code().unwrap().to_string()
}
