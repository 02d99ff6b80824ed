//! Finite samples of the positions where a stone fits: exhaustive on a grid, evenly spaced on the plane.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use crate::plane::{EPS, Neighbourhood, Point, SpatialIndex};
use crate::rules::{Board, Colour, Stone};

/// The distance below which two samples are treated as the same.
pub const MIN_DISTINCT_DISTANCE: f64 = 1e-4;

/// Unit vectors, ordered so that the first 12, 24 and 48 are each evenly spaced.
static DIRECTIONS: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| {
    let steps = [(0, 4), (2, 4), (1, 2)].into_iter().flat_map(|(first, stride)| (first..48).step_by(stride));
    steps.map(|step| (TAU * f64::from(step) / 48.0).sin_cos()).map(|(sin, cos)| (cos, sin)).collect()
});

pub fn get_directions(direction_count: usize) -> &'static [(f64, f64)] {
    &DIRECTIONS[..direction_count.min(DIRECTIONS.len())]
}

pub fn is_overlapping(a: Point, b: Point) -> bool {
    a.is_within(1.0 - EPS, b)
}

/// Returns whether stones at `a` and `b` touch, assuming that they do not overlap.
pub fn is_touching(a: Point, b: Point) -> bool {
    a.is_within(1.0 + EPS, b)
}

/// A faster approximation of `SpatialIndex::can_fit`, for a sample that the rules will check again.
pub fn is_free(index: &SpatialIndex, position: Point) -> bool {
    let inside = 0.5 - EPS..=index.size() as f64 - 0.5 + EPS;
    inside.contains(&position.x)
        && inside.contains(&position.y)
        && index.iter_within(position, 1.0 - EPS).next().is_none()
}

pub fn push_if_distinct(samples: &mut Vec<Point>, position: Point, min_distance: f64) {
    if !samples.iter().any(|existing| existing.is_within(min_distance, position)) {
        samples.push(position);
    }
}

/// Returns the liberties of stones at `centres`, which need not be on the board. On the plane these are the ends of the
/// arcs and a sample in each of `direction_count` directions.
pub fn sample_liberties(board: &Board, centres: &[Point], direction_count: usize) -> Vec<Point> {
    let mut sampled = Vec::new();
    for &centre in centres {
        match board.as_lineless() {
            Some(plane) => {
                let neighbourhood = Neighbourhood::new(centre, plane.get_index().as_overlay());
                let samples = neighbourhood
                    .iter_corner_liberties()
                    .chain(neighbourhood.iter_liberties_towards(get_directions(direction_count)));
                for position in samples {
                    push_if_distinct(&mut sampled, position, MIN_DISTINCT_DISTANCE);
                }
            }
            None => {
                let neighbours =
                    [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].map(|(dx, dy)| centre.translate(dx, dy));
                let empty = neighbours.into_iter().filter(|&position| board.check_placement(position).is_ok());
                for position in empty {
                    push_if_distinct(&mut sampled, position, MIN_DISTINCT_DISTANCE);
                }
            }
        }
    }
    sampled
}

/// Returns the approximate number of stones needed to block `liberties`, capped at `limit`.
pub fn count_stones_to_block(liberties: &[Point], limit: usize) -> usize {
    // One stone blocks at most a third of a circle.
    if liberties.len() > 12 * limit {
        return limit;
    }
    let mut remaining = liberties.to_vec();
    let mut stone_count = 0;
    while stone_count < limit
        && let Some(&first) = remaining.first()
    {
        let outermost = remaining.iter().copied().max_by(|a, b| first.compare_distances(a, b)).unwrap_or(first);
        let count_blocked =
            |position: &Point| remaining.iter().filter(|&&other| is_overlapping(*position, other)).count();
        let stone =
            liberties.iter().copied().filter(|&position| is_overlapping(position, outermost)).max_by_key(count_blocked);
        remaining.retain(|&other| !is_overlapping(stone.unwrap_or(outermost), other));
        stone_count += 1;
    }
    stone_count
}

/// A chain with a sample of its liberties.
pub struct SampledChain {
    pub colour: Colour,
    pub stones: Vec<Point>,
    pub liberties: Vec<Point>,
}

impl SampledChain {
    pub fn from_stone(board: &Board, stone: Stone, direction_count: usize) -> Self {
        let stones = board.find_group(stone.at);
        Self { colour: stone.colour, liberties: sample_liberties(board, &stones, direction_count), stones }
    }

    pub fn count_stones_to_capture(&self, limit: usize) -> usize {
        count_stones_to_block(&self.liberties, limit)
    }

    pub fn is_near(&self, other: &[Point], distance: f64) -> bool {
        self.stones.iter().any(|own| other.iter().any(|&position| own.is_within(distance, position)))
    }
}

/// Returns the chains of `colour` that have a stone within `distance` of one of `points`.
pub fn find_chains_near(
    board: &Board,
    points: &[Point],
    distance: f64,
    colour: Colour,
    direction_count: usize,
) -> Vec<SampledChain> {
    let mut chains: Vec<SampledChain> = Vec::new();
    for &position in points {
        for stone in find_stones_near(board, position, distance).into_iter().filter(|stone| stone.colour == colour) {
            if !chains.iter().any(|chain| chain.stones.contains(&stone.at)) {
                chains.push(SampledChain::from_stone(board, stone, direction_count));
            }
        }
    }
    chains
}

fn find_stones_near(board: &Board, position: Point, distance: f64) -> Vec<Stone> {
    if let Some(plane) = board.as_lineless() {
        return plane.iter_stones_within(position, distance).collect();
    }
    let steps = -(distance as i32)..=distance as i32;
    let nearby = steps.clone().flat_map(|dy| steps.clone().map(move |dx| position.translate(dx.into(), dy.into())));
    nearby.filter(|other| other.is_within(distance, position)).filter_map(|other| board.get_stone_at(other)).collect()
}

/// Iterates over the valid positions between `low` and `high` on a square lattice of approximately `spacing`, whose
/// outer rows touch the edges.
pub fn sample_lattice(index: &SpatialIndex, spacing: f64, (low, high): (Point, Point)) -> impl Iterator<Item = Point> {
    let span = index.size() as f64 - 1.0;
    let steps = (span / spacing).ceil().max(1.0);
    let iter_coordinates = move |from: f64, to: f64| {
        (0..=steps as usize)
            .map(move |step| 0.5 + span * step as f64 / steps)
            .filter(move |position| (from..=to).contains(position))
    };
    iter_coordinates(low.y, high.y)
        .flat_map(move |y| iter_coordinates(low.x, high.x).map(move |x| Point::new(x, y)))
        .filter(|&position| index.can_fit(position))
}

/// Returns the minimum and maximum corners of the bounding box of `points`, expanded by `margin`.
pub fn compute_bounds(points: impl IntoIterator<Item = Point>, margin: f64) -> (Point, Point) {
    let empty_bounds = (Point::new(f64::MAX, f64::MAX), Point::new(f64::MIN, f64::MIN));
    let (low, high) = points.into_iter().fold(empty_bounds, |(low, high), position| {
        (
            Point::new(low.x.min(position.x), low.y.min(position.y)),
            Point::new(high.x.max(position.x), high.y.max(position.y)),
        )
    });
    (low.translate(-margin, -margin), high.translate(margin, margin))
}
