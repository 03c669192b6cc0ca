//! For tests: faults that can be put into the engine, to see the verifier catch them.

use std::cell::Cell;

/// A fault in the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sabotage {
    /// No officer moves to a1.
    MissingMove,
    /// When a move turns the board, the mover's officers change their squares but not their order.
    WrongSymmetry,
    /// No pawn is ever taken en passant.
    NoEnPassant,
}

thread_local! {
    static ACTIVE: Cell<Option<Sabotage>> = const { Cell::new(None) };
}

impl Sabotage {
    /// Runs `work` on a single thread whose engine has this fault.
    pub(crate) fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(1).start_handler(move |_| ACTIVE.set(Some(self)));
        pool.build().unwrap().install(work)
    }

    /// With bytes the faults are in the dense visits, so with any of them all visits are dense.
    pub(super) fn is_any_active() -> bool {
        ACTIVE.get().is_some()
    }

    pub(super) fn is_active(self) -> bool {
        ACTIVE.get() == Some(self)
    }
}
