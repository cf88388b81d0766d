//! Choosing wider instructions at run time.
//!
//! The binary is built for any x86-64, whose vectors have 16 bytes and which cannot even count the bits of a word. A
//! loop that gains from more is compiled twice, and the processor picks.

/// Runs `work` with AVX2 and the bit instructions of the same generation, if the processor has them.
///
/// Only code that is inlined into `work` gains, so mark it and what it calls `#[inline(always)]`.
#[inline(always)]
pub fn with_wide_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn wide<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
            // SAFETY: the processor has each feature that `wide` is compiled for.
            #[allow(unsafe_code)]
            return unsafe { wide(work) };
        }
    }
    work()
}
