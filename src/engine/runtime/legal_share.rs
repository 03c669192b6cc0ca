//! About how many of a side's rows are legal, without counting them.

use crate::chess::{Army, Attacks, Board, Role, SquareSet};
use crate::index::Labels;

/// The mean number of some armies' labels whose officers give no check, with so many men on the board.
///
/// It takes the officers to stand independently. In truth one that gives no check makes a check by the next
/// more likely, so the figure is a little too high.
pub(super) fn legal_labels(board: Board, men: usize, armies: &[Army]) -> f64 {
    let (attacks, area) = (Attacks::of(board), board.area() as f64);
    let is_clear = |between: SquareSet| -> f64 {
        let empty = |before: usize| (area - (men + before) as f64).max(0.0) / (area - (2 + before) as f64);
        (0..between.len()).map(empty).product()
    };
    let (mut labels, mut pairs) = (0.0, 0.0);
    for king in board.squares() {
        let spares = Role::OFFICERS.map(|role| {
            let reach = attacks.of_man(crate::Color::White, role, king, SquareSet::EMPTY).iter();
            1.0 - reach.map(|from| is_clear(attacks.between(king, from))).sum::<f64>() / (area - 1.0)
        });
        let of_army = |&army: &Army| {
            let each = Role::OFFICERS
                .into_iter()
                .zip(spares)
                .map(|(role, share)| share.powi(army.count(role) as i32));
            Labels::count(army) as f64 * each.product::<f64>()
        };
        let other_kings = area - 1.0 - attacks.king(king).len() as f64;
        labels += other_kings * armies.iter().map(of_army).sum::<f64>();
        pairs += other_kings;
    }
    labels / pairs
}
