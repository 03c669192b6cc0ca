//! Keeping the player to the limits of a `go`.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::go::{Go, MOMENT};
use super::gui::Gui;
use super::score::{Score, Variation};

use crate::search::player::{DistanceSource, History, Player, Suggestion};
use crate::{Move, Observer, Progress, Result, Searcher, Wdl};

/// A search tells of each depth that it finishes after this time.
const SILENCE: Duration = Duration::from_millis(500);

/// The work on one move, which ends when this observer cancels it.
pub(super) struct Thinking<'a> {
    gui: &'a Gui,
    go: Go<'a>,
    history: &'a History,
    /// Those to choose from.
    moves: &'a [Move],
    began: Instant,
    course: Mutex<Course>,
}

struct Course {
    /// Since when the engine's own clock has run; `None` while it ponders or analyses.
    clock: Option<Instant>,
    depth: usize,
    nodes: u64,
}

impl<'a> Thinking<'a> {
    /// For a `go` that came at this time.
    pub(super) fn new(
        gui: &'a Gui,
        go: Go<'a>,
        history: &'a History,
        moves: &'a [Move],
        began: Instant,
    ) -> Thinking<'a> {
        let course = Mutex::new(Course { clock: (!go.waits()).then_some(began), depth: 1, nodes: 0 });
        Thinking { gui, go, history, moves, began, course }
    }

    /// The best moves, the best first.
    pub(super) fn variations(
        &self,
        searcher: Searcher<'_>,
        source: &dyn DistanceSource,
        lines: usize,
    ) -> Result<Vec<Variation>> {
        let review = |depth: usize, suggestions: &[Suggestion]| {
            self.course.lock().depth = depth;
            let moves_to_mate = suggestions[0]
                .known
                .filter(|known| known.result == Wdl::Win)
                .and_then(|win| Some(win.distance?.plies.div_ceil(2)));
            let has_mate =
                moves_to_mate.zip(self.go.mate()).is_some_and(|(moves, most)| u64::from(moves) <= most);
            if has_mate || self.go.depth().is_some_and(|most| depth as u64 >= most) {
                return ControlFlow::Break(());
            }
            let infos = Variation::infos(&self.history.position(), &self.describe(suggestions));
            // If nobody listens any more, the next line that is said fails too.
            let is_unheard = self.began.elapsed() > SILENCE && self.gui.say(infos).is_err();
            if is_unheard { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let max_wait = if self.go.waits() { Searcher::DEFAULT_TIME } else { self.time() / 2 };
        let player = Player { searcher: searcher.time(Duration::MAX).observer(self), source, max_wait };
        Ok(self.describe(&player.suggest(self.history, self.moves, lines, review)?))
    }

    /// Whether `bestmove` must still wait.
    pub(super) fn waits(&self) -> bool {
        self.course.lock().clock.is_none()
    }

    fn describe(&self, suggestions: &[Suggestion]) -> Vec<Variation> {
        let Course { depth, nodes, .. } = *self.course.lock();
        let describe = |(place, suggestion): (usize, &Suggestion)| Variation {
            depth: if suggestion.is_searched { depth } else { suggestion.line.len() },
            score: Score::of(suggestion, place == 0),
            effort: suggestion.is_searched.then(|| (nodes, self.began.elapsed())),
            moves: suggestion.line.clone(),
        };
        suggestions.iter().enumerate().map(describe).collect()
    }

    fn time(&self) -> Duration {
        let time = self.go.time(self.history.position().turn());
        let is_forced = self.moves.len() == 1 && self.go.has_a_clock();
        if is_forced { time.min(MOMENT) } else { time }
    }
}

impl Observer for Thinking<'_> {
    fn progress(&self, progress: &Progress) {
        self.course.lock().nodes = progress.done;
    }

    fn is_cancelled(&self) -> bool {
        let mut course = self.course.lock();
        let is_late = course.clock.is_some_and(|clock| clock.elapsed() >= self.time());
        if is_late || self.go.nodes().is_some_and(|most| course.nodes >= most) {
            return true;
        } else if course.clock.is_some() && self.began.elapsed() < MOMENT {
            // A script that sends all its commands at once still gets a thought, and its replies in order.
            return false;
        }
        match self.gui.peek() {
            None => false,
            Some("stop" | "quit") => true,
            Some("isready") => self.gui.take().and_then(|_| Ok(self.gui.say(["readyok"])?)).is_err(),
            Some("ponderhit") => {
                course.clock.get_or_insert_with(Instant::now);
                self.gui.take().is_err()
            }
            // Any other command waits its turn, unless that would never come.
            Some(_) => course.clock.is_none(),
        }
    }
}
