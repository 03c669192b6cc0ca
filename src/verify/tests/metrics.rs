//! Wrong values in the other metrics.

use fastrand::Rng;

use super::{generated, problems, random_positions};
use crate::store::tamper_in;
use crate::{Board, Depth, Metric, Selection, Tablebase};

#[test]
fn two_swapped_values_are_caught() {
    let board = Board::default();
    for metric in [Metric::Dtc, Metric::Dtz, Metric::Wdl] {
        for configuration in ["KRvKN", "KPvKP", "KvKRP"].map(|name| name.parse().unwrap()) {
            let selection = Selection { metric, ..Selection::named(board, [configuration]) };
            let folder = generated(&selection);
            assert_eq!(problems(&folder, &selection, Depth::Plain), [""; 0]);
            let tablebase = Tablebase::open(&folder).only(metric);
            let positions = random_positions(board, configuration, Rng::with_seed(1));
            let mut valued = positions.map(|position| (position, tablebase.value(&position).unwrap()));
            let (first, first_value) = valued.next().unwrap();
            let (second, second_value) = valued.find(|&(_, value)| value != first_value).unwrap();
            tamper_in(folder.path(), metric, &first, second_value);
            tamper_in(folder.path(), metric, &second, first_value);
            assert_eq!(problems(&folder, &selection, Depth::Quick), [""; 0]);
            for depth in [Depth::Full, Depth::Plain] {
                let found = problems(&folder, &selection, depth).concat();
                assert!(found.contains("not follow from the moves"), "{metric} {configuration}: {found}");
            }
        }
    }
}
