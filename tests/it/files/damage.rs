//! Folders and table files in every state that they are found in.

use std::fs;
use std::path::{Path, PathBuf};

use minitb::{Error, Position, Tablebase};

use crate::common::{Run, command, data, file_of, files, generated, minitb, name, rows, scratch};

const ROOK_MATES: &str = "k3/4/1K2/3R w";

#[test]
fn any_one_byte_changed_gives_the_right_answer_or_names_the_file_and_fails_verify() {
    let folder = generated(&["--board", "3x3", "KRvK"]);
    let file = file_of(folder.path(), "KXvK");
    let reference = data("reference/3x3-9.positions.tsv");
    let mut positions: Vec<Position> = rows(&reference).iter().map(|row| row[0].parse().unwrap()).collect();
    positions.retain(|position| position.configuration().to_string() == "KRvK");
    positions.push("k2/3/1KR w".parse().unwrap());
    let sound = Tablebase::open(&folder);
    let right: Vec<_> = positions.iter().map(|position| sound.value(position).unwrap()).collect();

    let whole = fs::read(&file).unwrap();
    for place in 0..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 1 << (place % 8);
        fs::write(&file, changed).unwrap();
        let tablebase = Tablebase::open(&folder);
        for (position, &right) in positions.iter().zip(&right) {
            match tablebase.value(position) {
                Ok(value) => assert_eq!(value, right, "byte {place}"),
                Err(error) => assert!(matches!(error, Error::Damaged { path, .. } if path == file)),
            }
        }
        minitb(folder.path(), &["verify", "--board", "3x3", "--quick"]).fails(1, name(&file));
    }
}

#[test]
fn a_file_cut_short_emptied_or_renamed_is_named_with_the_remedy() {
    let folder = generated(&["--men", "3"]);
    let file = file_of(folder.path(), "KXvK");
    let (whole, other) = (fs::read(&file).unwrap(), fs::read(file_of(folder.path(), "KvKX")).unwrap());
    let cases = [
        (&whole[..whole.len() - 1], "cut short"),
        (&whole[..whole.len() / 2], "cut short"),
        (&whole[..5], "cut short"),
        (&[][..], "empty"),
        (&other, "renamed"),
    ];
    for (bytes, cause) in cases {
        fs::write(&file, bytes).unwrap();
        let commands: [&[&str]; 5] =
            [&["probe", ROOK_MATES], &["stats"], &["verify"], &["verify", "--men", "3"], &["verify", "KRvK"]];
        for args in commands {
            let run = minitb(folder.path(), args);
            assert!(run.stderr.contains(cause) && run.stderr.contains("minitb generate"), "{run:?}");
            assert_eq!(run.fails(1, name(&file)).is_empty(), args != ["stats"]);
        }
        let tsv = minitb(folder.path(), &["probe", ROOK_MATES, "--format", "tsv"]).fails(1, name(&file));
        assert_eq!(rows(&tsv), [[ROOK_MATES, "error", ""]]);
    }
}

#[test]
fn a_move_into_a_missing_table_is_unknown_and_the_table_is_named() {
    let folder = generated(&["KPvK"]);
    fs::remove_file(file_of(folder.path(), "KvKX")).unwrap();
    let text = minitb(folder.path(), &["probe", "4/k1P1/2K1/4 w"]).fails(1, "no 4x4 table for KvKR");
    assert!(text.contains("wins in 3 plies") && text.contains("c3c4r  unknown (leads to KvKR)"), "{text}");
    assert!(text.contains("c3c4q  draws by stalemate") && !text.contains("Best line"), "{text}");
    minitb(folder.path(), &["verify", "--quick"]).fails(1, "no 4x4 table for KvKR");
    minitb(folder.path(), &["verify", "KPvK"]).fails(1, "no 4x4 table for KvK");
    assert!(minitb(folder.path(), &["probe", "4/k1P1/2K1/4 w", "--generate"]).ok().contains("1. c4=R"));
}

#[test]
fn odd_folder_names_and_lists_of_folders_work() {
    let parent = scratch();
    let (odd, empty) = (parent.path().join("Échecs 4x4"), parent.path().join("nothing"));
    minitb(&odd, &["generate", "KRvK"]).ok();
    minitb(&odd, &["verify"]).ok();
    let list = std::env::join_paths([&empty, &odd]).unwrap();
    let text = Run::of(command(&empty).args(["probe", ROOK_MATES, "--dir"]).arg(list), b"").ok();
    assert!(text.contains("wins in 1 ply") && !empty.exists());
}

#[cfg(unix)]
#[test]
fn reading_needs_no_right_to_write() {
    use std::os::unix::fs::PermissionsExt;

    let folder = generated(&["KRvK"]);
    let within = |file: PathBuf| file.ancestors().take(4).map(Path::to_owned).collect::<Vec<_>>();
    let paths: Vec<PathBuf> = files(folder.path()).into_iter().flat_map(within).collect();
    let set = |mode| {
        paths.iter().for_each(|path| fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap())
    };
    // Permissions do not bind root, so the test also looks for any trace of writing.
    let times = || paths.iter().map(|path| path.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>();
    set(0o555);
    let before = times();
    let commands: [&[&str]; 3] = [&["probe", ROOK_MATES], &["stats"], &["verify"]];
    let runs = commands.map(|args| minitb(folder.path(), args));
    set(0o755);
    assert!(runs.map(Run::ok)[0].contains("wins in 1 ply"));
    assert_eq!(times(), before);
}

#[test]
fn stray_files_are_ignored_and_never_deleted() {
    let folder = generated(&["KRvK"]);
    let table = file_of(folder.path(), "KXvK");
    let names = [
        "notes.txt",
        ".DS_Store",
        "KRvK.mtb",
        "draft.tmp",
        &format!("._{}", name(&table)),
        &format!("{}.bak", name(&table)),
    ];
    let strays: Vec<_> =
        table.ancestors().skip(1).take(3).flat_map(|at| names.map(|name| at.join(name))).collect();
    strays.iter().for_each(|stray| fs::write(stray, "mine").unwrap());
    let commands: [&[&str]; 4] =
        [&["generate", "--men", "3"], &["probe", ROOK_MATES], &["stats"], &["verify"]];
    for args in commands {
        minitb(folder.path(), args).ok();
    }
    assert!(strays.iter().all(|stray| fs::read_to_string(stray).unwrap() == "mine"));
}
