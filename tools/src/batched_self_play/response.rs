//! Decodes the GPU's response for a position, and finishes the policy head on the CPU.

use fastrand::Rng;
use half::f16;
use half::slice::HalfFloatSliceExt;
use lineless::internals::bot::lineless::State;
use lineless::internals::bot::lineless::board::SAMPLES_PER_UNIT;
use lineless::internals::bot::lineless::evaluator::candidates::select_candidates;
use lineless::internals::bot::lineless::evaluator::move_features::{MOVE_FEATURE_COUNT, compute_move_features};
use lineless::internals::bot::lineless::evaluator::planes::{GroupFeatures, SAMPLES_PER_CELL};
use lineless::internals::bot::search::{Prior, Value, compute_softmax};
use lineless::internals::bot::{BoardMap, compute_bilinear_weights, orient_value};
use lineless::internals::rules::{Colour, Move};

use crate::layout::MoveFeatures;

// A cell has the ownership logits, the policy map, and the trunk's contribution to the policy's hidden layer.
const OWNERSHIP: usize = 0;
const POLICY_MAP: usize = SAMPLES_PER_CELL;
const POLICY_HIDDEN: usize = 2 * SAMPLES_PER_CELL;

/// A view of the buffers that the GPU writes. All values are from the mover's side.
pub struct Response<'a> {
    pub cells: &'a [f16],
    /// The lead, the spread and the logit of the pass.
    pub scalars: [f32; 3],
    /// The policy's hidden weights by move feature and channel, followed by its output weights and its bias.
    pub policy_weights: &'a [f32],
}

impl Response<'_> {
    pub fn count_cell_values(size: usize, width: usize) -> usize {
        size * size * (POLICY_HIDDEN + width)
    }

    pub fn count_policy_weights(width: usize) -> usize {
        (MOVE_FEATURE_COUNT + 1) * width + 1
    }
}

/// A copy of a response, so that candidates are generated only for the nodes that are visited twice.
#[derive(Default)]
pub struct StoredOutput {
    /// The value for Black.
    pub value: Value,
    pub group_features: Vec<GroupFeatures>,
    pass_logit: f32,
    cells: Vec<f16>,
}

impl StoredOutput {
    pub fn store_response(&mut self, response: &Response, mover: Colour) {
        let [lead, spread, pass_logit] = response.scalars;
        self.value = Value { lead: orient_value(mover, lead), spread };
        self.pass_logit = pass_logit;
        response.cells.clone_into(&mut self.cells);
    }

    fn read_map(&self, size: usize, first_channel: usize) -> BoardMap {
        let side = SAMPLES_PER_UNIT * size;
        let mut values = vec![0.0; side * side];
        let mut cells = self.cells.chunks_exact(self.cells.len() / (size * size));
        for rows in values.chunks_exact_mut(SAMPLES_PER_UNIT * side) {
            for (column, cell) in (0..side).step_by(SAMPLES_PER_UNIT).zip(&mut cells) {
                let mut samples = [0.0; SAMPLES_PER_CELL];
                cell[first_channel..][..SAMPLES_PER_CELL].convert_to_f32_slice(&mut samples);
                rows[column..][..SAMPLES_PER_UNIT].copy_from_slice(&samples[..SAMPLES_PER_UNIT]);
                rows[side + column..][..SAMPLES_PER_UNIT].copy_from_slice(&samples[SAMPLES_PER_UNIT..]);
            }
        }
        BoardMap { samples_per_unit: SAMPLES_PER_UNIT, side_length: side, values }
    }

    /// Returns Black's ownership of each sample.
    pub fn read_ownership(&self, state: &State) -> Vec<f32> {
        let logits = self.read_map(state.board.size(), OWNERSHIP).values;
        logits.into_iter().map(|logit| orient_value(state.mover, logit.tanh())).collect()
    }

    /// Returns the priors of at most `max_count` placements and then the pass, and the features of the placements.
    pub fn compute_policy(
        &self,
        state: &State,
        policy_weights: &[f32],
        max_count: usize,
        rng: &mut Rng,
    ) -> (Vec<Prior>, Vec<MoveFeatures>) {
        let size = state.board.size();
        let width = self.cells.len() / (size * size) - POLICY_HIDDEN;
        let policy_map = self.read_map(size, POLICY_MAP);
        let probes = select_candidates(state, &self.group_features, &policy_map, max_count, rng);
        let features: Vec<_> =
            probes.iter().map(|probe| compute_move_features(&state.board, probe, &self.group_features)).collect();
        let (hidden_weights, output_weights) = policy_weights.split_at(MOVE_FEATURE_COUNT * width);
        let mut hidden = vec![0.0; width];
        let mut cell_values = vec![0.0; width];
        let logits = probes.iter().zip(&features).map(|(probe, features)| {
            hidden.fill(0.0);
            for (column, row, weight) in compute_bilinear_weights(probe.at, 1, size) {
                let offset = (row * size + column) * (POLICY_HIDDEN + width) + POLICY_HIDDEN;
                self.cells[offset..][..width].convert_to_f32_slice(&mut cell_values);
                add_scaled(&mut hidden, &cell_values, weight);
            }
            for (weights, &feature) in hidden_weights.chunks_exact(width).zip(features) {
                if feature != 0.0 {
                    add_scaled(&mut hidden, weights, feature);
                }
            }
            let sum: f32 = hidden.iter().zip(output_weights).map(|(value, weight)| value.max(0.0) * weight).sum();
            (Move::Place(probe.at), policy_map.interpolate_at(probe.at) + sum + output_weights[width])
        });
        (compute_softmax(logits.chain([(Move::Pass, self.pass_logit)])), features)
    }
}

fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * factor;
    }
}
