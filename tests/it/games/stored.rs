//! Files that record their rules stay readable. Never replace them.

use std::path::{Path, PathBuf};

use crate::common::{copied, generated, minitb, scratch};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

#[test]
fn packs_have_the_values_that_are_solved_today() {
    let selection = ["--game=mini3x5-KQP-step2-ep-limit3", "--metric=dtz", "KPvKP"];
    let [stored, fresh] = [copied(&fixture("format-3-rules")), generated(&selection)].map(|folder| {
        minitb(folder.path(), &[&["verify"], &selection[..]].concat()).ok();
        minitb(folder.path(), &[&["stats", "--by=table", "--format=tsv"], &selection[..]].concat()).ok()
    });
    assert_eq!(stored, fresh);
}

#[test]
fn a_certificate_is_checked_under_its_own_rules() {
    let file = fixture("certificate-2/en-passant.proof");
    let text = minitb(scratch().path(), &["verify", "--proof", file.to_str().unwrap()]).ok();
    assert!(text.starts_with("OK: in 4/pP2/3k/4/3K b - b3 of silverman-4x5"), "{text}");
}
