//! The positions that touch one or two anchors, whether or not a stone fits there.

use arrayvec::ArrayVec;

use super::{Anchor, EPS, Edge, Point, compute_edge_gap};

pub type TangentPoints = ArrayVec<Point, 2>;

/// Returns the position touching `anchor` that is nearest to `target`. If `target` is the anchor's centre, returns the
/// position to its right.
#[inline]
pub fn find_tangent_point(anchor: Anchor, target: Point, size: usize) -> Point {
    match anchor {
        Anchor::Edge(edge) => {
            let (dx, dy) = edge.get_inward_normal();
            edge.project_point(target, size).translate(dx / 2.0, dy / 2.0)
        }
        Anchor::Centre(centre) => match centre.distance_squared(target).sqrt() {
            distance if distance < EPS * EPS => centre.translate(1.0, 0.0),
            distance => centre.translate((target.x - centre.x) / distance, (target.y - centre.y) / distance),
        },
    }
}

/// Returns the positions that touch both `a` and `b`. The coordinates are bit-identical if `a` and `b` are swapped.
#[inline(always)]
pub fn find_common_tangent_points(a: Anchor, b: Anchor, size: usize) -> TangentPoints {
    match (a, b) {
        (Anchor::Centre(a), Anchor::Centre(b)) => find_points_between_stones(a, b),
        (Anchor::Centre(centre), Anchor::Edge(edge)) | (Anchor::Edge(edge), Anchor::Centre(centre)) => {
            find_points_between_stone_and_edge(centre, edge, size)
        }
        (Anchor::Edge(first), Anchor::Edge(second)) => {
            let is_perpendicular = (first.get_inward_normal().0 == 0.0) != (second.get_inward_normal().0 == 0.0);
            is_perpendicular
                .then(|| find_tangent_point(a, find_tangent_point(b, Point::default(), size), size))
                .into_iter()
                .collect()
        }
    }
}

/// Iterates over every position that touches two of `anchors`.
pub(super) fn iter_corners(anchors: &[Anchor], size: usize) -> impl Iterator<Item = Point> {
    iter_pairs(anchors).flat_map(move |(a, b)| find_common_tangent_points(a, b, size))
}

pub(super) fn iter_pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    items.iter().enumerate().flat_map(|(index, &a)| items[..index].iter().map(move |&b| (a, b)))
}

/// Returns the two `points` that are farthest apart, or the same point twice if there is only one.
pub(super) fn find_farthest_pair(points: &[Point]) -> (Point, Point) {
    let first = points.first().copied().unwrap_or_default();
    let spans = iter_pairs(points).map(|(a, b)| (a.distance_squared(b), (a, b)));
    spans.fold((0.0, (first, first)), |best, span| if span.0 > best.0 { span } else { best }).1
}

/// Returns the positions that touch both stones. For a gap of one diameter it returns the midpoint, because the square
/// root would amplify the rounding error.
#[inline]
fn find_points_between_stones(a: Point, b: Point) -> TangentPoints {
    let distance_squared = a.distance_squared(b);
    let midpoint = a.midpoint(b);
    if !(EPS * EPS..=(2.0 + EPS) * (2.0 + EPS)).contains(&distance_squared) {
        TangentPoints::new()
    } else if distance_squared >= (2.0 - EPS) * (2.0 - EPS) {
        [midpoint].into_iter().collect()
    } else {
        let normal_scale = (1.0 / distance_squared - 0.25).sqrt();
        create_mirrored_pair(midpoint, (a.y - b.y) * normal_scale, (b.x - a.x) * normal_scale)
    }
}

#[inline]
fn find_points_between_stone_and_edge(centre: Point, edge: Edge, size: usize) -> TangentPoints {
    let gap = compute_edge_gap(centre, edge, size);
    if (gap - 1.0).abs() <= EPS {
        [find_tangent_point(Anchor::Edge(edge), centre, size)].into_iter().collect()
    } else {
        intersect_circle_with_edge(centre, 1.0, edge, size)
    }
}

/// Returns the positions touching `edge` that are at distance `radius` from `centre`.
#[inline]
pub(super) fn intersect_circle_with_edge(centre: Point, radius: f64, edge: Edge, size: usize) -> TangentPoints {
    let projection = find_tangent_point(Anchor::Edge(edge), centre, size);
    let half_chord_squared = radius * radius - centre.distance_squared(projection);
    if half_chord_squared >= 0.0 {
        let (dx, dy) = edge.get_inward_normal();
        let half_chord = half_chord_squared.sqrt();
        create_mirrored_pair(projection, dy * half_chord, dx * half_chord)
    } else {
        TangentPoints::new()
    }
}

/// Returns the positions touching `anchor` that are on `circle`, which is given by its centre and radius.
pub(super) fn intersect_circle_with_anchor(circle: (Point, f64), anchor: Anchor, size: usize) -> TangentPoints {
    match anchor {
        Anchor::Centre(stone) => intersect_circles((stone, 1.0), circle),
        Anchor::Edge(edge) => intersect_circle_with_edge(circle.0, circle.1, edge, size),
    }
}

/// Returns the point of the circle that is nearest to `target`, or the centre if that is `target`.
pub(super) fn project_onto_circle((centre, radius): (Point, f64), target: Point) -> Point {
    centre.lerp(target, radius / centre.distance(target).max(EPS))
}

/// Returns the intersections of two circles, each given by its centre and radius.
pub(super) fn intersect_circles((a, a_radius): (Point, f64), (b, b_radius): (Point, f64)) -> TangentPoints {
    let distance_squared = a.distance_squared(b);
    let along = 0.5 + (a_radius * a_radius - b_radius * b_radius) / (2.0 * distance_squared);
    let across_squared = a_radius * a_radius / distance_squared - along * along;
    if distance_squared > EPS * EPS && across_squared >= 0.0 {
        let across = across_squared.sqrt();
        create_mirrored_pair(a.lerp(b, along), (a.y - b.y) * across, (b.x - a.x) * across)
    } else {
        TangentPoints::new()
    }
}

#[inline]
fn create_mirrored_pair(midpoint: Point, dx: f64, dy: f64) -> TangentPoints {
    TangentPoints::from([midpoint.translate(dx, dy), midpoint.translate(-dx, -dy)])
}
