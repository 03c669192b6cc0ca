//! `minitb._native`: the library, as the modules in `python/minitb` call it. `_native.pyi` has the types.

#![cfg(feature = "python")]

mod answers;
mod batch;
mod boards;
mod errors;
mod games;
mod position;
mod selection;
mod tables;
mod watch;

/// What `pickle` takes: a class, and the arguments that make the same object again.
type Reduced<'py, Arguments> = (pyo3::Bound<'py, pyo3::types::PyType>, Arguments);

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::answers::{Move, Probe, Solution};
    #[pymodule_export]
    use crate::boards::{Batch, to_boards, to_fens};
    #[pymodule_export]
    use crate::position::Position;
    #[pymodule_export]
    use crate::selection::{Selection, count};
    #[pymodule_export]
    use crate::tables::Tables;
    #[pymodule_export]
    use crate::watch::Progress;

    #[pymodule_export]
    const UNKNOWN: i8 = crate::batch::UNKNOWN;
    #[pymodule_export]
    const ILLEGAL: i8 = crate::batch::ILLEGAL;
    #[pymodule_export]
    const CURSED_WIN: i8 = crate::batch::CURSED_WIN;
    #[pymodule_export]
    const BLESSED_LOSS: i8 = -CURSED_WIN;
    #[pymodule_export]
    const MAYBE_WIN: i8 = crate::batch::MAYBE_WIN;
    #[pymodule_export]
    const MAYBE_LOSS: i8 = -MAYBE_WIN;
}
