//! Detects mirror Go, in which the opponent answers each stone with its reflection through the centre and wins by komi.
//!
//! The network has no move history, so it cannot detect this. A stone that covers the centre cannot be mirrored.

use std::f64::consts::TAU;

use crate::plane::Point;
use crate::rules::lineless::Lineless;
use crate::rules::{Position, Stone};

/// Fewer pairs can be symmetric by coincidence, and with more pairs the centre is often occupied.
const MIN_PAIR_COUNT: usize = 3;

/// This distance is slightly less than a stone's radius, since people mirror inexactly.
const MAX_CENTRE_DISTANCE: f64 = 0.45;

/// The number of candidate positions around the centre.
const DIRECTION_COUNT: u8 = 8;

/// The centre of a board on which every stone has an opposing stone at its reflection.
#[derive(Clone, Copy)]
pub struct Mirror(Point);

impl Mirror {
    pub fn detect(position: &Lineless) -> Option<Self> {
        let side = position.size() as f64;
        let stones = position.list_stones();
        let is_mirrored = |stone: &Stone| {
            let image = position.get_stone_at(Point::new(side - stone.at.x, side - stone.at.y));
            image.is_some_and(|image| image.colour != stone.colour)
        };
        let is_mirror_go = stones.len() >= 2 * MIN_PAIR_COUNT && stones.iter().all(is_mirrored);
        is_mirror_go.then_some(Self(Point::new(side / 2.0, side / 2.0)))
    }

    pub fn is_broken_by(self, position: Point) -> bool {
        position.is_within(MAX_CENTRE_DISTANCE, self.0)
    }

    /// Returns positions that cover the centre, whether or not they are vacant.
    pub fn list_breaking_points(self) -> impl Iterator<Item = Point> {
        let Self(centre) = self;
        let distance = 0.9 * MAX_CENTRE_DISTANCE;
        let directions =
            (0..DIRECTION_COUNT).map(|step| (TAU * f64::from(step) / f64::from(DIRECTION_COUNT)).sin_cos());
        directions
            .map(move |(sin, cos)| Point::new(centre.x + distance * cos, centre.y + distance * sin))
            .chain([centre])
    }
}
