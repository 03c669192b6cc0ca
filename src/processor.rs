//! Which vector instructions this processor has, and which of them to use.

use std::sync::LazyLock;

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use fearless_simd::Level;
use fearless_simd::{Simd, SimdInt};

use crate::Result;
use crate::error::Usage;

/// The vector instructions that are in use. Holding one proves that the processor has them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Processor {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    /// Those that every processor of its kind has: SSE2 on x86-64, and NEON on Arm.
    Portable(Baseline),
}

#[cfg(target_arch = "x86_64")]
pub(crate) type Baseline = fearless_simd::Sse2;
#[cfg(target_arch = "aarch64")]
pub(crate) type Baseline = fearless_simd::Neon;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) type Baseline = fearless_simd::Fallback;

/// A vector of bytes.
pub(crate) trait Bytes<S: Simd>: SimdInt<S, Element = u8, ByteVector = Self> {}
impl<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V>> Bytes<S> for V {}

impl Processor {
    /// All that this processor has, the fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Processor> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Processor::Avx512),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Processor::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_sse2().map(Processor::Portable),
            #[cfg(target_arch = "aarch64")]
            Level::new().as_neon().map(Processor::Portable),
            #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
            Some(Processor::Portable(Baseline::new())),
        ];
        all.into_iter().flatten()
    }

    /// The one that `MINITB_KERNEL` names, or else the fastest.
    pub(crate) fn from_environment() -> Result<Processor> {
        let name = std::env::var_os("MINITB_KERNEL").unwrap_or_default();
        let name = name.to_string_lossy().trim().to_lowercase();
        let found = Processor::available().find(|found| name.is_empty() || found.name() == name);
        let names = || Processor::available().map(|found| found.name().into()).collect();
        found.ok_or_else(|| Usage::Kernel(name, names()).into())
    }

    /// The same, for code that only reads and writes files, and can do without a name that is wrong.
    pub(crate) fn chosen() -> Processor {
        static CHOSEN: LazyLock<Processor> = LazyLock::new(|| {
            let found = Processor::from_environment().ok().or_else(|| Processor::available().last());
            found.expect("every processor has its baseline")
        });
        *CHOSEN
    }

    fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Processor::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Processor::Avx2(_) => "avx2",
            Processor::Portable(_) => "portable",
        }
    }
}

/// Hints that the byte at an offset will soon be needed. Only x86-64 has a stable way to do so.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch(start: *const u8, at: usize) {
    let _address = start.wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which does not fault on any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Evaluates an expression with a processor's instructions enabled, and with their token under a name.
///
/// They reach only the code that is inlined into the expression, which is why inner loops are
/// `#[inline(always)]`. It is compiled once for each kind of processor.
macro_rules! vectorised {
    ($processor:expr, |$simd:pat_param| $work:expr) => {
        $crate::processor::with_token!($processor, |token| {
            let $simd = token;
            fearless_simd::Simd::vectorize(
                token,
                #[inline(always)]
                || $work,
            )
        })
    };
}
pub(crate) use vectorised;

/// The same without enabling them, for code that passes the token on to its inner loops.
macro_rules! with_token {
    ($processor:expr, |$simd:pat_param| $work:expr) => {
        match $processor {
            #[cfg(target_arch = "x86_64")]
            $crate::processor::Processor::Avx512($simd) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::processor::Processor::Avx2($simd) => $work,
            $crate::processor::Processor::Portable($simd) => $work,
        }
    };
}
pub(crate) use with_token;
