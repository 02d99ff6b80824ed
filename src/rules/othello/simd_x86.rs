//! The x86-64 SIMD kernels, which process the four axes through a square in parallel, one in each lane.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::kernel::{AXIS_SHIFTS, RAYS};
use super::{BitboardKernel, Discs, Square, SquareSet};

macro_rules! vector_kernel {
    ($name:ident, $compute_descending_flips:ident, $($feature:tt),*) => {
        /// A SIMD kernel. A value of this type proves that the processor supports its instructions.
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&*).then_some(Self(()))
            }
        }

        impl BitboardKernel for $name {
            #[inline(always)]
            fn generate_moves(self, discs: Discs) -> SquareSet {
                // SAFETY: `self` comes only from `detect`.
                unsafe { generate_moves(discs) }
            }

            #[inline(always)]
            fn compute_flips(self, discs: Discs, square: Square) -> SquareSet {
                let rays = &RAYS[square.to_index()];
                // SAFETY: `self` comes only from `detect`.
                unsafe {
                    let player = broadcast_squares(discs.player);
                    let opponent = broadcast_squares(discs.opponent);
                    let ascending = compute_ascending_flips(player, opponent, load_lanes(rays.ascending));
                    let descending = $compute_descending_flips(player, opponent, load_lanes(rays.descending));
                    reduce_union(_mm256_or_si256(ascending, descending))
                }
            }

            #[inline(always)]
            fn prefetch<T>(self, value: &T) {
                // SAFETY: every x86-64 processor has this instruction, and it reads nothing.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
            }

            #[inline(always)]
            fn run_with_features<R>(self, function: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])*
                #[inline]
                fn call_function<R>(function: impl FnOnce() -> R) -> R {
                    function()
                }
                // SAFETY: `self` comes only from `detect`.
                unsafe { call_function(function) }
            }
        }
    };
}

vector_kernel!(Avx2, compute_descending_flips_avx2, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
vector_kernel!(
    Avx512,
    compute_descending_flips_avx512,
    "avx2",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt",
    "avx512f",
    "avx512vl",
    "avx512cd",
    "avx512bw",
    "avx512dq",
    "avx512vpopcntdq"
);

#[inline]
#[target_feature(enable = "avx2")]
fn load_lanes([a, b, c, d]: [u64; 4]) -> __m256i {
    _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64)
}

#[inline]
#[target_feature(enable = "avx2")]
fn broadcast_squares(squares: SquareSet) -> __m256i {
    _mm256_set1_epi64x(squares.0 as i64)
}

#[inline]
#[target_feature(enable = "avx2")]
fn get_shifts(step_count: u32) -> __m256i {
    let get_shift = |axis: usize| u64::from(AXIS_SHIFTS[axis] * step_count);
    load_lanes([get_shift(0), get_shift(1), get_shift(2), get_shift(3)])
}

#[inline]
#[target_feature(enable = "avx2")]
fn reduce_union(lanes: __m256i) -> SquareSet {
    let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    SquareSet(_mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64)
}

/// Returns `run` with every lane zeroed in which `outflank` is zero.
#[inline]
#[target_feature(enable = "avx2")]
fn mask_outflanked(run: __m256i, outflank: __m256i) -> __m256i {
    _mm256_andnot_si256(_mm256_cmpeq_epi64(outflank, _mm256_setzero_si256()), run)
}

#[inline]
#[target_feature(enable = "avx2")]
fn generate_moves(discs: Discs) -> SquareSet {
    let player = broadcast_squares(discs.player);
    let inner = SquareSet::INNER_COLUMNS.0;
    let opponent = _mm256_and_si256(broadcast_squares(discs.opponent), load_lanes([inner, !0, inner, inner]));
    let shift_up = |from, mask, step_count| _mm256_and_si256(mask, _mm256_sllv_epi64(from, get_shifts(step_count)));
    let shift_down = |from, mask, step_count| _mm256_and_si256(mask, _mm256_srlv_epi64(from, get_shifts(step_count)));

    let mut ascending = shift_up(player, opponent, 1);
    let mut descending = shift_down(player, opponent, 1);
    ascending = _mm256_or_si256(ascending, shift_up(ascending, opponent, 1));
    descending = _mm256_or_si256(descending, shift_down(descending, opponent, 1));
    let ascending_pairs = shift_up(opponent, opponent, 1);
    let descending_pairs = shift_down(opponent, opponent, 1);
    for _ in 0..2 {
        ascending = _mm256_or_si256(ascending, shift_up(ascending, ascending_pairs, 2));
        descending = _mm256_or_si256(descending, shift_down(descending, descending_pairs, 2));
    }
    reduce_union(_mm256_or_si256(
        _mm256_sllv_epi64(ascending, get_shifts(1)),
        _mm256_srlv_epi64(descending, get_shifts(1)),
    )) & discs.get_empty_squares()
}

#[inline]
#[target_feature(enable = "avx2")]
fn compute_ascending_flips(player: __m256i, opponent: __m256i, rays: __m256i) -> __m256i {
    let blockers = _mm256_andnot_si256(opponent, rays);
    // Subtracting one changes exactly the bits up to and including the first blocker.
    let changed = _mm256_xor_si256(blockers, _mm256_sub_epi64(blockers, _mm256_set1_epi64x(1)));
    let reached = _mm256_and_si256(changed, rays);
    mask_outflanked(_mm256_and_si256(reached, opponent), _mm256_and_si256(reached, player))
}

/// Computes the flips towards lower indices. AVX2 has no per-lane leading-zero count, so the blocker bits are smeared
/// over all squares beyond them.
#[inline]
#[target_feature(enable = "avx2")]
fn compute_descending_flips_avx2(player: __m256i, opponent: __m256i, rays: __m256i) -> __m256i {
    let mut beyond = _mm256_andnot_si256(opponent, rays);
    for step_count in [1, 2, 4] {
        beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, get_shifts(step_count)));
    }
    let run = _mm256_andnot_si256(beyond, rays);
    mask_outflanked(run, _mm256_and_si256(_mm256_srlv_epi64(run, get_shifts(1)), _mm256_and_si256(player, rays)))
}

#[inline]
#[target_feature(enable = "avx512cd,avx512vl")]
fn compute_descending_flips_avx512(player: __m256i, opponent: __m256i, rays: __m256i) -> __m256i {
    let distance = _mm256_lzcnt_epi64(_mm256_andnot_si256(opponent, rays));
    let outflank = _mm256_and_si256(_mm256_srlv_epi64(_mm256_set1_epi64x(i64::MIN), distance), player);
    _mm256_and_si256(_mm256_sub_epi64(_mm256_setzero_si256(), outflank), _mm256_and_si256(rays, opponent))
}
