//! A small neural network over the sample graph, which orders moves and predicts the winner. It affects only the search
//! order, and no result depends on its output directly. `training/reader.py` implements the same model.

use std::sync::LazyLock;

use wide::f32x8;

use super::features::{GLOBAL_FEATURE_COUNT, MOVE_FEATURE_COUNT, NetworkFeatures};
use super::graph::iter_members;

const MAGIC: &[u8; 4] = b"LLR1";
const HIDDEN_SIZE: usize = 32;

/// A hidden layer's activations. Multiplications and additions are never fused, so results match on every processor.
type HiddenVector = [f32x8; HIDDEN_SIZE / 8];

static BUILT_IN_NETWORKS: LazyLock<PolicyNetworks> = LazyLock::new(|| {
    PolicyNetworks::from_bytes(include_bytes!("../../../assets/reader.weights"))
        .expect("assets/reader.weights must be a valid weights file")
});

pub struct PolicyNetworks {
    pub attacker: PolicyNetwork,
    pub defender: PolicyNetwork,
}

impl PolicyNetworks {
    pub fn get_built_in() -> &'static Self {
        &BUILT_IN_NETWORKS
    }

    /// Parses [`MAGIC`] followed by each network's matrices as little-endian `f32`. Returns `None` if the prefix or the
    /// length is wrong.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (words, []) = bytes.strip_prefix(MAGIC)?.as_chunks() else { return None };
        let values = &mut words.iter().map(|&word| f32::from_le_bytes(word));
        let networks =
            Self { attacker: PolicyNetwork::from_values(values)?, defender: PolicyNetwork::from_values(values)? };
        values.next().is_none().then_some(networks)
    }
}

/// A weight matrix with one row for each input.
struct Matrix<const INPUT_COUNT: usize>([HiddenVector; INPUT_COUNT]);

impl<const INPUT_COUNT: usize> Matrix<INPUT_COUNT> {
    fn from_values(values: &mut impl Iterator<Item = f32>) -> Option<Self> {
        let values: Vec<f32> = values.take(INPUT_COUNT * HIDDEN_SIZE).collect();
        let rows: &[[f32; HIDDEN_SIZE]; INPUT_COUNT] = values.as_chunks().0.try_into().ok()?;
        Some(Self(rows.map(|row| std::array::from_fn(|chunk| f32x8::from(row.as_chunks::<8>().0[chunk])))))
    }

    #[inline]
    fn multiply_add(&self, mut sums: HiddenVector, inputs: &[f32; INPUT_COUNT]) -> HiddenVector {
        for (row, &input) in self.0.iter().zip(inputs) {
            sums = zip_with(sums, *row, |sum, weight| sum + weight * input);
        }
        sums
    }
}

#[inline]
fn zip_with(a: HiddenVector, b: HiddenVector, combine: impl Fn(f32x8, f32x8) -> f32x8) -> HiddenVector {
    [combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])]
}

#[inline]
fn relu(hidden: HiddenVector) -> HiddenVector {
    compute_max(hidden, ZERO)
}

#[inline]
fn compute_max(a: HiddenVector, b: HiddenVector) -> HiddenVector {
    zip_with(a, b, f32x8::fast_max)
}

#[inline]
fn add_vectors(a: HiddenVector, b: HiddenVector) -> HiddenVector {
    zip_with(a, b, |a, b| a + b)
}

#[inline]
fn to_scaled_array(hidden: HiddenVector, scale: f32) -> [f32; HIDDEN_SIZE] {
    let mut values = [0.0; HIDDEN_SIZE];
    for (chunk, lanes) in values.as_chunks_mut().0.iter_mut().zip(hidden) {
        *chunk = (lanes * scale).to_array();
    }
    values
}

#[inline]
fn compute_dot_product(a: HiddenVector, b: HiddenVector) -> f32 {
    let [a, b, c, d] = zip_with(a, b, |a, b| a * b);
    (a + b + c + d).to_array().iter().sum()
}

const ZERO: HiddenVector = [f32x8::ZERO; _];

pub struct PolicyNetwork {
    /// The biases of the three layers, and the weights of the two outputs.
    vectors: Matrix<5>,
    global_weights: [Matrix<GLOBAL_FEATURE_COUNT>; 2],
    move_weights: Matrix<MOVE_FEATURE_COUNT>,
    /// The second layer's inputs are the move's own activations, the mean over the samples that it blocks, and the
    /// maximum over all moves.
    self_weights: Matrix<HIDDEN_SIZE>,
    blocked_weights: Matrix<HIDDEN_SIZE>,
    max_pool_weights: Matrix<HIDDEN_SIZE>,
    /// The weights that compute the log-odds from the second layer's maximum and mean.
    value_weights: [Matrix<HIDDEN_SIZE>; 2],
}

impl PolicyNetwork {
    fn from_values(values: &mut impl Iterator<Item = f32>) -> Option<Self> {
        Some(Self {
            vectors: Matrix::from_values(values)?,
            global_weights: [Matrix::from_values(values)?, Matrix::from_values(values)?],
            move_weights: Matrix::from_values(values)?,
            self_weights: Matrix::from_values(values)?,
            blocked_weights: Matrix::from_values(values)?,
            max_pool_weights: Matrix::from_values(values)?,
            value_weights: [Matrix::from_values(values)?, Matrix::from_values(values)?],
        })
    }

    /// Returns the logit of each move, and the log-odds that the mover wins.
    pub fn evaluate_features(&self, features: &NetworkFeatures) -> (Vec<f32>, f32) {
        let [first_bias, second_bias, third_bias, logit_weights, odds_weights] = self.vectors.0;
        let start = self.global_weights[0].multiply_add(first_bias, &features.global);
        let first: Vec<_> =
            features.moves.iter().map(|values| relu(self.move_weights.multiply_add(start, values))).collect();
        let start = self
            .max_pool_weights
            .multiply_add(second_bias, &to_scaled_array(first.iter().copied().fold(ZERO, compute_max), 1.0));
        let mut logits = Vec::with_capacity(first.len());
        let mut max_pool = ZERO;
        let mut sum_pool = ZERO;
        for (&activations, &blocked) in first.iter().zip(&features.blocked) {
            let sum = iter_members(blocked).map(|sample| first[sample]).fold(ZERO, add_vectors);
            let mean = to_scaled_array(sum, 1.0 / blocked.count_ones().max(1) as f32);
            let second = relu(
                self.blocked_weights
                    .multiply_add(self.self_weights.multiply_add(start, &to_scaled_array(activations, 1.0)), &mean),
            );
            logits.push(compute_dot_product(second, logit_weights));
            (max_pool, sum_pool) = (compute_max(max_pool, second), add_vectors(sum_pool, second));
        }
        let third = self.value_weights[0].multiply_add(
            self.global_weights[1].multiply_add(third_bias, &features.global),
            &to_scaled_array(max_pool, 1.0),
        );
        let third =
            self.value_weights[1].multiply_add(third, &to_scaled_array(sum_pool, 1.0 / first.len().max(1) as f32));
        (logits, compute_dot_product(relu(third), odds_weights))
    }
}
