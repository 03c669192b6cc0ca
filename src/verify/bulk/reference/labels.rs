//! The ways to give one side's officers their types.
//!
//! A label has two bits for each officer in square order, from the low end: Q 0, R 1, B 2, N 3. A
//! set of labels has a bit for each, in words of 64.

use super::board::{Movement, ReferenceBoard};
use crate::index::subsets::ones;
use crate::{Army, Role};

/// The types, by their two bits.
pub(crate) const TYPES: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

impl Movement {
    /// Whether an officer of a label moves this way.
    pub(crate) fn suits(self, label: u32, officer: usize) -> bool {
        matches!(
            (self, type_of(label, officer)),
            (Movement::Straight, Role::Queen | Role::Rook)
                | (Movement::Diagonal, Role::Queen | Role::Bishop)
                | (Movement::Jump, Role::Knight)
        )
    }
}

/// Every label of some armies that have the same number of officers.
pub(crate) struct ReferenceLabels {
    /// In rising order.
    pub(crate) list: Vec<u32>,
    /// For each label, the place of its army.
    pub(crate) armies: Vec<usize>,
    /// The set of all labels.
    all: Vec<u64>,
    /// For each officer and each movement, the labels in which he has it.
    able: Vec<[Vec<u64>; 3]>,
}

impl ReferenceLabels {
    pub(crate) fn new(armies: &[Army]) -> ReferenceLabels {
        let officers: usize = TYPES.iter().map(|&role| armies[0].count(role)).sum();
        // Each label so far, with its army and the officers that are left to place.
        let mut labels: Vec<(u32, usize, Army)> =
            armies.iter().enumerate().map(|(at, &army)| (0, at, army)).collect();
        for _ in 0..officers {
            let grow = |(label, army, left): (u32, usize, Army)| {
                (0..)
                    .zip(TYPES)
                    .filter_map(move |(bits, role)| Some((label << 2 | bits, army, left.without(role)?)))
            };
            labels = labels.into_iter().flat_map(grow).collect();
        }
        labels.sort_unstable();
        let list: Vec<u32> = labels.iter().map(|&(label, ..)| label).collect();
        let set = |has: &dyn Fn(u32) -> bool| -> Vec<u64> {
            let word = |labels: &[u32]| {
                labels.iter().rev().fold(0, |word, &label| word << 1 | u64::from(has(label)))
            };
            list.chunks(64).map(word).collect()
        };
        let able = |officer| Movement::ALL.map(|movement| set(&|label| movement.suits(label, officer)));
        ReferenceLabels {
            armies: labels.iter().map(|&(_, army, _)| army).collect(),
            all: set(&|_| true),
            able: (0..officers).map(able).collect(),
            list,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn place(&self, label: u32) -> Option<usize> {
        self.list.binary_search(&label).ok()
    }

    /// Whether an officer moves this way in any label of a set.
    #[inline(always)]
    pub(crate) fn lets(&self, set: &[u64], officer: usize, movement: Movement) -> bool {
        set.iter().zip(&self.able[officer][movement as usize]).fold(0, |any, (set, able)| any | set & able)
            != 0
    }

    /// Makes `set` the labels in which none of some officers attacks a square, among these men.
    #[inline(always)]
    pub(crate) fn sparing(
        &self,
        board: &ReferenceBoard,
        officers: u64,
        target: usize,
        men: u64,
        set: &mut Vec<u64>,
    ) {
        set.resize(self.all.len(), 0);
        set.iter_mut().zip(&self.all).for_each(|(word, all)| *word |= all);
        for (officer, square) in ones(officers).enumerate() {
            if let Some(movement) = board.movement(square, target, men) {
                set.iter_mut()
                    .zip(&self.able[officer][movement as usize])
                    .for_each(|(word, able)| *word &= !able);
            }
        }
    }
}

pub(crate) fn type_of(label: u32, officer: usize) -> Role {
    TYPES[(label >> (2 * officer) & 3) as usize]
}

/// Calls `visit` with the place of each label of a set.
#[inline(always)]
pub(crate) fn each_of(set: &[u64], mut visit: impl FnMut(usize)) {
    for (word, &bits) in set.iter().enumerate() {
        for bit in ones(bits) {
            visit(64 * word + bit);
        }
    }
}
