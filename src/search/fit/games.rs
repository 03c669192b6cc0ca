//! Games of the network against itself, and the labels of their positions.
//!
//! In half of them both sides play to win. The others follow one line of a proof: one side plays what is cheapest to
//! prove, and the other any move, the more likely the costlier.

use std::time::Duration;

use fastrand::Rng;

use crate::chess::Survey;
use crate::search::alpha_beta::{
    CostSearch, Goal, Halting, LOST, MOST_DEPTH, PLY, Proved, Score, SearchMemory, SearchTables,
    SearchThread, Timer, Window, in_time,
};
use crate::search::guide::inputs::Inputs;
use crate::search::guide::network::{CENTIPAWNS, Network};
use crate::search::guide::{BIT, MOST_COST};
use crate::{Color, Game, Move, Piece, Position, PositionBuilder, Result, Role, Tablebase, Value};

/// The games that are played, how often each, and how many of their starts in 100 are men put down at random.
const GAMES: [(&str, usize, u32); 13] = [
    ("gardner", 36, 4),
    ("silverman-4x5", 16, 3),
    ("4x5chess", 10, 5),
    ("4x6chess", 12, 3),
    ("microchess", 2, 20),
    ("fairy-microchess", 2, 20),
    ("baby", 2, 0),
    ("mini4x4", 9, 100),
    ("mini3x4", 2, 100),
    ("5x6chess", 3, 20),
    ("petty", 2, 0),
    ("mini6x6", 3, 100),
    ("mini8x8", 1, 100),
];
/// The most men of the tables in which a game's searches end.
const TABLE_MEN: [usize; 5] = [0, 0, 4, 6, 6];
/// A search for a move goes deeper until it has visited this many positions.
const VISITS: u64 = 150;
const LONGEST_GAME: usize = 100;
/// What is left of a result one ply earlier, and the weight of the game's course in it beside the search's score.
const DISCOUNT: f32 = 0.995;
const HINDSIGHT: f32 = 0.7;
/// What is left of the bits of a sum of costs, since the lines of a proof meet again.
const SHARING: f32 = 0.9;

#[derive(Clone, Copy)]
pub(super) struct LabelledPosition {
    pub(super) inputs: Inputs,
    /// The result for the mover from −1 to 1, and what the network should give for his cost and for the waiter's.
    pub(super) labels: [f32; 3],
}

/// What the searches of one position have found.
struct Examination {
    labelled: LabelledPosition,
    /// Whether its result is proved.
    is_certain: bool,
    /// The move with the best score, and that with the least cost to the mover.
    best: Move,
    cheapest: Move,
    /// Each move, with the entries that it costs the waiter.
    threats: Vec<(Move, f32)>,
}

pub(super) struct SelfPlay {
    /// Each as often as it is played, with its tables and its share of random starts.
    games: Vec<(Game, SearchTables, u32)>,
}

impl SelfPlay {
    pub(super) fn new(tablebase: &Tablebase) -> Result<SelfPlay> {
        let mut games = Vec::new();
        for (name, often, random) in GAMES {
            let game = Game::named(name)?;
            games.extend(vec![
                (game.clone(), SearchTables::for_board(tablebase, game.board())?, random);
                often
            ]);
        }
        Ok(SelfPlay { games })
    }

    pub(super) fn game(&self, network: &Network, seed: u64) -> Result<Vec<LabelledPosition>> {
        let chance = &mut Rng::with_seed(seed);
        let (game, tables, random) = &self.games[chance.usize(..self.games.len())];
        let (memory, timer) = (SearchMemory::new(4 << 20, 1), Timer::start(Duration::MAX, &()));
        let mut thread =
            SearchThread::new(tables.through(TABLE_MEN[chance.usize(..TABLE_MEN.len())]), &memory, &timer, 0);
        thread.guide.network = network;
        let start = if chance.u32(..100) < *random { random_start(game, chance) } else { game.start() };
        let start = if chance.bool() { start } else { start.under(start.rules().stepping_once()) };
        Ok(in_time(play(&mut thread, &mut tables.clone(), start, chance))?.unwrap_or_default())
    }
}

/// Plays one game. `truth` has all tables, of which the thread may have fewer.
fn play(
    thread: &mut SearchThread,
    truth: &mut SearchTables,
    mut position: Position,
    chance: &mut Rng,
) -> Halting<Vec<LabelledPosition>> {
    let (defender, opening) = (chance.bool().then(|| Color::BOTH[chance.usize(..2)]), chance.usize(..5));
    // Each position, with how much its result takes from the next one's.
    let (mut steps, mut seen) = (Vec::<(LabelledPosition, f32)>::new(), Vec::new());
    let ends = |position: &Position| !position.has_legal_move() || position.has_insufficient_material();
    while steps.len() < LONGEST_GAME
        && !ends(&position)
        && !seen.contains(&position)
        && !thread.tables.has(&position)?
    {
        let Examination { labelled, is_certain, best, cheapest, threats } =
            examine(thread, truth, &position)?;
        let played = match defender {
            _ if steps.len() < opening || chance.u32(..25) == 0 => threats[chance.usize(..threats.len())].0,
            None => best,
            Some(defender) if defender == position.turn() => cheapest,
            Some(_) => {
                let mut left = chance.f32() * threats.iter().map(|(_, entries)| entries.sqrt()).sum::<f32>();
                let is_drawn = |(_, entries): &&(Move, f32)| {
                    left -= entries.sqrt();
                    left <= 0.0
                };
                threats.iter().find(is_drawn).map_or(best, |&(played, _)| played)
            }
        };
        steps.push((labelled, if played == best && !is_certain { HINDSIGHT } else { 0.0 }));
        seen.push(position);
        position = position.play(played);
    }
    let mut next = seen.contains(&position).then_some(0.0);
    for (LabelledPosition { labels: [result, ..], .. }, hindsight) in steps.iter_mut().rev() {
        *result += next.map_or(0.0, |next| *hindsight * (-DISCOUNT * next - *result));
        next = Some(*result);
    }
    Ok(steps.into_iter().map(|(labelled, _)| labelled).collect())
}

/// Searches a position that has a move.
fn examine(thread: &mut SearchThread, truth: &mut SearchTables, position: &Position) -> Halting<Examination> {
    let (began, mut found) = (thread.visited, thread.search(position, PLY, Window::any_win())?);
    for depth in (2 * PLY..MOST_DEPTH / 4).step_by(PLY as usize) {
        if thread.visited - began < VISITS && found.proved.bound().is_none() {
            found = thread.search(position, depth, Window::any_win())?;
        }
    }
    let known = truth.by_table(position)?.unwrap_or(found.proved);
    let result = match known.bound() {
        Some(value) => {
            f32::from((value > Value::Draw) as i8 - (value < Value::Draw) as i8)
                * DISCOUNT.powi(value.plies().unwrap_or(0).min(80).into())
        }
        None => DISCOUNT * (f32::from(known.limit(found.score).centipawns()) / CENTIPAWNS).tanh(),
    };

    let (mover, moves) = (position.turn(), Vec::from_iter(position.legal_moves(thread.pieces)));
    let best = thread.hint(position).find(position, thread.pieces).unwrap_or(moves[0]);
    let survey = Survey::of(position);
    let centipawns = thread.guide.forecast(&survey).centipawns;
    let mut search = CostSearch::new(thread, Goal::safety(mover), 0);
    let (mut least, mut cheapest) = (LOST, best);
    for &played in [best].iter().chain(moves.iter().filter(|&&played| played != best)) {
        let cost = search.cost(&position.play(played), PLY, [-1, least])?;
        if cost < least {
            (least, cheapest) = (cost, played);
        }
    }
    let movers = least - search.handicap(position, centipawns);

    let mut search = CostSearch::new(thread, Goal::safety(!mover), 0);
    let mut threat = |played| {
        let cost = search.cost(&position.play(played), PLY, [-1, LOST])?;
        Halting::Ok((played, (f32::from(cost.min(MOST_COST)) / f32::from(BIT)).exp2()))
    };
    let threats = moves.into_iter().map(&mut threat).collect::<Halting<Vec<_>>>()?;
    let entries: f32 = threats.iter().map(|(_, entries)| entries).sum();
    let waiters =
        (SHARING * (1.0 + entries).log2() * f32::from(BIT)) as i16 - search.handicap(position, centipawns);

    let label = |cost: i16, is_movers: bool| {
        let cost = if loses(known, is_movers) { MOST_COST } else { cost.clamp(0, MOST_COST) };
        (f32::from(cost) / f32::from(BIT)).sqrt() / 2.0
    };
    let labels = [result, label(movers, true), label(waiters, false)];
    let labelled = LabelledPosition { inputs: Inputs::of(&survey, thread.guide.table_men), labels };
    Ok(Examination { labelled, is_certain: known.bound().is_some(), best, cheapest, threats })
}

/// Whether the mover is proved to lose, or else the waiter.
fn loses(proved: Proved, is_mover: bool) -> bool {
    if is_mover { proved.most() < Score::DRAW } else { proved.least() > Score::DRAW }
}

/// Some men on any squares of a game's board.
fn random_start(game: &Game, chance: &mut Rng) -> Position {
    let (board, men) = (game.board(), chance.usize(4..=game.board().area().min(16)));
    let mut squares = Vec::from_iter(board.squares());
    loop {
        let mut builder = PositionBuilder::under(game.rules());
        chance.shuffle(&mut squares);
        for (place, &square) in squares[..men].iter().enumerate() {
            let has_room = (1..board.ranks() - 1).contains(&board.rank_of(square));
            let role = match place {
                0 | 1 => Role::King,
                _ if has_room && chance.bool() => Role::Pawn,
                _ => [Role::Queen, Role::Rook, Role::Bishop, Role::Knight][chance.usize(..4)],
            };
            builder.put(square, Piece { color: Color::BOTH[place % 2], role });
        }
        if let Ok(position) = builder.turn(Color::BOTH[chance.usize(..2)]).build() {
            return position;
        }
    }
}
