//! `reproduce`. That it fails on a wrong figure is shown beside its code, where the list can be changed.

use crate::common::{Damage, file_of, generated, minitb, name, rows, snapshot, tables};

#[test]
fn without_time_it_counts_what_is_instant_and_reads_the_tables_at_hand() {
    let tsv = minitb(tables(), &["reproduce", "--time", "0s", "--format", "tsv"]).ok();
    let rows = rows(&tsv);
    assert_eq!(rows.len(), include_str!("../../../tables/published.tsv").lines().count() - 1);
    let outcome = |start: [&str; 4]| rows.iter().find(|row| row[..4] == start).unwrap()[5..7].join(" ");

    assert_eq!(outcome(["legal", "3x4", "all", "site"]), "167303246916 agrees");
    assert_eq!(outcome(["legal", "4x4", "all", "later report"]), "3677542994054888 known erratum");
    assert_eq!(outcome(["Heinz/Wirth index", "4x4", "with knights", "thread"]), "3606864496135089 agrees");
    assert_eq!(outcome(["index", "4x4", "men=2", "thread"]), "21 for comparison");
    assert_eq!(outcome(["longest mate in moves", "4x4", "KBNvK", "OEIS A225556"]), "14 agrees");
    assert_eq!(outcome(["longest mate in moves", "8x8", "KBNvK", "OEIS A225556"]), " not computed");
    // The folder has some of 3x3, which must not pass for all of it.
    assert_eq!(outcome(["longest mate in moves", "3x3", "all", "site"]), " not computed");
}

#[test]
fn it_goes_on_past_damaged_files_and_names_each() {
    let folder = generated(&["--men", "4"]);
    let damaged = [("KXvKX", Damage::Header), ("KXXvK", Damage::Figures), ("KPvKP", Damage::Length)];
    let damaged = damaged.map(|(class, damage)| {
        let file = file_of(folder.path(), class);
        damage.apply(&file);
        file
    });
    let before = snapshot(folder.path());

    let run = minitb(folder.path(), &["reproduce", "--time", "0s", "--format", "tsv"]);
    assert!(damaged.iter().all(|file| run.stderr.contains(name(file))), "{}", run.stderr);
    let tsv = run.fails(1, "minitb generate");
    let rows = rows(&tsv);
    assert_eq!(rows.len(), include_str!("../../../tables/published.tsv").lines().count() - 1);
    let verdict =
        |table| rows.iter().find(|row| row[..3] == ["longest mate in moves", "4x4", table]).unwrap()[6];
    assert_eq!(["KRvK", "KBNvK"].map(verdict), ["agrees", "not computed"]);
    assert!(snapshot(folder.path()) == before);
}
