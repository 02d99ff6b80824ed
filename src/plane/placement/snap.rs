//! Snaps a manually positioned stone to nearby stones, edges and other targets.

use crate::plane::tangent_points::{intersect_circle_with_anchor, intersect_circles, iter_pairs, project_onto_circle};
use crate::plane::{
    Anchor, EPS, PlacementError, Point, SpatialIndex, deduplicate_points, find_common_tangent_points,
    find_tangent_point,
};

/// The factor on the snap radius for lattice points. A user who enables lattice snapping intends to hit them.
const LATTICE_SNAP_FACTOR: f64 = 2.0;

/// The factor on the snap radius for a position that is not the nearest one to touch its anchors.
const MAX_SHIFT_FACTOR: f64 = 2.0;

/// The distance below which two touching positions are visually identical.
const MIN_DISTINCT_DISTANCE: f64 = 1e-3;

/// The snap radius, and the snap targets other than stones and edges.
#[derive(Clone, Copy, Debug)]
pub struct SnapTargets<'a> {
    /// The maximum gap that snapping closes, in stone diameters.
    pub radius: f64,
    /// The ghost centres. A target inside a ghost snaps to its centre.
    pub ghosts: &'a [Point],
    /// Significant exact positions, such as those that capture.
    pub positions: &'a [Point],
    pub snap_to_lattice: bool,
}

impl SnapTargets<'_> {
    pub const DEFAULT_RADIUS: f64 = 0.15;
}

impl Default for SnapTargets<'_> {
    fn default() -> Self {
        Self { radius: Self::DEFAULT_RADIUS, ghosts: &[], positions: &[], snap_to_lattice: false }
    }
}

impl SpatialIndex {
    /// Returns the snapped position for `target`, regardless of colours. Fails if no stone fits near `target`.
    pub fn snap_position(&self, target: Point, snap_targets: &SnapTargets) -> Result<Point, PlacementError> {
        let unsnapped = self.resolve_placement(target, &[])?;
        let explicit = self.find_explicit_target(target, unsnapped, snap_targets);
        Ok(explicit.or_else(|| self.close_gaps(unsnapped, snap_targets.radius)).unwrap_or(unsnapped))
    }

    /// Returns the ghost, significant position or lattice point that `target` selects, in that order of priority.
    /// `unsnapped` is the nearest valid position to `target`.
    pub fn find_explicit_target(&self, target: Point, unsnapped: Point, snap_targets: &SnapTargets) -> Option<Point> {
        let ghosts = snap_targets.ghosts.iter().copied().filter(|ghost| ghost.is_within(0.5, target));
        let is_within =
            |radius: f64, position: &Point| position.is_within(radius, target) || position.is_within(radius, unsnapped);
        let positions =
            snap_targets.positions.iter().copied().filter(|position| is_within(snap_targets.radius, position));
        let lattice = Some(target.snap_to_lattice(self.size())).filter(|position| {
            snap_targets.snap_to_lattice && is_within(LATTICE_SNAP_FACTOR * snap_targets.radius, position)
        });
        self.find_nearest_fitting(target, ghosts)
            .or_else(|| self.find_nearest_fitting(target, positions))
            .or_else(|| self.find_nearest_fitting(target, lattice.into_iter()))
    }

    /// Returns the valid positions near `unsnapped` that meet one or two constraints: touching one of `anchors`, or
    /// lying on one of `circles`. `unsnapped` is the nearest valid position to `target`, and `radius` the snap radius.
    pub fn list_snap_candidates(
        &self,
        target: Point,
        unsnapped: Point,
        anchors: &[Anchor],
        circles: &[(Point, f64)],
        radius: f64,
    ) -> Vec<Point> {
        let size = self.size();
        let mut nearest: Vec<_> = anchors.iter().map(|&anchor| find_tangent_point(anchor, unsnapped, size)).collect();
        let mut others = Vec::new();
        for (a, b) in iter_pairs(anchors) {
            let mut corners = find_common_tangent_points(a, b, size);
            corners.sort_by(|a, b| unsnapped.compare_distances(b, a));
            nearest.extend(corners.pop());
            others.extend(corners);
        }
        for &circle in circles {
            others.push(project_onto_circle(circle, unsnapped));
            others.extend(anchors.iter().flat_map(|&anchor| intersect_circle_with_anchor(circle, anchor, size)));
        }
        others.extend(iter_pairs(circles).flat_map(|(a, b)| intersect_circles(a, b)));
        let max_shift = MAX_SHIFT_FACTOR * radius;
        others.retain(|position| position.is_within(max_shift, unsnapped) || position.is_within(max_shift, target));
        nearest.into_iter().chain(others).filter(|&position| self.can_fit(position)).collect()
    }

    fn close_gaps(&self, position: Point, radius: f64) -> Option<Point> {
        let size = self.size();
        let anchors: Vec<_> = self.iter_anchors_within(position, radius).filter(|_| radius > 0.0).collect();
        let find_nearer_tangent =
            |(a, b)| find_common_tangent_points(a, b, size).into_iter().min_by(|a, b| position.compare_distances(a, b));
        self.find_nearest_fitting(position, iter_pairs(&anchors).filter_map(find_nearer_tangent)).or_else(|| {
            self.find_nearest_fitting(
                position,
                anchors.iter().map(|&anchor| find_tangent_point(anchor, position, size)),
            )
        })
    }

    /// Returns the valid positions within `radius` of `target`: those that touch two anchors, then those that touch
    /// one, each nearest first.
    pub fn find_touching_positions(&self, target: Point, radius: f64) -> Vec<Point> {
        let mut corners = self.find_corners_within(target, radius);
        let tangent_points = self
            .iter_anchors_within(target, radius + EPS)
            .map(|anchor| find_tangent_point(anchor, target, self.size()));
        let mut tangent_points: Vec<_> =
            tangent_points.filter(|&position| position.is_within(radius, target) && self.can_fit(position)).collect();
        corners.sort_by(|a, b| target.compare_distances(a, b));
        tangent_points.sort_by(|a, b| target.compare_distances(a, b));
        deduplicate_points(corners.into_iter().chain(tangent_points), MIN_DISTINCT_DISTANCE, self.size())
    }
}
