//! A server that other clients hold busy.

use std::io::ErrorKind::{TimedOut, WouldBlock};
use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::client::{FOR_EVER, Response, Server};
use crate::common::{command, generated, limited, minitb, tables};

const PROBE: &str = "/4x4?fen=3k/4/4/KP2_w";
const HALF_A_REQUEST: &str = "GET /4x4?fen=3k/4/4/KP2_w HTTP/1.1\r\nHost: loc";
const KEPT_ALIVE: &str = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";

#[test]
fn idle_and_half_sent_connections_time_out() {
    let server = Server::with(command(tables()), &["--timeout", "1s"]);
    for mut stream in ["", HALF_A_REQUEST, KEPT_ALIVE].map(|text| server.open(text)) {
        let ending = stream.read_to_end(&mut Vec::new());
        assert!(!ending.is_err_and(|error| matches!(error.kind(), WouldBlock | TimedOut)));
    }
    minitb(tables(), &["serve", "--timeout", "0s"]).fails(2, "at least 1s");
}

#[test]
fn a_client_that_trickles_or_never_reads_is_cut_off() {
    let server = Server::with(command(tables()), &["--timeout", "1s"]);
    // The answers to these are more than the system's buffers hold.
    for start in [HALF_A_REQUEST.to_owned(), KEPT_ALIVE.repeat(20_000)] {
        let (mut stream, began) = (server.open(&start), Instant::now());
        while stream.write_all(b"a").is_ok() {
            assert!(began.elapsed() < FOR_EVER);
            thread::sleep(Duration::from_millis(100));
        }
    }
}

#[test]
fn a_new_client_takes_the_place_of_an_idle_one_and_tables_still_open() {
    for (limit, idlers) in [("-n 256", 260), ("-n 64", 70)] {
        let server = Server::with(limited(tables(), limit), &["--timeout", "1h"]);
        let texts = ["", HALF_A_REQUEST, KEPT_ALIVE].into_iter().cycle();
        let _idle: Vec<_> = texts.take(idlers).map(|text| server.open(text)).collect();
        assert_eq!(server.json(PROBE)["dtm"], 17);
        assert_eq!(server.json("/page/summary?board=3x3")["faults"], serde_json::json!([]));
        assert!(server.json("/page/example?board=4x4&plies=5").is_string());
    }
}

#[test]
fn slow_work_is_bounded_and_holds_up_no_probe() {
    let folder = generated(&["--men", "3"]);
    // Opening a pipe waits for a writer, so all work on the whole of 3x3 takes for ever.
    let level = folder.path().join("3x3/2-men");
    fs::create_dir_all(&level).unwrap();
    assert!(Command::new("mkfifo").arg(level.join("KvK.9a8d81b0.mtb")).status().unwrap().success());
    let server = Server::start(folder.path());
    // Nor does a search of Gardner's game end before its time.
    for route in ["example?board=3x3", "summary?board=3x3", "search?fen=rnbqk/ppppp/5/PPPPP/RNBQK"] {
        let (sender, answers) = mpsc::channel();
        for _ in 0..40 {
            let request = format!("GET /page/{route} HTTP/1.1\r\nConnection: close\r\n\r\n");
            let (stream, sender) = (server.open(&request), sender.clone());
            thread::spawn(move || {
                if stream.peek(&mut [0]).is_ok_and(|bytes| bytes > 0) {
                    sender.send(Response::read(stream)).ok();
                }
            });
        }
        let mut answers = std::iter::from_fn(|| answers.recv_timeout(FOR_EVER).ok());
        answers.find(|answer| answer.status != 200).unwrap().assert_refusal(503, "busy");
        assert_eq!(server.json(PROBE)["dtm"], 17);
        assert_eq!(server.json("/page/position?fen=3k/4/4/KP2_w")["plies"], 17);
    }
}
