//! What only the person who started the server may do and see.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::client::Server;
use crate::common::{Damage, command, file_of, files, minitb, name, scratch};

const GENERATE: &str = "POST /page/generate?board=3x3";
const SUMMARY: &str = "GET /page/summary?board=3x3";
/// What a browser on the server's machine sends, and so what a proxy can pass on for anyone.
const LOCAL: &str = "Host: localhost:9000\r\nOrigin: http://localhost:9000\r\nX-Minitb: page\r\n";

#[test]
fn only_the_key_generates_tables_however_local_a_request_looks() {
    let folder = scratch();
    let (server, other) = (Server::start(folder.path()), Server::start(folder.path()));
    let cut = format!("{}\r\n", &server.key[..server.key.len() - 3]);
    for key in ["", "X-Minitb-Key: \r\n", "X-Minitb-Key: 0\r\n", &cut, &other.key] {
        let headers = format!("{LOCAL}{key}");
        server.send(GENERATE, &headers).assert_refusal(403, "key");
        assert_eq!(server.send(SUMMARY, &headers).json()["is_owner"], false);
    }
    assert!(files(folder.path()).is_empty());
    assert_eq!(server.json("/3x3?fen=2k/K2/1Q1_w")["missing"][0], "KQvK");

    let proxied = format!("Host: elsewhere.test\r\nX-Forwarded-For: 192.0.2.1\r\n{}", server.key);
    assert_eq!(server.send(GENERATE, &proxied).status, 200);
    assert_eq!(server.json("/3x3?fen=2k/K2/1Q1_w").get("missing"), None);
    assert_eq!(server.json("/page/summary?board=3x3")["has_small_set"], true);
}

#[test]
fn a_flag_turns_generation_off() {
    let folder = scratch();
    let server = Server::with(command(folder.path()), &["--no-generate"]);
    server.send(GENERATE, &server.key).assert_refusal(403, "does not generate");
    let summary = server.send(SUMMARY, &server.key).json();
    assert_eq!(json!([summary["is_owner"], summary["generates"]]), json!([true, false]));
    assert!(files(folder.path()).is_empty());
}

/// Asserts that the owner is told of the folder, and a visitor of the cause alone, on every route.
#[track_caller]
fn assert_private(folder: &Path, cause: &str) {
    const FEN: &str = "fen=3k/4/4/KR2_w";
    let server = Server::start(folder);
    let of_position = ["4x4", "4x4/mainline", "page/position", "page/search", "page/move", "page/picture"];
    let of_board = ["page/boards", "page/summary", "page/tables", "page/example"];
    let requests = (of_position.map(|route| format!("GET /{route}?{FEN}")).into_iter())
        .chain(of_board.map(|route| format!("GET /{route}?board=4x4&table=KRvK&plies=3")));
    let requests: Vec<String> = requests.chain([GENERATE.into()]).collect();
    let all = |headers: &str, requests: &[String]| -> String {
        requests.iter().map(|line| server.send(line, headers)).map(|it| it.head + &it.body).collect()
    };
    let (visitors, owners) = (all(LOCAL, &requests), all(&server.key, &requests[1..2]));
    assert!(owners.contains("private"), "{owners}");
    assert!(visitors.contains(cause), "{visitors}");
    for secret in ["private", name(folder.parent().unwrap()), "--dir", "3-men", &server.key[14..46]] {
        assert!(!visitors.contains(secret), "{visitors}");
    }
}

#[test]
fn no_path_is_sent_to_a_visitor_whatever_is_wrong() {
    let outer = scratch();
    let folder = &outer.path().join("private");
    assert_private(folder, "no 4x4 table for KRvK");

    minitb(folder, &["generate", "--men", "3"]).ok();
    let file = &file_of(folder, "KXvK");
    let sound = fs::read(file).unwrap();
    for damage in [Damage::Header, Damage::Length, Damage::Pages] {
        damage.apply(file);
        assert_private(folder, &format!("{}: this table file is damaged", name(file)));
        fs::write(file, &sound).unwrap();
    }

    let start = [b"minitb\r\n".as_slice(), &99u32.to_le_bytes(), &0u32.to_le_bytes()].concat();
    fs::write(file, [&start[..], &crc32fast::hash(&start).to_le_bytes()].concat()).unwrap();
    assert_private(folder, "format version 99");

    fs::copy(file_of(folder, "KPvK"), file).unwrap();
    assert_private(folder, "renamed or moved");

    fs::remove_file(file).unwrap();
    fs::create_dir(file).unwrap();
    assert_private(folder, &format!("cannot read {}", name(file)));
}
