//! Ranking the moves of a game: by what is proved of each, and otherwise by a guess.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use crate::search::alpha_beta::heuristic::estimate;
use crate::search::alpha_beta::key::Key;
use crate::search::alpha_beta::proved::Proved;
use crate::search::alpha_beta::score::Worth;
use crate::search::alpha_beta::search::{Aim, Appraisal, DEEPEST, PLY};
use crate::search::alpha_beta::timer::{Halting, in_time};
use crate::search::proof::position::Inquiry;
use crate::{Error, Evaluation, Move, Position, Result, Searcher, Value};

/// How far a line of guesses is followed.
const GUESSED_PLIES: usize = 24;
/// A proved line is read off the notes, and cut short if what they lack takes more than this.
const POSITIONS_FOR_A_LINE: u64 = 10_000;

/// What a player wants to know.
pub(crate) struct Brief {
    pub(crate) position: Position,
    /// The legal moves to choose from. There is at least one.
    pub(crate) moves: Vec<Move>,
    /// Those of them that come first, unless more is proved of another.
    pub(crate) preferred: Vec<Move>,
    /// How many moves are wanted.
    pub(crate) lines: usize,
    /// Positions that would end the game by repetition.
    pub(crate) stale: Vec<Position>,
}

/// One of the best moves.
#[derive(Clone)]
pub(crate) struct Suggestion {
    /// The move, and the play that is expected after it. It has one ply only if that ends the game.
    pub(crate) line: Vec<Move>,
    /// What it is proved to be worth, if its result is certain.
    pub(crate) known: Option<Evaluation>,
    /// Whether it is proved not to lose, and not to win.
    pub(crate) is_safe: bool,
    pub(crate) is_harmless: bool,
    /// Whether it draws only because the game ends by repetition.
    pub(crate) repeats: bool,
    /// Whether it is proved that no other move of the brief is better.
    pub(crate) is_best: bool,
    /// A guess, in centipawns.
    pub(crate) estimate: i16,
    /// Whether it comes from a search.
    pub(crate) is_searched: bool,
}

impl Suggestion {
    /// One that took no search.
    pub(crate) fn from_tables(line: Vec<Move>, known: Option<Evaluation>, is_best: bool) -> Suggestion {
        let [is_safe, is_harmless, repeats, is_searched] = [false; 4];
        Suggestion { line, known, is_safe, is_harmless, repeats, is_best, estimate: 0, is_searched }
    }
}

#[derive(Clone, Copy)]
struct Contender {
    played: Move,
    after: Position,
    worth: Worth,
    proved: Proved,
    repeats: bool,
    is_preferred: bool,
}

impl Contender {
    fn learn(&mut self, proved: Proved) {
        self.proved = if self.repeats { self.proved } else { self.proved.and(proved) };
        self.worth = self.proved.limit(self.worth);
    }

    /// The mate that it is proved to give or suffer, and otherwise a draw.
    fn standing(&self) -> Worth {
        self.proved.limit(Worth::DRAW)
    }

    fn rank(&self) -> impl Ord + use<> {
        Reverse((self.standing(), self.is_preferred, self.worth, self.proved.is_exact()))
    }
}

impl Searcher<'_> {
    /// The best moves, the best first. It searches ever deeper, and after each depth in plies it shows
    /// them to `review`. It ends if that says so, if they are certain, or if it is cancelled.
    pub(crate) fn suggest(
        &self,
        brief: &Brief,
        mut review: impl FnMut(usize, &[Suggestion]) -> ControlFlow<()> + Send,
    ) -> Result<Vec<Suggestion>> {
        self.inquire(&brief.position, |inquiry| {
            let mut contest = Contest::new(inquiry, brief)?;
            until_cancelled(contest.run(&mut review))?;
            contest.suggestions()
        })
    }
}

struct Contest<'a, 'b> {
    inquiry: &'a mut Inquiry<'b>,
    /// The first `lines` of them are the leaders.
    contenders: Vec<Contender>,
    lines: usize,
}

impl<'a, 'b> Contest<'a, 'b> {
    /// Has an order at once, in which no move allows a mate in 1 if one can be helped.
    fn new(inquiry: &'a mut Inquiry<'b>, brief: &Brief) -> Result<Contest<'a, 'b>> {
        // Tables know no repetitions, so where they have these men a proof that counts them could disagree.
        let mut is_in_tables = false;
        let quiet = brief.position.legal_moves(inquiry.team.leader().pieces).filter(|it| !it.is_conversion());
        for position in quiet.map(|played| brief.position.play(played)).chain([brief.position]) {
            is_in_tables |=
                !brief.stale.is_empty() && inquiry.team.leader().endings.by_table(&position)?.is_some();
        }
        for member in &inquiry.team.members {
            let member = &mut *member.lock();
            member.path.extend(brief.stale.iter().map(Key::of));
            member
                .drawn
                .extend(brief.stale.iter().filter(|&&stale| !is_in_tables && stale != brief.position));
        }
        let enter = |&played: &Move| {
            let after = brief.position.play(played);
            let repeats = brief.stale.contains(&after);
            let proved = match repeats {
                true => Proved::exactly(Value::Draw),
                false => inquiry.team.leader().at_a_glance(&after).for_parent(),
            };
            Contender {
                played,
                after,
                worth: proved.limit(estimate(&after, None).for_parent()),
                proved,
                repeats,
                is_preferred: brief.preferred.contains(&played),
            }
        };
        let contenders: Vec<Contender> = brief.moves.iter().map(enter).collect();
        Ok(Contest { inquiry, lines: brief.lines.min(contenders.len()), contenders })
    }

    fn run(&mut self, review: &mut impl FnMut(usize, &[Suggestion]) -> ControlFlow<()>) -> Halting<()> {
        let (position, timer) = (self.inquiry.position, self.inquiry.team.timer);
        let known = self.inquiry.team.leader().recall(&position, Key::of(&position))?.proved;
        self.inquiry.learn(known);
        self.gather()?;
        for depth in (0..=DEEPEST).step_by(PLY as usize) {
            let before = self.inquiry.team.visited();
            self.deepen(depth)?;
            let (work, best) = (self.inquiry.team.visited() - before, self.contenders[0]);
            if best.standing() == Worth::DRAW {
                timer.give_a_turn(work / 2, || self.inquiry.find_defences(best.worth))?;
                self.gather()?;
            }
            timer.give_a_turn(work, || self.find_distances())?;
            if self.is_certain() || review((1 + depth / PLY) as usize, &self.suggestions()?).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Searches each move to a depth, but only as exactly as it takes to find the leaders.
    fn deepen(&mut self, depth: i16) -> Halting<()> {
        for place in 0..self.contenders.len() {
            let Contender { after, proved, .. } = self.contenders[place];
            let to_beat = (place >= self.lines).then(|| self.contenders[self.lines - 1].worth);
            if !proved.is_exact() {
                let Appraisal { worth, proved } = self.inquiry.team.race(None, |lookahead| {
                    let mut search = |aim| lookahead.search_after(&after, depth, aim);
                    let alpha = to_beat.unwrap_or(Worth::NOTHING);
                    match to_beat.map(|_| search(Aim::above(alpha))).transpose()? {
                        Some(found) if found.worth <= alpha => Ok(found),
                        _ => search(Aim { alpha, beta: Worth::of(Value::Win(1)) + 1 }),
                    }
                })?;
                self.contenders[place].worth = worth;
                self.contenders[place].learn(proved);
            }
            self.contenders[..=place].sort_by_key(Contender::rank);
        }
        Ok(())
    }

    /// Takes in what the tables, the notes and the defences know of each move.
    fn gather(&mut self) -> Halting<()> {
        let Inquiry { team, position, proved, defences } = &*self.inquiry;
        for contender in &mut self.contenders {
            let after = contender.after;
            contender.learn(team.leader().recall(&after, Key::of(&after))?.proved.for_parent());
            contender.learn(proved.for_a_move());
            if defences[position.turn() as usize].holds(&after) {
                contender.learn(Proved::NOT_LOST);
            }
        }
        self.contenders.sort_by_key(Contender::rank);
        Ok(())
    }

    /// Rules out ever longer mates, until the leaders' are exact and no other move can win faster.
    fn find_distances(&mut self) -> Halting<()> {
        loop {
            let best = self.contenders[0].standing();
            let is_open = |&(place, contender): &(usize, &Contender)| {
                let leads_with_a_mate = place < self.lines && contender.standing() != Worth::DRAW;
                let may_be_faster = best > Worth::DRAW && contender.proved.most() > best;
                !contender.proved.is_exact() && (leads_with_a_mate || may_be_faster)
            };
            let plies = |contender: &Contender| contender.proved.nearest_mate().value().plies();
            let open = self.contenders.iter().enumerate().filter(is_open);
            let Some((place, &Contender { after, proved, .. })) = open.min_by_key(|(_, open)| plies(open))
            else {
                return Ok(());
            };
            let target = proved.nearest_mate().for_child() + 1;
            let found = self.inquiry.team.race(None, |lookahead| lookahead.decide(&after, target))?;
            self.contenders[place].learn(found.for_parent());
            self.contenders.sort_by_key(Contender::rank);
        }
    }

    fn is_certain(&self) -> bool {
        self.is_best(&self.contenders[0])
            && self.contenders[..self.lines].iter().all(|leader| leader.proved.is_exact())
    }

    fn is_best(&self, contender: &Contender) -> bool {
        self.contenders.iter().all(|other| other.proved.most() <= contender.proved.least())
    }

    fn suggestions(&self) -> Result<Vec<Suggestion>> {
        // In the middle of a depth the guesses cannot be compared, but what is proved can.
        let mut contenders = self.contenders.clone();
        contenders.sort_by_key(|contender| Reverse(contender.standing()));
        let suggest = |contender: &Contender| {
            let Contender { after, worth, proved, repeats, .. } = *contender;
            proved.check(&after)?;
            Ok(Suggestion {
                line: self.line(contender)?,
                known: proved.evaluation(),
                is_safe: proved.is_safe(true),
                is_harmless: proved.is_safe(false),
                repeats,
                is_best: self.is_best(contender),
                estimate: Worth::guess(worth.centipawns().into()).centipawns(),
                is_searched: true,
            })
        };
        contenders[..self.lines].iter().map(suggest).collect()
    }

    fn line(&self, &Contender { played, mut after, proved, repeats, .. }: &Contender) -> Result<Vec<Move>> {
        let mut line = vec![played];
        if proved.is_exact() && !repeats {
            let for_the_other = Proved::exactly(proved.least().for_child().value());
            let follow = || self.inquiry.follow(after, for_the_other, &mut line);
            until_cancelled(self.inquiry.team.timer.give_a_turn(POSITIONS_FOR_A_LINE, follow))?;
        }
        if line.len() > 1 || repeats {
            return Ok(line);
        }
        let (lookahead, mut seen) = (&mut *self.inquiry.team.leader(), Vec::new());
        while line.len() < GUESSED_PLIES && !seen.contains(&after) {
            let noted = lookahead.notes.get(Key::of(&after)).best;
            let next =
                lookahead.order.all(&after, noted).map_or_else(Some, |tries| Some(tries.first()?.played));
            let Some(next) = next.filter(|_| noted.is_some() || line.len() == 1) else { break };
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
