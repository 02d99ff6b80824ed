//! The two tile sizes of the Winograd convolution. A line of a tile's inputs and a line of the filter are treated as
//! polynomials, multiplied at a few points, and interpolated.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;

/// A tile has `TILE` x `TILE` outputs, which depend on `WINDOW` x `WINDOW` inputs.
pub trait Tiling<const TILE: usize, const WINDOW: usize> {
    /// For each point, the weights of the filter's three taps.
    const FILTER_TRANSFORM: [[f32; 3]; WINDOW];

    /// The largest magnitude that the two-dimensional input transform produces from inputs in a range of length 1
    /// that contains 0.
    const INPUT_GAIN: f32;

    /// The arithmetic wraps, so only the final result must fit in 16 bits.
    fn transform_input<S: Simd>(inputs: [i16x16<S>; WINDOW]) -> [i16x16<S>; WINDOW];

    fn transform_output<S: Simd>(products: [S::f32s; WINDOW]) -> [S::f32s; TILE];

    /// Returns the number of products that cover a board, for each pair of channels.
    fn count_products(size: usize) -> usize {
        (size.div_ceil(TILE) * WINDOW).pow(2)
    }
}

/// F(3, 3) at the points 0, 1, -1, 2 and infinity: nine outputs need 25 products instead of 81.
pub struct WinogradF3;

impl Tiling<3, 5> for WinogradF3 {
    const FILTER_TRANSFORM: [[f32; 3]; 5] = [
        [0.5, 0.0, 0.0],
        [-0.5, -0.5, -0.5],
        [-1.0 / 6.0, 1.0 / 6.0, -1.0 / 6.0],
        [1.0 / 6.0, 1.0 / 3.0, 2.0 / 3.0],
        [0.0, 0.0, 1.0],
    ];

    const INPUT_GAIN: f32 = 18.0;

    #[inline(always)]
    fn transform_input<S: Simd>([a, b, c, d, e]: [i16x16<S>; 5]) -> [i16x16<S>; 5] {
        let odd = d - b;
        let upper = d - c;
        [(a - c) * 2 + odd, upper - b * 2, (b - c) * 2 + upper, odd, e - c - odd * 2]
    }

    #[inline(always)]
    fn transform_output<S: Simd>([a, b, c, d, e]: [S::f32s; 5]) -> [S::f32s; 3] {
        [a + (b + c) + d, d.mul_add(2.0, b - c), d.mul_add(4.0, b + c) + e]
    }
}

/// F(4, 3) at the points 0, 1, -1, 2, -2 and infinity: sixteen outputs need 36 products instead of 144.
pub struct WinogradF4;

impl Tiling<4, 6> for WinogradF4 {
    const FILTER_TRANSFORM: [[f32; 3]; 6] = [
        [0.25, 0.0, 0.0],
        [-1.0 / 6.0, -1.0 / 6.0, -1.0 / 6.0],
        [-1.0 / 6.0, 1.0 / 6.0, -1.0 / 6.0],
        [1.0 / 24.0, 1.0 / 12.0, 1.0 / 6.0],
        [1.0 / 24.0, -1.0 / 12.0, 1.0 / 6.0],
        [0.0, 0.0, 1.0],
    ];

    const INPUT_GAIN: f32 = 68.0;

    #[inline(always)]
    fn transform_input<S: Simd>([a, b, c, d, e, f]: [i16x16<S>; 6]) -> [i16x16<S>; 6] {
        let even_at_one = e - c * 4;
        let odd_at_one = d - b * 4;
        let even_at_two = e - c;
        let odd_at_two = (d - b) * 2;
        [
            (a - c) * 4 + even_at_two,
            even_at_one + odd_at_one,
            even_at_one - odd_at_one,
            even_at_two + odd_at_two,
            even_at_two - odd_at_two,
            f - d - odd_at_two * 2,
        ]
    }

    #[inline(always)]
    fn transform_output<S: Simd>([a, b, c, d, e, f]: [S::f32s; 6]) -> [S::f32s; 4] {
        let even_at_one = b + c;
        let odd_at_one = b - c;
        let even_at_two = d + e;
        let odd_at_two = d - e;
        [
            a + even_at_one + even_at_two,
            odd_at_two.mul_add(2.0, odd_at_one),
            even_at_two.mul_add(4.0, even_at_one),
            odd_at_two.mul_add(8.0, odd_at_one) + f,
        ]
    }
}
