//! What a position is worth.

/// The result of perfect play for the side to move, with the distance to mate in plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Is mated after this many plies, an even number; 0 is checkmated.
    Loss(u16),
    /// Neither side can force mate. Stalemate is a draw.
    Draw,
    /// Mates after this many plies, an odd number.
    Win(u16),
}
