//! The exact search for a position that fits against a stone.

use arrayvec::ArrayVec;

use super::prefilter::Prefilter;
use crate::plane::gap::compute_overlap_depth;
use crate::plane::index::{MAX_NEIGHBOUR_COUNT, NEIGHBOUR_RADIUS};
use crate::plane::tangent_points::iter_corners;
use crate::plane::{
    Anchor, EPS, Edge, IndexOverlay, Point, compute_edge_gap, compute_gap, find_common_tangent_points, is_touching,
};

/// The penetration depth up to which a liberty is so far inside the tolerance that every search finds one.
pub(in crate::plane) const STRICT_TOLERANCE: f64 = EPS / 1000.0;

/// The penetration depth above which a position is so far outside the tolerance that no search accepts it.
const REJECTION_DEPTH: f64 = EPS * 100.0;

/// Unit vectors at 30-degree intervals. The four lattice directions come first, as the most likely liberties.
const DIRECTIONS: [(f64, f64); 12] = {
    let cos_30 = 0.866_025_403_784_438_6;
    [
        (1.0, 0.0),
        (-1.0, 0.0),
        (0.0, 1.0),
        (0.0, -1.0),
        (cos_30, 0.5),
        (-cos_30, -0.5),
        (-0.5, cos_30),
        (0.5, -cos_30),
        (0.5, cos_30),
        (-0.5, -cos_30),
        (-cos_30, 0.5),
        (cos_30, -0.5),
    ]
};

/// The result of a liberty search. `Free` and `Blocked` stay valid after most nearby changes, which allows incremental
/// updates.
#[derive(Clone, Copy, Debug)]
pub(in crate::plane) enum Witness {
    /// A liberty that does not depend on the tolerance. It stays valid until a stone covers it.
    Free(Point),
    /// The result depends on the tolerance, so any nearby change requires a new search.
    Borderline(Option<Point>),
    /// No position nearly fits. This stays true until a nearby stone is removed.
    Blocked,
}

impl Witness {
    #[inline]
    pub fn to_liberty(self) -> Option<Point> {
        match self {
            Witness::Free(liberty) => Some(liberty),
            Witness::Borderline(liberty) => liberty,
            Witness::Blocked => None,
        }
    }
}

/// A stone with all the stones and edges that can block a position touching it.
pub struct Neighbourhood {
    pub(in crate::plane) centre: Point,
    size: usize,
    stones: ArrayVec<Point, MAX_NEIGHBOUR_COUNT>,
    edges: ArrayVec<Edge, 4>,
}

impl Neighbourhood {
    /// Collects the neighbourhood of a stone at `centre`, which need not be in `overlay`.
    #[inline]
    pub fn new(centre: Point, overlay: IndexOverlay) -> Self {
        let size = overlay.index.size();
        let mut neighbourhood = Self { centre, size, stones: ArrayVec::new(), edges: ArrayVec::new() };
        overlay.collect_neighbours(centre, &mut neighbourhood.stones);
        neighbourhood.edges.extend(
            Edge::ALL.into_iter().filter(|&edge| compute_edge_gap(centre, edge, size) <= NEIGHBOUR_RADIUS - 1.0),
        );
        neighbourhood
    }

    fn iter_anchors(&self) -> impl Iterator<Item = Anchor> {
        let edges = self.edges.iter().copied().map(Anchor::Edge);
        edges.chain(self.stones.iter().copied().map(Anchor::Centre))
    }

    /// Returns the maximum penetration depth of a stone at `position`. The result is exact up to [`REJECTION_DEPTH`],
    /// and may be infinite above it.
    #[inline]
    pub(in crate::plane) fn compute_penetration(&self, position: Point) -> f64 {
        // Most positions are rejected, and a loop without branches or square roots detects that fastest.
        let is_rejected = self
            .stones
            .iter()
            .fold(false, |any_overlap, stone| any_overlap | stone.is_within(1.0 - 2.0 * REJECTION_DEPTH, position));
        if is_rejected { f64::INFINITY } else { self.compute_exact_penetration(position) }
    }

    pub(in crate::plane) fn compute_exact_penetration(&self, position: Point) -> f64 {
        let edge_depths = self.edges.iter().map(|&edge| -compute_edge_gap(position, edge, self.size));
        self.stones
            .iter()
            .map(|&stone| compute_overlap_depth(position, stone))
            .chain(edge_depths)
            .fold(compute_overlap_depth(position, self.centre), f64::max)
    }

    /// Iterates over `direction_count` (4 or 12) evenly spaced positions that touch the stone.
    #[inline]
    pub(in crate::plane) fn sample_circle(&self, direction_count: usize) -> impl Iterator<Item = Point> {
        DIRECTIONS[..direction_count].iter().map(|&(dx, dy)| self.centre.translate(dx, dy))
    }

    /// Iterates over the positions that touch the stone and one other anchor. They include every end of a free arc.
    #[inline]
    pub(in crate::plane) fn iter_corners(&self) -> impl Iterator<Item = Point> {
        self.iter_anchors()
            .flat_map(|anchor| find_common_tangent_points(Anchor::Centre(self.centre), anchor, self.size))
    }

    pub(in crate::plane) fn find_witness(&self) -> Witness {
        let mut is_borderline = false;
        let mut is_strict_liberty = |position: Point| {
            let penetration = self.compute_penetration(position);
            is_borderline |= penetration <= REJECTION_DEPTH;
            penetration <= STRICT_TOLERANCE && compute_gap(position, self.centre) <= STRICT_TOLERANCE
        };
        let prefilter = Prefilter::new(self.centre, &self.stones, self.size);
        let offsets = prefilter.filter_offsets(std::array::from_fn(|index| DIRECTIONS[index]));
        if let Some(liberty) =
            offsets.map(|(dx, dy)| self.centre.translate(dx, dy)).find(|&position| is_strict_liberty(position))
        {
            return Witness::Free(liberty);
        }
        let stones = prefilter.filter_neighbours().map(|index| Anchor::Centre(self.stones[index]));
        for anchor in self.edges.iter().copied().map(Anchor::Edge).chain(stones) {
            if let Some(&liberty) = find_common_tangent_points(Anchor::Centre(self.centre), anchor, self.size)
                .iter()
                .find(|&&position| is_strict_liberty(position))
            {
                return Witness::Free(liberty);
            }
        }
        if is_borderline { Witness::Borderline(self.find_borderline_liberty()) } else { Witness::Blocked }
    }

    /// Also tests the neighbours' corners, so that all stones around a borderline hole get the same result.
    #[cold]
    fn find_borderline_liberty(&self) -> Option<Point> {
        let anchors: Vec<_> = self.iter_anchors().chain([Anchor::Centre(self.centre)]).collect();
        iter_corners(&anchors, self.size)
            .find(|&position| is_touching(position, self.centre) && self.compute_penetration(position) <= EPS)
    }

    pub fn find_liberty(&self) -> Option<Point> {
        self.find_witness().to_liberty()
    }

    /// Returns representative liberties: the isolated ones, the ends of each arc, and enough intermediate ones that a
    /// stone which blocks them all also blocks the arcs.
    pub fn find_key_liberties(&self) -> Vec<Point> {
        self.collect_liberties(4)
    }

    /// Returns the same as [`Self::find_key_liberties`], but with at least one liberty per 30 degrees of arc.
    pub fn sample_liberties(&self) -> Vec<Point> {
        self.collect_liberties(12)
    }

    /// Iterates over the liberties that touch a second anchor: the ends of the arcs, and the isolated liberties.
    pub fn iter_corner_liberties(&self) -> impl Iterator<Item = Point> {
        self.iter_corners().filter(|&position| self.compute_penetration(position) <= EPS)
    }

    /// Iterates over the liberties that lie in `directions`, which must be unit vectors.
    pub fn iter_liberties_towards(&self, directions: &[(f64, f64)]) -> impl Iterator<Item = Point> {
        directions
            .iter()
            .map(|&(dx, dy)| self.centre.translate(dx, dy))
            .filter(|&position| self.compute_penetration(position) <= STRICT_TOLERANCE)
    }

    fn collect_liberties(&self, direction_count: usize) -> Vec<Point> {
        let mut liberties: Vec<_> =
            self.iter_liberties_towards(&DIRECTIONS[..direction_count]).chain(self.iter_corner_liberties()).collect();
        if liberties.is_empty() {
            liberties.extend(self.find_liberty());
        }
        liberties
    }
}
