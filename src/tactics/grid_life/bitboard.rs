//! A bitboard, which is a set of points in a 16 x 16 window.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

pub const WINDOW_SIZE: usize = 16;

const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard([u64; 4]);

impl Bitboard {
    pub const EMPTY: Self = Self([0; 4]);

    /// Returns the set that contains only `point`. Points are indexed in row-major order from the bottom left.
    #[inline]
    pub fn from_point(point: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == point / 64) << (point % 64)))
    }

    pub fn from_predicate(is_member: impl Fn(usize, usize) -> bool) -> Self {
        let iter_points =
            (0..WINDOW_SIZE * WINDOW_SIZE).filter(|point| is_member(point % WINDOW_SIZE, point / WINDOW_SIZE));
        iter_points.fold(Self::EMPTY, |set, point| set | Self::from_point(point))
    }

    #[inline]
    fn zip_with(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let Self([a, b, c, d]) = self;
        let Self([e, f, g, h]) = other;
        Self([combine(a, e), combine(b, f), combine(c, g), combine(d, h)])
    }

    #[inline]
    pub fn has_any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        (self & other).has_any()
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn find_first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    pub fn iter_points(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let point = self.find_first()?;
            self.0[point / 64] &= self.0[point / 64] - 1;
            Some(point)
        })
    }

    pub fn compute_hash(self) -> u64 {
        self.0.iter().fold(0, |hash, &word| {
            let product = u128::from(hash ^ word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        })
    }

    /// Returns the set shifted one step right, left, up and down, in that order.
    #[inline]
    pub fn shift_orthogonally(self) -> [Self; 4] {
        let [a, b, c, d] = self.0;
        [
            self.zip_with(self, |word, _| word << 1 & !FIRST_COLUMN),
            self.zip_with(self, |word, _| (word & !FIRST_COLUMN) >> 1),
            Self([a << 16, b << 16 | a >> 48, c << 16 | b >> 48, d << 16 | c >> 48]),
            Self([a >> 16 | b << 48, b >> 16 | c << 48, c >> 16 | d << 48, d >> 16]),
        ]
    }

    /// Returns the set shifted one step in each diagonal direction.
    #[inline]
    pub fn shift_diagonally(self) -> [Self; 4] {
        let [right, left, ..] = self.shift_orthogonally();
        let [_, _, a, b] = right.shift_orthogonally();
        let [_, _, c, d] = left.shift_orthogonally();
        [a, b, c, d]
    }

    /// Returns the points that are orthogonally adjacent to a point in the set.
    #[inline]
    pub fn find_adjacent(self) -> Self {
        let [a, b, c, d] = self.shift_orthogonally();
        a | b | c | d
    }

    /// Returns the points that are orthogonally or diagonally adjacent to a point in the set.
    #[inline]
    pub fn find_surrounding(self) -> Self {
        let [a, b, c, d] = self.shift_diagonally();
        self.find_adjacent() | a | b | c | d
    }

    /// Returns the set together with all points that are reachable from it through `mask`.
    #[inline]
    pub fn flood_fill(mut self, mask: Self) -> Self {
        loop {
            let grown = self | self.find_adjacent() & mask;
            if grown == self {
                return self;
            }
            self = grown;
        }
    }

    /// Iterates over the connected components of the set that contain one of `seeds`.
    #[inline]
    pub fn iter_components_at(self, mut seeds: Self) -> impl Iterator<Item = Self> {
        seeds = seeds & self;
        std::iter::from_fn(move || {
            let component = Self::from_point(seeds.find_first()?).flood_fill(self);
            seeds = seeds - component;
            Some(component)
        })
    }

    #[inline]
    pub fn iter_components(self) -> impl Iterator<Item = Self> {
        self.iter_components_at(self)
    }

    /// Returns the points that are in at least two of the four sets.
    #[inline]
    pub fn find_in_two_or_more([a, b, c, d]: [Self; 4]) -> Self {
        a & b | c & d | (a | b) & (c | d)
    }
}

impl BitOr for Bitboard {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip_with(other, |a, b| a | b)
    }
}

impl BitOrAssign for Bitboard {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Bitboard {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip_with(other, |a, b| a & b)
    }
}

impl Sub for Bitboard {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip_with(other, |a, b| a & !b)
    }
}
