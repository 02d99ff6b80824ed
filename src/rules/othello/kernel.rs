//! Move generation and flip computation, with run-time selection of the fastest implementation.

use super::{Discs, Square, SquareSet};

/// The change in square index for one step along each of the four axes.
pub(super) const AXIS_SHIFTS: [u32; 4] = [1, 8, 9, 7];

/// The rays from one square along each axis, in the order of [`AXIS_SHIFTS`].
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Rays {
    /// The rays towards higher square indices.
    pub ascending: [u64; 4],
    pub descending: [u64; 4],
}

pub(super) static RAYS: [Rays; 64] = {
    const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut rays = [Rays { ascending: [0; 4], descending: [0; 4] }; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let square = index / 4;
        let axis = index % 4;
        let (column_step, row_step) = DIRECTIONS[axis];
        rays[square].ascending[axis] = compute_ray(square, column_step, row_step);
        rays[square].descending[axis] = compute_ray(square, -column_step, -row_step);
        index += 1;
    }
    rays
};

const fn compute_ray(square: usize, column_step: i32, row_step: i32) -> u64 {
    let mut column = square as i32 % 8 + column_step;
    let mut row = square as i32 / 8 + row_step;
    let mut ray = 0;
    while matches!((column, row), (0..8, 0..8)) {
        ray |= 1 << (row * 8 + column);
        (column, row) = (column + column_step, row + row_step);
    }
    ray
}

/// The two operations that dominate search time. All implementations return the same results.
pub trait BitboardKernel: Copy + Send + Sync {
    fn generate_moves(self, discs: Discs) -> SquareSet;

    /// Returns the discs that a move on the empty `square` flips, which is the empty set if the move is illegal.
    fn compute_flips(self, discs: Discs, square: Square) -> SquareSet;

    /// Calls `function` from a function that is compiled with this kernel's target features.
    ///
    /// Only inlined code benefits, so a hot function wraps its body in an `#[inline(always)]` closure.
    fn run_with_features<R>(self, function: impl FnOnce() -> R) -> R;

    /// Prefetches `_value` into the cache, if the processor supports it.
    #[inline(always)]
    fn prefetch<T>(self, _value: &T) {}

    /// Returns the board from the opponent's perspective after a legal move on `square`.
    #[inline(always)]
    fn play_move(self, discs: Discs, square: Square) -> Discs {
        discs.apply_move(square, self.compute_flips(discs, square))
    }
}

/// A task that is monomorphised for each kernel. It is a trait because a closure cannot be generic.
pub trait KernelTask {
    type Output;

    fn run<K: BitboardKernel>(self, kernel: K) -> Self::Output;
}

pub fn run_on_fastest_kernel<J: KernelTask>(task: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = super::simd_x86::Avx512::detect() {
        return task.run(kernel);
    } else if let Some(kernel) = super::simd_x86::Avx2::detect() {
        return task.run(kernel);
    }
    task.run(PortableKernel)
}

/// A kernel that uses only scalar integer arithmetic, for any processor.
#[derive(Clone, Copy, Debug)]
pub struct PortableKernel;

impl BitboardKernel for PortableKernel {
    /// This is branchless, so that a loop over many boards is auto-vectorised.
    #[inline(always)]
    fn generate_moves(self, discs: Discs) -> SquareSet {
        let player = discs.player.0;
        let opponent = discs.opponent.0;
        let inner = (discs.opponent & SquareSet::INNER_COLUMNS).0;
        let [horizontal, vertical, diagonal, anti_diagonal] = AXIS_SHIFTS;
        let ends = find_run_ends(player, inner, horizontal)
            | find_run_ends(player, opponent, vertical)
            | find_run_ends(player, inner, diagonal)
            | find_run_ends(player, inner, anti_diagonal);
        SquareSet(ends) & discs.get_empty_squares()
    }

    #[inline(always)]
    fn compute_flips(self, discs: Discs, square: Square) -> SquareSet {
        let player = discs.player.0;
        let not_opponent = !discs.opponent.0;
        let rays = &RAYS[square.to_index()];
        let mut flips = 0;
        for axis in 0..AXIS_SHIFTS.len() {
            let blockers = rays.ascending[axis] & not_opponent;
            let outflank = blockers.isolate_lowest_one() & player;
            flips |= outflank.saturating_sub(1) & rays.ascending[axis];

            let blockers = rays.descending[axis] & not_opponent;
            let outflank = 1 << (blockers | 1).ilog2() & blockers & player;
            flips |= outflank.wrapping_neg() << 1 & rays.descending[axis];
        }
        SquareSet(flips)
    }

    #[inline(always)]
    fn run_with_features<R>(self, function: impl FnOnce() -> R) -> R {
        function()
    }
}

/// Returns the squares just past each run of `opponent` that starts next to a disc of `player`, in both directions
/// along the axis given by `shift`.
#[inline(always)]
fn find_run_ends(player: u64, opponent: u64, shift: u32) -> u64 {
    // A run has at most six discs, which two single steps and two double steps cover.
    let mut ascending = opponent & player << shift;
    let mut descending = opponent & player >> shift;
    ascending |= opponent & ascending << shift;
    descending |= opponent & descending >> shift;
    let pairs = opponent & opponent << shift;
    for _ in 0..2 {
        ascending |= pairs & ascending << (2 * shift);
        descending |= pairs >> shift & descending >> (2 * shift);
    }
    ascending << shift | descending >> shift
}
