//! Which vector instructions this processor has, and which of them to use.

use std::sync::LazyLock;

use crate::Result;
use crate::error::Usage;

/// A set of instructions. The engine and the codecs have code for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extension {
    /// Those of `Avx2`, and AVX-512 with BW, CD, DQ, VL, VBMI and VBMI2.
    #[cfg(target_arch = "x86_64")]
    Avx512,
    /// With BMI1, BMI2, LZCNT and POPCNT.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl Extension {
    /// All that this processor has, the fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Extension> {
        #[cfg(target_arch = "x86_64")]
        macro_rules! has {
            ($($feature:tt)+) => { $(is_x86_feature_detected!($feature))&&+ };
        }
        #[cfg(target_arch = "x86_64")]
        let has_avx2 = has!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
        let all = [
            #[cfg(target_arch = "x86_64")]
            (has_avx2 && has!("avx512bw" "avx512cd" "avx512dq" "avx512vl" "avx512vbmi" "avx512vbmi2"))
                .then_some(Extension::Avx512),
            #[cfg(target_arch = "x86_64")]
            has_avx2.then_some(Extension::Avx2),
            Some(Extension::Portable),
        ];
        all.into_iter().flatten()
    }

    /// The one that `MINITB_KERNEL` names, or else the fastest.
    pub(crate) fn from_environment() -> Result<Extension> {
        let name = std::env::var_os("MINITB_KERNEL").unwrap_or_default();
        let name = name.to_string_lossy().trim().to_lowercase();
        let found = Extension::available().find(|found| name.is_empty() || found.name() == name);
        found.ok_or_else(|| Usage::Kernel(name, Extension::available().map(Extension::name).collect()).into())
    }

    /// The same, for code that only reads and writes files, and can do without a name that is wrong.
    pub(crate) fn chosen() -> Extension {
        static CHOSEN: LazyLock<Extension> =
            LazyLock::new(|| Extension::from_environment().unwrap_or(Extension::Portable));
        *CHOSEN
    }

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Runs `work` with the instructions of [`Extension::Avx2`] enabled.
/// That only reaches code that is inlined into it.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[inline]
pub(crate) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}
