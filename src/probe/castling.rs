//! The values of positions with castling rights, which no table has.
//!
//! While a right lasts its king and rook stand still, so few positions can be reached with it. Those are solved
//! together, as the engine solves a slice: each starts as a draw, and takes the value of its best move until none
//! changes. Every move that gives up the last right leads into the tables.

use quick_cache::sync::Cache;
use rustc_hash::FxHashMap;

use super::evaluate::value_by_rules;
use crate::chess::Effect;
use crate::{Error, Metric, Pieces, Position, Result, Role, Value};

/// The most ways in which the other men may stand: enough for any two of them on 8x8, unless both are pawns.
const MOST_PLACEMENTS: usize = 25_000;

type Judge<'a> = &'a dyn Fn(&Position) -> Result<Value>;

/// The values that have been worked out, so that the moves of a position need not be.
pub(super) struct CastlingValues(Cache<(Metric, Position), Value>);

impl Default for CastlingValues {
    fn default() -> CastlingValues {
        CastlingValues(Cache::new(1024))
    }
}

/// A position with a right, whose value is being improved.
struct CastlingNode {
    position: Position,
    /// That of its best move into the tables, if it has one.
    exit: Option<Value>,
    moves: Vec<(usize, Effect)>,
    value: Value,
}

impl CastlingValues {
    /// `judge` gives that of a position without such a right.
    pub(super) fn value(
        &self,
        start: &Position,
        metric: Metric,
        pieces: Pieces,
        judge: Judge,
    ) -> Result<Value> {
        if let Some(value) = self.0.get(&(metric, *start)) {
            return Ok(value);
        }
        // A pawn may become any of four more men.
        let placements = start.board().area().saturating_pow(start.men() as u32 - 2);
        if placements.saturating_mul(5_usize.saturating_pow(start.by_role(Role::Pawn).len() as u32))
            > MOST_PLACEMENTS
        {
            return Err(Error::Castling { position: Box::new(*start) });
        }
        // If a table is missing, its own is the one to name, since that comes with all the others.
        judge(&start.without_rights())?;
        let mut nodes = reach(start, metric, pieces, judge)?;
        while improve(&mut nodes, metric) {}
        // The nearest come last, since they are the next to be asked for.
        for node in nodes.iter().take(self.0.capacity() as usize / 2).rev() {
            self.0.insert((metric, node.position), metric.kept(node.value));
        }
        Ok(metric.kept(nodes[0].value))
    }
}

/// The positions with a right that can come of one, the nearest first.
fn reach(start: &Position, metric: Metric, pieces: Pieces, judge: Judge) -> Result<Vec<CastlingNode>> {
    let (mut positions, mut places, mut nodes) =
        (vec![*start], FxHashMap::from_iter([(*start, 0)]), Vec::new());
    while let Some(&position) = positions.get(nodes.len()) {
        let value = value_by_rules(&position).unwrap_or(Value::Draw);
        let mut node = CastlingNode { position, exit: None, moves: Vec::new(), value };
        for played in position.legal_moves(pieces) {
            let after = position.play(played);
            if after.castling_rooks().is_empty() {
                let value = metric.move_value(played.effect(), judge(&after)?, after.rules());
                node.exit = node.exit.max(Some(value));
            } else {
                let place = *places.entry(after).or_insert(positions.len());
                positions.extend((place == positions.len()).then_some(after));
                node.moves.push((place, played.effect()));
            }
        }
        nodes.push(node);
    }
    Ok(nodes)
}

/// Gives each position the value of its best move, and tells whether any has changed.
fn improve(nodes: &mut [CastlingNode], metric: Metric) -> bool {
    let mut has_changed = false;
    for place in (0..nodes.len()).rev() {
        let CastlingNode { position, exit, moves, value } = &nodes[place];
        let moves = moves
            .iter()
            .map(|&(after, effect)| metric.move_value(effect, nodes[after].value, position.rules()));
        let best = moves.chain(*exit).max().unwrap_or(*value);
        has_changed |= std::mem::replace(&mut nodes[place].value, best) != best;
    }
    has_changed
}
