//! The causes of [`Error::Syntax`](super::Error::Syntax).

const EXAMPLE: &str = "k3/4/1K2/3R w";

/// Why a text cannot be read. A `String` is the part of it that is at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its cause is")]
pub enum Syntax {
    #[error("`{0}` is not a board; write FILESxRANKS, such as 3x4")]
    Board(String),
    #[error("`{0}` is not a set of piece types; use letters of KQRBNP")]
    Pieces(String),
    #[error("`{0}` does not spell the rules of a game, as mini4x5-step2-ep does")]
    Rules(String),
    #[error("`{0}` is not an army; write a K and then letters of QRBNP, such as KQRBPPPP")]
    Army(String),
    #[error("`{0}` is not a configuration; write each side from its king, such as KRvKB")]
    Configuration(String),
    #[error("the position is empty; write a FEN such as `{EXAMPLE}`")]
    EmptyPosition,
    #[error("`{0}` is not a position; write a FEN such as `{EXAMPLE}`")]
    Position(String),
    #[error("the ranks differ in length: `{0}` has {1} squares and `{2}` has {3}")]
    RankLengths(String, usize, String, usize),
    #[error("unknown letter `{}` in `{}`; use KQRBNP for White, kqrbnp for Black and 1 to 8 for empty squares", .0.escape_debug(), .1)]
    Letter(char, String),
    #[error("`{0}` is not a side to move; write w or b")]
    Turn(String),
    #[error("a FEN takes no `moves`; give the position after them")]
    MovesAfterFen,
    #[error("`{0}` is neither a field of a FEN nor an EPD operation")]
    Field(String),
    #[error("`{0}` is not a move; write it as d1d4 or Rd4")]
    Move(String),
    #[error("`{}` is ambiguous; write one of {}", .0, .1.join(", "))]
    AmbiguousMove(String, Vec<String>),
    #[error("`{0}` is not a fingerprint, which has 16 hexadecimal digits")]
    Fingerprint(String),
    #[error("`{0}` is not a result")]
    Claim(String),
    #[error("`{0}` is not a count")]
    CertificateCount(String),
    #[error("`{0}` is neither a table nor a move")]
    CertificateEntry(String),
    #[error("it repeats an earlier line's subject")]
    RepeatedLine,
    #[error("it is too long")]
    LongLine,
    #[error("it should give the {0}")]
    MissingField(&'static str),
}
