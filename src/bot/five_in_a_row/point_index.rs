//! Point indices into a board with a padded border, and bit sets of them.

use std::ops::BitOr;

use super::line::LINE_RADIUS;
use crate::grid::Cell;

pub type PointIndex = usize;

/// The maximum board size of Gomoku and Pente.
const MAX_BOARD_SIZE: usize = 25;

/// The index distance between rows. Consecutive rows share their border padding.
pub const ROW_STRIDE: usize = 32;

pub const fn to_point_index(cell: Cell) -> PointIndex {
    (cell.row() + LINE_RADIUS) * ROW_STRIDE + cell.column() + LINE_RADIUS
}

pub const fn to_cell(point: PointIndex) -> Cell {
    Cell::new(point % ROW_STRIDE - LINE_RADIUS, point / ROW_STRIDE - LINE_RADIUS)
}

/// A bit set of points, with two rows per word. It iterates in ascending index order.
#[derive(Clone, Copy, Default)]
pub struct PointSet {
    words: [u64; MAX_BOARD_SIZE.div_ceil(2)],
    /// The mask has one bit for each non-zero element of `words`.
    nonzero_word_mask: u16,
}

impl PointSet {
    /// The number of point indices, including the border.
    pub const INDEX_COUNT: usize = (MAX_BOARD_SIZE + 2 * LINE_RADIUS) * ROW_STRIDE + LINE_RADIUS;
    const FIRST_INDEX: PointIndex = LINE_RADIUS * ROW_STRIDE;

    pub fn from_point(point: PointIndex) -> Self {
        let mut points = Self::default();
        points.toggle(point);
        points
    }

    #[inline]
    pub fn toggle(&mut self, point: PointIndex) {
        let word_index = (point - Self::FIRST_INDEX) / 64;
        let bit_index = (point - Self::FIRST_INDEX) % 64;
        self.words[word_index] ^= 1 << bit_index;
        self.nonzero_word_mask =
            self.nonzero_word_mask & !(1 << word_index) | u16::from(self.words[word_index] != 0) << word_index;
    }
}

impl BitOr for PointSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            words: std::array::from_fn(|word_index| self.words[word_index] | other.words[word_index]),
            nonzero_word_mask: self.nonzero_word_mask | other.nonzero_word_mask,
        }
    }
}

impl Iterator for PointSet {
    type Item = PointIndex;

    #[inline]
    fn next(&mut self) -> Option<PointIndex> {
        let word_index = self.nonzero_word_mask.trailing_zeros() as usize;
        let point = Self::FIRST_INDEX + 64 * word_index + self.words.get(word_index)?.trailing_zeros() as usize;
        self.toggle(point);
        Some(point)
    }
}
