//! A short list of single-precision points, laid out so that eight distances are computed at once.

use wide::f32x8;

use crate::plane::Point;

pub const LANES: usize = 8;

/// The search's distance tolerance, which covers single-precision rounding on the largest board.
pub const TOLERANCE: f32 = 1e-4;

/// The coordinate of unused lanes, which is out of range of every query.
const UNUSED_COORDINATE: f32 = 1e9;

#[derive(Clone, Debug)]
pub struct SimdPoints<const BLOCKS: usize> {
    pub x: [f32x8; BLOCKS],
    pub y: [f32x8; BLOCKS],
    len: usize,
}

/// Returns the indices of the set bits, in ascending order.
#[inline]
pub fn iterate_set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

impl<const BLOCKS: usize> SimdPoints<BLOCKS> {
    pub const EMPTY: Self =
        Self { x: [f32x8::splat(UNUSED_COORDINATE); BLOCKS], y: [f32x8::splat(UNUSED_COORDINATE); BLOCKS], len: 0 };

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len == BLOCKS * LANES
    }

    /// Returns the number of blocks in use.
    #[inline]
    pub fn block_count(&self) -> usize {
        if BLOCKS == 1 { 1 } else { self.len.div_ceil(LANES).min(BLOCKS) }
    }

    /// Returns a mask with one set bit for each point.
    #[inline]
    pub fn full_mask(&self) -> u64 {
        (1 << self.len) - 1
    }

    #[inline]
    pub fn get(&self, index: usize) -> Point {
        let lane = |blocks: &[f32x8; BLOCKS]| f64::from(blocks[index / LANES].as_array()[index % LANES]);
        Point::new(lane(&self.x), lane(&self.y))
    }

    #[inline]
    fn set(&mut self, index: usize, position: Point) {
        self.x[index / LANES].as_mut_array()[index % LANES] = position.x as f32;
        self.y[index / LANES].as_mut_array()[index % LANES] = position.y as f32;
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Point> + Clone {
        (0..self.len).map(|index| self.get(index))
    }

    /// Appends `position` unless the list is full, and returns whether it was appended.
    #[inline]
    pub fn push(&mut self, position: Point) -> bool {
        let has_capacity = !self.is_full();
        if has_capacity {
            self.set(self.len, position);
            self.len += 1;
        }
        has_capacity
    }

    /// Removes the point at `index`, and moves the last point into its lane.
    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.len -= 1;
        self.set(index, self.get(self.len));
        self.set(self.len, Point::new(f64::from(UNUSED_COORDINATE), f64::from(UNUSED_COORDINATE)));
    }

    /// Removes the points that a stone at `stone` overlaps, and returns their number.
    #[inline]
    pub fn remove_blocked_by(&mut self, stone: Point) -> usize {
        let previous_len = self.len;
        let mut blocked_mask = self.mask_blocked_by(stone);
        while let Some(highest) = blocked_mask.checked_ilog2() {
            self.remove(highest as usize);
            blocked_mask ^= 1 << highest;
        }
        previous_len - self.len
    }

    /// Returns the mask of the points that are closer to `centre` than `distance`.
    #[inline]
    pub fn mask_within(&self, distance: f32, centre: Point) -> u64 {
        let x = f32x8::splat(centre.x as f32);
        let y = f32x8::splat(centre.y as f32);
        let limit = f32x8::splat(distance * distance);
        let mut bits = 0;
        for block in 0..self.block_count() {
            let (dx, dy) = (self.x[block] - x, self.y[block] - y);
            bits |= u64::from((dx * dx + dy * dy).simd_lt(limit).to_bitmask()) << (block * LANES);
        }
        bits
    }

    /// Returns the mask of the points that a stone at `stone` overlaps.
    #[inline]
    pub fn mask_blocked_by(&self, stone: Point) -> u64 {
        self.mask_within(1.0 - TOLERANCE, stone)
    }
}
