//! Evaluates positions on the plane with the network. `training/plane/model.py` defines the same heads.

pub mod candidates;
pub mod move_features;
pub mod planes;

use std::sync::LazyLock;

use candidates::select_candidates;
use fastrand::Rng;
use move_features::{MOVE_FEATURE_COUNT, compute_move_features};
use planes::{CHANNEL_COUNT, InputPlanes, SAMPLES_PER_CELL, map_samples};
use wide::f32x4;

use super::State;
use super::board::{Probe, SAMPLE_AREA, SAMPLES_PER_UNIT};
use crate::bot::network::{Linear, Network, Trunk, WeightsError};
use crate::bot::search::{Evaluation, Evaluator, Value, compute_softmax};
use crate::bot::symmetry::Symmetry;
use crate::bot::{BoardMap, compute_bilinear_weights, orient_value};
use crate::rules::Move;

pub const WEIGHTS: &[u8] = include_bytes!("../../../../assets/lineless.weights");

/// The maximum number of placements among the priors of the root, and of any other node.
const ROOT_CANDIDATE_COUNT: usize = 56;
const CANDIDATE_COUNT: usize = 24;

// The channels of the cell head. The ownership and the policy map have one channel for each sample of the cell.
const OWNERSHIP: usize = 0;
const POLICY_MAP: usize = 4;
const VARIANCE: usize = 8;
const PASS: usize = 9;
const HEAD_CHANNEL_COUNT: usize = 10;

/// The variance of the lead on a fully settled board.
const MIN_VARIANCE: f32 = 0.01;

static BUILT_IN: LazyLock<NetworkEvaluator> = LazyLock::new(|| {
    Network::from_bytes(WEIGHTS).and_then(NetworkEvaluator::new).expect("a test loads the built-in weights")
});

pub struct NetworkEvaluator {
    trunk: Trunk,
    cell_head: Linear,
    policy_hidden: Linear,
    policy_output: Linear,
}

/// The mean of the network's outputs over some symmetries, in the board's own orientation and from the mover's side.
pub struct NetworkOutput {
    /// The trunk's output for each symmetry, in that symmetry's orientation.
    trunks: Vec<(Symmetry, Vec<f32>)>,
    pub ownership: BoardMap,
    /// The logit of playing near each sample.
    pub policy_map: BoardMap,
    pub value: Value,
    pub pass_logit: f32,
}

impl NetworkEvaluator {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub fn new(Network { trunk, heads }: Network) -> Result<Self, WeightsError> {
        let width = trunk.width();
        let shapes = [(HEAD_CHANNEL_COUNT, width), (width, width + MOVE_FEATURE_COUNT), (1, width)];
        let is_valid = trunk.input_channel_count() == CHANNEL_COUNT && heads.iter().map(Linear::shape).eq(shapes);
        match <[Linear; 3]>::try_from(heads) {
            Ok([cell_head, policy_hidden, policy_output]) if is_valid => {
                Ok(Self { trunk, cell_head, policy_hidden, policy_output })
            }
            _ => Err(WeightsError::WrongGame),
        }
    }

    /// Evaluates the root of a search, and also returns its policy map. The result is the mean over all eight
    /// symmetries, or over as many as are evaluated before `should_stop` returns true.
    pub fn evaluate_root(
        &self,
        state: &State,
        should_stop: impl Fn() -> bool,
        rng: &mut Rng,
    ) -> (Evaluation, BoardMap) {
        let symmetries = Symmetry::ALL.into_iter().take_while(|&next| next == Symmetry::IDENTITY || !should_stop());
        self.evaluate_symmetries(state, symmetries, ROOT_CANDIDATE_COUNT, rng)
    }

    fn evaluate_symmetries(
        &self,
        state: &State,
        symmetries: impl IntoIterator<Item = Symmetry>,
        candidate_count: usize,
        rng: &mut Rng,
    ) -> (Evaluation, BoardMap) {
        let planes = InputPlanes::new(&state.board, state.mover);
        let mut output = self.compute_output(&planes, symmetries);
        let probes = select_candidates(state, &planes.group_features, &output.policy_map, candidate_count, rng);
        let logits = self.compute_logits(state, &planes, &output, &probes);
        let placements = probes.iter().map(|probe| Move::Place(probe.at)).zip(logits);
        for ownership in &mut output.ownership.values {
            *ownership = orient_value(state.mover, *ownership);
        }
        let evaluation = Evaluation {
            priors: compute_softmax(placements.chain([(Move::Pass, output.pass_logit)])),
            value: Value { lead: orient_value(state.mover, output.value.lead), ..output.value },
            ownership: output.ownership,
        };
        (evaluation, output.policy_map)
    }

    /// Runs the trunk and the cell head once for each of `symmetries`, which must not be empty.
    pub fn compute_output(
        &self,
        planes: &InputPlanes,
        symmetries: impl IntoIterator<Item = Symmetry>,
    ) -> NetworkOutput {
        let size = planes.size;
        let compute_trunk = |symmetry| {
            let (values, groups) = planes.transform(symmetry);
            (symmetry, self.trunk.compute_output(size, &values, &groups))
        };
        let trunks: Vec<_> = symmetries.into_iter().map(compute_trunk).collect();
        let weight = 1.0 / trunks.len() as f32;
        let side = SAMPLES_PER_UNIT * size;
        let mut ownership =
            BoardMap { samples_per_unit: SAMPLES_PER_UNIT, side_length: side, values: vec![0.0; side * side] };
        let mut policy_map = ownership.clone();
        let mut lead = 0.0;
        let mut variance = MIN_VARIANCE;
        let mut pass_logit = 0.0;
        for (symmetry, trunk) in &trunks {
            let head = self.cell_head.apply(trunk);
            let sample_order = map_samples(*symmetry);
            for row in 0..size {
                for column in 0..size {
                    let cell = &head.as_chunks::<HEAD_CHANNEL_COUNT>().0[symmetry.map_cell_to_index(column, row, size)];
                    let read_samples = |channel: usize| f32x4::from(sample_order.map(|sample| cell[channel + sample]));
                    let cell_ownership = compute_tanh(read_samples(OWNERSHIP)) * weight;
                    add_to_cell(&mut ownership, column, row, cell_ownership.to_array());
                    add_to_cell(&mut policy_map, column, row, (read_samples(POLICY_MAP) * weight).to_array());
                    lead += cell_ownership.reduce_add() * SAMPLE_AREA;
                    variance += cell[VARIANCE].powi(2) * weight;
                    pass_logit += cell[PASS] * weight;
                }
            }
        }
        let value = Value { lead, spread: variance.sqrt() };
        NetworkOutput { trunks, ownership, policy_map, value, pass_logit: pass_logit / (size * size) as f32 }
    }

    /// Returns the policy's logit for each of `probes`.
    pub fn compute_logits(
        &self,
        state: &State,
        planes: &InputPlanes,
        output: &NetworkOutput,
        probes: &[Probe],
    ) -> Vec<f32> {
        let width = self.trunk.width();
        let mut inputs = vec![0.0; probes.len() * (width + MOVE_FEATURE_COUNT)];
        for (probe, row) in probes.iter().zip(inputs.chunks_exact_mut(width + MOVE_FEATURE_COUNT)) {
            row[width..].copy_from_slice(&compute_move_features(&state.board, probe, &planes.group_features));
        }
        let mut logits: Vec<_> = probes.iter().map(|probe| output.policy_map.interpolate_at(probe.at)).collect();
        for (symmetry, trunk) in &output.trunks {
            for (probe, inputs) in probes.iter().zip(inputs.chunks_exact_mut(width + MOVE_FEATURE_COUNT)) {
                inputs[..width].fill(0.0);
                for (column, row, weight) in compute_bilinear_weights(probe.at, 1, planes.size) {
                    let cell = &trunk[symmetry.map_cell_to_index(column, row, planes.size) * width..][..width];
                    for (sum, value) in inputs.iter_mut().zip(cell) {
                        *sum += value * weight;
                    }
                }
            }
            let hidden: Vec<_> = self.policy_hidden.apply(&inputs).into_iter().map(|value| value.max(0.0)).collect();
            for (logit, correction) in logits.iter_mut().zip(self.policy_output.apply(&hidden)) {
                *logit += correction / output.trunks.len() as f32;
            }
        }
        logits
    }
}

impl Evaluator for NetworkEvaluator {
    type State = State;

    fn evaluate(&self, state: &State, rng: &mut Rng) -> Evaluation {
        let (mut evaluation, _) = self.evaluate_symmetries(state, [Symmetry::draw(rng)], CANDIDATE_COUNT, rng);
        // Either player may resume after two passes, so only a third pass ends the game.
        if state.pass_count > 2 {
            evaluation.priors.clear();
        }
        evaluation
    }
}

/// Computes the hyperbolic tangent several times faster than `f32::tanh`.
#[inline]
fn compute_tanh(values: f32x4) -> f32x4 {
    1.0 - 2.0 / (1.0 + (values * 2.0).fast_min(f32x4::splat(40.0)).exp())
}

/// Adds `samples` to the four samples of one unit cell of `map`.
#[inline]
pub fn add_to_cell(map: &mut BoardMap, column: usize, row: usize, samples: [f32; SAMPLES_PER_CELL]) {
    let first = SAMPLES_PER_UNIT * (row * map.side_length + column);
    for (index, sample) in samples.into_iter().enumerate() {
        map.values[first + index / SAMPLES_PER_UNIT * map.side_length + index % SAMPLES_PER_UNIT] += sample;
    }
}
