//! Publishing, reading by address, fetching, pruning, and working in shares. `tests/test_hosts.py` has real hosts,
//! and those that misbehave.

mod address;
mod fetch;
mod prune;
mod publish;
mod shares;

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::{fs, io, thread};

use crate::common::{Run, minitb};

/// Runs the command, given its words with spaces between them.
fn run(folder: &Path, words: &str) -> Run {
    minitb(folder, &Vec::from_iter(words.split(' ')))
}

/// Publishes a folder, serves it for as long as the tests run, and gives its address.
fn hosted(folder: &Path) -> String {
    run(folder, "publish").ok();
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), folder.to_owned());
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().flatten().for_each(|client| _ = answer(&folder, client)));
    address
}

fn answer(folder: &Path, mut client: TcpStream) -> io::Result<()> {
    let lines = BufReader::new(&client).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("/");
    let range = head.iter().find_map(|line| line.strip_prefix("range: bytes=")?.split_once('-'));
    let (status, body) = match (fs::read(folder.join(&path[1..])), range) {
        (Err(_), _) => ("404 Not Found".into(), Vec::new()),
        (Ok(bytes), None) => ("200 OK".into(), bytes),
        (Ok(bytes), Some((first, last))) => {
            let part = bytes.get(first.parse().unwrap()..=last.parse().unwrap()).unwrap_or_default();
            (
                format!("206 Partial Content\r\nContent-Range: bytes {first}-{last}/{}", bytes.len()),
                part.to_vec(),
            )
        }
    };
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    client.write_all(&[head.as_bytes(), &body].concat())
}
