//! A uniform grid in which each bucket lists all stones in range of it, so that a neighbour query reads one bucket.

use super::simd_points::{LANES, SimdPoints, TOLERANCE, iterate_set_bits};
use crate::plane::Point;

/// The maximum distance at which one stone affects another's liberties. It is also the side of a bucket.
pub const MAX_NEIGHBOUR_DISTANCE: f32 = 2.0 + TOLERANCE;

/// The capacity of a bucket in SIMD blocks, which holds the densest packing of 3 x 3 buckets.
const BLOCKS: usize = 6;

#[derive(Clone, Debug)]
struct GridBucket {
    centres: SimdPoints<BLOCKS>,
    stone_indices: [u16; BLOCKS * LANES],
}

#[derive(Clone, Debug)]
pub struct NeighbourGrid {
    column_count: usize,
    buckets: Vec<GridBucket>,
}

impl NeighbourGrid {
    pub fn new(size: usize) -> Self {
        let column_count = size.div_ceil(2);
        Self {
            column_count,
            buckets: vec![
                GridBucket { centres: SimdPoints::EMPTY, stone_indices: [0; _] };
                column_count * column_count
            ],
        }
    }

    #[inline]
    fn find_bucket_coordinate(&self, coordinate: f64) -> usize {
        ((coordinate as f32 / MAX_NEIGHBOUR_DISTANCE) as u32 as usize).min(self.column_count - 1)
    }

    #[inline]
    fn update_nearby_buckets(&mut self, position: Point, mut update: impl FnMut(&mut GridBucket)) {
        let find_range = |coordinate: f64| {
            self.find_bucket_coordinate(coordinate - f64::from(MAX_NEIGHBOUR_DISTANCE))
                ..self.find_bucket_coordinate(coordinate + f64::from(MAX_NEIGHBOUR_DISTANCE)) + 1
        };
        let columns = find_range(position.x);
        let rows = find_range(position.y);
        for row in rows {
            for bucket in &mut self.buckets[row * self.column_count..][columns.clone()] {
                update(bucket);
            }
        }
    }

    #[inline]
    pub fn insert(&mut self, index: usize, centre: Point) {
        self.update_nearby_buckets(centre, |bucket| {
            if bucket.centres.push(centre) {
                bucket.stone_indices[bucket.centres.len() - 1] = index as u16;
            }
        });
    }

    pub fn remove(&mut self, centre: Point) {
        self.update_nearby_buckets(centre, |bucket| {
            if let Some(lane) = iterate_set_bits(bucket.centres.mask_within(0.5, centre)).next() {
                bucket.centres.remove(lane);
                bucket.stone_indices.swap(lane, bucket.centres.len());
            }
        });
    }

    /// Returns the indices of the stones within `distance` of `position`. `distance` must not exceed
    /// `MAX_NEIGHBOUR_DISTANCE`.
    #[inline]
    pub fn find_neighbours(&self, position: Point, distance: f32) -> impl Iterator<Item = usize> {
        let bucket = &self.buckets
            [self.find_bucket_coordinate(position.y) * self.column_count + self.find_bucket_coordinate(position.x)];
        iterate_set_bits(bucket.centres.mask_within(distance, position)).map(|lane| bucket.stone_indices[lane].into())
    }
}
