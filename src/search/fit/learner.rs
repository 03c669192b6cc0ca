//! The network in floating point, and the steps of Adam (Kingma and Ba) that fit it.
//!
//! The row of a square is learned as a sum of three: its own, one for its man on its place, and one for its state
//! anywhere. A rare row thus starts from what its common neighbours have learned.

use bytemuck::{Pod, Zeroable};

use super::games::LabelledPosition;
use crate::processor::{Processor, vectorised};
use crate::search::guide::inputs::{MEN, PLACES, ROWS, STATES};
use crate::search::guide::network::{HIDDEN, Network, SCALES, WIDTH};

type NeuronRow = [f32; WIDTH];

/// The weight of an error in a cost, beside one in the result.
const COST_WEIGHT: f32 = 0.3;
/// How much of the mean gradient and of its mean square is kept in a step.
const MEMORY: [f32; 2] = [0.9, 0.995];
/// Weights shrink by this times the rate, and never pass what the network can store.
const DECAY: f32 = 0.02;
const LARGEST: f32 = 4.0;

/// The weights, or something for each of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Weights {
    rows: [NeuronRow; ROWS],
    by_man: [NeuronRow; PLACES * MEN],
    by_state: [NeuronRow; STATES],
    hidden: [NeuronRow; HIDDEN],
    biases: [f32; HIDDEN],
    outputs: [[[f32; HIDDEN]; 2]; 3],
    offsets: [f32; HIDDEN],
}

impl Weights {
    const COUNT: usize = size_of::<Weights>() / size_of::<f32>();

    /// Those in some numbers. They are too large to be made on the stack.
    #[inline(always)]
    fn of(numbers: &mut [f32]) -> &mut [Weights] {
        bytemuck::cast_slice_mut(numbers)
    }
}

/// Those of which a square's row is the sum, beside its own.
fn shared_rows(row: usize) -> Option<(usize, usize)> {
    (row < PLACES * STATES).then_some((row / STATES * MEN + row % MEN, row % STATES))
}

pub(super) struct Learner {
    /// The weights, their gradient, its mean and its mean square.
    all: Vec<f32>,
    /// The rows as the network will have them, summed and rounded.
    rounded: Vec<NeuronRow>,
    steps: i32,
}

impl Learner {
    fn new() -> Learner {
        Learner { all: vec![0.0; 4 * Weights::COUNT], rounded: vec![[0.0; WIDTH]; ROWS], steps: 0 }
    }

    pub(super) fn at_random(chance: &mut fastrand::Rng) -> Learner {
        let mut learner = Learner::new();
        let Weights { by_man, by_state, hidden, outputs, offsets, .. } =
            &mut Weights::of(&mut learner.all)[0];
        let outputs = outputs.as_flattened_mut().as_flattened_mut();
        for (weights, size) in [
            (by_man.as_flattened_mut(), 0.1),
            (by_state.as_flattened_mut(), 0.1),
            (hidden.as_flattened_mut(), 0.2),
            (outputs, 0.2),
        ] {
            weights.fill_with(|| size * (chance.f32() - 0.5));
        }
        offsets[1..3].fill(1.5);
        learner.round();
        learner
    }

    pub(super) fn of(network: &Network) -> Learner {
        let mut learner = Learner::new();
        let weights = &mut Weights::of(&mut learner.all)[0];
        for neuron in 0..WIDTH {
            for (row, stored) in weights.rows.iter_mut().zip(&network.rows) {
                let byte = stored.as_flattened()[neuron % (WIDTH / 2)].to_le_bytes()[neuron / (WIDTH / 2)];
                row[neuron] = (f32::from(byte) - 128.0) / SCALES[0];
            }
            for (place, row) in weights.hidden.iter_mut().enumerate() {
                row[neuron] = f32::from(network.pairs[neuron / 2][2 * place + neuron % 2]) / SCALES[1];
            }
        }
        (weights.biases, weights.outputs, weights.offsets) =
            (network.biases, network.outputs, network.offsets);
        learner.round();
        learner
    }

    pub(super) fn network(&self) -> Box<Network> {
        let Weights { hidden, biases, outputs, offsets, .. } = &bytemuck::cast_slice(&self.all)[0];
        let mut network =
            Box::new(Network { biases: *biases, outputs: *outputs, offsets: *offsets, ..Network::zeroed() });
        for neuron in 0..WIDTH {
            for (stored, row) in network.rows.iter_mut().zip(&self.rounded) {
                let byte = (row[neuron] * SCALES[0] + 128.0) as u16;
                stored.as_flattened_mut()[neuron % (WIDTH / 2)] |= byte << (neuron / (WIDTH / 2) * 8);
            }
            for (place, row) in hidden.iter().enumerate() {
                network.pairs[neuron / 2][2 * place + neuron % 2] = (row[neuron] * SCALES[1]).round() as i16;
            }
        }
        network
    }

    /// Takes one step, and gives the sums of the squared errors before it, in the results and in the costs.
    pub(super) fn learn(&mut self, batch: &[LabelledPosition], rate: f32) -> [f32; 2] {
        vectorised!(Processor::chosen(), |_| {
            let mut errors = [0.0; 2];
            for labelled in batch {
                let [result, movers, waiters] = self.add_gradient(labelled);
                errors =
                    [errors[0] + result * result, errors[1] + (movers * movers + waiters * waiters) / 2.0];
            }
            self.step(rate);
            self.round();
            errors
        })
    }

    /// Gives the errors of the three outputs.
    #[inline(always)]
    fn add_gradient(&mut self, LabelledPosition { inputs, labels }: &LabelledPosition) -> [f32; 3] {
        let [weights, gradient, ..] = Weights::of(&mut self.all) else { unreachable!("there are four") };
        let mut neurons = [0.0_f32; WIDTH];
        for &row in inputs.rows() {
            add(&mut neurons, &self.rounded[usize::from(row)], 1.0);
        }
        for neuron in &mut neurons {
            *neuron = neuron.max(0.0);
        }
        let mut sums = weights.biases;
        for (sum, row) in sums.iter_mut().zip(&weights.hidden) {
            *sum += dot(row, &neurons);
        }
        let layer = [sums, sums.map(|sum| sum.max(0.0))];
        let (mut errors, mut by_sum) = ([0.0; 3], [0.0; HIDDEN]);
        for output in 0..3 {
            let [plain, positive] = &weights.outputs[output];
            let given = weights.offsets[output] + dot(plain, &layer[0]) + dot(positive, &layer[1]);
            // For the result this is the gradient of the cross entropy.
            errors[output] = if output == 0 { given.tanh() } else { given } - labels[output];
            let error = errors[output] * if output == 0 { 1.0 } else { COST_WEIGHT };
            gradient.offsets[output] += error;
            for (gradient, values) in gradient.outputs[output].iter_mut().zip(&layer) {
                add(gradient, values, error);
            }
            for place in 0..HIDDEN {
                by_sum[place] +=
                    error * (plain[place] + if sums[place] > 0.0 { positive[place] } else { 0.0 });
            }
        }
        add(&mut gradient.biases, &by_sum, 1.0);
        let mut by_neuron = [0.0; WIDTH];
        for (place, &error) in by_sum.iter().enumerate() {
            add(&mut gradient.hidden[place], &neurons, error);
            add(&mut by_neuron, &weights.hidden[place], error);
        }
        for (error, &neuron) in by_neuron.iter_mut().zip(&neurons) {
            *error = if neuron > 0.0 { *error } else { 0.0 };
        }
        for &row in inputs.rows() {
            add(&mut gradient.rows[usize::from(row)], &by_neuron, 1.0);
        }
        errors
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) {
        let gradient = &mut Weights::of(&mut self.all)[1];
        for row in 0..ROWS {
            if let Some((man, state)) = shared_rows(row) {
                add(&mut gradient.by_man[man], &gradient.rows[row], 1.0);
                add(&mut gradient.by_state[state], &gradient.rows[row], 1.0);
            }
        }
        self.steps += 1;
        let unbiased = rate * (1.0 - MEMORY[1].powi(self.steps)).sqrt() / (1.0 - MEMORY[0].powi(self.steps));
        let [weights, gradient, mean, square]: &mut [[f32; Weights::COUNT]; 4] =
            bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(&mut self.all));
        for place in 0..weights.len() {
            // The small number keeps the means of an unused row from becoming subnormal, which is slow.
            let gradient = std::mem::take(&mut gradient[place]) + 1e-12;
            mean[place] = MEMORY[0] * mean[place] + (1.0 - MEMORY[0]) * gradient;
            square[place] = MEMORY[1] * square[place] + (1.0 - MEMORY[1]) * gradient * gradient;
            let weight = weights[place] * (1.0 - DECAY * rate)
                - unbiased * mean[place] / (square[place].sqrt() + 1e-2);
            weights[place] = weight.clamp(-LARGEST, LARGEST);
        }
    }

    #[inline(always)]
    fn round(&mut self) {
        let weights = &Weights::of(&mut self.all)[0];
        for (row, rounded) in self.rounded.iter_mut().enumerate() {
            *rounded = weights.rows[row];
            if let Some((man, state)) = shared_rows(row) {
                add(rounded, &weights.by_man[man], 1.0);
                add(rounded, &weights.by_state[state], 1.0);
            }
            for weight in rounded {
                *weight = (*weight * SCALES[0]).round_ties_even().clamp(-128.0, 127.0) / SCALES[0];
            }
        }
    }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], times: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += times * term;
    }
}

/// It sums in lanes, which a compiler may not do of itself.
#[inline(always)]
fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut lanes = [0.0; HIDDEN];
    for (one, other) in one.as_chunks::<HIDDEN>().0.iter().zip(other.as_chunks::<HIDDEN>().0) {
        for lane in 0..HIDDEN {
            lanes[lane] += one[lane] * other[lane];
        }
    }
    lanes.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Survey;
    use crate::search::guide::inputs::Inputs;
    use crate::search::guide::{BIT, Guide};
    use crate::{Color, Position};

    #[test]
    fn the_stored_network_gives_what_was_learned() {
        let [won, lost]: [Position; 2] = ["k3/4/1P2/1R1K w", "k2q/4/4/2K1 w"].map(|fen| fen.parse().unwrap());
        let batch = [(won, [0.76, 1.0, 2.0]), (lost, [-0.76, 3.0, 0.5])];
        let batch = batch.map(|(position, labels)| LabelledPosition {
            inputs: Inputs::of(&Survey::of(&position), 0),
            labels,
        });
        let mut learner = Learner::at_random(&mut fastrand::Rng::with_seed(1));
        (0..300).for_each(|step| _ = learner.learn(&batch, 1e-5 * (300 - step) as f32));
        let (network, mut guide) = (learner.network(), Guide::new(0));
        guide.network = &network;
        let [won, lost] = [won, lost].map(|position| guide.forecast(&Survey::of(&position)));
        assert!((won.centipawns - 400).abs() < 40 && (lost.centipawns + 400).abs() < 40);
        assert!(
            (won.cost(Color::Black) - 16 * BIT).abs() < BIT && (lost.cost(Color::Black) - BIT).abs() < BIT
        );
        assert!(bytemuck::bytes_of(&*Learner::of(&network).network()) == bytemuck::bytes_of(&*network));
    }
}
