//! The positions at which a single stone blocks every liberty in a given set.

use crate::plane::tangent_points::{
    find_farthest_pair, intersect_circle_with_anchor, intersect_circles, iter_corners, iter_pairs, project_onto_circle,
};
use crate::plane::{Anchor, EPS, Point, SpatialIndex, find_tangent_point, is_overlapping};

/// The offset of a candidate position from a unit circle. It exceeds the tolerance, and is smaller than any region that
/// a search must find.
const RADIUS_OFFSET: f64 = 20.0 * EPS;

/// The valid positions that overlap all the liberties. Each connected component is bounded by stones, edges and the
/// unit circles around the liberties, so it has a corner where two of those intersect.
pub struct CaptureRegion<'a> {
    index: &'a SpatialIndex,
    liberties: &'a [Point],
    /// The midpoint of the two liberties that are farthest apart.
    midpoint: Point,
    /// The radius around `midpoint` that contains the whole region.
    radius: f64,
    anchors: Vec<Anchor>,
}

impl<'a> CaptureRegion<'a> {
    /// Returns `None` if `liberties` is empty, or if two of them are too far apart for one stone to block both.
    pub fn from_liberties(liberties: &'a [Point], index: &'a SpatialIndex) -> Option<Self> {
        let (from, to) = find_farthest_pair(liberties);
        let radius_squared = 1.0 - from.distance_squared(to) / 4.0;
        (radius_squared > 0.0 && !liberties.is_empty()).then(|| {
            let midpoint = from.midpoint(to);
            let radius = radius_squared.sqrt();
            Self {
                index,
                liberties,
                midpoint,
                radius,
                anchors: index.iter_anchors_within(midpoint, radius + 2.0 * EPS).collect(),
            }
        })
    }

    /// Returns the centre and radius of a circle that contains the whole region.
    pub fn get_bounding_circle(&self) -> (Point, f64) {
        (self.midpoint, self.radius)
    }

    /// Returns the positions that a player would try, largest margin first. They may miss some components.
    pub fn find_natural_positions(&self) -> Vec<Point> {
        let size = self.index.size();
        let tangent_points = self.anchors.iter().map(|&anchor| find_tangent_point(anchor, self.midpoint, size));
        self.rank_candidates(iter_corners(&self.anchors, size).chain(tangent_points).chain([self.midpoint]))
    }

    /// Returns the corners that do not touch two anchors. With [`Self::find_natural_positions`], they cover every
    /// component.
    pub fn find_region_corners(&self) -> Vec<Point> {
        self.find_intersections(self.liberties.iter().map(|&liberty| (liberty, 1.0 - RADIUS_OFFSET)).collect())
    }

    /// Returns those projections of `target` onto the unit circles around the liberties that are in the region.
    pub fn project_point(&self, target: Point) -> Vec<Point> {
        let project = |&liberty: &Point| project_onto_circle((liberty, 1.0 - RADIUS_OFFSET), target);
        self.rank_candidates(self.liberties.iter().map(project))
    }

    /// Returns a position in each subregion into which the unit circles around `centres` divide the region.
    pub fn sample_subregions(&self, centres: &[Point]) -> Vec<Point> {
        let both_sides = centres
            .iter()
            .flat_map(|&centre| [(centre, 1.0 - RADIUS_OFFSET), (centre, 1.0), (centre, 1.0 + RADIUS_OFFSET)]);
        self.find_intersections(
            both_sides.chain(self.liberties.iter().map(|&liberty| (liberty, 1.0 - RADIUS_OFFSET))).collect(),
        )
    }

    fn find_intersections(&self, circles: Vec<(Point, f64)>) -> Vec<Point> {
        let on_anchors = circles.iter().flat_map(|&circle| {
            self.anchors.iter().flat_map(move |&anchor| intersect_circle_with_anchor(circle, anchor, self.index.size()))
        });
        self.rank_candidates(on_anchors.chain(iter_pairs(&circles).flat_map(|(a, b)| intersect_circles(a, b))))
    }

    fn rank_candidates(&self, candidates: impl Iterator<Item = Point>) -> Vec<Point> {
        let blocks_all = |&position: &Point| {
            self.liberties.iter().all(|&liberty| is_overlapping(position, liberty)) && self.index.can_fit(position)
        };
        let max_distance_squared = |position: Point| {
            self.liberties.iter().map(|liberty| liberty.distance_squared(position)).fold(0.0, f64::max)
        };
        let mut ranked: Vec<_> = candidates.filter(blocks_all).collect();
        ranked.sort_by(|a, b| max_distance_squared(*a).total_cmp(&max_distance_squared(*b)).then(a.total_cmp(b)));
        ranked.dedup();
        ranked
    }
}
