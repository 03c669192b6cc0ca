//! A dense numbering of positions, reduced by colour and by the file mirror.
//!
//! A position has no colours, which halves the game. The waiting army, mirrored if that makes it
//! smaller, picks a block, which halves it again. An entry of the block is one way to set out the
//! mover's army on the squares that are left. Where the waiting army is its own mirror image (on
//! 4x4, only when it is all in hand), the block holds both images of a position.

use crate::army::{Army, Piece, Position, Spot, Spots, each};
use crate::rules::Rules;

/// Numbers the positions of one game.
pub struct Index {
    pub rules: Rules,
    /// The waiting army of each block, in ascending order.
    waiters: Vec<Army>,
    /// By piece and by number of free squares: the ways to set out the pieces that come after it.
    ways: [[u32; 17]; 4],
}

impl Index {
    pub fn new(rules: Rules) -> Index {
        let mut ways = [[1; 17]; 4];
        for next in (1..4).rev() {
            let exists = u32::from(rules.pieces.contains(Piece::ALL[next]));
            for free in 1..=16 {
                ways[next - 1][free] = ways[next][free] + exists * free as u32 * ways[next][free - 1];
            }
        }
        let mut waiters = armies(&rules, 0);
        waiters.retain(|&army| army <= rules.mirror(army));
        waiters.sort_unstable();
        Index { rules, waiters, ways }
    }

    pub fn blocks(&self) -> usize {
        self.waiters.len()
    }

    pub fn block(&self, number: usize) -> Block<'_> {
        let waiter = self.waiters[number];
        let free = usize::from(self.rules.size.pow(2) - waiter.men());
        Block { index: self, waiter, obstacles: self.rules.obstacles(waiter), free }
    }

    /// The numbers of a position's block and of its entry there.
    pub fn locate(&self, position: Position) -> (usize, usize) {
        let image = self.rules.mirror(position.waiter);
        let number = self.waiters.partition_point(|&waiter| waiter < image.min(position.waiter));
        let mover = if image < position.waiter { self.rules.mirror(position.mover) } else { position.mover };
        (number, self.block(number).entry(mover))
    }
}

/// The positions that share a waiting army.
pub struct Block<'a> {
    index: &'a Index,
    pub waiter: Army,
    /// The waiting army's squares, as the mover sees them.
    pub obstacles: Spots,
    free: usize,
}

impl Block<'_> {
    pub fn len(&self) -> usize {
        let pawn_spots = (self.index.rules.spots(Piece::Pawn) & !self.obstacles).count_ones();
        let ways = &self.index.ways[Piece::Pawn as usize];
        (ways[self.free] + pawn_spots * ways[self.free - 1]) as usize
    }

    /// Whether each entry also stands for a mirror image that is stored nowhere.
    pub fn has_twin(&self) -> bool {
        self.index.rules.mirror(self.waiter) != self.waiter
    }

    /// The mover's army in each entry, in order.
    pub fn movers(&self) -> Vec<Army> {
        armies(&self.index.rules, self.obstacles)
    }

    /// The number of the mover's army: how many come before it, deciding piece by piece, with the
    /// hand first. The pawn leads because only its number of spots depends on which squares are free.
    pub fn entry(&self, mover: Army) -> usize {
        let (mut taken, mut free, mut entry) = (self.obstacles, self.free, 0);
        for piece in Piece::ALL {
            let spot = mover.spot(piece);
            if spot != Spot::HAND {
                let ways = &self.index.ways[piece as usize];
                let earlier = (self.index.rules.spots(piece) & !taken & (spot.bit() - 1)).count_ones();
                entry += ways[free] + earlier * ways[free - 1];
                taken |= spot.square();
                free -= 1;
            }
        }
        entry as usize
    }
}

/// Every army that keeps off some squares.
pub fn armies(rules: &Rules, obstacles: Spots) -> Vec<Army> {
    Piece::ALL.into_iter().fold(vec![Army::IN_HAND], |armies, piece| {
        let choices = |army: Army| {
            let spots = each(rules.spots(piece) & !(obstacles | army.squares()));
            std::iter::once(army).chain(spots.map(move |spot| army.with(piece, spot)))
        };
        armies.into_iter().flat_map(choices).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn full_game() -> Index {
        Index::new(Rules::new("RBNP".parse().unwrap()))
    }

    #[test]
    fn the_full_game_has_the_published_number_of_positions() {
        let index = full_game();
        let blocks = (0..index.blocks()).map(|number| index.block(number));
        let positions: u64 = blocks.map(|block| (block.len() as u64) << u8::from(block.has_twin())).sum();
        assert_eq!(positions, 2_462_360_745);
    }

    #[test]
    fn entries_are_dense_and_shared_with_mirror_images() {
        let index = full_game();
        for number in (0..index.blocks()).step_by(4001).chain([index.blocks() - 1]) {
            let block = index.block(number);
            assert_eq!(block.movers().len(), block.len());
            for (entry, mover) in block.movers().into_iter().enumerate() {
                assert_eq!(index.locate(Position { mover, waiter: block.waiter }), (number, entry));
                let [mover, waiter] = [mover, block.waiter].map(|army| index.rules.mirror(army));
                assert_eq!(index.locate(Position { mover, waiter }) == (number, entry), {
                    block.has_twin() || mover == Army::IN_HAND
                });
            }
        }
    }

    /// Only a player's own pieces can take all moves from a rook, bishop or knight.
    #[test]
    fn a_player_of_the_full_game_always_has_a_move() {
        let rules = full_game().rules;
        for mover in armies(&rules, 0).into_iter().filter(|army| army.men() == 4) {
            let mut moves = rules.moves(Position { mover, waiter: Army::IN_HAND });
            assert!(moves.any(|turn| turn.piece != Piece::Pawn), "{mover:?}");
        }
    }
}
