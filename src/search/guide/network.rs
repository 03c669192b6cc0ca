//! The network that estimates a position's result, and the size of each side's proof that it does not lose.
//!
//! It sums one row for each input, keeps what is positive, and has one more layer before its three outputs.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, u16x32};

use super::inputs::{Inputs, ROWS};
use crate::chess::Survey;
use crate::index::subsets::ones;
use crate::processor::{Processor, vectorised};
use crate::{Color, Position};

/// The neurons of the first layer, and of the second.
pub(crate) const WIDTH: usize = 128;
pub(crate) const HIDDEN: usize = 16;
/// What a weight of 1 is stored as, in those two.
pub(crate) const SCALES: [f32; 2] = [64.0, 1024.0];
/// The expected result, from −1 to 1, is the tanh of a score over this.
pub(crate) const CENTIPAWNS: f32 = 400.0;

/// A *cost* is the logarithm of the entries of a proof. This much more doubles them.
pub(crate) const BIT: i16 = 32;
/// The cost that stands for a proof which is not to be had.
pub(crate) const MOST_COST: i16 = 40 * BIT;

/// The cost of so many entries, to an eighth of a bit.
#[inline(always)]
pub(crate) fn cost_of(entries: usize) -> i16 {
    (entries as u64).saturating_pow(8).ilog2() as i16 * (BIT / 8)
}

/// The weights, as `network.bin` has them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    /// Each weight is a byte, with 128 for zero. The low bytes are for the first half of the neurons.
    pub(crate) rows: [[[u16; 32]; WIDTH / 64]; ROWS],
    /// For each two neurons of the first layer, their two weights in each of the second.
    pub(crate) pairs: [[i16; 2 * HIDDEN]; WIDTH / 2],
    pub(crate) biases: [f32; HIDDEN],
    /// For each output, the weights of the second layer's sums, and of their positive parts.
    pub(crate) outputs: [[[f32; HIDDEN]; 2]; 3],
    /// The first three are the biases of the outputs.
    pub(crate) offsets: [f32; HIDDEN],
}

impl Network {
    pub(crate) fn shipped() -> &'static Network {
        static SHIPPED: Network = bytemuck::must_cast(*include_bytes!("network.bin"));
        &SHIPPED
    }

    /// The result as the inverse of its tanh, and half the square root of the mover's cost in bits and of the waiter's.
    #[inline(always)]
    pub(crate) fn run<S: Simd>(&self, simd: S, inputs: &Inputs) -> [f32; 3] {
        const HALF: usize = WIDTH / 64;
        // Summing both bytes of a word as one number, and the high one apart, spares widening them.
        let (mut words, mut highs) = ([u16x32::splat(simd, 0); HALF], [u16x32::splat(simd, 0); HALF]);
        for &row in inputs.rows() {
            let row = &self.rows[usize::from(row)];
            for part in 0..HALF {
                let weights = u16x32::load_array_ref(simd, &row[part]);
                words[part] += weights;
                highs[part] += weights >> 8;
            }
        }
        let (zero, mut pairs, mut active) = (128 * inputs.rows().len() as u16, [0; WIDTH / 2], 0);
        for part in 0..2 * HALF {
            let sums = if part < HALF { words[part] - (highs[part] << 8) } else { highs[part - HALF] };
            let neurons: i32x16<S> = sums.saturating_sub(zero).bitcast();
            neurons.store_slice(&mut pairs[16 * part..][..16]);
            active |= neurons.simd_ne(0).to_bitmask() << (16 * part);
        }
        let mut sums = i32x16::splat(simd, 0);
        for pair in ones(active) {
            let neurons: i16x32<S> = i32x16::splat(simd, pairs[pair]).bitcast();
            sums += neurons.pairwise_dot_product(i16x32::load_array_ref(simd, &self.pairs[pair]));
        }
        let sums: f32x16<S> = sums.to_float();
        let sums = sums * (1.0 / (SCALES[0] * SCALES[1])) + f32x16::load_array_ref(simd, &self.biases);
        let mut outputs = [0.0; 3];
        for (number, [plain, positive]) in self.outputs.iter().enumerate() {
            let terms = sums * f32x16::load_array_ref(simd, plain)
                + sums.max(0.0) * f32x16::load_array_ref(simd, positive);
            outputs[number] = terms.reduce_sum() + self.offsets[number];
        }
        outputs
    }
}

/// What the network makes of a position.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    /// For the side to move.
    pub(crate) centipawns: i16,
    /// By colour, the cost of proving that a side does not lose.
    costs: [i16; 2],
}

impl Forecast {
    pub(crate) fn cost(self, side: Color) -> i16 {
        self.costs[side as usize]
    }
}

/// A network, for a search in which lines end at tables of so many men.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    pub(crate) network: &'a Network,
    pub(crate) table_men: usize,
    pub(crate) processor: Processor,
}

impl Guide<'_> {
    pub(crate) fn new(table_men: usize) -> Guide<'static> {
        Guide { network: Network::shipped(), table_men, processor: Processor::chosen() }
    }

    /// About the most that a proof can cost with so few men. A higher guess stands for the fear of a loss.
    pub(crate) fn likely_limit(&self, position: &Position) -> i16 {
        let men = position.men() as f32 - 0.6 * self.table_men.min(position.men()) as f32;
        MOST_COST.min((men * (position.board().area() as f32).log2() / 2.0 * f32::from(BIT)) as i16)
    }

    #[inline(always)]
    pub(crate) fn forecast(&self, survey: &Survey) -> Forecast {
        let [result, movers, waiters] =
            vectorised!(self.processor, |simd| self.network.run(simd, &Inputs::of(survey, self.table_men)));
        let cost = |output: f32| MOST_COST.min((4.0 * f32::from(BIT) * output.max(0.0) * output) as i16);
        let costs =
            if survey.position.turn() == Color::White { [movers, waiters] } else { [waiters, movers] };
        Forecast {
            centipawns: (CENTIPAWNS * result.clamp(-8.0, 8.0)) as i16,
            costs: [cost(costs[0]), cost(costs[1])],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_tells_a_level_game_from_a_lost_one_alike_on_every_processor() {
        let [level, won]: [Position; 2] =
            ["rnbqk/ppppp/5/PPPPP/RNBQK w", "r1b1k/ppppp/5/PPPPP/RNBQK w"].map(|fen| fen.parse().unwrap());
        for processor in Processor::available() {
            let [level, won] = [level, won]
                .map(|position| Guide { processor, ..Guide::new(6) }.forecast(&Survey::of(&position)));
            assert!(level.centipawns.abs() < 100 && won.centipawns > 300);
            assert!(
                won.cost(Color::White) < level.cost(Color::White)
                    && level.cost(Color::Black) < won.cost(Color::Black)
            );
        }
    }
}
