//! The eight symmetries of a square board.

use std::ops::Sub;

use fastrand::Rng;

use super::BoardMap;
use crate::plane::Point;
use crate::rules::Move;

const MIRROR_X: u8 = 1;
const MIRROR_Y: u8 = 2;
const TRANSPOSE: u8 = 4;

/// A set of the flags above. The transposition is applied after the reflections.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Self = Self(0);
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Returns a uniformly random symmetry.
    pub fn draw(rng: &mut Rng) -> Self {
        Self(rng.u8(..8))
    }

    pub fn inverse(self) -> Self {
        // Only the two quarter turns are not their own inverses.
        let is_quarter_turn = [TRANSPOSE | MIRROR_X, TRANSPOSE | MIRROR_Y].contains(&self.0);
        if is_quarter_turn { Self(self.0 ^ (MIRROR_X | MIRROR_Y)) } else { self }
    }

    #[inline]
    fn map_coordinates<T: Copy + Sub<Output = T>>(self, x: T, y: T, max: T) -> (T, T) {
        let x = if self.0 & MIRROR_X == 0 { x } else { max - x };
        let y = if self.0 & MIRROR_Y == 0 { y } else { max - y };
        if self.0 & TRANSPOSE == 0 { (x, y) } else { (y, x) }
    }

    /// Returns the column and row of a cell's image, in a grid of `side` x `side` cells.
    #[inline]
    pub fn map_cell(self, column: usize, row: usize, side: usize) -> (usize, usize) {
        self.map_coordinates(column, row, side - 1)
    }

    /// Returns the row-major index of a cell's image, in a grid of `side` x `side` cells.
    #[inline]
    pub fn map_cell_to_index(self, column: usize, row: usize, side: usize) -> usize {
        let (column, row) = self.map_cell(column, row, side);
        row * side + column
    }

    pub fn map_point(self, position: Point, size: usize) -> Point {
        let (x, y) = self.map_coordinates(position.x, position.y, size as f64);
        Point::new(x, y)
    }

    pub fn map_move(self, played_move: Move, size: usize) -> Move {
        match played_move {
            Move::Place(position) => Move::Place(self.map_point(position, size)),
            Move::Pass => Move::Pass,
        }
    }

    /// Returns the map that has each value of `map` at the image of its position.
    pub fn map_board(self, map: &BoardMap) -> BoardMap {
        let mut image = map.clone();
        for (row, values) in map.values.chunks(map.side_length).enumerate() {
            for (column, &value) in values.iter().enumerate() {
                image.values[self.map_cell_to_index(column, row, map.side_length)] = value;
            }
        }
        image
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverse_undoes_each_of_eight_distinct_symmetries() {
        let position = Point::new(0.5, 1.75);
        let images = Symmetry::ALL.map(|symmetry| symmetry.map_point(position, 9));
        for (index, symmetry) in Symmetry::ALL.into_iter().enumerate() {
            assert_eq!(symmetry.inverse().map_point(images[index], 9), position);
            assert!(!images[..index].contains(&images[index]));
        }
    }

    #[test]
    fn map_board_agrees_with_map_point() {
        let map = BoardMap { samples_per_unit: 2, side_length: 6, values: (0..36_u8).map(f32::from).collect() };
        let position = Point::new(0.75, 1.25);
        for symmetry in Symmetry::ALL {
            assert_eq!(
                symmetry.map_board(&map).interpolate_at(symmetry.map_point(position, 3)),
                map.interpolate_at(position)
            );
        }
    }
}
