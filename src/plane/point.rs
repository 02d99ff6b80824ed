//! A position on the board.

use std::cmp::Ordering;
use std::fmt;

use nalgebra::Point2;
use serde::{Deserialize, Serialize};

/// A position in stone diameters, from the board's bottom left corner, with `y` up.
///
/// The gridded games use it too: their point A1 is `(0.5, 0.5)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The distance from the left edge.
    pub x: f64,
    /// The distance from the bottom edge.
    pub y: f64,
}

impl Point {
    /// Returns the position with coordinates `x` and `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// Returns the lattice point at `column` and `row`, both counted from 0 at the bottom left.
    pub const fn lattice(column: usize, row: usize) -> Self {
        Self::new(column as f64 + 0.5, row as f64 + 0.5)
    }

    /// Iterates over the lattice points of a board of side `size`, in row-major order from the bottom left.
    pub(crate) fn iter_lattice(size: usize) -> impl Iterator<Item = Self> {
        (0..size * size).map(move |index| Self::lattice(index % size, index / size))
    }

    /// Returns the column and row of the unit square that contains this point, or `None` outside a board of side
    /// `size`.
    #[inline]
    pub(crate) fn to_unit_square(self, size: usize) -> Option<(usize, usize)> {
        let range = 0.0..size as f64;
        (range.contains(&self.x) && range.contains(&self.y)).then_some((self.x as usize, self.y as usize))
    }

    /// Returns the column and row if this is exactly a lattice point of a board of side `size`.
    pub(crate) fn to_lattice_coordinates(self, size: usize) -> Option<(usize, usize)> {
        self.to_unit_square(size).filter(|&(column, row)| Self::lattice(column, row) == self)
    }

    /// Returns the nearest lattice point of a board of side `size`.
    pub(crate) fn snap_to_lattice(self, size: usize) -> Self {
        Self::lattice((self.x as usize).min(size - 1), (self.y as usize).min(size - 1))
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        nalgebra::distance(&self.to_vector(), &other.to_vector())
    }

    #[inline]
    pub(crate) fn distance_squared(self, other: Self) -> f64 {
        let (dx, dy) = (self.x - other.x, self.y - other.y);
        dx * dx + dy * dy
    }

    #[inline]
    pub(crate) fn is_within(self, distance: f64, other: Self) -> bool {
        self.distance_squared(other) <= distance * distance
    }

    #[inline]
    pub(crate) fn midpoint(self, other: Self) -> Self {
        Self::new((self.x + other.x) / 2.0, (self.y + other.y) / 2.0)
    }

    #[inline]
    pub(crate) fn translate(self, dx: f64, dy: f64) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    /// Interpolates linearly from this point (`fraction` 0) to `other` (`fraction` 1).
    #[inline]
    pub(crate) fn lerp(self, other: Self, fraction: f64) -> Self {
        self.translate((other.x - self.x) * fraction, (other.y - self.y) * fraction)
    }

    /// Orders `a` and `b` by their distance from this point, breaking ties by [`Point::total_cmp`].
    pub(crate) fn compare_distances(self, a: &Self, b: &Self) -> Ordering {
        self.distance_squared(*a).total_cmp(&self.distance_squared(*b)).then_with(|| a.total_cmp(b))
    }

    pub(crate) fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }

    /// Orders points by `x`, then by `y`.
    pub(crate) fn total_cmp(&self, other: &Self) -> Ordering {
        self.x.total_cmp(&other.x).then(self.y.total_cmp(&other.y))
    }

    // This is not a `From` impl, because the public API must not expose a dependency's types.
    pub(crate) fn to_vector(self) -> Point2<f64> {
        Point2::new(self.x, self.y)
    }

    pub(crate) fn from_vector(point: Point2<f64>) -> Self {
        Self::new(point.x, point.y)
    }
}

/// Formats the point as `x,y`, which parses back to the same bits. A precision (`{:.2}`) rounds both coordinates.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f.precision() {
            Some(digits) => write!(f, "{:.digits$},{:.digits$}", self.x, self.y),
            None => write!(f, "{},{}", self.x, self.y),
        }
    }
}
