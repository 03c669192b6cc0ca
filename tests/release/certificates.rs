//! Certificates that the release wrote are still read and checked.

use std::fs::File;

use minitb::{Certificate, Error, Tablebase, Value, Wdl};

use crate::common::{assert_fails, minitb, read, scratch};
use crate::fixture::{FAST, stored};

/// Each file with its position, its result, and the tables of [`FAST`] that it rests on.
const CERTIFICATES: [(&str, &str, Value, &[&str]); 3] = [
    ("certificate-1/win.proof", "1BK/3/NPk w", Value::Win(9), &["KBPvK", "KQBvK"]),
    ("certificate-1/loss.proof", "1k2/4/4/R2K b", Value::Loss(10), &[]),
    ("certificate-1/draw.proof", "1k2/4/1P2/1K2 b", Value::Draw, &[]),
];

fn open(name: &str) -> Certificate {
    Certificate::read(File::open(stored(name)).unwrap()).unwrap()
}

#[test]
fn the_library_reads_and_checks_them() {
    let folder = FAST.copy();
    for (name, fen, value, tables) in CERTIFICATES {
        let certificate = open(name);
        let claim = certificate.claim();
        assert_eq!((certificate.position(), claim.result), (read(fen), Wdl::from(value)));
        assert_eq!(claim.distance.map(|distance| distance.plies), value.plies());
        let used = certificate.check(&Tablebase::open(&folder), &()).unwrap();
        assert_eq!(Vec::from_iter(used.iter().map(ToString::to_string)), tables, "{name}");
    }
}

#[test]
fn the_command_checks_them() {
    let folder = FAST.copy();
    minitb(folder.path(), &["verify", "--board=3x3"]).ok();
    for (name, fen, ..) in CERTIFICATES {
        let text = minitb(folder.path(), &["verify", "--proof", stored(name).to_str().unwrap()]).ok();
        assert!(text.starts_with("OK") && text.contains(fen), "{text}");
    }
}

#[test]
fn one_that_rests_on_tables_does_not_pass_without_them() {
    let no_tables = scratch();
    assert_fails!(open(CERTIFICATES[0].0).check(&Tablebase::open(&no_tables), &()), Error::Missing { .. });
}
