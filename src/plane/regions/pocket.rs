//! Pockets: components of the free area that no stone outside them can touch or block.
//!
//! The free area is bounded by straight edges and by arcs that are convex towards it. So the nearest points of two
//! components, and the farthest points of one, are corners, and a few boundary points suffice for a proof.

use nalgebra::Vector2;

use crate::plane::tangent_points::{find_farthest_pair, iter_corners, iter_pairs};
use crate::plane::{
    Anchor, EPS, Edge, Neighbourhood, Point, PointGrid, SpatialIndex, compute_edge_gap, find_tangent_point,
};

/// The penetration depth below which a stone may still fit at a corner, because of the tolerance.
const PENETRATION_TOLERANCE: f64 = 10.0 * EPS;

/// The uncertainty of lengths. The tolerance lets a stone move along a cusp by about its square root.
const LENGTH_MARGIN: f64 = 0.005;

/// The maximum number of boundary points of a pocket. A larger component is treated as open area.
const MAX_BOUNDARY_POINT_COUNT: usize = 120;

#[derive(Clone, Debug, Default)]
pub struct Pocket {
    /// The positions in the pocket that touch two anchors.
    pub corners: Vec<Point>,
    /// The corners, and points between them at intervals of about half a diameter.
    pub boundary: Vec<Point>,
}

impl SpatialIndex {
    /// Returns the small pockets between the stones. The result may include the boundary of an island in open area,
    /// which fails every size test because it encloses a whole stone.
    pub fn find_pockets(&self) -> Vec<Pocket> {
        let boundary = self.sample_boundary();
        let mut grid = PointGrid::new(self.size());
        for &(position, _) in &boundary {
            grid.insert(position);
        }
        let mut pockets = Vec::new();
        let mut pending = Vec::new();
        let mut is_visited = vec![false; boundary.len()];
        for first in 0..boundary.len() {
            if is_visited[first] {
                continue;
            }
            grid.drain_within(boundary[first].0, 0.0, &mut pending);
            let mut pocket = Pocket::default();
            while let Some(index) = pending.pop() {
                let (position, is_corner) = boundary[index];
                is_visited[index] = true;
                pocket.boundary.push(position);
                pocket.corners.extend(is_corner.then_some(position));
                grid.drain_within(position, 1.0 + LENGTH_MARGIN, &mut pending);
            }
            if (1..=MAX_BOUNDARY_POINT_COUNT).contains(&pocket.boundary.len()) {
                pockets.push(pocket);
            }
        }
        pockets
    }

    /// Returns points along the boundary of the free area, each with a flag that is true for a corner.
    fn sample_boundary(&self) -> Vec<(Point, bool)> {
        let size = self.size();
        let edges = Edge::ALL.map(Anchor::Edge);
        let steps = (1..2 * size).map(|step| Point::new(step as f64 / 2.0, step as f64 / 2.0));
        let along_edges = steps.flat_map(|step| edges.map(|edge| (find_tangent_point(edge, step, size), false)));
        let is_free = |position: Point| self.iter_within(position, 1.0 - PENETRATION_TOLERANCE).next().is_none();
        let mut boundary: Vec<_> =
            iter_corners(&edges, size).map(|position| (position, true)).chain(along_edges).collect();
        boundary.retain(|&(position, _)| is_free(position));
        for (_, centre) in self.iter() {
            let neighbourhood = Neighbourhood::new(centre, self.as_overlay());
            let points = neighbourhood
                .iter_corners()
                .map(|position| (position, true))
                .chain(neighbourhood.sample_circle(12).map(|position| (position, false)));
            boundary.extend(
                points.filter(|&(position, _)| neighbourhood.compute_penetration(position) <= PENETRATION_TOLERANCE),
            );
        }
        boundary.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        boundary.dedup_by_key(|point| point.0);
        boundary
    }
}

impl Pocket {
    /// Returns whether `position`, which must fit against one of the pocket's walls, is in the pocket.
    pub fn has_on_boundary(&self, position: Point) -> bool {
        self.boundary.iter().any(|point| point.is_within(0.5, position))
    }

    /// Returns whether this is the outer boundary of isolated stones, that is, there is free area beyond its rightmost
    /// point.
    pub fn is_island(&self, walls: &SpatialIndex) -> bool {
        self.boundary
            .iter()
            .max_by(|a, b| a.total_cmp(b))
            .is_none_or(|position| walls.can_fit(position.translate(0.1, 0.0)))
    }

    /// Returns whether stones in the pocket cannot enclose a hole against an edge without the hole touching `walls`.
    ///
    /// Such a hole lies on the edge, with a stone at least one diameter away on each side. The pocket is inside the
    /// convex hull of its corners, so they bound the hole's position. The test passes if that range is empty, or is a
    /// single position that touches a wall, as in the centre of a straight three.
    pub fn is_safe_from_edge_hole(&self, walls: &SpatialIndex) -> bool {
        let size = walls.size();
        let mut edges = Edge::ALL.into_iter().filter(|&edge| {
            self.boundary.iter().any(|&position| compute_edge_gap(position, edge, size) <= PENETRATION_TOLERANCE)
        });
        let edge = match (edges.next(), edges.next()) {
            (None, _) => return true,
            (Some(edge), None)
                if self.boundary.iter().all(|&position| compute_edge_gap(position, edge, size) < 0.9) =>
            {
                edge
            }
            _ => return false,
        };
        let axis = Vector2::new(edge.get_inward_normal().1, edge.get_inward_normal().0);
        let start = find_tangent_point(Anchor::Edge(edge), Point::default(), size).to_vector();
        let project = |position: Point| (position.to_vector() - start).dot(&axis);
        let to_point = |offset: f64| Point::from_vector(start + axis * offset);
        let half_chord = |position: Point| (1.0 - compute_edge_gap(position, edge, size).powi(2)).sqrt();
        let first =
            self.boundary.iter().map(|&position| project(position) + half_chord(position)).fold(f64::MAX, f64::min);
        let last =
            self.boundary.iter().map(|&position| project(position) - half_chord(position)).fold(f64::MIN, f64::max);
        // Both ends must be blocked, or the tolerance lets a stone move further along a cusp.
        let is_blocked = |end: f64| !walls.can_fit(to_point(end));
        let is_touching_wall =
            |offset: f64| walls.iter_touching(to_point(offset)).next().is_some() && walls.can_fit(to_point(offset));
        first - last > 4.0 * LENGTH_MARGIN
            || ((first - last).abs() <= PENETRATION_TOLERANCE
                && is_blocked(first - 1.0 - PENETRATION_TOLERANCE)
                && is_blocked(last + 1.0 + PENETRATION_TOLERANCE)
                && is_touching_wall(first - 4.0 * PENETRATION_TOLERANCE)
                && is_touching_wall(first + 4.0 * PENETRATION_TOLERANCE))
    }

    pub fn has_capacity_at_most_one(&self) -> bool {
        is_narrower_than(1.0 - LENGTH_MARGIN, &self.boundary)
    }

    /// Returns whether bisecting the pocket gives two halves that each have capacity for at most one stone.
    pub fn has_capacity_at_most_two(&self) -> bool {
        if !is_narrower_than(2.0, &self.boundary) {
            return false;
        }
        let (from, to) = find_farthest_pair(&self.boundary);
        let midpoint = from.midpoint(to).to_vector();
        let axis = to.to_vector() - from.to_vector();
        let signed_distance = |position: Point| (position.to_vector() - midpoint).dot(&axis);
        let crossing = iter_pairs(&self.boundary).filter(|&(a, b)| signed_distance(a) * signed_distance(b) < 0.0);
        let cut: Vec<_> =
            crossing.map(|(a, b)| a.lerp(b, signed_distance(a) / (signed_distance(a) - signed_distance(b)))).collect();
        let cut_endpoints = (!cut.is_empty()).then(|| find_endpoints(&cut));
        [1.0, -1.0].into_iter().all(|sign| {
            let half = self.boundary.iter().copied().filter(|&position| signed_distance(position) * sign >= 0.0);
            is_narrower_than(1.0 - LENGTH_MARGIN, &half.chain(cut_endpoints.into_iter().flatten()).collect::<Vec<_>>())
        })
    }

    /// Returns whether stones in the pocket cannot enclose a hole by themselves. Three stones that do so form a
    /// triangle with no obtuse angle, a longest side of at least √3 and a minimum height of at least √3 / 2.
    pub fn is_too_narrow_for_ring(&self) -> bool {
        let (from, to) = find_farthest_pair(&self.boundary);
        let normal = Vector2::new(from.y - to.y, to.x - from.x) / from.distance(to);
        let heights = self.boundary.iter().map(|position| position.to_vector().coords.dot(&normal));
        let width = heights.clone().fold(f64::MIN, f64::max) - heights.fold(f64::MAX, f64::min);
        from.distance(to).min(2.0 * width) < 3f64.sqrt() - 2.0 * LENGTH_MARGIN
    }
}

fn is_narrower_than(limit: f64, points: &[Point]) -> bool {
    points.iter().rev().all(|other| points.iter().all(|point| point.is_within(limit, *other)))
}

fn find_endpoints(points: &[Point]) -> [Point; 2] {
    let find_farthest =
        |from: Point| points.iter().copied().max_by(|a, b| from.compare_distances(a, b)).unwrap_or(from);
    let end = find_farthest(points[0]);
    [end, find_farthest(end)]
}
