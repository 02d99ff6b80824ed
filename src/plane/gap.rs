//! Distances between stones and edges, and the single tolerance that all contact tests use.

use parry2d_f64::math::{Pose, Vector};
use parry2d_f64::query::details::{contact_ball_ball, contact_halfspace_support_map};
use parry2d_f64::shape::{Ball, HalfSpace};

use super::{Anchor, Edge, Point};

/// The contact tolerance, in stone diameters: a gap or an overlap of at most this size counts as touching.
pub const EPS: f64 = 1e-6;

pub(super) const STONE_SHAPE: Ball = Ball { radius: 0.5 };

/// Returns the translation of `to` relative to `from`.
#[inline]
pub(super) fn compute_relative_pose(from: Point, to: Point) -> Pose {
    Pose::from_translation(Vector::new(to.x - from.x, to.y - from.y))
}

/// Returns the half-space outside `edge`, relative to any point on `edge`.
#[inline]
pub(super) fn to_half_space(edge: Edge) -> HalfSpace {
    HalfSpace { normal: edge.get_inward_normal().into() }
}

/// Returns the gap between stones at `a` and `b` if it is below `margin`. Most pairs need no square root.
#[inline]
fn compute_gap_within(margin: f64, a: Point, b: Point) -> Option<f64> {
    contact_ball_ball(&compute_relative_pose(a, b), &STONE_SHAPE, &STONE_SHAPE, margin).map(|contact| contact.dist)
}

/// Returns the gap between stones centred at `a` and `b`, which is negative if they overlap.
#[inline]
pub fn compute_gap(a: Point, b: Point) -> f64 {
    compute_gap_within(f64::INFINITY, a, b).unwrap_or(f64::INFINITY)
}

/// Returns the penetration depth of stones centred at `a` and `b`, or 0 if they do not overlap.
#[inline]
pub(super) fn compute_overlap_depth(a: Point, b: Point) -> f64 {
    compute_gap_within(0.0, a, b).map_or(0.0, |gap| -gap)
}

/// Returns the gap between a stone at `centre` and `edge`, which is negative if the stone crosses the edge. A NaN
/// `centre` gives negative infinity.
#[inline]
pub fn compute_edge_gap(centre: Point, edge: Edge, size: usize) -> f64 {
    contact_halfspace_support_map(
        &compute_relative_pose(edge.project_point(centre, size), centre),
        &to_half_space(edge),
        &STONE_SHAPE,
        f64::INFINITY,
    )
    .map_or(f64::NEG_INFINITY, |contact| contact.dist)
}

pub(super) fn compute_anchor_gap(position: Point, anchor: Anchor, size: usize) -> f64 {
    match anchor {
        Anchor::Centre(centre) => compute_gap(position, centre),
        Anchor::Edge(edge) => compute_edge_gap(position, edge, size),
    }
}

/// Returns whether stones centred at `a` and `b` overlap by more than [`EPS`]. Touching stones do not overlap.
#[inline]
pub fn is_overlapping(a: Point, b: Point) -> bool {
    compute_overlap_depth(a, b) > EPS
}

/// Returns whether the gap between stones centred at `a` and `b` is at most [`EPS`].
#[inline]
pub fn is_touching(a: Point, b: Point) -> bool {
    compute_gap_within(2.0 * EPS, a, b).is_some_and(|gap| gap <= EPS)
}

/// Returns whether a stone at `centre` is entirely inside the board, within [`EPS`].
#[inline]
pub fn is_on_board(centre: Point, size: usize) -> bool {
    Edge::ALL.into_iter().all(|edge| compute_edge_gap(centre, edge, size) >= -EPS)
}
