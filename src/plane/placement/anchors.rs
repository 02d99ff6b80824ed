//! Resolves a target point and up to two anchors to a stone position.

use crate::plane::gap::compute_anchor_gap;
use crate::plane::tangent_points::iter_corners;
use crate::plane::{Anchor, EPS, Point, SpatialIndex, find_common_tangent_points, find_tangent_point};

/// The limit to which target coordinates are clamped, so that their squares stay finite.
const MAX_TARGET_COORDINATE: f64 = 1e9;

/// The reason that a placement has no valid position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlacementError {
    /// There is no anchor, and no stone fits within one diameter of the target.
    #[error("no stone fits near there; aim where there is more room")]
    NoFreePosition,
    /// No stone fits against the single anchor.
    #[error("no stone fits against that anchor; choose another")]
    Surrounded,
    /// No position touches both anchors.
    #[error("no stone can touch both anchors; choose two that are closer together")]
    TooFarApart,
    /// An obstacle blocks the position between the two anchors, and no stone fits against that obstacle either.
    #[error("something is in the way between those anchors; aim at their other side, or choose others")]
    Blocked,
    /// More than two anchors were given.
    #[error("a stone takes at most two anchors; drop one")]
    TooManyAnchors,
}

impl SpatialIndex {
    /// Returns the position that the placement rules give for `target` and `anchors`. Fails if there are more than two
    /// anchors or no stone fits.
    pub fn resolve_placement(&self, target: Point, anchors: &[Anchor]) -> Result<Point, PlacementError> {
        if !target.is_finite() {
            return Err(PlacementError::NoFreePosition);
        }
        let target = Point::new(
            target.x.clamp(-MAX_TARGET_COORDINATE, MAX_TARGET_COORDINATE),
            target.y.clamp(-MAX_TARGET_COORDINATE, MAX_TARGET_COORDINATE),
        );
        match *anchors {
            [] => self.place_without_anchor(target).ok_or(PlacementError::NoFreePosition),
            [anchor] => self.place_against_anchor(anchor, target).ok_or(PlacementError::Surrounded),
            [first, second] => self.place_between_anchors([first, second], target),
            _ => Err(PlacementError::TooManyAnchors),
        }
    }

    fn place_without_anchor(&self, target: Point) -> Option<Point> {
        if self.can_fit(target) {
            return Some(target);
        }
        let anchors: Vec<_> = self.iter_anchors_within(target, 1.0 + 2.0 * EPS).collect();
        let candidates = anchors
            .iter()
            .map(|&anchor| find_tangent_point(anchor, target, self.size()))
            .chain(iter_corners(&anchors, self.size()));
        self.find_nearest_fitting(target, candidates.filter(|position| position.is_within(1.0 + EPS, target)))
    }

    fn place_against_anchor(&self, anchor: Anchor, target: Point) -> Option<Point> {
        let others = match anchor {
            Anchor::Centre(centre) => self.iter_anchors_within(centre, 1.0 + 2.0 * EPS),
            Anchor::Edge(_) => self.iter_anchors_within(Point::default(), 2.0 * self.size() as f64),
        };
        let tangent_points = others.flat_map(|other| find_common_tangent_points(anchor, other, self.size()));
        self.find_nearest_fitting(target, tangent_points.chain([find_tangent_point(anchor, target, self.size())]))
    }

    fn place_between_anchors(&self, anchors: [Anchor; 2], target: Point) -> Result<Point, PlacementError> {
        let size = self.size();
        let tangent_points = find_common_tangent_points(anchors[0], anchors[1], size);
        let ideal = tangent_points
            .into_iter()
            .min_by(|a, b| target.compare_distances(a, b))
            .ok_or(PlacementError::TooFarApart)?;
        if self.can_fit(ideal) {
            return Ok(ideal);
        }
        let obstacles =
            self.iter_anchors_within(ideal, 0.0).filter(|&anchor| compute_anchor_gap(ideal, anchor, size) < -EPS);
        let candidates =
            obstacles.flat_map(|obstacle| anchors.map(|anchor| find_common_tangent_points(anchor, obstacle, size)));
        self.find_nearest_fitting(target, candidates.flatten()).ok_or(PlacementError::Blocked)
    }

    pub(in crate::plane) fn find_nearest_fitting(
        &self,
        target: Point,
        candidates: impl Iterator<Item = Point>,
    ) -> Option<Point> {
        candidates.fold(None, |best, position| {
            let is_better =
                best.is_none_or(|best| target.compare_distances(&position, &best).is_lt()) && self.can_fit(position);
            if is_better { Some(position) } else { best }
        })
    }

    /// Returns the valid positions within `radius` of `target` that touch two anchors.
    pub fn find_corners_within(&self, target: Point, radius: f64) -> Vec<Point> {
        let anchors: Vec<_> = self.iter_anchors_within(target, radius + 2.0 * EPS).collect();
        iter_corners(&anchors, self.size())
            .filter(|&position| position.is_within(radius, target) && self.can_fit(position))
            .collect()
    }
}
