//! The choice of SIMD instruction set, made at run time.

use fearless_simd::Level;

/// A SIMD instruction set that this processor supports.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(pub(super) Level);

impl SimdLevel {
    /// Returns the fastest supported level.
    pub fn detect() -> Self {
        Self(Level::new())
    }

    /// Returns every supported level with its name. The baseline is what the build's target guarantees.
    #[cfg(feature = "internals")]
    pub fn list_supported() -> Vec<(&'static str, Self)> {
        let levels = [
            ("baseline", Some(Level::baseline())),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("AVX2", Level::new().as_avx2().map(Level::Avx2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("AVX-512", Level::new().as_avx512().map(Level::Avx512)),
        ];
        levels.into_iter().filter_map(|(name, level)| Some((name, Self(level?)))).collect()
    }
}
