//! Converts a convolution's weights and inputs to 16-bit integers, with scales at which no sum can overflow.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, i32x8};

use super::PANEL;

/// The bound on the sum of the magnitudes of one output's weights. With rounding it stays below 2^16, so that a dot
/// product with any 16-bit inputs fits in 32 bits.
const MAX_WEIGHT_SUM: f32 = 65_000.0;

/// Replaces one output's `weights` with integers, and returns the value of one integer step.
pub fn quantise_weights(weights: &mut [f32]) -> f32 {
    let sum: f32 = weights.iter().map(|weight| weight.abs()).sum();
    let max = weights.iter().fold(0.0_f32, |max, weight| max.max(weight.abs()));
    let step = (sum / MAX_WEIGHT_SUM).max(max / f32::from(i16::MAX)).max(f32::MIN_POSITIVE);
    for weight in weights {
        *weight = (*weight / step).round();
    }
    step
}

/// One panel of a cell's channels.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct InputPanel(pub [i16; PANEL]);

/// A convolution's input, padded with zeros.
#[derive(Default)]
pub struct QuantisedInput {
    size: usize,
    /// The padded length of a row or column. The board starts at index 1.
    pub stride: usize,
    /// The values by panel, row and column.
    pub panels: Vec<InputPanel>,
}

impl QuantisedInput {
    /// Stores `input`, scaled so that `gain` times its range fits in 16 bits. Returns the value of one integer step.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, input: &[f32], size: usize, stride: usize, gain: f32) -> f32 {
        let input = input.as_chunks::<PANEL>().0;
        let panel_count = input.len() / (size * size);
        if (size, stride) != (self.size, self.stride) {
            self.panels.clear();
            self.size = size;
            self.stride = stride;
        }
        self.panels.resize(panel_count * stride * stride, InputPanel::default());

        // Rounding can widen the range by one step.
        let step = (measure_range(simd, input) / (f32::from(i16::MAX) / gain - 1.0)).max(f32::MIN_POSITIVE);
        let scale = f32x8::splat(simd, 1.0 / step);
        for (row, cells) in input.chunks_exact(size * panel_count).enumerate() {
            for panel in 0..panel_count {
                let targets = &mut self.panels[(panel * stride + row + 1) * stride + 1..][..size];
                for (column, target) in targets.iter_mut().enumerate() {
                    let (low, high) = f32x16::load_array_ref(simd, &cells[column * panel_count + panel]).split();
                    let low: i32x8<S> = (low * scale).round_ties_even().to_int();
                    let high: i32x8<S> = (high * scale).round_ties_even().to_int();
                    low.saturating_narrow(high).store_array(&mut target.0);
                }
            }
        }
        step
    }
}

/// Returns the length of the smallest interval that contains 0 and all of `values`.
#[inline(always)]
fn measure_range<S: Simd>(simd: S, values: &[[f32; PANEL]]) -> f32 {
    let mut min = f32x16::splat(simd, 0.0);
    let mut max = min;
    for values in values {
        let values = f32x16::load_array_ref(simd, values);
        min = min.min(values);
        max = max.max(values);
    }
    max.reduce_max() - min.reduce_min()
}
