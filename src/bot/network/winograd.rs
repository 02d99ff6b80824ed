//! A 3 x 3 convolution by Winograd's method, with one tile size and 16-bit integer products.
//!
//! The input transform has small integer coefficients, so it is exact on quantised inputs and does not amplify their
//! rounding error. The output transform is in single precision.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i16x16, i16x32, i32x8, i32x16};

use super::quantisation::{InputPanel, QuantisedInput, quantise_weights};
use super::tiling::Tiling;
use super::weights_file::LayerWeights;
use super::{Aligned, PANEL, SimdLevel};

/// The maximum number of tiles that are multiplied together. Their accumulators fill the AVX2 registers.
const MAX_BATCH: usize = 5;

/// The number of evaluation points of the larger tiling.
const MAX_POINT_COUNT: usize = 36;

/// The processor multiplies and adds two adjacent input channels in one instruction.
const PAIR_COUNT: usize = PANEL / 2;

/// One panel of values for a batch of tiles, by point and tile.
type BatchPanel<T> = Aligned<[[T; MAX_BATCH]; MAX_POINT_COUNT]>;

/// Transformed inputs, in which each `i32` packs the 16-bit values of a pair of channels.
type Factors = BatchPanel<[i32; PAIR_COUNT]>;
type Products = BatchPanel<[f32; PANEL]>;

/// The weights from one input panel to one output panel, by input pair, output, and input within the pair.
type WeightBlock = Aligned<[[i16; 2 * PANEL]; PAIR_COUNT]>;

/// Memory that convolutions reuse.
#[derive(Default)]
pub struct Scratch {
    input: QuantisedInput,
    factors: Vec<Factors>,
    products: Vec<Products>,
}

pub struct Winograd<T, const TILE: usize, const WINDOW: usize> {
    input_panel_count: usize,
    /// The transformed weights by point, output panel and input panel.
    weights: Vec<WeightBlock>,
    /// The value of one integer step of the weights, by point and output panel.
    weight_steps: Vec<Aligned<[f32; PANEL]>>,
    biases: Vec<[f32; PANEL]>,
    tiling: PhantomData<T>,
}

impl<T: Tiling<TILE, WINDOW>, const TILE: usize, const WINDOW: usize> Winograd<T, TILE, WINDOW> {
    const POINT_COUNT: usize = WINDOW * WINDOW;

    pub fn new(layer: &LayerWeights) -> Self {
        let biases = layer.biases.as_chunks().0.to_vec();
        let input_count = layer.weights.len() / layer.biases.len() / 9;
        let input_panel_count = input_count / PANEL;
        let mut weight_steps = vec![Aligned([0.0; PANEL]); Self::POINT_COUNT * biases.len()];
        let mut weights = vec![Aligned([[0; 2 * PANEL]; PAIR_COUNT]); weight_steps.len() * input_panel_count];
        let mut transformed = vec![0.0; input_count];
        for point in 0..Self::POINT_COUNT {
            for (output, filter) in layer.weights.chunks(9 * input_count).enumerate() {
                Self::transform_filter(filter, point, &mut transformed);
                let panel = point * biases.len() + output / PANEL;
                weight_steps[panel].0[output % PANEL] = quantise_weights(&mut transformed);
                for (input, &weight) in transformed.iter().enumerate() {
                    let block = &mut weights[panel * input_panel_count + input / PANEL].0;
                    block[input % PANEL / 2][output % PANEL * 2 + input % 2] = weight as i16;
                }
            }
        }
        Self { input_panel_count, weights, weight_steps, biases, tiling: PhantomData }
    }

    fn transform_filter(filter: &[f32], point: usize, transformed: &mut [f32]) {
        transformed.fill(0.0);
        for (tap, weights) in filter.chunks(transformed.len()).enumerate() {
            let factor = T::FILTER_TRANSFORM[point / WINDOW][tap / 3] * T::FILTER_TRANSFORM[point % WINDOW][tap % 3];
            for (sum, weight) in transformed.iter_mut().zip(weights) {
                *sum += factor * weight;
            }
        }
    }

    pub fn accumulate(&self, level: SimdLevel, size: usize, input: &[f32], output: &mut [f32], scratch: &mut Scratch) {
        let Scratch { input: quantised, factors, products } = scratch;
        factors.resize(self.input_panel_count, Aligned([[[0; _]; _]; _]));
        products.resize(self.biases.len(), Aligned([[[0.0; _]; _]; _]));
        let side = size.div_ceil(TILE);
        let step = dispatch!(level.0, simd => quantised.fill(simd, input, size, side * TILE + 2, T::INPUT_GAIN));
        let find_origin = |tile: usize| (tile % side * TILE, tile / side * TILE);
        // The square of an even number is a multiple of 4, so that no batch is short.
        let batch_length = if side.is_multiple_of(2) { 4 } else { MAX_BATCH };
        for first_tile in (0..side * side).step_by(batch_length) {
            let origins: [_; MAX_BATCH] = std::array::from_fn(|tile| find_origin(first_tile + tile));
            let origins = &origins[..batch_length.min(side * side - first_tile)];
            // The last row of points affects only a tile's last row of outputs, which may be off the board.
            let point_count = Self::POINT_COUNT - if origins[0].1 + TILE > size { WINDOW } else { 0 };
            dispatch!(level.0, simd => Self::transform_inputs(simd, quantised, origins, factors));
            if origins.len() == MAX_BATCH {
                dispatch!(level.0, simd => self.multiply::<_, MAX_BATCH>(simd, point_count, factors, products));
            } else {
                dispatch!(level.0, simd => self.multiply::<_, 4>(simd, point_count, factors, products));
            }
            dispatch!(level.0, simd => self.transform_outputs(simd, products, step, origins, size, output));
        }
    }

    /// `origins` has the first column and row of each tile.
    #[inline(always)]
    fn transform_inputs<S: Simd>(simd: S, input: &QuantisedInput, origins: &[(usize, usize)], factors: &mut [Factors]) {
        let stride = input.stride;
        for (cells, factors) in input.panels.chunks_exact(stride * stride).zip(factors) {
            for (tile, &(left, bottom)) in (0..MAX_BATCH).zip(origins) {
                let mut rows = [[i16x16::splat(simd, 0); WINDOW]; WINDOW];
                for (y, row) in rows.iter_mut().enumerate() {
                    let cells: &[InputPanel] = &cells[(bottom + y) * stride + left..][..WINDOW];
                    for x in 0..WINDOW {
                        row[x] = i16x16::load_array_ref(simd, &cells[x].0);
                    }
                    *row = T::transform_input(*row);
                }
                for x in 0..WINDOW {
                    for (y, values) in T::transform_input(get_column(&rows, x)).iter().enumerate() {
                        values.bitcast::<i32x8<S>>().store_array(&mut factors.0[y * WINDOW + x][tile]);
                    }
                }
            }
        }
    }

    /// Multiplies the first `TILES` tiles by the weights, at each of the first `point_count` points.
    #[inline(always)]
    fn multiply<S: Simd, const TILES: usize>(
        &self,
        simd: S,
        point_count: usize,
        factors: &[Factors],
        products: &mut [Products],
    ) {
        // AVX-512 has enough registers for two panels, which then share each broadcast.
        if S::f32s::LEN == PANEL && products.len().is_multiple_of(2) {
            self.multiply_panels::<S, TILES, 2>(simd, point_count, factors, products);
        } else {
            self.multiply_panels::<S, TILES, 1>(simd, point_count, factors, products);
        }
    }

    #[inline(always)]
    fn multiply_panels<S: Simd, const TILES: usize, const PANELS: usize>(
        &self,
        simd: S,
        point_count: usize,
        factors: &[Factors],
        products: &mut [Products],
    ) {
        for point in 0..point_count.min(MAX_POINT_COUNT) {
            for (strip, products) in products.as_chunks_mut::<PANELS>().0.iter_mut().enumerate() {
                let first_panel = point * self.biases.len() + strip * PANELS;
                let blocks = &self.weights[first_panel * factors.len()..][..PANELS * factors.len()];
                let mut sums = [[i32x16::splat(simd, 0); PANELS]; TILES];
                for (input_panel, inputs) in factors.iter().enumerate() {
                    for pair in 0..PAIR_COUNT {
                        for panel in 0..PANELS {
                            let block = &blocks[panel * factors.len() + input_panel].0;
                            let weights = i16x32::load_array_ref(simd, &block[pair]);
                            for (sums, inputs) in sums.iter_mut().zip(&inputs.0[point]) {
                                let inputs: i16x32<S> = i32x16::splat(simd, inputs[pair]).bitcast();
                                sums[panel] += weights.pairwise_dot_product(inputs);
                            }
                        }
                    }
                }
                for panel in 0..PANELS {
                    let steps = f32x16::load_array_ref(simd, &self.weight_steps[first_panel + panel].0);
                    for (sums, product) in sums.iter().zip(&mut products[panel].0[point]) {
                        (sums[panel].to_float::<f32x16<S>>() * steps).store_array(product);
                    }
                }
            }
        }
    }

    /// Interpolates each tile's outputs, scales them by `input_step`, adds them to `output`, and applies the ReLU.
    #[inline(always)]
    fn transform_outputs<S: Simd>(
        &self,
        simd: S,
        products: &[Products],
        input_step: f32,
        origins: &[(usize, usize)],
        size: usize,
        output: &mut [f32],
    ) {
        let output = output.as_chunks_mut::<PANEL>().0;
        let lane_count = S::f32s::LEN;
        let zero = S::f32s::splat(simd, 0.0);
        for (panel, (products, biases)) in products.iter().zip(&self.biases).enumerate() {
            for (tile, &(left, bottom)) in (0..MAX_BATCH).zip(origins) {
                for vector in 0..PANEL / lane_count {
                    let lanes = vector * lane_count..(vector + 1) * lane_count;
                    let bias = S::f32s::from_slice(simd, &biases[lanes.clone()]);
                    let mut rows = [[zero; TILE]; WINDOW];
                    for (y, row) in rows.iter_mut().enumerate() {
                        let mut values = [zero; WINDOW];
                        for (x, value) in values.iter_mut().enumerate() {
                            *value = S::f32s::from_slice(simd, &products.0[y * WINDOW + x][tile][lanes.clone()]);
                        }
                        *row = T::transform_output::<S>(values);
                    }
                    for x in 0..TILE {
                        for (y, sum) in T::transform_output::<S>(get_column(&rows, x)).iter().enumerate() {
                            if left + x < size && bottom + y < size {
                                let cell = (bottom + y) * size + left + x;
                                let target = &mut output[cell * self.biases.len() + panel][lanes.clone()];
                                let residual = S::f32s::from_slice(simd, target);
                                (sum.mul_add(input_step, bias) + residual).max(zero).store_slice(target);
                            }
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn get_column<T: Copy, const ROWS: usize, const COLUMNS: usize>(rows: &[[T; COLUMNS]; ROWS], x: usize) -> [T; ROWS] {
    let mut column = [rows[0][x]; ROWS];
    for (value, row) in column.iter_mut().zip(rows) {
        *value = row[x];
    }
    column
}
