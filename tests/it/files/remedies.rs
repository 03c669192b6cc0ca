//! Every command that an error suggests works, and none is suggested that cannot.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{BINARY, Damage, Run, file_of, files, generated, list, minitb, scratch, state, tables};

const AWKWARD: &str = "my \"own\" $HOME's tables";
const PROMOTION: &str = "4/k1P1/2K1/4 w";

/// Asserts that a request fails, and succeeds after the command that it suggests, which is run in a
/// shell that knows nothing of the folders.
#[track_caller]
fn follow(folders: &Path, request: &[&str]) -> String {
    let failure = minitb(folders, request);
    assert!(matches!(failure.code, Some(1 | 2)), "{failure:#?}");
    let remedy = failure.stderr.split('`').nth(1).unwrap_or_else(|| panic!("no command: {failure:#?}"));
    let (elsewhere, mut path) = (scratch(), vec![Path::new(BINARY).parent().unwrap().to_owned()]);
    path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    let mut shell = Command::new("sh");
    shell.current_dir(&elsewhere).env_remove("MINITB_DIR").env("PATH", std::env::join_paths(path).unwrap());
    Run::of(shell.env("MINITB_STATE", state()).args(["-c", remedy]), b"").ok();
    assert_eq!(files(elsewhere.path()), [] as [PathBuf; 0], "{remedy}");
    let again = minitb(folders, request);
    assert_eq!(again.code, Some(0), "{request:?} after `{remedy}`: {again:#?}");
    remedy.to_owned()
}

#[test]
fn the_command_for_missing_tables_makes_all_that_the_request_needs() {
    let cases: [(&str, &[&str]); 12] = [
        ("", &["probe", PROMOTION]),
        ("", &["probe", PROMOTION, "--pieces=RP", "--pgn"]),
        ("", &["stats", "--board=3x3"]),
        ("", &["stats", "KRvK", "KBvKN"]),
        ("", &["shrink", "--quick", "--board=3x3", "--possible=KR"]),
        ("KRvK", &["stats", "--men=4", "--pawns=1", "--per-side=2", "--pawn-ranks=middle"]),
        ("KRvK", &["verify", "--men=3"]),
        ("KRvK", &["find", "--men=3", "--longest"]),
        ("KRvK --shrink=quick", &["generate", "--job=KRvKB"]),
        ("--men=3 --pawn-ranks=middle", &["probe", "3k/4/4/KP2 w"]),
        ("--men=3 --pawn-ranks=middle", &["verify", "--pawn-ranks=all"]),
        ("--board=3x3 --men=5 --pawn-ranks=middle", &["find", "--longest"]),
    ];
    for (there, request) in cases {
        let parent = scratch();
        let folder = parent.path().join(AWKWARD);
        if !there.is_empty() {
            minitb(&folder, &Vec::from_iter(["generate"].into_iter().chain(there.split(' ')))).ok();
        }
        let remedy = follow(&folder, request);
        assert_eq!(remedy.contains("--pawn-ranks middle"), request.contains(&"--pawn-ranks=middle"));
    }
}

#[test]
fn the_command_for_a_missing_subtable_makes_its_fellows_too() {
    let requests: [&[&str]; 5] = [
        &["verify", "--quick"],
        &["verify", "KPvK"],
        &["probe", "4/k1P1/4/3K w"],
        &["find", "--unique", "KPvK"],
        &["find", "--mate=3", "--format=epd", "KPvK"],
    ];
    for request in requests {
        let folder = generated(&["KPvK"]);
        fs::remove_file(file_of(folder.path(), "KvKX")).unwrap();
        follow(folder.path(), request);
    }
}

#[test]
fn the_command_keeps_a_list_of_folders_and_any_name() {
    let (parent, second) = (scratch(), generated(&["KRvK"]));
    let first = parent.path().join(AWKWARD);
    follow(&list(&[&first, second.path()]), &["probe", PROMOTION]);
    assert!(!first.join("4x4/2-men").exists());
    if cfg!(target_os = "linux") {
        follow(&parent.path().join(OsStr::from_bytes(b"caf\xe9")), &["probe", PROMOTION]);
    }
}

#[test]
fn the_command_for_a_damaged_file_rebuilds_that_file() {
    let cases: [(&[&str], &[&str], &str); 3] = [
        (&["--board=3x4", "--pieces=RBP"], &["KRBvKR"], "KXXvKX"),
        (&["--board=3x3"], &["--men=4", "--pawn-ranks=middle"], "KXPvK"),
        (&["--board=5x4"], &["KQvK", "KNvK"], "KvKX"),
    ];
    for (game, tables, class) in cases {
        let parent = scratch();
        let (first, folder) = (parent.path().join("first"), parent.path().join(AWKWARD));
        minitb(&folder, &[&["generate"], game, tables].concat()).ok();
        let (file, before) = (file_of(&folder, class), files(&folder));
        let whole = fs::read(&file).unwrap();
        for (damage, folders) in
            Damage::ALL.into_iter().zip([folder.clone(), list(&[&first, &folder])].iter().cycle())
        {
            damage.apply(&file);
            follow(folders, &[&["verify", "--quick"], game].concat());
            assert!(fs::read(&file).unwrap() == whole && files(&folder) == before, "{class}, {damage:?}");
        }
    }
}

#[test]
fn the_command_for_a_misplaced_file_puts_it_back() {
    let parent = scratch();
    let folder = parent.path().join(AWKWARD);
    minitb(&folder, &["generate", "--men=3"]).ok();
    let (pawn, officer) = (file_of(&folder, "KPvK"), file_of(&folder, "KXvK"));
    let mistakes: [&dyn Fn(); 3] = [
        &|| fs::rename(&pawn, pawn.with_file_name("KPvK.00000000.mtb")).unwrap(),
        &|| fs::rename(&pawn, &officer).unwrap(),
        &|| _ = fs::copy(&pawn, &officer).unwrap(),
    ];
    for mistake in mistakes {
        mistake();
        follow(&folder, &["verify", "--men=3"]);
    }
    minitb(&folder, &["generate", "--men=3", "--board=3x4"]).ok();
    fs::remove_dir_all(folder.join("4x4")).unwrap();
    fs::rename(folder.join("3x4"), folder.join("4x3")).unwrap();
    follow(&folder, &["verify"]);
}

#[test]
fn a_wrong_folder_is_named_with_the_likely_one() {
    let parent = scratch();
    minitb(&parent.path().join("endings"), &["generate", "--men=3"]).ok();
    let probe = |folder| {
        Run::of(Command::new(BINARY).current_dir(&parent).args(["probe", PROMOTION, "--dir", folder]), b"")
    };
    for inside in ["endings/4x4", "endings/4x4/3-men/"] {
        let run = probe(inside);
        assert!(run.stderr.contains(&format!("in {inside}")) && !run.stderr.contains('`'), "{run:?}");
        run.fails(1, "use --dir endings\n");
    }
    probe("edning").fails(1, "in edning (no such folder); perhaps you meant --dir endings;");
    probe(".").fails(1, "perhaps you meant --dir ./endings;");
    probe("./-x").fails(1, "--dir ./-x`");
    minitb(generated(&["KRvK", "--pieces=RP"]).path(), &["stats"]).fails(1, "another game, --pieces KRP");
}

#[test]
fn a_table_that_is_out_of_reach_gets_its_cost_and_no_command() {
    let cases = [
        ("rnbqk/ppppp/5/PPPPP/RNBQK w", "16 men at most, and this takes 20", "no 5x5 tables"),
        ("rnbk/pppp/PPPP/KBNR w", "of memory, ", "up to 4 men"),
        ("r3k/3pp/5/3PP/1R2K w", "of memory, ", "no 5x5 tables"),
    ];
    for (fen, cost, there) in cases {
        for (flags, code) in [(&[][..], 1), (&["--generate"], 2)] {
            let run = minitb(tables(), &[&["probe", fen], flags].concat());
            assert!(
                run.stderr.contains(there) && !run.stderr.contains('`') && !run.stderr.contains("--"),
                "{run:?}"
            );
            run.fails(code, cost);
        }
    }
    let run = minitb(tables(), &["stats", "--men=16"]);
    assert!(!run.stderr.contains('`'), "{run:?}");
    run.fails(1, "cannot make them");
}

#[test]
fn the_budget_that_a_refusal_suggests_is_enough() {
    let folder = scratch();
    let generate = |memory| {
        minitb(folder.path(), &["generate", "--board=5x5", "KRvK", "--threads=1", "--memory", memory])
    };
    let refusal = generate("1MiB").stderr;
    generate(refusal.split("--memory ").nth(1).unwrap().split(',').next().unwrap()).ok();
    minitb(folder.path(), &["generate", "--board=8x8", "KQRBNvKQRBN"]).fails(2, "more than this machine has");
}

#[test]
fn the_only_board_needs_no_flag_and_several_are_named() {
    let folder = generated(&["--board=3x4", "--men=3"]);
    let readers: [&[&str]; 4] = [&["stats"], &["verify"], &["find", "--longest"], &["shrink", "--quick"]];
    for args in readers {
        minitb(folder.path(), args).fails(0, "taking 3x4");
    }
    minitb(folder.path(), &["stats", "--board=4x4"]).fails(1, "choose one of 3x4 with --board");
    minitb(folder.path(), &["generate", "--board=3x3", "--men=3"]).ok();
    for args in readers {
        minitb(folder.path(), args).fails(1, "choose one of 3x3, 3x4 with --board");
    }
}
