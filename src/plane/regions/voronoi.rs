//! Voronoi cells, computed by clipping the board with each neighbour's bisector. This has no degenerate cases.

use crate::plane::{IndexOverlay, Point, StoneId};

/// The initial search radius, which determines a cell completely in a dense area.
const INITIAL_SEARCH_RADIUS: f64 = 2.5;

/// The part of the board that is nearer to one centre than to any other.
#[derive(Clone, Debug, Default)]
pub struct VoronoiCell {
    /// The vertices in anticlockwise order, each with the stone across the side that starts there.
    vertices: Vec<(Point, Option<StoneId>)>,
}

impl VoronoiCell {
    /// Computes the cell of a stone at `centre`, which need not be in `overlay`.
    pub fn new(centre: Point, overlay: IndexOverlay) -> Self {
        let side_length = overlay.index.size() as f64;
        let mut vertices = Vec::with_capacity(12);
        vertices.extend(
            [(0.0, 0.0), (side_length, 0.0), (side_length, side_length), (0.0, side_length)]
                .map(|(x, y)| (Point::new(x, y), None)),
        );
        let mut cell = Self { vertices };
        let mut scratch = Self { vertices: Vec::with_capacity(12) };
        let mut searched_radius = 0.0;
        let mut radius = INITIAL_SEARCH_RADIUS;
        loop {
            for (id, other) in
                overlay.iter_within(centre, radius).filter(|(_, other)| !other.is_within(searched_radius, centre))
            {
                cell.clip(centre, (id, other), &mut scratch);
            }
            // A stone more than twice as far away as the farthest vertex cannot clip the cell.
            let required_radius =
                2.0 * cell.iter_vertices().map(|vertex| vertex.distance_squared(centre)).fold(0.0, f64::max).sqrt();
            if required_radius <= radius {
                return cell;
            }
            (searched_radius, radius) = (radius, required_radius.min(2.0 * radius));
        }
    }

    /// Clips the cell to the half-plane that is nearer to `centre` than to `other`.
    #[inline]
    fn clip(&mut self, centre: Point, (id, other): (StoneId, Point), scratch: &mut Self) {
        let midpoint = centre.midpoint(other);
        let signed_distance = |position: Point| {
            (position.x - midpoint.x) * (other.x - centre.x) + (position.y - midpoint.y) * (other.y - centre.y)
        };
        if self.iter_vertices().all(|vertex| signed_distance(vertex) <= 0.0) {
            return;
        }
        scratch.vertices.clear();
        for (from, to, neighbour) in self.iter_sides() {
            let (start, end) = (signed_distance(from), signed_distance(to));
            if start <= 0.0 {
                scratch.vertices.push((from, if start == 0.0 && end > 0.0 { Some(id) } else { neighbour }));
            }
            if start * end < 0.0 {
                let crossing = from.lerp(to, start / (start - end));
                scratch.vertices.push((crossing, if start < 0.0 { Some(id) } else { neighbour }));
            }
        }
        std::mem::swap(self, scratch);
    }

    /// Iterates over each side's endpoints and the stone across it, which is `None` at the board's edge.
    #[inline]
    pub fn iter_sides(&self) -> impl Iterator<Item = (Point, Point, Option<StoneId>)> {
        self.vertices.iter().enumerate().map(|(index, &(from, neighbour))| {
            (from, self.vertices.get(index + 1).unwrap_or(&self.vertices[0]).0, neighbour)
        })
    }

    #[inline]
    pub fn iter_vertices(&self) -> impl Iterator<Item = Point> {
        self.vertices.iter().map(|&(vertex, _)| vertex)
    }

    pub fn iter_neighbours(&self) -> impl Iterator<Item = StoneId> {
        self.vertices.iter().filter_map(|&(_, neighbour)| neighbour)
    }

    pub fn compute_area(&self) -> f64 {
        self.iter_sides().map(|(from, to, _)| from.x * to.y - to.x * from.y).sum::<f64>() / 2.0
    }
}
