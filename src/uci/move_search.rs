//! Keeping the player to the limits of a `go`.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::go::{Go, SHORT_TIME};
use super::gui::Gui;
use super::score::UciScore;

use crate::search::player::{DistanceSource, History, Player, Suggestion};
use crate::{Move, Observer, Progress, Result, Searcher, Wdl};

/// A search reports each depth that it finishes after this time.
const REPORTS_AFTER: Duration = Duration::from_millis(500);

/// The work on one move, which ends when this observer cancels it.
pub(super) struct MoveSearch<'a> {
    gui: &'a Gui,
    go: Go<'a>,
    history: &'a History,
    /// Those to choose from.
    moves: &'a [Move],
    began: Instant,
    progress: Mutex<GoProgress>,
}

struct GoProgress {
    /// Since when the engine's own clock has run; `None` while it ponders or analyses.
    clock: Option<Instant>,
    depth: usize,
    nodes: u64,
}

impl<'a> MoveSearch<'a> {
    /// For a `go` that came at this time.
    pub(super) fn new(
        gui: &'a Gui,
        go: Go<'a>,
        history: &'a History,
        moves: &'a [Move],
        began: Instant,
    ) -> MoveSearch<'a> {
        let progress = Mutex::new(GoProgress { clock: (!go.waits()).then_some(began), depth: 1, nodes: 0 });
        MoveSearch { gui, go, history, moves, began, progress }
    }

    /// The best moves, the best first.
    pub(super) fn run(
        &self,
        searcher: Searcher<'_>,
        source: &dyn DistanceSource,
        lines: usize,
    ) -> Result<Vec<Suggestion>> {
        let review = |depth: usize, suggestions: &[Suggestion]| {
            self.progress.lock().depth = depth;
            let win = suggestions[0].known.filter(|known| known.result == Wdl::Win);
            let moves_to_mate = win.and_then(|win| Some(u64::from(win.distance?.plies.div_ceil(2))));
            let has_mate = moves_to_mate.zip(self.go.mate()).is_some_and(|(moves, most)| moves <= most);
            if has_mate || self.go.depth().is_some_and(|most| depth as u64 >= most) {
                return ControlFlow::Break(());
            }

            // If nobody listens any more, the next line that is said fails too.
            let has_failed =
                self.began.elapsed() > REPORTS_AFTER && self.gui.say(self.infos(suggestions)).is_err();
            if has_failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let max_wait = if self.go.waits() { Searcher::DEFAULT_TIME } else { self.time() / 2 };
        let player = Player { searcher: searcher.time(Duration::MAX).observer(self), source, max_wait };
        player.suggest(self.history, self.moves, lines, review)
    }

    /// Whether `bestmove` must still wait.
    pub(super) fn waits(&self) -> bool {
        self.progress.lock().clock.is_none()
    }

    /// The `info` line of each. UCI names only squares, so any position of the board can write any move.
    pub(super) fn infos(&self, suggestions: &[Suggestion]) -> Vec<String> {
        let GoProgress { depth, nodes, .. } = *self.progress.lock();
        let info = |(place, suggestion): (usize, &Suggestion)| {
            let (depth, effort) = match suggestion.is_searched {
                true => (depth, format!(" nodes {nodes} time {}", self.began.elapsed().as_millis())),
                false => (suggestion.line.len(), String::new()),
            };
            let score = UciScore::of(&self.history.position(), suggestion, place == 1);
            let pv =
                Vec::from_iter(suggestion.line.iter().map(|&played| self.history.position().uci(played)));
            format!("info depth {depth} multipv {place}{effort} score {score} pv {}", pv.join(" "))
        };
        (1..).zip(suggestions).map(info).collect()
    }

    fn time(&self) -> Duration {
        let time = self.go.time(self.history.position().turn());
        let is_forced = self.moves.len() == 1 && self.go.has_a_clock();
        if is_forced { time.min(SHORT_TIME) } else { time }
    }
}

impl Observer for MoveSearch<'_> {
    fn progress(&self, report: &Progress) {
        self.progress.lock().nodes = report.done;
    }

    fn is_cancelled(&self) -> bool {
        let mut progress = self.progress.lock();
        let is_late = progress.clock.is_some_and(|clock| clock.elapsed() >= self.time());
        if is_late || self.go.nodes().is_some_and(|most| progress.nodes >= most) {
            return true;
        } else if progress.clock.is_some() && self.began.elapsed() < SHORT_TIME {
            // A script that sends all its commands at once still gets a short search, and its replies in order.
            return false;
        }
        match self.gui.peek() {
            None => false,
            Some("stop" | "quit") => true,
            Some("isready") => self.gui.take().and_then(|_| Ok(self.gui.say(["readyok"])?)).is_err(),
            Some("ponderhit") => {
                progress.clock.get_or_insert_with(Instant::now);
                self.gui.take().is_err()
            }
            // Any other command waits its turn, unless that would never come.
            Some(_) => progress.clock.is_none(),
        }
    }
}
