//! A fully connected layer in single precision.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::weights_file::LayerWeights;
use super::{Aligned, PANEL, SimdLevel};

/// The number of input rows that share each load of the weights.
const ROW_BATCH: usize = 4;

pub struct Linear {
    level: SimdLevel,
    input_count: usize,
    output_count: usize,
    /// The weights by output panel and input. The last panel is padded with zeros.
    weights: Vec<Aligned<[f32; PANEL]>>,
    biases: Vec<Aligned<[f32; PANEL]>>,
}

impl Linear {
    pub(super) fn new(layer: &LayerWeights, level: SimdLevel) -> Self {
        let output_count = layer.biases.len();
        let input_count = layer.weights.len() / output_count;
        let mut biases = vec![Aligned([0.0; PANEL]); output_count.div_ceil(PANEL)];
        let mut weights = vec![Aligned([0.0; PANEL]); biases.len() * input_count];
        for (output, row) in layer.weights.chunks(input_count).enumerate() {
            biases[output / PANEL].0[output % PANEL] = layer.biases[output];
            for (input, &weight) in row.iter().enumerate() {
                weights[output / PANEL * input_count + input].0[output % PANEL] = weight;
            }
        }
        Self { level, input_count, output_count, weights, biases }
    }

    /// Returns the output count and the input count.
    pub fn shape(&self) -> (usize, usize) {
        (self.output_count, self.input_count)
    }

    /// Maps consecutive rows of inputs to consecutive rows of outputs.
    pub fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        let mut outputs = vec![0.0; inputs.len() / self.input_count * self.output_count];
        dispatch!(self.level.0, simd => self.multiply(simd, inputs, &mut outputs));
        outputs
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, inputs: &[f32], outputs: &mut [f32]) {
        let output_batches = outputs.chunks_mut(ROW_BATCH * self.output_count);
        for (inputs, outputs) in inputs.chunks(ROW_BATCH * self.input_count).zip(output_batches) {
            // A short batch repeats its first row, and discards the extra results.
            let mut rows = [&inputs[..self.input_count]; ROW_BATCH];
            for (row, values) in rows.iter_mut().zip(inputs.chunks_exact(self.input_count)) {
                *row = values;
            }
            for (panel, weights) in self.weights.chunks_exact(self.input_count).enumerate() {
                let mut sums = [f32x16::load_array_ref(simd, &self.biases[panel].0); ROW_BATCH];
                for (input, weights) in weights.iter().enumerate() {
                    let weights = f32x16::load_array_ref(simd, &weights.0);
                    for row in 0..ROW_BATCH {
                        sums[row] = weights.mul_add(f32x16::splat(simd, rows[row][input]), sums[row]);
                    }
                }
                let length = PANEL.min(self.output_count - panel * PANEL);
                for (sum, row) in sums.into_iter().zip(outputs.chunks_exact_mut(self.output_count)) {
                    row[panel * PANEL..][..length].copy_from_slice(&sum.to_array()[..length]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apply_handles_partial_panels_and_partial_batches() {
        let weights = (0..18_u8).flat_map(|output| [f32::from(output), 1.0, 0.0]).collect();
        let layer = LayerWeights { weights, biases: vec![0.5; 18] };
        let inputs: Vec<_> = (0..5_u8).flat_map(|row| [2.0, f32::from(row), 7.0]).collect();
        let expected: Vec<_> =
            (0..5_u8).flat_map(|row| (0..18).map(move |output| f32::from(2 * output + row) + 0.5)).collect();
        for (name, level) in SimdLevel::list_supported() {
            assert_eq!(Linear::new(&layer, level).apply(&inputs), expected, "{name}");
        }
    }
}
