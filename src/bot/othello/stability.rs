//! Finds discs that can never be flipped.

use crate::rules::othello::{Discs, SquareSet};

const COLUMNS_A_AND_H: u64 = !SquareSet::INNER_COLUMNS.0;
const ROWS_1_AND_8: u64 = 0xff00_0000_0000_00ff;

/// Returns a subset of the mover's stable discs, which contains most of them.
///
/// A disc cannot be flipped along a line that is full, that ends at the disc, or on which an adjacent disc of the same
/// colour is stable.
#[inline(always)]
pub fn find_stable_discs(discs: Discs) -> SquareSet {
    let empty = discs.get_empty_squares().0;
    let horizontal = !fill_lines(empty, 1, 0) | COLUMNS_A_AND_H;
    let vertical = !fill_lines(empty, 0, 1) | ROWS_1_AND_8;
    let diagonal = !fill_lines(empty, 1, 1) | SquareSet::BORDER.0;
    let anti_diagonal = !fill_lines(empty, -1, 1) | SquareSet::BORDER.0;
    let mut stable = 0;
    loop {
        // A shift that wraps around the board ends on a border square, which is already safe along that line.
        let shift_stable = |shift: u32| stable << shift | stable >> shift;
        let safe = (horizontal | shift_stable(1))
            & (vertical | shift_stable(8))
            & (diagonal | shift_stable(9))
            & (anti_diagonal | shift_stable(7));
        if safe & discs.player.0 == stable {
            return SquareSet(stable);
        }
        stable = safe & discs.player.0;
    }
}

/// Returns the union of all lines in the direction (`column_step`, `row_step`) that contain one of `squares`.
#[inline(always)]
fn fill_lines(mut squares: u64, column_step: i32, row_step: i32) -> u64 {
    for stride in [1, 2, 4] {
        let mask = if column_step < 0 { 0xff << stride & 0xff } else { 0xff >> (column_step * stride) };
        let mask = mask * 0x0101_0101_0101_0101;
        let shift = (row_step * 8 + column_step) * stride;
        squares |= (squares & mask) << shift | (squares >> shift) & mask;
    }
    squares
}

/// Returns an upper bound of the mover's final lead, if the opponent's stable discs prove one that is at most
/// `threshold`. Both values are in whole discs.
#[inline(always)]
pub fn find_stability_cutoff(discs: Discs, threshold: i32) -> Option<i32> {
    let ceiling = |stable_discs: SquareSet| 64 - 2 * stable_discs.count();
    // With a low threshold or few opponent discs, a cutoff is too rare to justify computing stability.
    let is_cutoff_likely =
        threshold >= 2 * discs.get_empty_squares().count() - 4 && ceiling(discs.opponent) <= threshold;
    if is_cutoff_likely {
        Some(ceiling(find_stable_discs(discs.swap_sides()))).filter(|&ceiling| ceiling <= threshold)
    } else {
        None
    }
}
