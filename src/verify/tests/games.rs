//! Both verifiers know each rule in which games differ.

use super::{generated, problems};
use crate::engine::sabotage::Sabotage;
use crate::{Depth, Game, Metric, Selection};

fn pawn_against_pawn(metric: Metric) -> Selection {
    let rules = Game::named("silverman-4x5").unwrap().rules();
    Selection { metric, ..Selection::named(rules.board(), ["KPvKP".parse().unwrap()]).under(rules) }
}

fn assert_passes(selection: &Selection) {
    let folder = generated(selection);
    for depth in [Depth::Full, Depth::Plain] {
        assert_eq!(problems(&folder, selection, depth), [""; 0], "{selection:?} {depth:?}");
    }
}

#[test]
fn sound_tables_pass_in_every_metric() {
    Metric::ALL.map(pawn_against_pawn).iter().for_each(assert_passes);
}

/// A whole level also has the tables with types that no pawn may become.
#[test]
fn so_do_whole_levels_with_few_promotions_other_double_steps_and_a_limit() {
    for game in ["mini3x4-toQ-step1-ep-limit1", "mini3x5-toRN-step12-ep-limit3"] {
        let rules = Game::named(game).unwrap().rules();
        for metric in [Metric::Dtm, Metric::Dtz, Metric::Wdl] {
            assert_passes(&Selection { metric, ..Selection::through(rules.board(), 4).under(rules) });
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
