//! Numbering positions.
//!
//! The index takes a position apart, from what changes least often to what changes most:
//!
//! | Part | What it says |
//! |---|---|
//! | placement | where the pawns stand |
//! | king pair | where the kings stand, reduced by symmetry |
//! | cell | which of the other squares hold officers (queens, rooks, bishops, knights) |
//! | colouring | which of those are White's |
//! | labels | the types of each side's officers, in square order |
//!
//! The first two are a *frame*, and the first four a *geometry*. All configurations of a
//! [`Class`] have the same geometries, which is what lets the engine solve them together.

mod class;
mod geometry;
#[cfg(feature = "cli")]
mod heinz_wirth;
mod kings;
mod labels;
mod numbering;
mod pawns;
mod reduced;
#[cfg(feature = "cli")]
mod scheme;
pub(crate) mod subsets;
mod turner;

pub(crate) use class::{Class, Shape};
pub(crate) use geometry::{Entry, Frame, Geometry, Lineup};
pub(crate) use kings::KingPairs;
pub(crate) use labels::{Checks, Label, Labels, MoveKind, NonChecking};
pub(crate) use numbering::{Block, Numbering, Share};
pub(crate) use reduced::Reduced;
pub(crate) use turner::{Permutation, Turned, Turner};
#[cfg(feature = "cli")]
pub(crate) use {heinz_wirth::HeinzWirth, pawns::PawnPlacements, scheme::Scheme};

/// A number for each position of some material.
pub(crate) trait Index {
    /// How many numbers there are, with those that stand for no legal position.
    fn size(&self) -> u128;

    /// The number of a position; `None` if it is not in this index.
    fn number(&self, position: &crate::Position) -> Option<u128>;

    /// The position with a number, if that is below the size and stands for a legal one.
    fn position(&self, number: u128) -> Option<crate::Position>;
}
