//! An address in the place of a folder.

use std::net::TcpListener;

use super::{hosted, run};
use crate::common::{Run, command, copied, files, generated, minitb, rows, scratch, tables};

const ROOK: &str = "k3/4/1K2/3R_w";

#[test]
fn a_table_that_the_host_lacks_has_a_remedy_that_works() {
    let (theirs, here) = (generated(&["--men", "3"]), scratch());
    let (address, fen) = (hosted(theirs.path()), "k3/4/1K2/2NR w");
    let there = |words: &[&str]| Run::of(command(here.path()).current_dir(here.path()).args(words), b"");
    let remedy = format!("generate --board 4x4 KRNvK --dir tables --dir {address}");
    there(&["probe", fen, "--dir", &address]).fails(1, &remedy);
    there(&Vec::from_iter(remedy.split(' '))).ok();
    assert!(files(here.path()).iter().all(|file| file.parent().unwrap().ends_with("4-men")));
    assert_eq!(
        there(&["probe", fen, "--dir", "tables", "--dir", &address]).ok(),
        minitb(tables(), &["probe", fen]).ok()
    );
    there(&["generate", "--dir", &address]).fails(2, "an address cannot be written to");
}

#[test]
fn a_shrunk_host_gives_generate_its_subtables() {
    let (theirs, ours) = (generated(&["--men", "3", "--shrink"]), scratch());
    let both = format!("--dir {} --dir {}", ours.path().display(), hosted(theirs.path()));
    run(ours.path(), &format!("generate --men 4 {both}")).ok();
    assert!(files(ours.path()).iter().all(|file| file.parent().unwrap().ends_with("4-men")));
    assert_eq!(
        run(ours.path(), &format!("manifest {both}")).ok(),
        run(tables(), "manifest --board 4x4").ok()
    );
}

#[test]
fn nothing_is_proved_on_the_word_of_a_host() {
    let (theirs, ours) = (generated(&["--men", "3", "--verify"]), scratch());
    let both = format!("--dir {} --dir {}", ours.path().display(), hosted(theirs.path()));
    let told = run(ours.path(), &format!("generate KRNvK --verify {both}")).ok();
    assert!(told.contains("a host may send other bytes"), "{told}");
    assert!(rows(&run(ours.path(), &format!("manifest {both}")).ok()).iter().all(|row| row[2] == "no"));
}

#[test]
fn a_host_that_is_down_matters_only_for_what_is_not_here() {
    let down = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let both = format!("--dir {} --dir http://{down}", tables().display());
    assert_eq!(
        run(tables(), &format!("probe {ROOK} {both}")).ok(),
        run(tables(), &format!("probe {ROOK}")).ok()
    );
    run(tables(), &format!("probe k3/4/1K2/1NNR_w {both}")).fails(1, "the host does not answer");
}

#[test]
fn an_address_without_an_index_says_so() {
    let folder = copied(tables());
    run(folder.path(), &format!("stats --dir {}/4x4", hosted(folder.path())))
        .fails(1, "run `minitb publish`");
}

#[test]
fn the_engine_takes_an_address_for_its_table_path() {
    let folder = generated(&["--men", "3"]);
    let (address, start) = (hosted(folder.path()), "4/k1P1/2K1/4 w");
    let dialogue =
        format!("setoption name TablePath value {address}\nuci\nposition fen {start}\ngo depth 1\n");
    let said = Run::of(command(scratch().path()).arg("uci"), dialogue.as_bytes()).ok();
    assert!(said.contains(&format!("default {address}")) && said.contains("bestmove c3c4r"), "{said}");
    assert!(!said.contains("outside the tables"), "{said}");
}
