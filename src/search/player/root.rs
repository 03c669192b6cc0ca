//! The root of the search in a game: it ranks the moves by what is proved of each, and otherwise by score.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use crate::chess::Survey;
use crate::search::alpha_beta::{Halting, MOST_DEPTH, PLY, Proved, Score, Window, in_time};
use crate::search::guide::{BIT, MoveHint};
use crate::search::key::Key;
use crate::search::proof::Proof;
use crate::{Color, Error, Evaluation, Move, Position, Result, Searcher, Value};

/// How far a line of guesses is followed.
const GUESSED_PLIES: usize = 24;
/// A proved line is read from the transposition table, and cut short if its gaps take more than this.
const POSITIONS_FOR_A_LINE: u64 = 10_000;
/// Beside a depth that takes fewer visits than this, even a hopeless defence is worked on.
const LITTLE_WORK: u64 = 2000;

/// What a player wants to know.
pub(super) struct MoveRequest {
    pub(super) position: Position,
    /// The legal moves to choose from. There is at least one.
    pub(super) moves: Vec<Move>,
    /// Those of them that come first, unless more is proved of another.
    pub(super) preferred: Vec<Move>,
    /// How many moves are wanted.
    pub(super) lines: usize,
    /// Positions that would end the game by repetition.
    pub(super) drawn: Vec<Position>,
}

/// One of the best moves.
#[derive(Clone, Default)]
pub(crate) struct Suggestion {
    /// The move, and the play that is expected after it. It has one ply only if that ends the game.
    pub(crate) line: Vec<Move>,
    /// What it is proved to be worth, if its result is certain.
    pub(crate) known: Option<Evaluation>,
    /// Whether it is proved not to lose, and not to win.
    pub(crate) is_safe: bool,
    pub(crate) cannot_win: bool,
    /// Whether it draws only because the game ends by repetition or by the limit on moves.
    pub(crate) repeats: bool,
    /// Whether it is proved that no other requested move is better.
    pub(crate) is_best: bool,
    /// A guess, in centipawns.
    pub(crate) estimate: i16,
    /// Whether it comes from a search.
    pub(crate) is_searched: bool,
}

#[derive(Clone, Copy)]
struct RootMove {
    played: Move,
    after: Position,
    score: Score,
    proved: Proved,
    repeats: bool,
    is_preferred: bool,
}

impl RootMove {
    fn learn(&mut self, proved: Proved) {
        self.proved = if self.repeats { self.proved } else { self.proved.and(proved) };
        self.score = self.proved.limit(self.score);
    }

    /// The mate that it is proved to give or suffer, and otherwise a draw.
    fn proved_score(&self) -> Score {
        self.proved.limit(Score::DRAW)
    }

    fn rank(&self) -> impl Ord + use<> {
        Reverse((self.proved_score(), self.is_preferred, self.score, self.proved.is_exact()))
    }
}

impl Searcher<'_> {
    /// The best moves, the best first. It searches ever deeper, and after each depth in plies it shows
    /// them to `review`. It ends if that says so, if they are certain, or if it is cancelled.
    pub(super) fn suggest(
        &self,
        request: &MoveRequest,
        mut review: impl FnMut(usize, &[Suggestion]) -> ControlFlow<()> + Send,
    ) -> Result<Vec<Suggestion>> {
        self.with_proof(&request.position, |proof| {
            let mut root = RootSearch::new(proof, request)?;
            until_cancelled(root.run(&mut review))?;
            root.suggestions()
        })
    }
}

struct RootSearch<'a, 'b> {
    proof: &'a mut Proof<'b>,
    /// The first `lines` of them are the leaders.
    moves: Vec<RootMove>,
    lines: usize,
}

impl<'a, 'b> RootSearch<'a, 'b> {
    /// Orders the moves at once, so that the first allows a mate in 1 only if all do.
    fn new(proof: &'a mut Proof<'b>, request: &MoveRequest) -> Result<RootSearch<'a, 'b>> {
        // Tables know no repetitions, so where they have these men a proof that counts them could disagree.
        let mut is_in_tables = false;
        let MoveRequest { position: start, drawn, .. } = request;
        let quiet = start.legal_moves(proof.threads.main().pieces).filter(|it| !it.is_conversion());
        for position in quiet.map(|played| start.play(played)).chain([*start]) {
            is_in_tables |= !drawn.is_empty() && proof.threads.main().tables.has(&position)?;
        }
        for thread in &proof.threads.all {
            let thread = &mut *thread.lock();
            thread.path.extend(drawn.iter().map(|position| Key::of(position).hashed()));
            thread.drawn.extend(drawn.iter().filter(|&each| !is_in_tables && each != start));
        }
        let enter = |&played: &Move| {
            let after = start.play(played);
            let repeats = drawn.contains(&after) || after.is_at_limit() && !start.is_at_limit();
            let proved = match repeats {
                true => Proved::exactly(Value::Draw),
                false => proof.threads.main().within_one_ply(&after).for_parent(),
            };
            let score = proved.limit(proof.threads.main().estimate(&Survey::of(&after)).for_parent());
            let is_preferred = request.preferred.contains(&played);
            RootMove { played, after, score, proved, repeats, is_preferred }
        };
        let moves: Vec<RootMove> = request.moves.iter().map(enter).collect();
        Ok(RootSearch { proof, lines: request.lines.min(moves.len()), moves })
    }

    fn run(&mut self, review: &mut impl FnMut(usize, &[Suggestion]) -> ControlFlow<()>) -> Halting<()> {
        let (position, timer) = (self.proof.position, self.proof.threads.timer);
        let known = self.proof.threads.main().proved(&position)?;
        self.proof.learn(known);
        self.gather()?;
        for depth in (0..=MOST_DEPTH).step_by(PLY as usize) {
            let before = self.proof.threads.visited();
            self.deepen(depth)?;
            let (work, best) = (self.proof.threads.visited() - before, self.moves[0]);
            if best.proved_score() == Score::DRAW && (work < LITTLE_WORK || self.is_draw_within_reach()) {
                timer.with_budget(work / 2, || self.proof.find_defences(best.score))?;
                self.gather()?;
            }
            timer.with_budget(work, || self.find_distances())?;
            if self.is_certain() || review((1 + depth / PLY) as usize, &self.suggestions()?).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Whether the defences may be proved in about as many visits as there have been. In a game, time on a larger one is lost.
    fn is_draw_within_reach(&self) -> bool {
        let Proof { threads, position, .. } = &*self.proof;
        let (bits, guide) = ((threads.visited() + 1).ilog2() as i16, threads.main().guide);
        let forecast = guide.forecast(&Survey::of(position));
        forecast.cost(Color::White).max(forecast.cost(Color::Black)).min(guide.likely_limit(position)) / BIT
            <= bits
    }

    /// Searches each move to a depth, but only as exactly as it takes to find the leaders.
    fn deepen(&mut self, depth: i16) -> Halting<()> {
        for place in 0..self.moves.len() {
            let RootMove { after, proved, .. } = self.moves[place];
            let to_beat = (place >= self.lines).then(|| self.moves[self.lines - 1].score);
            if !proved.is_exact() {
                let found = self.proof.threads.race(|thread| {
                    let mut search = |window| thread.search_after(&after, depth, window);
                    let alpha = to_beat.unwrap_or(Score::NOTHING);
                    match to_beat.map(|_| search(Window::above(alpha))).transpose()? {
                        Some(found) if found.score <= alpha => Ok(found),
                        _ => search(Window { alpha, beta: Score::of(Value::Win(1)) + 1 }),
                    }
                })?;
                self.moves[place].score = found.score;
                self.moves[place].learn(found.proved);
            }
            self.moves[..=place].sort_by_key(RootMove::rank);
        }
        Ok(())
    }

    /// Takes in what the tables, the transpositions and the defences know of each move.
    fn gather(&mut self) -> Halting<()> {
        let Proof { threads, proved, .. } = &*self.proof;
        for each in &mut self.moves {
            each.learn(threads.main().proved(&each.after)?.for_parent());
            each.learn(proved.for_a_move());
            each.learn(self.proof.by_strategies(&each.after).for_parent());
        }
        self.moves.sort_by_key(RootMove::rank);
        Ok(())
    }

    /// Rules out ever longer mates, until the leaders' are exact and no other move can win faster.
    fn find_distances(&mut self) -> Halting<()> {
        loop {
            let best = self.moves[0].proved_score();
            let is_open = |&(place, each): &(usize, &RootMove)| {
                let leads_with_a_mate = place < self.lines && each.proved_score() != Score::DRAW;
                let may_be_faster = best > Score::DRAW && each.proved.most() > best;
                !each.proved.is_exact() && (leads_with_a_mate || may_be_faster)
            };
            let plies = |each: &RootMove| each.proved.nearest_mate().mate().and_then(Value::plies);
            let open = self.moves.iter().enumerate().filter(is_open);
            let Some((place, &RootMove { after, proved, .. })) = open.min_by_key(|(_, open)| plies(open))
            else {
                return Ok(());
            };
            let target = proved.nearest_mate().for_child() + 1;
            let found = self.proof.threads.race(|thread| thread.prove_mate(&after, target))?;
            self.moves[place].learn(found.for_parent());
            self.moves.sort_by_key(RootMove::rank);
        }
    }

    fn is_certain(&self) -> bool {
        self.is_best(&self.moves[0]) && self.moves[..self.lines].iter().all(|leader| leader.proved.is_exact())
    }

    fn is_best(&self, each: &RootMove) -> bool {
        self.moves.iter().all(|other| other.proved.most() <= each.proved.least())
    }

    fn suggestions(&self) -> Result<Vec<Suggestion>> {
        // In the middle of a depth the guesses cannot be compared, but what is proved can.
        let mut moves = self.moves.clone();
        moves.sort_by_key(|each| Reverse(each.proved_score()));
        let suggest = |each: &RootMove| {
            let RootMove { after, score, proved, repeats, .. } = *each;
            proved.check(&after)?;
            Ok(Suggestion {
                line: self.line(each)?,
                known: proved.evaluation(),
                is_safe: proved.is_safe(true),
                cannot_win: proved.is_safe(false),
                repeats,
                is_best: self.is_best(each),
                estimate: Score::guess(score.centipawns().into()).centipawns(),
                is_searched: true,
            })
        };
        moves[..self.lines].iter().map(suggest).collect()
    }

    fn line(&self, &RootMove { played, mut after, proved, repeats, .. }: &RootMove) -> Result<Vec<Move>> {
        let mut line = vec![played];
        if proved.is_exact() && !repeats {
            let for_the_other = Proved::exactly(proved.least().for_child().mate().unwrap_or(Value::Draw));
            let follow = || self.proof.follow(after, for_the_other, &mut line);
            until_cancelled(self.proof.threads.timer.with_budget(POSITIONS_FOR_A_LINE, follow))?;
        }
        if line.len() > 1 || repeats {
            return Ok(line);
        }
        let (thread, mut seen) = (&mut *self.proof.threads.main(), Vec::new());
        while line.len() < GUESSED_PLIES && !seen.contains(&after) {
            let (hint, mut moves) = (thread.hint(&after), Default::default());
            let mate = thread.order.all(&Survey::of(&after), (hint, 0), &mut moves).err();
            let next = mate.or(moves.first().map(|first| first.played));
            let Some(next) = next.filter(|&next| MoveHint::of(next) == hint || line.len() == 1) else {
                break;
            };
            line.push(next);
            seen.push(after);
            after = after.play(next);
        }
        Ok(line)
    }
}

/// In a game, being told to stop is no failure.
fn until_cancelled(outcome: Halting<()>) -> Result<()> {
    match in_time(outcome) {
        Ok(_) | Err(Error::Stopped) => Ok(()),
        Err(error) => Err(error),
    }
}
