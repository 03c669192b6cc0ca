//! The command as a user runs it.

use std::process::{Command, Output};

fn run(args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_knights-tour")).args(args).output().unwrap()
}

#[test]
fn a_found_tour_passes_the_check_even_as_utf_16() {
    let found = String::from_utf8(run(&["find", "12×9", "--start", "E5", "--closed"]).stdout).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes: Vec<u8> = format!("\u{feff}{found}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&file, bytes).unwrap();
    let checked =
        String::from_utf8(run(&["check", "--closed", file.path().to_str().unwrap()]).stdout).unwrap();
    assert!(checked.starts_with("Closed tour of 12x9 from e5") && found.ends_with(&checked), "{checked}");
}

#[test]
fn each_answer_has_its_exit_status() {
    for (args, status, phrase) in [
        ("count 5x5", 0, "1728\n"),
        ("find 4x900 --closed", 1, "Schwenk's theorem"),
        ("find 999x999 --start b1", 1, "colour"),
        ("find 3x7 --start b4", 1, "complete search"),
        ("find 8x8 --start i1", 2, "i1 is off the 8x8 board"),
        ("find 0x8", 2, "from 1 to"),
        ("find 99999x99999", 2, "from 1 to"),
        ("count 8x8", 2, "too large to count"),
        ("check no-such-file", 2, "cannot read no-such-file"),
    ] {
        let output = run(&args.split(' ').collect::<Vec<_>>());
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && text.contains(phrase), "{args}: {text}");
    }
}
