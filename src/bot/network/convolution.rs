//! A 3 x 3 convolution that uses whichever Winograd tiling covers the board with fewer products.

use std::sync::OnceLock;

use super::SimdLevel;
use super::tiling::{Tiling, WinogradF3, WinogradF4};
use super::weights_file::LayerWeights;
use super::winograd::{Scratch, Winograd};

pub struct Convolution {
    level: SimdLevel,
    /// The weights by output, row, column and input. They are transformed when a tiling is first used.
    layer: LayerWeights,
    small_tiles: OnceLock<Winograd<WinogradF3, 3, 5>>,
    large_tiles: OnceLock<Winograd<WinogradF4, 4, 6>>,
}

impl Convolution {
    pub fn new(layer: LayerWeights, level: SimdLevel) -> Self {
        Self { level, layer, small_tiles: OnceLock::new(), large_tiles: OnceLock::new() }
    }

    /// Adds the convolution of `input` to `output`, and applies the ReLU. Both are indexed by row, column and channel.
    pub fn accumulate(&self, size: usize, input: &[f32], output: &mut [f32], scratch: &mut Scratch) {
        if WinogradF4::count_products(size) < WinogradF3::count_products(size) {
            let winograd = self.large_tiles.get_or_init(|| Winograd::new(&self.layer));
            winograd.accumulate(self.level, size, input, output, scratch);
        } else {
            let winograd = self.small_tiles.get_or_init(|| Winograd::new(&self.layer));
            winograd.accumulate(self.level, size, input, output, scratch);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INPUT_COUNT: usize = 16;

    fn convolve_directly(layer: &LayerWeights, size: usize, input: &[f32], residual: &[f32]) -> Vec<f32> {
        let mut output = residual.to_vec();
        for (cell, values) in output.chunks_mut(layer.biases.len()).enumerate() {
            for (channel, filter) in layer.weights.chunks(9 * INPUT_COUNT).enumerate() {
                for (tap, weights) in filter.chunks(INPUT_COUNT).enumerate() {
                    let row = (cell / size + tap / 3).wrapping_sub(1);
                    let column = (cell % size + tap % 3).wrapping_sub(1);
                    if row < size && column < size {
                        let inputs = &input[(row * size + column) * INPUT_COUNT..];
                        values[channel] += weights.iter().zip(inputs).map(|(a, b)| a * b).sum::<f32>();
                    }
                }
                values[channel] = (values[channel] + layer.biases[channel]).max(0.0);
            }
        }
        output
    }

    /// Asserts that every SIMD level is within `tolerance` of the definition.
    fn assert_accurate(layer: &LayerWeights, size: usize, input: &[f32], residual: &[f32], tolerance: f32) {
        let expected = convolve_directly(layer, size, input, residual);
        for (name, level) in SimdLevel::list_supported() {
            let copy = LayerWeights { weights: layer.weights.clone(), biases: layer.biases.clone() };
            let mut actual = residual.to_vec();
            Convolution::new(copy, level).accumulate(size, input, &mut actual, &mut Scratch::default());
            let error = actual.iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            assert!(error < tolerance, "{name} on size {size}: error {error}");
        }
    }

    /// These sizes cover both tilings, every amount of overhang, and short batches of tiles.
    #[test]
    fn convolution_matches_definition_on_every_small_size() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut draw_values = |count: usize| (0..count).map(|_| rng.f32() - 0.5).collect::<Vec<_>>();
        for size in 1..=19 {
            let output_count = 16 + size % 2 * 16;
            let layer = LayerWeights {
                weights: draw_values(output_count * 9 * INPUT_COUNT),
                biases: draw_values(output_count),
            };
            let input = draw_values(size * size * INPUT_COUNT);
            // The outputs have a standard deviation of 1.
            assert_accurate(&layer, size, &input, &draw_values(size * size * output_count), 0.015);
        }
    }

    /// Inputs at both ends of their range, equal in all channels, produce the largest intermediate values.
    #[test]
    fn convolution_does_not_overflow_on_extreme_inputs() {
        let mut rng = fastrand::Rng::with_seed(2);
        let layer = LayerWeights { weights: vec![1.0 / 144.0; 16 * 9 * INPUT_COUNT], biases: vec![1e3; 16] };
        for (size, low, high) in [(9, 0.0, 100.0), (16, 0.0, 100.0), (16, -100.0, 30.0), (16, 0.0, 0.0)] {
            // Blocks of 2 x 2 cells match the signs of the transform's row with the largest gain.
            let is_high = |cell: usize| (cell / size / 2 + cell % size / 2).is_multiple_of(2);
            for noise in [0.0, 0.3] {
                let cells = (0..size * size).map(|cell| if is_high(cell) ^ (rng.f32() < noise) { high } else { low });
                let input: Vec<_> = cells.flat_map(|value| [value; INPUT_COUNT]).collect();
                // Rounding errors add up over equal channels to about 1, but an overflow causes an error of hundreds.
                assert_accurate(&layer, size, &input, &vec![0.0; input.len()], 5.0);
            }
        }
    }
}
