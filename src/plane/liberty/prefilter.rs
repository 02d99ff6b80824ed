//! An approximate SIMD test of four positions at a time, which rejects clearly blocked ones before the exact search.
//!
//! It only rejects positions that the exact search would also reject, so no rule depends on its `f32` arithmetic.

use wide::f32x4;

use crate::plane::Point;
use crate::plane::index::MAX_NEIGHBOUR_COUNT;

/// Ten times the maximum position error, which occurs when the gap between two stones is exactly one diameter.
const ERROR_MARGIN: f32 = 0.01;
const LANE_COUNT: usize = 4;

/// A stone's neighbours and the bounds on valid centres, relative to that stone.
pub struct Prefilter {
    xs: [f32; MAX_NEIGHBOUR_COUNT],
    ys: [f32; MAX_NEIGHBOUR_COUNT],
    neighbour_count: usize,
    min_offset: (f32, f32),
    max_offset: (f32, f32),
}

impl Prefilter {
    #[inline]
    pub fn new(centre: Point, neighbours: &[Point], size: usize) -> Self {
        let to_offset = |position: Point| ((position.x - centre.x) as f32, (position.y - centre.y) as f32);
        let mut xs = [0.0; _];
        let mut ys = [0.0; _];
        for ((x, y), &neighbour) in xs.iter_mut().zip(&mut ys).zip(neighbours) {
            (*x, *y) = to_offset(neighbour);
        }
        let (low, high) = (0.5 - f64::from(ERROR_MARGIN), size as f64 - 0.5 + f64::from(ERROR_MARGIN));
        let min_offset = to_offset(Point::new(low, low));
        let max_offset = to_offset(Point::new(high, high));
        Self { xs, ys, neighbour_count: neighbours.len(), min_offset, max_offset }
    }

    /// Iterates over those `offsets` from the stone at which another stone may fit.
    #[inline]
    pub fn filter_offsets(&self, offsets: [(f64, f64); LANE_COUNT]) -> impl Iterator<Item = (f64, f64)> {
        let (x, y) = (offsets.map(|(x, _)| x as f32), offsets.map(|(_, y)| y as f32));
        let [blocked] = self.compute_blocked_masks([(x.into(), y.into())]);
        iter_set_bits(!blocked.to_bitmask(), LANE_COUNT).map(move |index| offsets[index])
    }

    /// Iterates over the indices of the neighbours for which a stone may fit touching both it and the central stone.
    #[inline]
    pub fn filter_neighbours(&self) -> impl Iterator<Item = usize> {
        let lanes = self.xs.as_chunks::<LANE_COUNT>().0.iter().zip(self.ys.as_chunks::<LANE_COUNT>().0);
        let mut blocked_mask = 0;
        for (chunk, (&x, &y)) in lanes.take(self.neighbour_count.div_ceil(LANE_COUNT)).enumerate() {
            let (x, y) = (f32x4::from(x), f32x4::from(y));
            let normal_scale = (1.0 / (x * x + y * y) - 0.25).fast_max(f32x4::ZERO).sqrt();
            let corner = |normal_scale: f32x4| (0.5 * x - y * normal_scale, 0.5 * y + x * normal_scale);
            let [left, right] = self.compute_blocked_masks([corner(normal_scale), corner(-normal_scale)]);
            blocked_mask |= (left & right).to_bitmask() << (chunk * LANE_COUNT);
        }
        iter_set_bits(!blocked_mask, self.neighbour_count)
    }

    #[inline(always)]
    fn compute_blocked_masks<const N: usize>(&self, offsets: [(f32x4, f32x4); N]) -> [f32x4; N] {
        let mut nearest = [f32x4::ONE; N];
        for (&stone_x, &stone_y) in self.xs.iter().zip(&self.ys).take(self.neighbour_count) {
            for (nearest, (x, y)) in nearest.iter_mut().zip(offsets) {
                let (dx, dy) = (x - stone_x, y - stone_y);
                *nearest = nearest.fast_min(dx * dx + dy * dy);
            }
        }
        std::array::from_fn(|index| {
            let (x, y) = offsets[index];
            let (left, bottom) = self.min_offset;
            let (right, top) = self.max_offset;
            let is_outside = x.simd_lt(left) | x.simd_gt(right) | y.simd_lt(bottom) | y.simd_gt(top);
            is_outside | nearest[index].simd_lt((1.0 - ERROR_MARGIN) * (1.0 - ERROR_MARGIN))
        })
    }
}

/// Iterates over the indices of the set bits among the lowest `bit_count` bits.
#[inline]
fn iter_set_bits(bits: u32, bit_count: usize) -> impl Iterator<Item = usize> {
    let mut remaining_bits = bits & ((1 << bit_count) - 1);
    std::iter::from_fn(move || {
        let index = (remaining_bits != 0).then(|| remaining_bits.trailing_zeros() as usize)?;
        remaining_bits &= remaining_bits - 1;
        Some(index)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plane::{Anchor, EPS, Neighbourhood, SpatialIndex, find_common_tangent_points};

    /// Returns an index of stones that touch earlier ones, or whose gap to an earlier one is almost exactly one
    /// diameter.
    fn create_dense_index(size: usize, rng: &mut fastrand::Rng) -> SpatialIndex {
        let mut index = SpatialIndex::new(size);
        let mut last = Point::new(0.5 + rng.f64(), 0.5 + rng.f64());
        for _ in 0..60 {
            if index.can_fit(last) {
                index.insert(last);
            }
            let stones: Vec<_> = index.iter().map(|(_, centre)| centre).collect();
            let from = stones[rng.usize(..stones.len())];
            let (sin, cos) = (7.0 * rng.f64()).sin_cos();
            let distance = 2.0 + (rng.f64() - 0.5) * 0.1_f64.powi(rng.i32(2..8));
            let tangent_point = rng.choice(Neighbourhood::new(from, index.as_overlay()).find_key_liberties());
            last = tangent_point.filter(|_| rng.bool()).unwrap_or(from.translate(distance * cos, distance * sin));
        }
        index
    }

    #[test]
    fn prefilter_rejects_most_neighbours_but_no_near_fit() {
        let mut rng = fastrand::Rng::with_seed(1);
        let size = 6;
        let mut rejected_count = 0;
        let mut retained_count = 0;
        for index in std::iter::repeat_with(|| create_dense_index(size, &mut rng)).take(200) {
            for (_, centre) in index.iter() {
                let neighbourhood = Neighbourhood::new(centre, index.as_overlay());
                let neighbours: Vec<_> = index
                    .iter_neighbours(centre)
                    .map(|id| index.get_centre(id))
                    .filter(|&other| other != centre)
                    .collect();
                let retained: Vec<_> = Prefilter::new(centre, &neighbours, size).filter_neighbours().collect();
                for (_, &other) in neighbours.iter().enumerate().filter(|(index, _)| !retained.contains(index)) {
                    let corners = find_common_tangent_points(Anchor::Centre(centre), Anchor::Centre(other), size);
                    assert!(
                        corners
                            .iter()
                            .all(|&position| neighbourhood.compute_exact_penetration(position) > 5000.0 * EPS),
                        "{centre} and {other}"
                    );
                }
                rejected_count += neighbours.len() - retained.len();
                retained_count += retained.len();
            }
        }
        assert!(
            rejected_count > retained_count && retained_count > 0,
            "{rejected_count} dropped, {retained_count} kept"
        );
    }
}
