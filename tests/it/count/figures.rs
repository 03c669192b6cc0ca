//! `count`, against the reference figures, a second method and itself.

use std::collections::BTreeMap;
use std::path::Path;

use super::second_method;
use crate::common::{Run, data, minitb, rows};

const KINDS: [&str; 3] = ["legal", "checkmates", "stalemates"];

fn run(args: &str) -> Run {
    minitb(Path::new("no tables"), &Vec::from_iter(["count"].into_iter().chain(args.split_whitespace())))
}

/// The first two columns of the TSV.
fn count(args: &str) -> Vec<(String, u128)> {
    let tsv = run(&format!("{args} --format tsv")).ok();
    rows(&tsv).iter().map(|row| (row[0].to_owned(), row[1].parse().unwrap())).collect()
}

fn total(args: &str) -> u128 {
    count(args).iter().map(|(_, count)| count).sum()
}

fn agrees_with_the_diagram(files: i32, ranks: i32, ended: bool) {
    for (kind, expected) in KINDS.into_iter().zip(second_method::counts(files, ranks, ended)) {
        let counted = count(&format!("{kind} --board {files}x{ranks} --men {}", files * ranks));
        let counted: Vec<u128> = counted.into_iter().map(|(_, count)| count).collect();
        assert_eq!(counted, expected, "{kind} on {files}x{ranks}");
    }
}

#[test]
fn each_configuration_has_the_reference_figures() {
    for (board, men) in [("3x3", 9), ("3x4", 6), ("4x4", 5)] {
        let reference = data(&format!("reference/{board}-{men}.tables.tsv"));
        for (kind, column) in KINDS.into_iter().zip(2..) {
            let counted =
                BTreeMap::from_iter(count(&format!("{kind} --board {board} --men {men} --by table")));
            let expected =
                rows(&reference).into_iter().map(|row| (row[0].into(), row[column].parse().unwrap()));
            assert!(counted == expected.collect(), "{kind} on {board}");
        }
    }
}

#[test]
fn a_second_method_agrees_on_small_boards() {
    agrees_with_the_diagram(3, 3, true);
    agrees_with_the_diagram(3, 4, true);
}

#[test]
fn two_methods_settle_the_total_of_4x4() {
    agrees_with_the_diagram(4, 4, false);
    assert_eq!(total("legal"), 3_677_542_994_054_888);
}

#[test]
#[ignore = "takes about a minute of CPU, with --release"]
fn a_second_method_agrees_on_all_of_4x4() {
    for (files, ranks) in [(4, 3), (3, 5), (5, 3), (4, 4)] {
        agrees_with_the_diagram(files, ranks, true);
    }
}

/// Rows by men come from a shortcut that never lists the configurations.
#[test]
fn rows_by_men_are_the_sums_of_the_configurations() {
    let limits = [
        "--board 3x3",
        "--board 3x3 --pawns 0",
        "--board 3x3 --pawns 2 --per-side 4",
        "--board 3x4 --men 6 --per-side 3 --pawn-ranks middle",
        "--board 5x3 --men 5 --pawns 1 --pieces RNP",
        "--men 5 --pieces BN",
        "--board 3x4 --possible KRP",
        "KRvKB KvKP",
    ];
    for (limits, kind) in limits
        .into_iter()
        .flat_map(|limits| KINDS.into_iter().chain(["configurations"]).map(move |kind| (limits, kind)))
    {
        let mut sums = BTreeMap::new();
        for (name, count) in count(&format!("{kind} {limits} --by table")) {
            *sums.entry((name.len() - 1).to_string()).or_default() += count;
        }
        assert_eq!(BTreeMap::from_iter(count(&format!("{kind} {limits}"))), sums, "{kind} {limits}");
    }
}

#[test]
fn counts_configurations_by_side_and_by_pawns() {
    let matrix = run("configurations --men 6 --by side --format tsv").ok();
    assert!(
        matrix.starts_with("men\tM=5\tM=4\tM=3\tM=2\tM=1\n") && matrix.ends_with("6\t715\t575\t225\t0\t0\n")
    );
    let by_pawns = run("configurations --men 4 --by pawns --format tsv").ok();
    assert_eq!(by_pawns, "pawns\tconfigurations\n0\t45\n1\t18\n2\t3\n");
}

#[test]
fn counts_the_largest_board_past_128_bits() {
    let tsv = run("legal --board 8x8 --format tsv").ok();
    let rows = rows(&tsv);
    assert_eq!((rows.len(), &rows[0][..], rows[62][1].len()), (63, &["2", "462"][..], 64));
    let json: serde_json::Value = serde_json::from_str(&run("legal --board 8x8 --format json").ok()).unwrap();
    assert_eq!((&json[0]["legal"], &json[62]["legal"]), (&462.into(), &rows[62][1].into()));
    assert!(run("legal --board 8x8").ok().replace(',', "").contains(rows[62][1]));
}

#[test]
fn shows_kominek_s_index_with_its_efficiency() {
    let rules = "index --scheme heinz-wirth --pieces QRBP --pawn-ranks middle";
    assert_eq!(total(&format!("{rules} --per-side 8 --per-type 5 --pawns-per-side 4")), 190_472_481_177_645);
    assert_eq!(total(&format!("{rules} KQQQQQPPvKQQQQQRR")), 72_648_576);
    // KQvK has 102 legal positions and KvKQ 276.
    let tsv = run(&format!("{rules} --by table --format tsv KvKQ KQvK")).ok();
    assert_eq!(tsv, "configuration\tindex\tcombinations\tlegal\tefficiency\nKQvK\t588\t1\t378\t0.6429\n");
}

#[test]
fn refuses_what_is_past_a_limit() {
    for (args, words) in [
        ("legal --board 9x9", "3x3 to 8x8"),
        ("legal --men 17", "from 2 to 16 men"),
        ("legal --board 8x8 --by table", "limit of 4000000 configurations"),
        ("checkmates --board 5x5 --men 21", "20 men"),
        ("stalemates --board 8x8 --men 12", "sets of occupied squares"),
        ("index --board 8x8 KQQQRRRBBBNNNPPPvKQQQRRRBBBNNNPPP", "128 bits"),
        ("index --scheme heinz-wirth --board 8x8 KQQQRRRBBBNNNPPPvKQQQRRRBBBNNNPPP", "128 bits"),
        ("legal --by side", "--per-side"),
        ("legal --scheme reduced", "count index"),
    ] {
        assert_eq!(run(args).fails(2, words), "", "{args}");
    }
}
