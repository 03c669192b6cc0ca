//! Every command still takes the release's flags, and answers programs as the release did.

use std::path::Path;
use std::process::Command;

use crate::common::{self, BINARY, Run, minitb, scratch};
use crate::fixture::with_rook_file;
use crate::server::Server;
use crate::transcript::{Case, section};

/// A test for each of these sections of `commands.txt`.
macro_rules! replay {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            replay(stringify!($name));
        }
    )*};
}

replay!(
    usage, generate, plan, shrink, probe, stats, verify, count, index, reproduce, find, openings, uci, serve
);

fn replay(name: &str) {
    let folder = scratch();
    let mut server = None;
    for case in section(name) {
        match case.words()[..] {
            ["GET", target] => request(&case, server.as_ref().unwrap(), target),
            [ref words @ .., "&"] => server = Some(Server::start(&mut command(folder.path(), words))),
            ref words => {
                let run = Run::of(&mut command(folder.path(), words), case.input.as_bytes());
                let is_kept = run.code == case.status && case.accepts(&run.stdout);
                assert!(
                    is_kept,
                    "`{}` exits with {:?}:\n{}{}",
                    case.request, run.code, run.stdout, run.stderr
                );
            }
        }
    }
}

/// The command of a shell's line such as `MINITB_DIR=mine minitb stats`, run in a folder.
fn command(folder: &Path, words: &[&str]) -> Command {
    let name = words.iter().position(|&word| word == "minitb").unwrap();
    let variables = words[..name].iter().map(|word| word.split_once('=').unwrap());
    let mut command = Command::new(BINARY);
    command.current_dir(folder).env_remove("MINITB_DIR").env("MINITB_STATE", common::state());
    command.envs(variables).args(&words[name + 1..]);
    command
}

fn request(case: &Case, server: &Server, target: &str) {
    let response = server.get(target);
    let headers: &[&str] = match case.form.as_str() {
        "json" => &["content-type: application/json", "access-control-allow-origin: *"],
        _ if response.status == 200 => &["content-type: text/html"],
        _ => &["content-type: text/plain"],
    };
    let is_kept = Some(response.status) == case.status
        && headers.iter().all(|header| response.head.contains(header))
        && case.accepts(&response.body);
    assert!(is_kept, "`{}` is answered with:\n{}\n\n{}", case.request, response.head, response.body);
}

#[test]
fn a_damaged_table_is_exit_1_and_status_500() {
    let (folder, _) = with_rook_file(b"not a table");
    let commands: [&[&str]; 3] =
        [&["probe", "k2/3/1KR w"], &["stats", "--board=3x3", "KRvK"], &["verify", "--board=3x3", "--quick"]];
    for args in commands {
        assert_eq!(minitb(folder.path(), args).code, Some(1), "{args:?}");
    }
    let server = Server::start(common::command(folder.path()).args(["serve", "--port=0"]));
    for route in ["/3x3", "/3x3/mainline"] {
        assert_eq!(server.get(&format!("{route}?fen=k2/3/1KR_w")).status, 500, "{route}");
    }
}
