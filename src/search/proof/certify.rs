//! The strategies of a certificate.

use rustc_hash::FxHashMap;

use super::growth::{Pause, too_large};
use super::position::Proof;
use crate::search::alpha_beta::{Goal, Halting, LineEnd, Score, SearchThread};
use crate::search::certificate::{Certificate, Claim};
use crate::search::key::Key;
use crate::search::strategy::Strategy;
use crate::{Error, Move, Position, Value};

impl Proof<'_> {
    /// The certificate of a claim that has been proved.
    pub(crate) fn certificate(&mut self, claim: Claim) -> Halting<Certificate> {
        let position = self.position;
        let goals = Vec::from_iter(claim.sides(position.turn()).map(|side| claim.goal(side)));
        if let Claim::Result(value @ (Value::Win(_) | Value::Loss(_))) = claim
            && self.by_strategies(&position).bound() != Some(value)
        {
            let strategy = self.mating_strategy(goals[0], Score::of(value))?;
            let distances = strategy.distances().map_err(|_| Error::contradiction(&position))?;
            return Ok(Certificate::of(claim, &[(&strategy, &distances)], None));
        }
        // Alpha-beta search may have proved a draw without a strategy.
        let mut places = Vec::new();
        for goal in goals {
            places.push(loop {
                match self.grow(goal)? {
                    (place, Pause::Closed) => break place,
                    (_, Pause::Failed) => {}
                    (_, Pause::Full | Pause::Waiting) => return Err(too_large(goal, self.bytes).into()),
                }
            });
        }
        self.threads.timer.stage("the certificate:".into());
        let closed = places.iter().map(|&place| &self.growths[place]);
        let closed =
            Vec::from_iter(closed.map(|growth| (growth.frontier.read(), growth.distances.as_deref())));
        let parts =
            closed.iter().map(|(frontier, distances)| (&frontier.strategy, distances.unwrap_or_default()));
        Ok(Certificate::of(claim, &Vec::from_iter(parts), None))
    }

    /// The one by which alpha-beta search has proved that the start scores `claim`.
    fn mating_strategy(&self, goal: Goal, claim: Score) -> Halting<Strategy> {
        self.threads.timer.stage(format!("{goal}:"));
        let thread = &mut *self.threads.main();
        let moves = self.mating_moves(thread, goal, claim)?;
        let subject = (goal, self.position, thread.pieces);
        let end = |position: &Position| Ok(goal.end(&mut thread.tables, position)?.map(LineEnd::plies));
        Ok(Strategy::of_moves(subject, end, |threat| {
            Ok(moves.get(&Key::of(threat)).map(|&(played, _)| played))
        })?)
    }

    /// For each position that the winner can come to, his move and the score that this is proved to keep.
    fn mating_moves(
        &self,
        thread: &mut SearchThread,
        goal: Goal,
        claim: Score,
    ) -> Halting<FxHashMap<Key, (Move, Score)>> {
        let (mut moves, mut unread) = (FxHashMap::default(), vec![(self.position, claim)]);
        while let Some((position, score)) = unread.pop() {
            thread.visit()?;
            if goal.end(&mut thread.tables, &position)?.is_some() {
                continue;
            } else if position.turn() != goal.side {
                unread.extend(position.children(thread.pieces).map(|after| (after, score.for_child())));
            } else if moves.get(&Key::of(&position)).is_none_or(|&(_, kept)| kept < score) {
                let (played, kept) = self.keeping_move(thread, &position, score)?;
                moves.insert(Key::of(&position), (played, kept));
                unread.push((position.play(played), kept.for_child()));
            }
        }
        Ok(moves)
    }
}
