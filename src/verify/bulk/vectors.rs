//! Letting the compiler use the processor's wider vectors in plain loops.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use crate::processor::{Extension, with_avx2};

/// Runs `work` with AVX2 enabled if the processor has it. That only reaches code that is inlined into it.
#[inline(always)]
pub(super) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if Extension::chosen() != Extension::Portable {
        // SAFETY: every other extension has these features, and is chosen only if they were detected.
        return unsafe { with_avx2(work) };
    }
    work()
}
