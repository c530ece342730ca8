//! Just enough HTTP/1.1 on blocking sockets to send any bytes, and to see exactly what came back.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use serde_json::Value;

/// The head of a stream, to be followed by [`chunk`]s.
pub const STREAM_HEAD: &str =
    "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n";

/// A request or a response.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// Such as `POST /v1/messages HTTP/1.1`.
    pub first_line: String,
    /// With their names in lower case.
    pub headers: Vec<(String, String)>,
    /// As much of it as came, without the framing of chunks.
    pub body: Vec<u8>,
    /// False if the connection ended inside the body.
    pub is_whole: bool,
}

impl Message {
    /// Reads up to the body. `None` if the connection ends first.
    pub fn read_head(reader: &mut impl BufRead) -> Option<Self> {
        let mut lines = reader.lines().map_while(Result::ok);
        let mut message = Self {
            first_line: lines.next()?,
            ..Self::default()
        };
        while let Some((name, value)) = lines.next()?.split_once(':') {
            let header = (name.to_lowercase(), value.trim().to_owned());
            message.headers.push(header);
        }
        Some(message)
    }

    /// Reads a head and its body.
    pub fn read(reader: &mut impl BufRead) -> Option<Self> {
        let mut message = Self::read_head(reader)?;
        message.read_body(reader);
        Some(message)
    }

    /// Reads the body that follows this head.
    pub fn read_body(&mut self, reader: &mut impl BufRead) {
        if self.header("transfer-encoding").is_none() {
            let length = self.header("content-length").and_then(|it| it.parse().ok());
            self.is_whole = read_into(reader, length.unwrap_or(0), &mut self.body);
            return;
        }
        while let Some(length) = read_chunk(reader, &mut self.body) {
            if length == 0 {
                self.is_whole = true;
                return;
            }
        }
    }

    /// The first header of this name.
    pub fn header(&self, name: &str) -> Option<&str> {
        let (_, value) = self.headers.iter().find(|(found, _)| found == name)?;
        Some(value)
    }

    /// A request's path and query, or a response's status.
    pub fn target(&self) -> &str {
        self.first_line.split(' ').nth(1).unwrap_or_default()
    }

    /// A response's status.
    pub fn status(&self) -> u16 {
        self.target().parse().unwrap_or_default()
    }

    /// The body as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// The body as JSON, or null.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

fn read_into(reader: &mut impl BufRead, length: u64, body: &mut Vec<u8>) -> bool {
    let read = reader.take(length).read_to_end(body);
    read.is_ok_and(|read| read as u64 == length)
}

/// Adds a chunk to `body`, and returns its length. `None` if the connection ends first.
pub fn read_chunk(reader: &mut impl BufRead, body: &mut Vec<u8>) -> Option<u64> {
    let mut line = String::new();
    reader.read_line(&mut line).ok()?;
    let httparse::Status::Complete((_, length)) =
        httparse::parse_chunk_size(line.as_bytes()).ok()?
    else {
        return None;
    };
    let is_whole = read_into(reader, length, body) && read_into(reader, 2, &mut Vec::new());
    is_whole.then_some(length)
}

/// One chunk of a body. An empty one ends it.
pub fn chunk(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let bytes = bytes.as_ref();
    [format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat()
}

/// A message with a body of known length. Each of `headers` is like `name: value`.
pub fn message(first_line: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
    let length = body.len();
    let head = format!("{first_line}\r\n{headers}content-length: {length}\r\n\r\n");
    [head.as_bytes(), body].concat()
}

/// A request that starts like `POST /v1/messages`.
pub fn request(start: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Vec<u8> {
    message(&format!("{start} HTTP/1.1\r\nhost: client"), headers, body)
}

/// A response with JSON.
pub fn json_response(status: u16, json: &Value) -> Vec<u8> {
    let headers = ["content-type: application/json"];
    message(
        &format!("HTTP/1.1 {status} Mock"),
        &headers,
        json.to_string(),
    )
}

/// Opens a connection and sends these bytes.
pub fn open(address: SocketAddr, bytes: &[u8]) -> io::Result<BufReader<TcpStream>> {
    let mut socket = TcpStream::connect(address)?;
    socket.set_nodelay(true)?;
    socket.write_all(bytes)?;
    Ok(BufReader::new(socket))
}

/// Sends a request on a new connection, and reads the response.
pub fn send(address: SocketAddr, request: &[u8]) -> Message {
    let mut reader = open(address, request).expect("the server takes the request");
    Message::read(&mut reader).expect("the server responds")
}

/// Serves on a free loopback port until the process ends. An error closes the connection.
pub fn serve(
    handler: impl Fn(Message, &mut TcpStream) -> io::Result<()> + Send + Sync + 'static,
) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").expect("loopback has a free port");
    let address = listener.local_addr().expect("a listener has an address");
    let handler = Arc::new(handler);
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let handler = Arc::clone(&handler);
            thread::spawn(move || -> io::Result<()> {
                socket.set_nodelay(true)?;
                let mut reader = BufReader::new(socket);
                while let Some(request) = Message::read(&mut reader) {
                    handler(request, reader.get_mut())?;
                }
                Ok(())
            });
        }
    });
    address
}
