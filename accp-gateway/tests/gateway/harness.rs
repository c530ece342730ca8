//! A gateway on its own thread, and upstreams that follow a script.

use std::collections::VecDeque;
use std::io::Write;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};

use accp_gateway::{Gateway, Route, Settings, Totals};
use accp_mock::agent::RECALL;
use accp_mock::http::{self, Message};
use accp_mock::{Answer, Log, Part, Provider};
use serde_json::json;
use tokio::sync::oneshot;

pub(crate) struct Running {
    pub(crate) address: SocketAddr,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<Totals>,
}

pub(crate) fn gateway(upstream: SocketAddr) -> Running {
    gateway_with(upstream, |_| {})
}

pub(crate) fn gateway_with(upstream: SocketAddr, change: impl FnOnce(&mut Settings)) -> Running {
    let mut settings = Settings::new(vec![Route::new("", &format!("http://{upstream}")).unwrap()]);
    settings.use_proxy = false;
    change(&mut settings);
    let (stop, stopped) = oneshot::channel();
    let (started, address) = mpsc::channel();
    let thread = thread::spawn(move || {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let gateway = Gateway::bind("127.0.0.1:0", settings).await.unwrap();
            started.send(gateway.address()).unwrap();
            gateway.serve(async { drop(stopped.await) }).await
        })
    });
    Running {
        address: address.recv().unwrap(),
        stop,
        thread,
    }
}

impl Running {
    pub(crate) fn stop(self) -> Totals {
        drop(self.stop);
        self.thread.join().unwrap()
    }

    pub(crate) fn get(&self, path: &str) -> Message {
        http::send(
            self.address,
            &http::request(&format!("GET {path}"), &[], ""),
        )
    }
}

/// A provider whose model gives these answers in turn. A refused request uses none.
pub(crate) fn scripted(answers: impl IntoIterator<Item = Answer>) -> Provider {
    let answers = Mutex::new(answers.into_iter().collect::<VecDeque<_>>());
    let next = move || {
        answers
            .lock()
            .unwrap()
            .pop_front()
            .unwrap_or(Ok(vec![read()]))
    };
    Provider::start(move |_| next(), Log::Everything)
}

/// An upstream that answers with these bytes in turn, the last ones for ever, and keeps the requests.
pub(crate) fn canned(responses: Vec<Vec<u8>>) -> (SocketAddr, Arc<Mutex<Vec<Message>>>) {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&requests);
    let address = http::serve(move |request, socket| {
        let mut requests = kept.lock().unwrap();
        let response = &responses[requests.len().min(responses.len() - 1)];
        requests.push(request);
        socket.write_all(response)
    });
    (address, requests)
}

pub(crate) fn think(words: &str) -> Part {
    Part::Thinking(words.to_owned())
}

pub(crate) fn say(words: &str) -> Part {
    Part::Text(words.to_owned())
}

pub(crate) fn read() -> Part {
    Part::Call("read".to_owned(), json!({"path": "notes.txt"}))
}

pub(crate) fn recall() -> Part {
    Part::Call(RECALL.to_owned(), json!({"query": "password"}))
}
