//! Material with the officers' types left open.

use std::fmt;

use crate::{Army, Color, Configuration};

/// How many officers and pawns a side has. It is written with an `X` for each officer: `KXXP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Shape {
    pub(crate) officers: usize,
    pub(crate) pawns: usize,
}

impl Shape {
    pub(crate) fn of(army: Army) -> Shape {
        Shape { officers: army.officers(), pawns: army.pawns() }
    }

    pub(crate) fn men(self) -> usize {
        1 + self.officers + self.pawns
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "K{}{}", "X".repeat(self.officers), "P".repeat(self.pawns))
    }
}

/// The configurations that differ only in their officers' types, written as `KXXPvKX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Class {
    pub(crate) mover: Shape,
    pub(crate) other: Shape,
}

impl Class {
    pub(crate) fn of(configuration: Configuration) -> Class {
        Class { mover: Shape::of(configuration.white), other: Shape::of(configuration.black) }
    }

    /// All that have so many men.
    pub(crate) fn with_men(men: usize) -> impl Iterator<Item = Class> {
        let shapes = |men: usize| (0..men).map(move |pawns| Shape { officers: men - 1 - pawns, pawns });
        let movers = (1..men).flat_map(shapes);
        movers.flat_map(move |mover| shapes(men - mover.men()).map(move |other| Class { mover, other }))
    }

    pub(crate) fn men(self) -> usize {
        self.mover.men() + self.other.men()
    }

    pub(crate) fn pawns(self) -> usize {
        self.mover.pawns + self.other.pawns
    }

    pub(crate) fn twin(self) -> Class {
        Class { mover: self.other, other: self.mover }
    }

    /// The colour that the index gives the side to move. The greater shape is always White, so
    /// that a class and its twin share their geometries and a quiet move never swaps colours.
    pub(crate) fn turn(self) -> Color {
        if self.mover >= self.other { Color::White } else { Color::Black }
    }

    /// The *lead*: this class or its twin, the one in which White is to move.
    pub(crate) fn lead(self) -> Class {
        self.max(self.twin())
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}v{}", self.mover, self.other))
    }
}
