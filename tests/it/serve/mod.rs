//! `minitb serve`, through real connections. The page itself is tested in tests/browser.

#[cfg(unix)]
mod busy;
pub mod client;
mod lichess;
mod owner;
mod page;

use std::sync::Barrier;
use std::{fs, thread};

use serde_json::{Value as Json, json};

use crate::common::{files, generated, minitb, name, scratch, tables};
use client::{Response, Server, each};

#[test]
fn answers_on_this_machine_as_probe_does() {
    let server = Server::start(tables());
    assert!(server.address.starts_with("127.0.0.1:"));
    let probed = minitb(tables(), &["probe", "3k/4/4/KP2 w", "--format", "json"]).ok();
    let probed: Json = serde_json::from_str(&probed).unwrap();
    assert_eq!(json!([probed["category"], probed["dtm"]]), json!(["win", 17]));
    assert_eq!(json!([probed["moves"][0]["category"], probed["moves"][0]["dtm"]]), json!(["loss", -16]));
    for fen in ["3k/4/4/KP2_w_-_-_0_1", "3k%2F4%2F4%2FKP2+w", "3k/4/4/KP2%20W%20-", "3k/4/4/KP2"] {
        assert_eq!(server.json(&format!("/4x4?fen={fen}")), probed);
    }
    assert!(server.get("/4x4?fen=3k/4/4/KP2").head.contains("access-control-allow-origin: *"));
}

#[test]
fn the_best_line_is_the_shortest() {
    let server = Server::start(tables());
    let line = server.json("/4x4/mainline?fen=4/k1P1/2K1/4_w");
    assert_eq!(json!([line["dtm"], line["winner"]]), json!([3, "w"]));
    assert_eq!(line["mainline"][0]["san"], "c4=R");
    assert_eq!(each(&line["mainline"], "dtm"), json!([-2, 1, null]));
    let answer = server.json("/4x4?fen=4/k1P1/2K1/4_w");
    let queen = answer["moves"].as_array().unwrap().iter().find(|entry| entry["uci"] == "c3c4q").unwrap();
    assert_eq!(json!([queen["stalemate"], queen["category"]]), json!([true, "draw"]));
}

#[test]
fn the_longest_defence_comes_first() {
    let answer = Server::start(tables()).json("/4x4?fen=4/2k1/4/KR2_b");
    let plies: Vec<i64> = serde_json::from_value(each(&answer["moves"], "dtm")).unwrap();
    assert!(plies.is_sorted_by(|left, right| left >= right) && plies.first() > plies.last(), "{plies:?}");
    assert_eq!(json!([answer["category"], answer["dtm"]]), json!(["loss", -plies[0] - 1]));
}

#[test]
fn black_gets_its_own_signs_and_squares() {
    let answer = Server::start(tables()).json("/4x4?fen=3r/1k2/4/K3_b");
    assert_eq!(json!([answer["category"], answer["dtm"]]), json!(["win", 1]));
    let best = &answer["moves"][0];
    assert_eq!(json!([best["uci"], best["checkmate"], best["dtm"]]), json!(["d4d1", true, null]));
}

#[test]
fn a_position_outside_the_tables_keeps_its_moves() {
    let server = Server::start(tables());
    let answer = server.json("/4x4?fen=nqkr/pppp/PPPP/NQKR_w");
    assert_eq!(json!([answer["category"], answer["dtm"]]), json!(["unknown", null]));
    assert!(each(&answer["moves"], "uci").as_array().unwrap().contains(&json!("a2b3")));
    server.refuses("/4x4/mainline?fen=nqkr/pppp/PPPP/NQKR_w", 404, "KQRNPPPPvKQRNPPPP");
}

#[test]
fn ended_games_need_no_table() {
    let folder = scratch();
    let server = Server::start(folder.path());
    for (fen, field, category) in [
        ("k2R/4/1K2/4_b", "checkmate", "loss"),
        ("2Q1/k3/2K1/4_b", "stalemate", "draw"),
        ("k3/4/4/3K_w", "insufficient_material", "draw"),
        ("k3/4/1K2/3N_w", "insufficient_material", "draw"),
    ] {
        let answer = server.json(&format!("/4x4?fen={fen}"));
        assert_eq!(json!([answer[field], answer["category"]]), json!([true, category]), "{fen}");
    }
}

#[test]
fn bad_and_large_requests_are_refused_with_their_cause() {
    let server = Server::start(tables());
    server.refuses("/4x4", 400, "empty");
    server.refuses("/4x4?fen=k3/4/4/R2K_w", 400, "not to move");
    server.refuses("/4x4/mainline?fen=k4/4/4/K3_w", 400, "differ in length");
    server.refuses("/4x4?fen=%3Cscript%3E%FF", 400, "<script>");
    server.refuses("/3x3?fen=k3/4/1K2/3R_w", 400, "ask /4x4");
    server.refuses("/standard?fen=k3/4/1K2/3R_w", 400, "ask /4x4");
    server.refuses("/atomic?fen=k3/4/1K2/3R_w", 404, "/4x4?fen=");
    server.refuses("/page/absent.js", 404, "no such route");
    server.refuses(&format!("/4x4?fen={}", "1".repeat(5000)), 414, "over 4096 bytes");
    assert!([414, 431].contains(&server.get(&format!("/4x4?fen={}", "1".repeat(10_000_000))).status));
    assert_eq!(server.send("GET /", &format!("Cookie: {}\r\n", "a".repeat(40_000))).status, 431);
    assert_eq!(server.send("POST /4x4", "Content-Length: 1000000000\r\n").status, 413);
    assert_eq!(server.json("/4x4?fen=k3/4/1K2/3R_w")["dtm"], 1);
}

#[test]
fn sixty_four_clients_at_once_get_their_own_answers() {
    let server = Server::start(tables());
    let cases: Vec<(String, i32)> = (1..=8)
        .flat_map(|moves| {
            let found = minitb(tables(), &["find", "--mate", &moves.to_string(), "--limit", "32"]).ok();
            found.lines().map(|fen| (fen.replace(' ', "_"), 2 * moves - 1)).collect::<Vec<_>>()
        })
        .collect();
    assert_eq!(cases.len(), 64 * 4);
    let gate = Barrier::new(64);
    thread::scope(|scope| {
        for share in cases.chunks(4) {
            scope.spawn(|| {
                gate.wait();
                for (fen, plies) in share.iter() {
                    let line = server.json(&format!("/4x4/mainline?fen={fen}"));
                    assert_eq!(line["dtm"], *plies, "{fen}");
                    assert_eq!(line["mainline"].as_array().unwrap().len(), *plies as usize, "{fen}");
                }
            });
        }
    });
}

#[test]
fn a_damaged_table_is_a_500_that_names_it_and_the_server_lives_on() {
    const TARGET: &str = "/4x4?fen=3k/4/4/KP2_w";
    let folder = generated(&["--men", "3"]);
    let sound: Vec<_> =
        files(folder.path()).into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    let cut_short =
        || sound.iter().for_each(|(bytes, path)| fs::write(path, &bytes[..bytes.len() / 2]).unwrap());
    let names_a_file = |response: &Response| {
        response.status == 500 && sound.iter().any(|(_, path)| response.body.contains(name(path)))
    };
    let server = Server::start(folder.path());
    cut_short();
    assert!(names_a_file(&server.get(TARGET)));
    assert_eq!(server.json("/4x4?fen=k2R/4/1K2/4_b")["checkmate"], true);

    sound.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
    let right = server.json(TARGET);
    assert_eq!(right["dtm"], 17);

    // The files are now open.
    cut_short();
    for (target, plies) in [(TARGET, 17), ("/4x4?fen=4/k1P1/2K1/4_w", 3), ("/4x4?fen=k3/4/1K2/3R_w", 1)] {
        let response = server.get(target);
        let is_right = || serde_json::from_str::<Json>(&response.body).unwrap()["dtm"] == plies;
        assert!(names_a_file(&response) || is_right(), "{}", response.body);
    }
}

#[test]
fn a_preflight_succeeds_for_the_api_alone() {
    const ASKS: &str = "Origin: https://elsewhere.test\r\nAccess-Control-Request-Method: GET\r\n\
                        Access-Control-Request-Headers: x-requested-with\r\n";
    let server = Server::start(tables());
    for route in ["/4x4", "/3x3/mainline?fen=2k/K2/1Q1_w"] {
        let Response { status, head, .. } = server.send(&format!("OPTIONS {route}"), ASKS);
        let allowed = ["origin: *", "methods: GET", "headers: x-requested-with"];
        assert!(status == 200 && allowed.iter().all(|it| head.contains(&format!("-allow-{it}"))), "{head}");
    }
    assert!(server.get("/4x4?fen=nonsense").head.contains("access-control-allow-origin: *"));
    let generate = server.send("OPTIONS /page/generate?board=3x3", ASKS);
    generate.assert_refusal(405, "method");
    assert!(!generate.head.contains("access-control"));
    server.send("DELETE /4x4", "").assert_refusal(405, "method");
}

#[test]
fn among_draws_those_that_end_the_game_come_first() {
    let answer = Server::start(tables()).json("/4x4?fen=4/k1P1/2K1/4_w");
    let draws = answer["moves"].as_array().unwrap().iter().filter(|entry| entry["category"] == "draw");
    let draws: Json = draws.take(4).cloned().collect();
    assert_eq!(each(&draws, "stalemate"), json!([true, false, false, false]));
    assert_eq!(each(&draws, "insufficient_material"), json!([false, true, true, false]));
}

#[test]
fn a_route_names_its_game() {
    let folder = scratch();
    let server = Server::start(folder.path());
    let steps_twice = |variant| {
        let answer = server.json(&format!("/{variant}?fen=8/8/8/8/8/7K/P2k4/8_w"));
        answer["moves"].as_array().unwrap().iter().any(|each| each["uci"] == "a2a4")
    };
    assert_eq!(["standard", "chess", "8x8", "mini8x8"].map(steps_twice), [true, true, true, false]);
}

#[test]
fn a_port_in_use_is_named() {
    let server = Server::start(tables());
    let port = server.address.rsplit(':').next().unwrap();
    minitb(tables(), &["serve", "--port", port]).fails(1, "choose another --port");
}
