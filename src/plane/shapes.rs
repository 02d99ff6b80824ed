//! The anchors that a stone can touch, and the arcs of positions that touch a stone.

use super::Point;

/// A side of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edge {
    /// The edge where `x` is 0.
    Left,
    /// The edge where `x` is the board's size.
    Right,
    /// The edge where `y` is 0.
    Bottom,
    /// The edge where `y` is the board's size.
    Top,
}

impl Edge {
    pub(crate) const ALL: [Edge; 4] = [Edge::Left, Edge::Right, Edge::Bottom, Edge::Top];

    /// Returns the unit vector from this edge into the board.
    #[inline]
    pub(crate) const fn get_inward_normal(self) -> (f64, f64) {
        match self {
            Edge::Left => (1.0, 0.0),
            Edge::Right => (-1.0, 0.0),
            Edge::Bottom => (0.0, 1.0),
            Edge::Top => (0.0, -1.0),
        }
    }

    /// Returns the point on this edge that is nearest to `position`.
    #[inline]
    pub(crate) fn project_point(self, position: Point, size: usize) -> Point {
        match self {
            Edge::Left => Point::new(0.0, position.y),
            Edge::Right => Point::new(size as f64, position.y),
            Edge::Bottom => Point::new(position.x, 0.0),
            Edge::Top => Point::new(position.x, size as f64),
        }
    }
}

/// A stone or edge that a new stone is placed against.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// The stone or ghost with this centre.
    Centre(Point),
    /// A side of the board.
    Edge(Edge),
}

/// An arc of the unit circle around `centre`. An arc with zero `sweep` is a single point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arc {
    pub centre: Point,
    /// The start angle in radians, anticlockwise from the `x` axis.
    pub start: f64,
    /// The anticlockwise extent in radians, from 0 to 2π.
    pub sweep: f64,
}

impl Arc {
    /// Returns the point at `fraction` (0 to 1) of the sweep. It is for drawing, and no rule depends on it.
    pub fn interpolate_point(&self, fraction: f64) -> Point {
        let (sin, cos) = (self.start + fraction * self.sweep).sin_cos();
        Point::new(self.centre.x + cos, self.centre.y + sin)
    }
}
