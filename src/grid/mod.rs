//! Cells, directions and bit sets of a square grid. This module does not depend on colours or turns.

mod cell;
mod set;
mod square;

pub use cell::{Cell, Direction};
pub use set::CellSet;
pub use square::Grid;

/// The maximum side length of a grid, which is the limit of SGF coordinates.
pub const MAX_GRID_SIZE: usize = 52;

/// Returns the SplitMix64 hash of `index`. A board's Zobrist hash is the XOR of the keys of its stones.
pub const fn compute_zobrist_key(index: usize) -> u64 {
    let mut bits = (index as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
