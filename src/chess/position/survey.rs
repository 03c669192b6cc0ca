//! What a search wants to know of a position: what each side attacks, and which moves convert, check or mate.

use super::moves::Conversions;
use super::targets::{Control, Restraints};
use crate::chess::{Attacks, Move, Pieces, Position, Role, Square, SquareSet};

/// The replies to a check are counted up to this many.
const MOST_REPLIES: usize = 3;

/// A position, with what the mover attacks and what the waiter does.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub(crate) position: &'a Position,
    pub(crate) attacks: &'static Attacks,
    pub(crate) ours: Control,
    pub(crate) theirs: Control,
}

impl<'a> Survey<'a> {
    #[inline(always)]
    pub(crate) fn of(position: &'a Position) -> Survey<'a> {
        let (attacks, us) = (Attacks::of(position.board()), position.turn());
        Survey {
            position,
            attacks,
            ours: position.control(attacks, us),
            theirs: position.control(attacks, !us),
        }
    }

    #[inline(always)]
    pub(crate) fn is_check(&self) -> bool {
        self.theirs.all.contains(self.position.king(self.position.turn()))
    }

    /// The squares that the mover's king can step to, and those that the waiter's could.
    #[inline(always)]
    pub(crate) fn flights(&self) -> [SquareSet; 2] {
        let (position, us) = (self.position, self.position.turn());
        let around = |color| self.attacks.king(position.king(color)) - position.by_color(color);
        [around(us) - self.theirs.all, around(!us) - self.ours.all]
    }

    #[inline(always)]
    pub(crate) fn has_legal_move(&self) -> bool {
        !self.flights()[0].is_empty() || self.position.has_legal_move()
    }

    /// The number of legal moves, or else one that mates. It shows them to `each`, though without `with_quiet` it may
    /// leave out those that neither convert nor check. A check comes with the replies that it leaves at least.
    #[inline(always)]
    pub(crate) fn moves(
        &self,
        pieces: Pieces,
        with_quiet: bool,
        mut each: impl FnMut(Move, Option<usize>),
    ) -> Result<usize, Move> {
        let (position, checks, mut count) = (self.position, CheckingMoves::new(self), 0);
        let (restraints, conversions) =
            (Restraints::new(position, self.attacks, self.theirs), Conversions::new(position, pieces));
        for role in Role::ALL {
            for from in position.by_piece(position.turn(), role).iter() {
                let targets = restraints.targets(position, role, from);
                let quiet = targets - conversions.squares(role) - checks.squares(role, from);
                for to in (targets - quiet).iter() {
                    for played in conversions.moves(role, from, to) {
                        match checks.replies(self, played) {
                            Some(0) => return Err(played),
                            replies => each(played, replies),
                        }
                        count += 1;
                    }
                }
                count += quiet.len();
                if with_quiet {
                    for to in quiet.iter() {
                        each(Move::quiet(role, from, to), None);
                    }
                }
            }
        }
        Ok(count)
    }
}

/// Tells of most moves whether they check or mate, without playing them.
struct CheckingMoves {
    /// For each type, the squares from which it attacks the other king.
    squares: [SquareSet; 6],
    /// The men that may uncover a check.
    screens: SquareSet,
    /// Where the other king is certain to have a man who can take a single checker.
    guarded: SquareSet,
}

impl CheckingMoves {
    #[inline(always)]
    fn new(survey @ &Survey { position, attacks, theirs, .. }: &Survey) -> CheckingMoves {
        let (us, king) = (position.turn(), position.king(!position.turn()));
        let [straight, diagonal, jumps] = attacks.by_kind(king, position.occupied());
        let squares =
            [SquareSet::EMPTY, straight | diagonal, straight, diagonal, jumps, attacks.pawn(!us, king)];
        let mut aims = position.aims(attacks, us);
        if !position.rights().is_empty() {
            // Castling and the capture en passant each move a second man.
            aims.screens |= position.by_role(Role::King) | position.by_role(Role::Pawn);
        }
        // A taker may be pinned, or attack the square only through the mover's king.
        let is_doubtful = aims.in_the_way.intersects(position.by_color(!us)) | survey.is_check();
        let guarded = if is_doubtful { SquareSet::EMPTY } else { theirs.by_men };
        CheckingMoves { squares, screens: aims.screens, guarded }
    }

    /// Those on which a man may give check, other than by promotion.
    #[inline(always)]
    fn squares(&self, role: Role, from: Square) -> SquareSet {
        if self.screens.contains(from) { SquareSet::ALL } else { self.squares[role as usize] }
    }

    /// How many replies a move leaves at least, if it checks. It is 0 only if that is mate.
    #[inline(always)]
    fn replies(
        &self,
        survey @ &Survey { position, attacks, ours, .. }: &Survey,
        played: Move,
    ) -> Option<usize> {
        let (us, from, to) = (position.turn(), played.from(), played.to());
        if self.screens.contains(from) || played.promotion().is_some() {
            return replies_by_playing(position, played);
        } else if !self.squares[played.role() as usize].contains(to) {
            return None;
        }
        let [straight, diagonal] = attacks.lines(from);
        let uncovered = if ours.by_men.contains(from) { straight | diagonal } else { SquareSet::EMPTY };
        let attacked = attacks.of_man(us, played.role(), to, position.occupied() - from - position.king(!us));
        match (survey.flights()[1] - attacked - uncovered).len() + usize::from(self.guarded.contains(to)) {
            0 => replies_by_playing(position, played),
            replies => Some(replies.min(MOST_REPLIES)),
        }
    }
}

fn replies_by_playing(position: &Position, played: Move) -> Option<usize> {
    let after = position.play(played);
    after.is_check().then(|| after.legal_moves(Pieces::ALL).take(MOST_REPLIES).count())
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashMap;

    use super::*;
    use crate::Game;

    /// Compares a survey with what playing each move shows, and tells whether one mates.
    fn has_mate(position: &Position) -> bool {
        let (survey, moves) = (Survey::of(position), Vec::from_iter(position.legal_moves(Pieces::ALL)));
        assert_eq!((survey.is_check(), survey.has_legal_move()), (position.is_check(), !moves.is_empty()));
        for with_quiet in [false, true] {
            let mut shown = FxHashMap::default();
            match survey.moves(Pieces::ALL, with_quiet, |played, replies| _ = shown.insert(played, replies)) {
                Ok(count) => assert_eq!(count, moves.len(), "{position}"),
                Err(mate) => {
                    assert!(position.after(mate).unwrap().is_checkmate(), "{position}");
                    return true;
                }
            }
            for played in &moves {
                let after = position.play(*played);
                let replies = after.is_check().then(|| after.legal_moves(Pieces::ALL).count());
                match shown.remove(played) {
                    Some(Some(least)) => assert!((1..=replies.unwrap()).contains(&least), "{after}"),
                    Some(None) => assert_eq!(replies, None, "{after}"),
                    None => assert!(!with_quiet && replies.is_none() && !played.is_conversion(), "{after}"),
                }
            }
            assert!(shown.is_empty(), "{position}");
        }
        false
    }

    #[test]
    fn in_random_games_it_overlooks_no_move_no_check_and_no_mate() {
        let (mut chance, mut mates) = (fastrand::Rng::with_seed(1), 0);
        let games = ["chess", "gardner-1969", "silverman-4x5", "4x6chess", "microchess", "mini4x4"];
        for game in games.map(|name| Game::named(name).unwrap()) {
            for _ in 0..600 {
                let mut position = game.start();
                for _ in 0..60 {
                    mates += usize::from(has_mate(&position));
                    let moves = Vec::from_iter(position.legal_moves(Pieces::ALL));
                    let Some(played) = chance.choice(moves) else { break };
                    position = position.play(played);
                }
            }
        }
        assert!(mates > 3000, "{mates}");
    }
}
