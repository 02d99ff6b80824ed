//! Tests of the built-in weights, and of the agreement between inference and the trainer.

use crate::bot::lineless::evaluator::planes::InputPlanes;
use crate::bot::lineless::evaluator::{NetworkEvaluator, WEIGHTS};
use crate::bot::lineless::reference::{SIZES, create_state, list_candidates};
use crate::bot::network::{Network, SimdLevel, WeightsError};
use crate::bot::symmetry::Symmetry;
use crate::plane::Point;

/// PyTorch's outputs, with one line for each size and symmetry. `training/plane/adopt.py` writes the file.
const TRAINER_OUTPUTS: &str = include_str!("../../../../tests/network-reference.txt");

/// Returns the lead, the spread, the ownership at the centre, and the logits with the pass last.
fn compute_outputs(evaluator: &NetworkEvaluator, size: usize, symmetry: Symmetry) -> Vec<f32> {
    let state = create_state(size);
    let planes = InputPlanes::new(&state.board, state.mover);
    let output = evaluator.compute_output(&planes, [symmetry]);
    let centre = Point::new(size as f64 / 2.0, size as f64 / 2.0);
    let mut values = vec![output.value.lead, output.value.spread, output.ownership.interpolate_at(centre)];
    values.extend(evaluator.compute_logits(&state, &planes, &output, &list_candidates(&state)));
    values.push(output.pass_logit);
    values
}

#[test]
fn every_simd_level_matches_trainer_in_every_symmetry() {
    let cases: Vec<_> = SIZES.into_iter().flat_map(|size| Symmetry::ALL.map(|symmetry| (size, symmetry))).collect();
    assert_eq!(TRAINER_OUTPUTS.lines().count(), cases.len());
    for (name, level) in SimdLevel::list_supported() {
        let evaluator = NetworkEvaluator::new(Network::from_bytes_for(WEIGHTS, level).unwrap()).unwrap();
        for (&(size, symmetry), line) in cases.iter().zip(TRAINER_OUTPUTS.lines()) {
            let actual = compute_outputs(&evaluator, size, symmetry);
            let expected: Vec<f32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
            assert_eq!(actual.len(), expected.len());
            for (index, (actual, expected)) in actual.into_iter().zip(expected).enumerate() {
                // The convolutions are quantised to 16 bits, and the lead sums their error over the board.
                let tolerance = if index == 0 { 0.0025 * (size * size) as f32 } else { 0.1 };
                assert!(
                    (actual - expected).abs() < tolerance,
                    "{name}, size {size}, {symmetry:?}, output {index}: expected {expected}, found {actual}"
                );
            }
        }
    }
}

#[test]
fn loader_rejects_malformed_weights() {
    assert!(WEIGHTS.len() <= 6_000_000);
    let set_count = |index: usize, count: u32| {
        let mut bytes = WEIGHTS.to_vec();
        bytes[4 * index..][..4].copy_from_slice(&count.to_le_bytes());
        bytes
    };
    for (bytes, expected) in [
        (WEIGHTS[1..].to_vec(), WeightsError::WrongMagic),
        (WEIGHTS[..WEIGHTS.len() - 1].to_vec(), WeightsError::Truncated),
        ([WEIGHTS, &[0; 4]].concat(), WeightsError::TrailingBytes { byte_count: 4 }),
        (set_count(2, 20), WeightsError::InvalidChannelCount { channel_count: 20 }),
        (set_count(3, u32::MAX), WeightsError::Truncated),
        (set_count(5, 0), WeightsError::ZeroCount),
    ] {
        assert_eq!(Network::from_bytes(&bytes).err(), Some(expected));
    }
    let mut network = Network::from_bytes(WEIGHTS).unwrap();
    network.heads.reverse();
    assert_eq!(NetworkEvaluator::new(network).err(), Some(WeightsError::WrongGame));
}
