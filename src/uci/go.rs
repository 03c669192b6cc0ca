//! Reading a `go` command, and sharing out the clock.

use std::time::Duration;

use crate::{Color, Searcher};

/// The words that end a list of moves.
const KEYWORDS: [&str; 12] = [
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
    "perft",
];

/// The time of a search that is given no limit, or has only one move.
pub(super) const SHORT_TIME: Duration = Duration::from_millis(100);
/// Kept back for ending the search, and for the way to the GUI.
const OVERHEAD: Duration = Duration::from_millis(20);
/// How many more moves a game is expected to last.
const MOVES_TO_GO: u64 = 25;

/// The arguments of a `go` command.
#[derive(Clone, Copy)]
pub(super) struct Go<'a>(pub(super) &'a str);

impl<'a> Go<'a> {
    /// Whether `bestmove` must wait for `stop` or `ponderhit`.
    pub(super) fn waits(self) -> bool {
        self.0.split_whitespace().any(|word| word == "infinite" || word == "ponder")
    }

    /// The moves to choose from; all, if none of them is legal.
    pub(super) fn only(self) -> impl Iterator<Item = &'a str> {
        self.after("searchmoves").take_while(|word| !KEYWORDS.contains(word))
    }

    /// In plies.
    pub(super) fn depth(self) -> Option<u64> {
        self.number("depth")
    }

    pub(super) fn nodes(self) -> Option<u64> {
        self.number("nodes")
    }

    /// The moves of a mate that is good enough.
    pub(super) fn mate(self) -> Option<u64> {
        self.number("mate")
    }

    /// Whether time that is saved now can be used later.
    pub(super) fn has_a_clock(self) -> bool {
        self.number("wtime").or(self.number("btime")).is_some()
    }

    /// The time for a move of this side, once there is nothing to wait for.
    pub(super) fn time(self, side: Color) -> Duration {
        let [left, increment] = if side == Color::White { ["wtime", "winc"] } else { ["btime", "binc"] };
        let share = self.number(left).map(|left| {
            let moves = self.number("movestogo").map_or(MOVES_TO_GO, |moves| moves.clamp(1, MOVES_TO_GO));
            (left / moves + self.number(increment).unwrap_or(0) / 4 * 3).min(left / 2)
        });
        match share.into_iter().chain(self.number("movetime")).min().map(Duration::from_millis) {
            Some(time) => time - OVERHEAD.min(time / 2),
            None if self.depth().or(self.nodes()).or(self.mate()).is_some() => Searcher::DEFAULT_TIME,
            None => SHORT_TIME,
        }
    }

    /// GUIs send a negative time when a clock has run out.
    fn number(self, keyword: &str) -> Option<u64> {
        Some(self.after(keyword).next()?.parse::<i64>().ok()?.max(0) as u64)
    }

    fn after(self, keyword: &str) -> impl Iterator<Item = &'a str> {
        self.0.split_whitespace().skip_while(move |&word| word != keyword).skip(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_takes_a_share_of_its_own_sides_clock_and_never_over_half() {
        for (arguments, milliseconds) in [
            ("wtime 1 btime 50000", 1980),
            ("btime 50000 binc 400 winc 9000", 2280),
            ("btime 50000 movestogo 10", 4980),
            ("btime 1000 binc 5000 movestogo 0", 480),
            ("btime -7", 0),
            ("movetime 30 btime 50000 depth 9", 15),
            ("depth 9", 10_000),
            ("btime soon", 100),
        ] {
            assert_eq!(Go(arguments).time(Color::Black).as_millis(), milliseconds, "{arguments}");
        }
    }
}
