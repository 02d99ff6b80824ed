//! The position queries that gridded Go and Lineless Go both support.

use super::{Colour, PerColour, Stone};
use crate::plane::Point;

/// A group that one legal move can capture.
#[derive(Clone, Debug, PartialEq)]
pub struct Atari {
    pub colour: Colour,
    pub stones: Vec<Point>,
    pub captured_by: Point,
}

/// A group that provably cannot be captured, even if its owner always passes.
#[derive(Clone, Debug, PartialEq)]
pub struct SafeGroup {
    pub colour: Colour,
    pub stones: Vec<Point>,
    /// One position in each eye that the proof uses.
    pub eyes: Vec<Point>,
}

/// A convex polygon, in anticlockwise order, that scores for one colour.
#[derive(Clone, Debug, PartialEq)]
pub struct TerritoryRegion {
    pub colour: Colour,
    pub outline: Vec<Point>,
}

/// The score of a board, excluding komi and White's handicap compensation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoardScore {
    pub points: PerColour<f64>,
    pub regions: Vec<TerritoryRegion>,
}

/// Liberty, life and scoring queries. A `group` parameter is any point that one of the group's stones covers.
pub trait GoQueries {
    /// Returns one liberty of `group`, if it has any.
    fn find_liberty(&self, group: Point) -> Option<Point>;

    /// Returns the liberties of `group` that are single points: all of them on a grid, and the exact-fit holes on the
    /// plane.
    fn list_liberty_points(&self, group: Point) -> Vec<Point>;

    /// Returns the stones of every group that has no liberty.
    fn find_stones_without_liberties(&self) -> Vec<Stone>;

    /// Returns a legal opponent move that captures `group`, if there is one.
    fn find_capturing_move(&self, group: Point) -> Option<Point>;

    /// Returns at most `max_move_count` moves that capture `group` if the defender never replies. The sequence is
    /// short, but not necessarily minimal.
    fn find_capture_sequence(&self, group: Point, max_move_count: usize) -> Option<Vec<Point>>;

    fn find_ataris(&self) -> Vec<Atari>;

    fn find_safe_groups(&self) -> Vec<SafeGroup>;

    /// Returns the score under the current rules, treating the stones centred at `dead` as dead.
    fn compute_score(&self, dead: &[Point]) -> BoardScore;
}
