//! Checking a certificate: its strategies are played against every move, by the verifier's own rules.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::grid::{Grid, spots};
use crate::observer::Meter;
use crate::text::counted;
use crate::{
    Certificate, Color, Configuration, Error, Move, Observer, Piece, Position, Result, Role, Tablebase, Value,
};

/// What a strategy has to bring about from some position on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Duty {
    NotToLose,
    /// The fewer the plies, the greater the duty.
    MateWithin(std::cmp::Reverse<u16>),
}

impl Duty {
    fn of(claim: Value) -> Duty {
        claim.plies().map_or(Duty::NotToLose, |plies| Duty::MateWithin(std::cmp::Reverse(plies)))
    }

    /// One ply later, unless it is too late then.
    fn later(self) -> Option<Duty> {
        match self {
            Duty::NotToLose => Some(self),
            Duty::MateWithin(plies) => Some(Duty::MateWithin(std::cmp::Reverse(plies.0.checked_sub(1)?))),
        }
    }

    /// Whether a position of this value fulfils it for one side.
    fn is_met(self, side: Color, value: Value, mover: Color) -> bool {
        match value.winner(mover) {
            Some(winner) => winner == side && Duty::of(value) >= self,
            None => self == Duty::NotToLose,
        }
    }
}

impl Certificate {
    /// Checks that the claim holds, with moves that share no code with the search, and gives the tables
    /// on which it rests. Their values are taken on trust; a [`Verifier`](crate::Verifier) checks those.
    ///
    /// # Errors
    /// [`Error::Failed`] if it proves less than it claims, [`Error::Missing`] if one of its tables is
    /// not there, [`Error::Usage`] if the tablebase is of another game, and [`Error::Stopped`].
    pub fn check(&self, tablebase: &Tablebase, observer: &dyn Observer) -> Result<Vec<Configuration>> {
        let tablebase = &tablebase
            .accept(&crate::Selection { pieces: self.pieces, ..tablebase.selection_of(&self.position) })?;
        tablebase.admit(&self.position)?;
        let meter = Meter::new(observer, self.moves.len() as u64, "entries");
        let mut audit = Audit { certificate: self, tablebase, meter, tables: BTreeSet::new() };
        let winner = self.claim.winner(self.position.turn());
        for side in Color::BOTH.into_iter().filter(|&side| winner != Some(!side)) {
            audit.play_out(side)?;
        }
        Ok(audit.tables.into_iter().collect())
    }
}

struct Audit<'a> {
    certificate: &'a Certificate,
    tablebase: &'a Tablebase,
    meter: Meter<'a>,
    /// Those that have been read.
    tables: BTreeSet<Configuration>,
}

impl Audit<'_> {
    /// Follows one side's strategy wherever the other side can take it. A position is gone through again
    /// only for a greater duty. So a cycle is accepted in a draw, and in a win runs out of plies.
    fn play_out(&mut self, side: Color) -> Result<()> {
        let Certificate { position, pieces, claim, moves, .. } = self.certificate;
        let (mut unread, mut taken_on) = (vec![(*position, Duty::of(*claim))], FxHashMap::default());
        while let Some((position, duty)) = unread.pop() {
            if taken_on.get(&position).is_some_and(|&earlier| earlier >= duty) {
                continue;
            }
            self.meter.go_on()?;
            let refusal = |fault: &str| {
                Error::Failed(format!("the certificate is unsound: {side:?}'s strategy {fault} {position}"))
            };
            let (grid, mover) = (Grid::for_mover(&position), position.turn());
            let mut next = grid.successors_for(mover, *pieces);
            if let Some(value) = self.ending(&position, &grid, next.is_empty())? {
                if !duty.is_met(side, value, mover) {
                    return Err(refusal(&format!("ends too badly, since {mover:?} {value} in")));
                }
                continue;
            } else if duty == Duty::NotToLose
                && cannot_mate(&grid, if mover == side { Color::Black } else { Color::White })
            {
                continue;
            }
            let plies = claim.plies().unwrap_or(0);
            let later = duty.later().ok_or_else(|| {
                refusal(&format!("has not mated after {} in", counted(plies, "ply", "plies")))
            })?;
            if mover == side {
                let &played = moves.get(&position).ok_or_else(|| refusal("has no move in"))?;
                next.retain(|after| is_made_by(played, &position, after));
                if next.len() != 1 {
                    return Err(refusal("has a move that is not legal in"));
                }
                self.meter.advance(taken_on.insert(position, duty).is_none().into());
            }
            unread.extend(next.into_iter().map(|after| (after, later)));
        }
        Ok(())
    }

    /// The value of a position that has no move, or that one of the certificate's tables has.
    fn ending(&mut self, position: &Position, grid: &Grid, has_no_move: bool) -> Result<Option<Value>> {
        let table = position.configuration();
        if has_no_move {
            return Ok(Some(if grid.in_check() { Value::Loss(0) } else { Value::Draw }));
        } else if !self.certificate.tables.contains(&table) {
            return Ok(None);
        }
        match self.tablebase.value(position) {
            // The search may have lacked the same pawn ranks, and gone on.
            Err(Error::Missing { is_partial: true, .. }) => Ok(None),
            value => {
                self.tables.insert(table);
                let all = || crate::Selection {
                    named: self.certificate.tables.iter().copied().collect(),
                    ..self.tablebase.selection_of(position)
                };
                value.map(Some).map_err(|error| error.needing(all))
            }
        }
    }
}

/// Whether one position comes of another by a move from and to these squares, with this promotion.
fn is_made_by(played: Move, before: &Position, after: &Position) -> bool {
    let moved = before.piece_at(played.from()).filter(|man| man.color == before.turn());
    let arrived = moved.map(|man| Piece { role: played.promotion().unwrap_or(man.role), ..man });
    let was_taken = before.piece_at(played.to()).is_some_and(|man| man.color == before.turn());
    arrived.is_some()
        && !was_taken
        && after.piece_at(played.from()).is_none()
        && after.piece_at(played.to()) == arrived
}

/// Whether one side of a grid can never mate: its king is bare, or the only men beside the kings are one
/// knight, or bishops of one square colour.
fn cannot_mate(grid: &Grid, color: Color) -> bool {
    let men = spots(grid.board()).filter_map(|spot| Some((grid.at(spot)?, (spot.0 + spot.1) % 2)));
    let men = men.filter(|(man, _)| man.role != Role::King);
    let are_bishops_on = |shade| men.clone().all(|(man, square)| man.role == Role::Bishop && square == shade);
    men.clone().all(|(man, _)| man.color != color)
        || men.clone().map(|(man, _)| man.role).eq([Role::Knight])
        || [0, 1].into_iter().any(are_bishops_on)
}
