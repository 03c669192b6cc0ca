//! The causes of [`Error::Usage`](super::Error::Usage).

use std::ops::Range;

use super::BadGame;
use crate::chess::{Board, Configuration, Metric, Pieces, Wdl};
use crate::text::counted;

/// Why some options make no sense.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its cause is")]
pub enum Usage {
    #[error("pawns need a type to promote to; add one of QRBN")]
    NoPromotion,
    #[error("each side has a king, so the limit per side is at least 1")]
    NoMenPerSide,
    #[error("{0} is outside the limits given with it; leave them out or raise them")]
    OutsideLimits(Configuration),
    #[error("the selection is of the game {selection}, but the tablebase of {tablebase}")]
    OtherGame { selection: Pieces, tablebase: Pieces },
    #[error("the game is played on {game}, not on {given}; leave the board out")]
    OtherBoard { game: Board, given: Board },
    #[error("no game is called `{0}`; `minitb games` lists them")]
    UnknownGame(String),
    #[error("the game `{0}` cannot be played: {1}")]
    Game(String, BadGame),
    #[error("the file of games cannot be read: {0}")]
    VariantFile(BadGame),
    #[error("this order needs the army whose possible tables come first")]
    NoArmy,
    #[error("a run that discards chooses its own order; leave out --order or --discard")]
    DiscardingInOrder,
    #[error("one job cannot know which tables the others need; leave out --job or --discard")]
    DiscardingJob,
    #[error("an address cannot be written to; name a folder on this machine too")]
    OnlyAddresses,
    #[error("there is no share {0} of {1}; write it as 2/3, with at most 1,000 shares")]
    Share(usize, usize),
    #[error("others need the files of a share; leave out --share, or --discard and --order")]
    ShareInOrder,
    #[error("`{0}` is not the name of a job; take one from a plan")]
    Job(String),
    #[error("MINITB_KERNEL is `{}`, but this processor runs only: {}", .0, .1.join(", "))]
    Kernel(String, Vec<String>),
    #[error("MINITB_LANES is `{0}`; set it to labels, king, white or black, or to nothing")]
    Lanes(String),
    #[error("WDL has no distances; choose another metric")]
    NoDistances,
    #[error("WDL has no distances, so none is longest; choose another metric")]
    NoLongest,
    #[error("{0} does not tell when mate comes; choose DTM")]
    NoMates(Metric),
    #[error("a split is a rising range of percentages, such as 0..90 or 90..100, not {0:?}")]
    Split(Range<u8>),
    #[error("the selection has no legal position; widen it")]
    NoPosition,
    #[error("no position of the selection {}; widen it, or ask for other positions", conditions(*result, *plies, *playable, *critical, split))]
    NoMatch {
        result: Option<Wdl>,
        plies: Option<u16>,
        playable: bool,
        critical: bool,
        split: Option<Range<u8>>,
    },
    #[error(
        "this certificate claims no result, but only that {0:?} does not lose; `minitb verify --proof` checks it"
    )]
    OneSidedCertificate(crate::Color),
}

fn conditions(
    result: Option<Wdl>,
    plies: Option<u16>,
    playable: bool,
    critical: bool,
    split: &Option<Range<u8>>,
) -> String {
    let name = result.map_or("win or loss", Wdl::name);
    let distance = plies.map_or(String::new(), |plies| format!(" in {}", counted(plies, "ply", "plies")));
    let all = [
        (result.is_some() || plies.is_some()).then(|| format!("is a {name}{distance}")),
        playable.then(|| "has a game to play".into()),
        critical.then(|| "has moves with different results".into()),
        split.as_ref().map(|split| format!("lies in the split {split:?}")),
    ];
    Vec::from_iter(all.into_iter().flatten()).join(" and ")
}
