//! The proof of one position: alpha-beta search for a mate, a closed set of positions for a draw, and the
//! certificate that holds the strategies of either.

mod certificate;
mod certify;
mod defence;
mod limits;
mod position;
mod reply;

pub use certificate::Certificate;
pub(super) use position::Proof;
