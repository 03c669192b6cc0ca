//! Both verifiers know the double step and the capture en passant.

use super::{generated, problems};
use crate::engine::sabotage::Sabotage;
use crate::{Depth, Game, Metric, Selection};

fn pawn_against_pawn(metric: Metric) -> Selection {
    let rules = Game::named("silverman-4x5").unwrap().rules();
    Selection { metric, ..Selection::named(rules.board(), ["KPvKP".parse().unwrap()]).under(rules) }
}

#[test]
fn sound_tables_pass_in_every_metric() {
    for selection in Metric::ALL.map(pawn_against_pawn) {
        let folder = generated(&selection);
        for depth in [Depth::Full, Depth::Plain] {
            assert_eq!(problems(&folder, &selection, depth), [""; 0], "{} {depth:?}", selection.metric);
        }
    }
}

#[test]
fn an_engine_that_never_takes_en_passant_is_caught() {
    for selection in [Metric::Dtm, Metric::Wdl].map(pawn_against_pawn) {
        let folder = Sabotage::NoEnPassant.run(|| generated(&selection));
        for depth in [Depth::Full, Depth::Plain] {
            assert_ne!(problems(&folder, &selection, depth), [""; 0], "{} {depth:?}", selection.metric);
        }
    }
}
