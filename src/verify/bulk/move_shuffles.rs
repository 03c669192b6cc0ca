//! What an officer's move does to a block of narrow rows, as shuffles of whole vectors.

use super::reference::board::Movement;
use super::reference::labels::{ReferenceLabels, type_bits};
use super::shape::MARGIN;

/// What one vector of a block takes from one of the block after the move.
pub(super) struct MoveShuffle {
    /// For each lane, the one that it takes. Any past the vector gives zero.
    pub(super) picks: [u8; MARGIN],
    /// Where both vectors are in their blocks.
    pub(super) own: usize,
    pub(super) after: usize,
}

/// Those for a move of one officer, in rows of so many bytes. `moved` tells where each row is after it.
pub(super) fn move_shuffles(
    labels: &ReferenceLabels,
    width: usize,
    (officer, movement): (usize, Movement),
    moved: impl Fn(usize) -> usize,
) -> Vec<MoveShuffle> {
    let mut all: Vec<MoveShuffle> = Vec::new();
    for row in (0..labels.len()).filter(|&row| movement.suits(type_bits(labels.list[row], officer))) {
        let (start, source) = (row * width, moved(row));
        let (own, after) = (start - start % MARGIN, source - source % MARGIN);
        let alike = all.iter().rev().take_while(|shuffle| shuffle.own == own);
        let place = match alike.map(|shuffle| shuffle.after).position(|known| known == after) {
            Some(from_the_end) => all.len() - 1 - from_the_end,
            None => {
                all.push(MoveShuffle { picks: [u8::MAX; MARGIN], own, after });
                all.len() - 1
            }
        };
        (0..width)
            .for_each(|column| all[place].picks[start - own + column] = (source - after + column) as u8);
    }
    all
}
