//! A quiet move's *handle*: the number by which a list refers to its compiled rows and shuffles. How it is
//! made up depends on what the lanes are.

use std::ops::Range;

use super::compile::CompiledMoves;
use super::list::MoveSort;
use super::permutation::{Permutation, Transfer};
use super::slides::{OfficerSlides, unmoved};
use crate::chess::{Color, Symmetry};
use crate::engine::kernel::Kernel;
use crate::engine::layout::KING_STEPS;
use crate::engine::shared::Engine;

/// Gives the handles of one side's moves, and compiles those that are new.
pub(super) struct QuietHandles<'a, K: Kernel> {
    engine: &'a Engine<'a, K>,
    turn: Color,
    compiled: &'a mut CompiledMoves<K>,
    /// The sorts of the king's moves that leave the board as it is, of the officers' moves, and of the king's
    /// other moves. They never fall, so moves that are listed in this order are sorted.
    pub(super) sorts: [MoveSort; 3],
}

impl<'a, K: Kernel> QuietHandles<'a, K> {
    #[inline(always)]
    pub(super) fn new(engine: &'a Engine<'a, K>, turn: Color, compiled: &'a mut CompiledMoves<K>) -> Self {
        let (dimensions, is_closed) = (engine.dimensions, engine.lanes.is_closed);
        let shuffling = if is_closed { MoveSort::InPlace } else { MoveSort::Routed };
        let shuffles_all = is_closed && (dimensions.vectors() == 1 || K::SHUFFLES_FREELY);
        let staying = if shuffles_all { MoveSort::InPlace } else { MoveSort::Picking };
        let sorts = match dimensions.row_side {
            _ if engine.king_lanes.is_some() => [MoveSort::Picking, MoveSort::Picking, MoveSort::InPlace],
            Some(side) if side == turn && dimensions.vectors() > 1 => {
                [MoveSort::Picking, MoveSort::Picking, MoveSort::Routed]
            }
            Some(_) if dimensions.rows > 1 => [staying, shuffling, MoveSort::Routed],
            _ => [staying, shuffling, shuffling],
        };
        QuietHandles { engine, turn, compiled, sorts }
    }

    /// That of a king's move that leaves the board as it is.
    #[inline(always)]
    pub(super) fn staying(&mut self) -> u32 {
        if let Some(handle) = self.compiled.slides[self.turn as usize].staying {
            return handle;
        }
        let handle = self.compile(unmoved(&self.engine.lanes), self.sorts[0]);
        *self.compiled.slides[self.turn as usize].staying.insert(handle)
    }

    /// Those of the officer with a place, who is on a square, and what is added to each by the square that he reaches.
    #[inline(always)]
    pub(super) fn sliding(&mut self, place: usize, from: usize) -> (&OfficerSlides, &[u16; 64]) {
        let (engine, turn, sorts, place) = (self.engine, self.turn, self.sorts, place % 16);
        let slides = match self.compiled.slides[turn as usize].by_officer[place].take() {
            Some(slides) => slides,
            None => OfficerSlides::new(&engine.lanes, (turn, place), |parts| self.compile(parts, sorts[1])),
        };
        let masks = engine.king_lanes.as_ref().map_or(&[0; 64], |lanes| &lanes.mask_numbers[from]);
        (self.compiled.slides[turn as usize].by_officer[place].insert(slides), masks)
    }

    /// That of a king's move that turns the board, and so puts each colour's officers in these orders.
    #[inline(always)]
    pub(super) fn turning(&mut self, symmetry: Symmetry, orders: [Permutation; 2]) -> u32 {
        if self.engine.king_lanes.is_some() {
            return self.compiled.king_rows.handle(self.engine, orders.map(Transfer::reordering))
                + symmetry.index() as u32;
        }
        let route = self.compiled.reordering(&self.engine.lanes, orders);
        self.compiled.handle(route, self.sorts[2])
    }

    /// Those of the moves that stay in their block: the king's, if its squares are the lanes.
    #[inline(always)]
    pub(super) fn stepping(&mut self) -> Range<u32> {
        if !self.engine.has_king_in_lanes(self.turn) {
            return 0..0;
        }
        let rows = self.staying();
        rows + KING_STEPS.start..rows + KING_STEPS.end
    }

    #[cold]
    fn compile(&mut self, parts: [Transfer; 2], sort: MoveSort) -> u32 {
        if self.engine.king_lanes.is_some() {
            return self.compiled.king_rows.handle(self.engine, parts);
        }
        let route = self.compiled.quiet(&self.engine.lanes, parts);
        self.compiled.handle(route, sort)
    }
}
