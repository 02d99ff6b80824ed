//! Packs a region with stones, using the best of several greedy sweeps.

use std::collections::BinaryHeap;

use crate::plane::{EPS, Neighbourhood, Point, SpatialIndex};

/// The direction of each sweep. The small off-axis components select the starting corner.
const SWEEP_DIRECTIONS: [(f64, f64); 12] = [
    (0.001, 1.0),
    (1.0, 0.001),
    (-0.001, -1.0),
    (-1.0, -0.001),
    (-0.001, 1.0),
    (1.0, -0.001),
    (0.001, -1.0),
    (-1.0, 0.001),
    (1.0, 1.0),
    (-1.0, 1.0),
    (1.0, -1.0),
    (-1.0, -1.0),
];

impl SpatialIndex {
    /// Returns centres that overlap no stone, none of `others` and not each other, in the region of the valid position
    /// `start`. The region is the area that a chain of touching stones can reach from `start`.
    pub fn pack_region(&self, start: Point, others: &[Point]) -> Vec<Point> {
        let region = self.pack_greedily(&[start], SWEEP_DIRECTIONS[0]);
        let combined_index = self.with_centres(others);
        let corners: Vec<_> =
            region.iter().flat_map(|&position| combined_index.find_corners_within(position, 1.0 + EPS)).collect();
        SWEEP_DIRECTIONS
            .iter()
            .map(|&direction| combined_index.pack_greedily(&corners, direction))
            .max_by_key(Vec::len)
            .unwrap_or_default()
    }

    /// Repeatedly places a stone at the first valid position along `(dx, dy)`, chosen from `seeds` and the positions
    /// that touch a stone placed earlier.
    fn pack_greedily(&self, seeds: &[Point], (dx, dy): (f64, f64)) -> Vec<Point> {
        let to_heap_entry = |position: Point| {
            (-((position.x * dx + position.y * dy) / EPS) as i64, position.x.to_bits(), position.y.to_bits())
        };
        let mut pending: BinaryHeap<_> = seeds.iter().copied().map(to_heap_entry).collect();
        let mut index = self.clone();
        let mut placed = Vec::new();
        while let Some((_, x, y)) = pending.pop() {
            let position = Point::new(f64::from_bits(x), f64::from_bits(y));
            if index.can_fit(position) {
                index.insert(position);
                placed.push(position);
                let neighbourhood = Neighbourhood::new(position, index.as_overlay());
                let corners: Vec<_> = neighbourhood
                    .iter_corners()
                    .filter(|&candidates| neighbourhood.compute_penetration(candidates) <= EPS)
                    .collect();
                let candidates = if corners.is_empty() { neighbourhood.find_key_liberties() } else { corners };
                pending.extend(candidates.into_iter().map(to_heap_entry));
            }
        }
        placed
    }
}
