//! The legal positions of a table, all of them or some at random, without the engine's index.
//!
//! Squares are filled outwards from Black's king. Whatever could shield it from a man is then
//! already in place when that man is put down, so an illegal start is dropped at once. That matters
//! on crowded boards, where few placements are legal.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::grid::{Grid, GridSquare, distance, spots};
use crate::{Color, Configuration, PawnRanks, Piece, Role, Rules};

/// The squares of White's king and Black's.
pub(crate) type Kings = [GridSquare; 2];

/// Which positions a table holds.
#[derive(Clone, Copy)]
pub(crate) struct TablePositions {
    pub(crate) rules: Rules,
    pub(crate) configuration: Configuration,
    pub(crate) pawn_ranks: PawnRanks,
}

impl TablePositions {
    /// The ways to turn the board over without changing the game, as maps of squares.
    fn mirrors(self) -> impl Iterator<Item = impl Fn(GridSquare) -> GridSquare> {
        let (last_file, last_rank) = (self.rules.board.files() as i8 - 1, self.rules.board.ranks() as i8 - 1);
        let pawnless = self.configuration.pawns() == 0;
        let ways = (1..8).map(|way| [way & 1 != 0, way & 2 != 0, way & 4 != 0]);
        ways.filter(move |&[_, upside_down, transposed]| {
            (pawnless || !upside_down) && (pawnless && last_file == last_rank || !transposed)
        })
        .map(move |[sideways, upside_down, transposed]| {
            move |(file, rank): GridSquare| {
                let file = if sideways { last_file - file } else { file };
                let rank = if upside_down { last_rank - rank } else { rank };
                if transposed { (rank, file) } else { (file, rank) }
            }
        })
    }

    fn all_kings(self) -> impl Iterator<Item = Kings> {
        let pairs = spots(self.rules.board)
            .flat_map(move |white| spots(self.rules.board).map(move |black| [white, black]));
        pairs.filter(|&[white, black]| distance(white, black) > 1)
    }

    /// One placement of the kings from each symmetry class.
    pub(crate) fn unique_kings(self) -> impl Iterator<Item = Kings> {
        self.all_kings().filter(move |&kings| self.mirrors().all(|mirror| kings <= kings.map(&mirror)))
    }

    /// Visits every legal position with these kings until `visit` breaks. Kings on an axis leave
    /// several images of one position; `visit` is told which one to count.
    pub(crate) fn each<B>(
        self,
        kings: Kings,
        mut visit: impl FnMut(&Grid, bool) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let keeping: Vec<_> = self.mirrors().filter(|mirror| kings.map(mirror) == kings).collect();
        Filling::new(self, kings, None).fill(0, &mut |grid| {
            let order = |spot| grid.at(spot).map(|man| (man.color as u8, man.role));
            let squares = spots(self.rules.board);
            let is_least = keeping
                .iter()
                .all(|mirror| squares.clone().map(order).le(squares.clone().map(mirror).map(order)));
            visit(grid, is_least)
        })
    }

    /// Random legal positions without end, or none if the table has none. Any can come up, though
    /// not all equally often.
    pub(crate) fn random(self, mut random: Rng) -> impl Iterator<Item = Grid> {
        let mut kings: Vec<Kings> = self.all_kings().collect();
        std::iter::from_fn(move || {
            loop {
                let chosen = random.choice(0..kings.len())?;
                let mut filling = Filling::new(self, kings[chosen], Some(random.fork()));
                match filling.fill(0, &mut |grid| ControlFlow::Break(*grid)) {
                    ControlFlow::Break(grid) => return Some(grid),
                    ControlFlow::Continue(()) => kings.swap_remove(chosen),
                };
            }
        })
    }
}

/// A search through the ways to put the men on the squares that the kings leave.
struct Filling {
    grid: Grid,
    black_king: GridSquare,
    free: Vec<GridSquare>,
    /// What is still to be put down, and how often; the first entry is the empty square.
    stock: Vec<(Option<Piece>, usize)>,
    table: TablePositions,
    /// Shuffles the order of the search.
    random: Option<Rng>,
}

impl Filling {
    fn new(table: TablePositions, kings @ [white_king, black_king]: Kings, random: Option<Rng>) -> Filling {
        let TablePositions { rules: rules @ Rules { board, .. }, configuration, .. } = table;
        let mut free: Vec<GridSquare> = spots(board).filter(|spot| !kings.contains(spot)).collect();
        free.sort_by_key(|&spot| distance(spot, black_king));
        let mut stock = vec![(None, board.area() - configuration.men())];
        for (color, army) in [(Color::White, configuration.white), (Color::Black, configuration.black)] {
            let present = Role::MEN.into_iter().filter(|&role| army.count(role) > 0);
            stock.extend(present.map(|role| (Some(Piece { color, role }), army.count(role))));
        }
        let grid = Grid::with_kings(rules, white_king, black_king);
        Filling { grid, black_king, free, stock, table, random }
    }

    fn fill<B>(&mut self, filled: usize, visit: &mut impl FnMut(&Grid) -> ControlFlow<B>) -> ControlFlow<B> {
        let left = self.free.len() - filled;
        if self.stock[0].1 == left {
            return visit(&self.grid);
        }
        let spot = self.free[filled];
        let drawn = self.random.as_mut().map_or(0, |random| random.usize(..left));
        let mut passed = 0;
        let first = self.stock.iter().take_while(|(_, count)| {
            passed += count;
            passed <= drawn
        });
        let first = first.count();
        for kind in (first..self.stock.len()).chain(0..first) {
            let (content, count) = self.stock[kind];
            if count > 0 && content.is_none_or(|man| self.may_stand(man, spot)) {
                self.grid.set(spot, content);
                self.stock[kind].1 -= 1;
                self.fill(filled + 1, visit)?;
                self.stock[kind].1 += 1;
                self.grid.set(spot, None);
            }
        }
        ControlFlow::Continue(())
    }

    fn may_stand(&self, man: Piece, spot: GridSquare) -> bool {
        let last_rank = self.table.rules.board.ranks() as i8 - 1;
        let own_rank = if man.color == Color::White { spot.1 } else { last_rank - spot.1 };
        let lowest = i8::from(self.table.pawn_ranks == PawnRanks::Middle);
        (man.role != Role::Pawn || (lowest..last_rank).contains(&own_rank))
            && (man.color == Color::Black || !self.grid.attacks(man, spot, self.black_king))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Pieces, Position};

    fn table(board: &str, name: &str) -> TablePositions {
        let (board, configuration) = (board.parse().unwrap(), name.parse().unwrap());
        TablePositions { rules: Rules::of(board), configuration, pawn_ranks: PawnRanks::All }
    }

    #[test]
    fn random_positions_are_legal_and_both_move_generators_agree_on_them() {
        let crowded = [("3x4", "KQQRRBNPvKQBP"), ("4x4", "KQQQQQQvK"), ("4x4", "KQRBNPPPvKQRBNPPP")];
        let sparse = Board::all().map(|board| table(&board.to_string(), "KQNPvKRBP"));
        for table in crowded.map(|(board, name)| table(board, name)).into_iter().chain(sparse) {
            let grids: Vec<Grid> = table.random(Rng::with_seed(1)).take(100).collect();
            assert_eq!(grids.len(), 100);
            for grid in grids {
                let position = grid.position(Color::White);
                assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
                assert_eq!(position.configuration(), table.configuration);
                assert_eq!(grid.in_check(), position.is_check());

                let mut plain = Vec::new();
                grid.successors(Pieces::ALL, &mut plain);
                let moves = position.legal_moves(Pieces::ALL);
                assert_eq!(moves.clone().count(), plain.len(), "{position}");
                assert!(moves.clone().all(|played| plain.contains(&position.play(played))), "{position}");
            }
        }
    }

    #[test]
    fn a_table_without_positions_gives_no_sample() {
        assert!(table("3x3", "KQQQQQQQvK").random(Rng::with_seed(1)).next().is_none());
    }
}
