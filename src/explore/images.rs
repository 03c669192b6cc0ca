//! The mirror images of a position.

use fastrand::Rng;

use crate::{Position, Role};

/// The position under each symmetry that keeps its value.
fn images(position: &Position) -> impl Iterator<Item = Position> {
    position.board().symmetries(position.has(Role::Pawn)).map(|symmetry| position.image(symmetry))
}

/// The image that stands for them all: the one whose FEN is first in the order of bytes.
pub(super) fn least_image(position: &Position) -> Position {
    images(position).min_by_key(Position::fen_bytes).unwrap_or(*position)
}

/// A number from 0 to 99 that looks random. It is the same for all images of a position and of its colour
/// swap, whichever side is to move. Users' data sets rest on it, so it must never change.
pub(super) fn split_number(position: &Position) -> u8 {
    let placement = |image: Position| {
        let mut fen = image.fen_bytes();
        fen.truncate(fen.len() - " w".len());
        fen
    };
    let least = images(position).chain(images(&position.with_colours_swapped())).map(placement).min();
    // A checksum is linear in its bytes, and the multiplication hides that.
    let hash = crc32fast::hash(&least.unwrap_or_default()).wrapping_mul(0x9e37_79b1);
    ((u64::from(hash) * 100) >> 32) as u8
}

/// Any image of a position with either side to move, each as likely as another.
pub(super) fn random_image(position: &Position, random: &mut Rng) -> Position {
    let all: Vec<Position> = images(position).collect();
    let image = all[random.u8(..all.len() as u8) as usize];
    if random.bool() { image.with_colours_swapped() } else { image }
}
