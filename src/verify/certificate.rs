//! Checking a certificate: its strategies are played against every move, by the verifier's own rules.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::plain::grid::{Grid, spots};
use crate::error::{Failure, StrategyFault};
use crate::observer::Meter;
use crate::{
    Certificate, Color, Configuration, Error, Move, Observer, Piece, Position, Result, Role, Tablebase, Value,
};

impl Certificate {
    /// Checks that the claim holds, with moves that share no code with the search, and gives the tables
    /// on which it rests. The claim is proved only if those are: see [`Standing`](crate::Standing).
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

/// What is left to do in following a strategy. `ply` counts from the certificate's position.
enum AuditStep {
    Enter {
        position: Position,
        ply: u32,
    },
    /// Every line from this entry has been followed. `earlier` is the longest of those before it.
    Leave {
        position: Position,
        ply: u32,
        earlier: u32,
    },
}

impl Audit<'_> {
    /// Follows one side's strategy wherever the other side can take it, through each entry once. A line
    /// may come round to its own entry in a draw, and in a win must mate within the bound.
    fn play_out(&mut self, side: Color) -> Result<()> {
        let Certificate { position, pieces, claim, moves, .. } = self.certificate;
        let bound = claim.plies().map(u32::from);
        let mut steps = vec![AuditStep::Enter { position: *position, ply: 0 }];
        // For each entry that has been met, the most plies from it to mate, once it has been left.
        let mut distances: FxHashMap<Position, Option<u32>> = FxHashMap::default();
        // The ply of the latest mate in the lines from the last entry that has not been left.
        let mut latest = 0;
        while let Some(step) = steps.pop() {
            let (position, ply) = match step {
                AuditStep::Enter { position, ply } => (position, ply),
                AuditStep::Leave { position, ply, earlier } => {
                    distances.insert(position, Some(latest - ply));
                    latest = latest.max(earlier);
                    continue;
                }
            };
            self.meter.go_on()?;
            let refusal = |fault| Error::from(Failure::Unsound(side, fault, Box::new(position)));
            let too_slow = |bound| refusal(StrategyFault::NoMate(bound));
            match (distances.get(&position), bound) {
                (None, _) => {}
                (Some(_), None) => continue,
                (Some(None), Some(_)) => return Err(refusal(StrategyFault::Circle)),
                (Some(Some(distance)), Some(bound)) if ply + distance > bound => return Err(too_slow(bound)),
                (Some(Some(distance)), Some(_)) => {
                    latest = latest.max(ply + distance);
                    continue;
                }
            }
            let (grid, mover) = (Grid::for_mover(&position), position.turn());
            let mut next = grid.successors_as_played(*pieces);
            if let Some(value) = self.ending(&position, &grid, next.is_empty())? {
                let (winner, end) = (value.winner(mover), ply + u32::from(value.plies().unwrap_or(0)));
                if winner == Some(!side) || bound.is_some_and(|bound| winner.is_none() || end > bound) {
                    return Err(refusal(StrategyFault::BadEnding(mover, value)));
                }
                latest = latest.max(end);
                continue;
            }
            match bound {
                None if cannot_mate(&grid, if mover == side { Color::Black } else { Color::White }) => {
                    continue;
                }
                Some(bound) if ply == bound => return Err(too_slow(bound)),
                _ => {}
            }
            if mover == side {
                let &played = moves.get(&position).ok_or_else(|| refusal(StrategyFault::NoMove))?;
                next.retain(|after| is_made_by(played, &position, after));
                if next.len() != 1 {
                    return Err(refusal(StrategyFault::IllegalMove));
                }
                self.meter.advance(1);
                distances.insert(position, None);
                if bound.is_some() {
                    steps.push(AuditStep::Leave {
                        position,
                        ply,
                        earlier: std::mem::replace(&mut latest, ply),
                    });
                }
            }
            steps.extend(next.into_iter().map(|position| AuditStep::Enter { position, ply: ply + 1 }));
        }
        Ok(())
    }

    /// The value of a position that has no move, or that one of the certificate's tables has. None has a right.
    fn ending(&mut self, position: &Position, grid: &Grid, has_no_move: bool) -> Result<Option<Value>> {
        let table = position.configuration();
        if has_no_move {
            return Ok(Some(if grid.in_check() { Value::Loss(0) } else { Value::Draw }));
        } else if !self.certificate.tables.contains(&table) || !position.rights().is_empty() {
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
    // In castling a rook moves too, but that is the king's move.
    let is_kings = played.role() == Role::King;
    arrived.is_some()
        && (is_kings || !was_taken && before.king(before.turn()) == after.king(before.turn()))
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
