//! The values of a batch, as the bytes of arrays.

use minitb::{Analysis, Category, Error, Evaluation, Metric, Position, Prober, Probes, Result};
use rayon::prelude::*;

use crate::answers::{plies_in, with_best};
use crate::boards::{Batch, code_of, place_of};
use crate::games::GameChoice;

/// The results beside 1, 0 and -1.
pub(crate) const UNKNOWN: i8 = 2;
pub(crate) const ILLEGAL: i8 = 3;
/// The other side's are the negatives.
pub(crate) const CURSED_WIN: i8 = 4;
pub(crate) const MAYBE_WIN: i8 = 5;

/// How many positions are probed together, and how many of them a thread writes down at a time.
const ROUND: usize = 1 << 20;
const PART: usize = 4096;
const UCI_LETTERS: usize = 5;

/// A record of NumPy's for each position, and one for each move. `_arrays.py` has the same fields.
#[derive(Default)]
pub(crate) struct Records {
    pub(crate) positions: Vec<u8>,
    pub(crate) moves: Vec<u8>,
}

/// How a batch is to be probed.
pub(crate) struct Request<'a> {
    pub(crate) prober: Prober<'a>,
    pub(crate) game: &'a GameChoice,
    /// That of the plies.
    pub(crate) metric: Metric,
    pub(crate) wants_moves: bool,
}

impl Request<'_> {
    /// An illegal position or a missing table is marked. Any other error ends the batch.
    pub(crate) fn answer(&self, batch: &Batch) -> Result<Records> {
        let (prober, mut all) = (self.prober.clone(), Records::default());
        let prober = if self.wants_moves { prober.moves() } else { prober };
        for start in (0..batch.len()).step_by(ROUND) {
            let (legal, places) = legal_positions(batch, self.game, start..batch.len().min(start + ROUND));
            let probes = prober.run(&legal)?;
            // The parts in flight are few, so that the records are not held twice.
            for some in places.chunks(PART * 4 * rayon::current_num_threads()) {
                let parts: Vec<Records> =
                    some.par_chunks(PART).map(|part| self.write(&probes, part)).collect::<Result<_>>()?;
                for Records { positions, moves } in parts {
                    all.positions.extend(positions);
                    all.moves.extend(moves);
                }
            }
        }
        Ok(all)
    }

    fn write(&self, probes: &Probes, places: &[Option<u32>]) -> Result<Records> {
        let mut records = Records::default();
        let judge = |place| Result::Ok((probes.evaluate(place)?, probes.category(place)?));
        for place in places.iter().map(|place| place.map(|place| place as usize)) {
            let (value, place) = match place.map(judge) {
                None | Some(Err(Error::Illegal(_))) => (value_bytes(ILLEGAL, -1), None),
                Some(Err(Error::Missing { .. } | Error::Castling { .. })) => (self.value(None), place),
                Some(known) => (self.value(Some(known?)), place),
            };
            let analysis =
                place.filter(|_| self.wants_moves).map(|place| probes.analyse(place)).transpose()?;
            records.positions.extend(value);
            records
                .positions
                .extend((analysis.as_ref().map_or(0, |analysis| analysis.moves.len()) as u16).to_le_bytes());
            analysis.inspect(|analysis| self.write_moves(analysis, &mut records.moves));
        }
        Ok(records)
    }

    fn write_moves(&self, analysis: &Analysis, out: &mut Vec<u8>) {
        for (ranked, is_best) in with_best(analysis) {
            let (played, board) = (ranked.played, analysis.position.board());
            out.extend(self.value(ranked.evaluation().zip(ranked.category())));
            out.extend([played.from(), played.to()].map(|square| place_of(board, square) as u8));
            out.extend([played.promotion().map_or(0, code_of).cast_unsigned(), is_best.into()]);
            out.extend(analysis.position.uci(played).bytes().chain([0]).take(UCI_LETTERS));
        }
    }

    fn value(&self, known: Option<(Evaluation, Category)>) -> [u8; 3] {
        let Some((known, category)) = known else { return value_bytes(UNKNOWN, -1) };
        let result = match category.max(-category) {
            Category::Draw => return value_bytes(0, 0),
            Category::CursedWin => CURSED_WIN,
            Category::MaybeWin => MAYBE_WIN,
            _ => 1,
        };
        let plies = plies_in(self.metric, known).map_or(-1, u16::cast_signed);
        value_bytes(if category > Category::Draw { result } else { -result }, plies)
    }
}

fn value_bytes(result: i8, plies: i16) -> [u8; 3] {
    let [low, high] = plies.to_le_bytes();
    [result.cast_unsigned(), low, high]
}

/// The legal positions in a range of a batch, and for each of the range its place among those.
fn legal_positions(
    batch: &Batch,
    game: &GameChoice,
    range: std::ops::Range<usize>,
) -> (Vec<Position>, Vec<Option<u32>>) {
    let read: Vec<Option<Position>> =
        range.into_par_iter().map(|place| batch.position(place, game).ok()).collect();
    let mut numbers = 0..;
    let places = read.iter().map(|position| position.and_then(|_| numbers.next())).collect();
    // Unlike `flatten`, this reuses the memory.
    #[expect(clippy::filter_map_identity)]
    (read.into_iter().filter_map(|position| position).collect(), places)
}
