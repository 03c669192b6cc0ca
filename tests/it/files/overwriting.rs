//! A file of another kind is never written over.

use std::fs;

use crate::common::{file_of, generated, minitb, snapshot};

#[test]
fn a_certificate_or_a_log_replaces_only_its_own_kind() {
    let folder = generated(&["--men", "2"]);
    let [notes, proof, log, empty] =
        ["notes.txt", "it.proof", "run.log", "empty"].map(|name| folder.path().join(name));
    fs::write(&notes, "{\"my\": \"notes\"}\n").unwrap();
    let solve = |file: &std::path::Path| {
        minitb(folder.path(), &["solve", "4/k1P1/2K1/4 w", "--proof", file.to_str().unwrap()])
    };
    let generate = |file: &std::path::Path| {
        minitb(folder.path(), &["generate", "--men=2", "--log", file.to_str().unwrap()])
    };
    for _ in 0..2 {
        solve(&proof).ok();
        generate(&log).ok();
    }
    assert_eq!(fs::read_to_string(&log).unwrap().matches("run_begun").count(), 2);

    let (before, table) = (snapshot(folder.path()), file_of(folder.path(), "KvK"));
    [&notes, &table, &log].iter().for_each(|file| _ = solve(file).fails(2, "is not a certificate"));
    [&notes, &table, &proof].iter().for_each(|file| _ = generate(file).fails(2, "is not a log"));
    assert!(snapshot(folder.path()) == before);

    fs::write(&empty, "").unwrap();
    solve(&empty).ok();
}
