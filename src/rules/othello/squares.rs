//! Board squares and bit sets of squares.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not};

use super::BOARD_SIZE;
use crate::plane::Point;

/// A square, indexed in row-major order from a1 (0) at the top left to h8 (63).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Square(u8);

impl Square {
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 % 64)
    }

    /// Returns the index. The modulo lets the compiler omit bounds checks on 64-entry tables.
    #[inline(always)]
    pub const fn to_index(self) -> usize {
        self.0 as usize % 64
    }

    /// Returns the square that contains `point`, or `None` outside the board.
    pub fn from_point(point: Point) -> Option<Self> {
        let (column, row) = point.to_unit_square(BOARD_SIZE)?;
        Some(Self::from_index((BOARD_SIZE - 1 - row) * BOARD_SIZE + column))
    }

    pub fn to_centre(self) -> Point {
        Point::lattice(self.to_index() % BOARD_SIZE, BOARD_SIZE - 1 - self.to_index() / BOARD_SIZE)
    }

    #[inline(always)]
    pub const fn to_set(self) -> SquareSet {
        SquareSet(1 << self.to_index())
    }
}

/// A set of squares, with one bit for each square index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SquareSet(pub u64);

impl SquareSet {
    pub const EMPTY: Self = Self(0);
    pub const CORNERS: Self = Self(0x8100_0000_0000_0081);
    pub const BORDER: Self = Self(0xff81_8181_8181_81ff);
    /// All columns except a and h. A horizontal step from these squares stays in the same row.
    pub const INNER_COLUMNS: Self = Self(0x7e7e_7e7e_7e7e_7e7e);

    #[inline(always)]
    pub const fn count(self) -> i32 {
        self.0.count_ones() as i32
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.to_set().0 != 0
    }

    /// Returns these squares together with their orthogonal and diagonal neighbours.
    #[inline(always)]
    pub const fn dilate(self) -> Self {
        const COLUMN_A: u64 = 0x0101_0101_0101_0101;
        let rows = self.0 | (self.0 << 1 & !COLUMN_A) | (self.0 & !COLUMN_A) >> 1;
        Self(rows | rows << 8 | rows >> 8)
    }

    pub fn to_centres(self) -> Vec<Point> {
        self.into_iter().map(Square::to_centre).collect()
    }
}

macro_rules! impl_set_operation {
    ($($name:ident $method:ident),*) => {$(
        impl $name for SquareSet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
impl_set_operation!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl BitOrAssign for SquareSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Not for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.to_set())
    }
}

impl IntoIterator for SquareSet {
    type Item = Square;
    type IntoIter = SquareIter;

    #[inline(always)]
    fn into_iter(self) -> SquareIter {
        SquareIter(self.0)
    }
}

/// An iterator over the squares of a set, in ascending order of index.
pub struct SquareIter(u64);

impl Iterator for SquareIter {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let lowest = Square::from_index(self.0.trailing_zeros() as usize);
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
