//! `probe --format svg` and `stats --histogram`.

use serde_json::Value as Json;

use crate::common::{generated, minitb, rows, scratch, tables};

/// Each man of a picture, with the centre of his square.
fn men(svg: &str) -> Vec<String> {
    let man = |text: &str| format!("{} {}", &text[..1], text.split(['(', ')']).nth(1).unwrap());
    svg.split("data-piece=\"").skip(1).map(man).collect()
}

#[test]
fn a_picture_needs_no_table_and_has_each_man_on_his_square() {
    let draw = |more: &[&str]| {
        minitb(scratch().path(), &[&["probe", "k2/3/1K1/2R b", "--format", "svg"], more].concat()).ok()
    };
    assert_eq!(men(&draw(&[])), ["R 180 244", "K 116 180", "k 52 52"]);
    assert_eq!(men(&draw(&["--flip"])), ["R 52 52", "K 116 116", "k 180 244"]);
    // The rook's battlements are those of the page.
    assert!(draw(&[]).contains("M27 17h11v8") && draw(&[]).contains(">Black to move<"));
}

#[test]
fn a_picture_of_an_ended_game_says_how_it_ended() {
    for (fen, caption) in [
        ("k2R/4/1K2/4 b", ">Checkmate: White has won<"),
        ("4/1k2/4/K2r w", ">Checkmate: Black has won<"),
        ("2Q1/k3/2K1/4 b", ">Stalemate: a draw<"),
    ] {
        for more in [&[][..], &["--best-moves"]] {
            let svg = minitb(scratch().path(), &[&["probe", fen, "--format", "svg"], more].concat()).ok();
            assert!(svg.contains(caption) && !svg.contains("to move"), "{svg}");
        }
    }
}

#[test]
fn the_best_moves_are_arrows() {
    let draw = |folder| minitb(folder, &["probe", "4/k1P1/2K1/4 b", "--format", "svg", "--best-moves"]);
    let svg = draw(tables()).ok();
    assert!(
        svg.matches("translate(52 116) rotate(").count() == 2 && svg.contains("Black to move loses in"),
        "{svg}"
    );
    assert!(!draw(scratch().path()).fails(1, "minitb generate").contains("rotate("));
}

#[test]
fn a_histogram_adds_up_to_the_figures_in_every_metric() {
    let others = generated(&["--men", "3", "--metric", "dtz"]);
    minitb(others.path(), &["generate", "--men", "3", "--metric", "wdl"]).ok();
    for (folder, metric) in [(tables(), "dtm"), (others.path(), "dtz"), (others.path(), "wdl")] {
        let flags = ["stats", "--men", "3", "--by", "table", "--format", "tsv", "--metric", metric];
        let (figures, histogram) =
            (minitb(folder, &flags).ok(), minitb(folder, &[&flags[..], &["--histogram"]].concat()).ok());
        assert!(histogram.starts_with("configuration\tresult\tplies\tpositions\n"));
        let (bars, number) = (rows(&histogram), |cell: &str| cell.parse::<u64>().unwrap_or(0));
        for table in rows(&figures) {
            let own = || bars.iter().filter(|bar| bar[0] == table[0]);
            let sums: [u64; 3] = ["win", "draw", "loss"]
                .map(|result| own().filter(|bar| bar[1] == result).map(|bar| number(bar[3])).sum());
            assert_eq!(sums, [table[5], table[6], table[7]].map(number), "{metric} {table:?}");
            assert_eq!(own().map(|bar| number(bar[2]) * number(bar[3])).sum::<u64>(), number(table[10]));
        }
    }
    minitb(others.path(), &["stats", "--metric", "wdl", "--histogram", "--format", "svg"])
        .fails(2, "no distances");
}

#[test]
fn every_format_of_a_histogram_has_the_same_bars() {
    let show = |format| minitb(tables(), &["stats", "KRvK", "KvKR", "--histogram", "--format", format]).ok();
    let (tsv, text, svg) = (show("tsv"), show("text"), show("svg"));
    let (bars, json) = (rows(&tsv), serde_json::from_str::<Vec<Json>>(&show("json")).unwrap());
    assert_eq!((bars.len(), json.len(), &bars[15][..]), (16, 16, &["draw", "", "78"][..]));
    let mut lengths = Vec::new();
    for ((bar, object), line) in bars.iter().zip(json).zip(text.lines().skip(1)).take(15) {
        assert_eq!([object["plies"].to_string(), object["positions"].to_string()], bar[1..]);
        assert!(svg.contains(&format!("<title>{} in {}: {}</title>", bar[0], bar[1], bar[2])));
        lengths.push((bar[2].parse::<u64>().unwrap(), line.matches('#').count()));
    }
    lengths.sort_unstable();
    assert!(lengths.is_sorted_by_key(|bar| bar.1) && 0 < lengths[0].1 && lengths[0].1 < lengths[14].1);
    minitb(tables(), &["stats", "--board", "3x3", "--by", "table", "--histogram", "--format", "svg"])
        .fails(2, "at most 100");
}
