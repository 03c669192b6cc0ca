//! A running server, and requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value as Json;

use crate::common;

/// Only a server that hangs takes this long, however loaded the machine.
pub const FOR_EVER: Duration = Duration::from_secs(180);

/// A server on a free port, stopped when dropped.
pub struct Server {
    process: Child,
    pub address: String,
    /// The header that makes a request the owner's.
    pub key: String,
}

pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Server {
    pub fn start(folder: &Path) -> Server {
        Server::with(common::command(folder), &[])
    }

    pub fn with(mut command: Command, flags: &[&str]) -> Server {
        command.args(["serve", "--port", "0"]).args(flags).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.trim_start_matches("Serving on http://").trim_end_matches('/').to_owned();
        let mut notes = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
        let key = notes.find_map(|note| Some(format!("X-Minitb-Key: {}\r\n", note.split_once("/#key=")?.1)));
        Server { process, address, key: key.unwrap() }
    }

    /// A connection on which this text has been sent.
    pub fn open(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(FOR_EVER)).unwrap();
        // A server that refuses a request may hang up before it has all of it.
        stream.write_all(text.as_bytes()).ok();
        stream
    }

    /// Sends a request line, and headers that each end with a line break.
    pub fn send(&self, line: &str, headers: &str) -> Response {
        Response::read(self.open(&format!("{line} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n")))
    }

    pub fn get(&self, target: &str) -> Response {
        self.send(&format!("GET {target}"), &format!("Host: {}\r\n", self.address))
    }

    #[track_caller]
    pub fn json(&self, target: &str) -> Json {
        self.get(target).json()
    }

    #[track_caller]
    pub fn refuses(&self, target: &str, wanted: u16, words: &str) {
        self.get(target).assert_refusal(wanted, words);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Response {
    /// All that the server sends before it hangs up.
    pub fn read(mut stream: TcpStream) -> Response {
        let mut text = String::new();
        stream.read_to_string(&mut text).ok();
        let (head, body) = text.split_once("\r\n\r\n").expect("the server answers");
        Response { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        let Response { status, head, body } = self;
        assert!(*status == 200 && head.contains("application/json"), "{head}\n{body}");
        serde_json::from_str(body).unwrap()
    }

    #[track_caller]
    pub fn assert_refusal(&self, wanted: u16, words: &str) {
        let Response { status, head, body } = self;
        assert!(*status == wanted && head.contains("text/plain") && body.contains(words), "{head}\n{body}");
    }
}

/// One field of each entry of a list.
pub fn each(list: &Json, field: &str) -> Json {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}
