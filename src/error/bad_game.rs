//! Why a game's definition is refused.

use super::Error;

/// The fault in a file of games, or in one of those. A `String` is the part that is at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its cause is")]
pub enum BadGame {
    #[error("it is over {0} bytes long")]
    LongFile(usize),
    #[error("it defines no game; begin each with a line such as [mygame:chess]")]
    NoGames,
    #[error("`{0}` belongs to no game; put a line such as [mygame:chess] above it")]
    NoHeading(String),
    #[error("`{0}` is neither [name:parent] nor key = value")]
    Line(String),
    #[error("its parent `{0}` is neither one of minitb's games nor defined above it")]
    Parent(String),
    #[error("it has over {0} ancestors")]
    Ancestors(usize),
    #[error("minitb does not implement the key `{0}`")]
    Key(String),
    #[error("minitb does not implement the value `{1}` for `{0}`")]
    Value(String, String),
    #[error("maxFile and maxRank: {0}")]
    Board(Box<Error>),
    #[error("startFen: {0}")]
    Start(Box<Error>),
    #[error(
        "pawns promote on their last rank only; set promotionRegionWhite = *{0} and promotionRegionBlack = *1"
    )]
    PromotionRegion(usize),
    #[error("promotionPieceTypesWhite and promotionPieceTypesBlack differ, and minitb has one set for both")]
    UnequalPromotions,
    #[error("promotionPieceTypes has none of the game's officers")]
    NoPromotion,
    #[error(
        "doubleStepRegionWhite and doubleStepRegionBlack must be whole ranks that mirror each other; \
         set them so, or set doubleStep = false"
    )]
    StepRegion,
    #[error(
        "doubleStepRegionWhite lets a pawn step twice onto its last rank; change it, or set doubleStep = false"
    )]
    StepToLastRank,
    #[error("enPassantRegion must have all the squares that pawns step over, or none")]
    EnPassantRegion,
    #[error(
        "{0} must take the king two squares or more towards his rook; change it, or set castling = false"
    )]
    Castling(&'static str),
    #[error("nMoveRule may be {0} at most")]
    LongLimit(u8),
}
