//! Estimates the final lead of the side to move, by weights that were fitted in self-play.

use std::sync::LazyLock;

use super::patterns::{ENTRY_CAPACITY, PatternTable};
use crate::rules::othello::{BitboardKernel, Discs};

/// A lead, in eighths of a disc.
pub type Score = i32;
pub const SCORE_PER_DISC: Score = 8;
/// The score of the maximum lead, 64 discs.
pub const MAX_SCORE: Score = 64 * SCORE_PER_DISC;
/// A bound that is greater than any score.
pub const INFINITE_SCORE: Score = MAX_SCORE + 1;

/// The number of game stages, each of which has its own weights.
pub const STAGE_COUNT: usize = 7;

/// Returns the stage index of `discs`. Stage 0 is the end of the game.
#[inline(always)]
pub fn compute_stage(discs: Discs) -> usize {
    ((discs.get_empty_squares().count() as usize).saturating_sub(6) / 7).min(STAGE_COUNT - 1)
}

pub struct PatternEvaluator {
    patterns: PatternTable,
    entries: Box<[[i8; ENTRY_CAPACITY]; STAGE_COUNT]>,
}

impl PatternEvaluator {
    /// Returns the evaluator with the embedded weights, which `lineless-tools train-othello` generates.
    pub fn get_built_in() -> &'static Self {
        static BUILT_IN: LazyLock<PatternEvaluator> = LazyLock::new(|| {
            let packed = include_bytes!("../../../assets/othello.weights");
            PatternEvaluator::new(&unpack_weights(packed).expect("the built-in weights are a valid deflate stream"))
        });
        &BUILT_IN
    }

    /// Creates an evaluator from `weights`, which holds one score per stage for each pattern slot.
    pub fn new(weights: &[[i8; STAGE_COUNT]]) -> Self {
        let patterns = PatternTable::default();
        let mut entries: Box<[[i8; ENTRY_CAPACITY]; STAGE_COUNT]> =
            vec![[0; ENTRY_CAPACITY]; STAGE_COUNT].try_into().expect("the vector has one element per stage");
        for (entry, &slot) in patterns.slots().iter().enumerate() {
            for (stage, weight) in weights[slot as usize].into_iter().enumerate() {
                entries[stage][entry] = weight;
            }
        }
        Self { patterns, entries }
    }

    /// Returns the exact score of a finished game. Any other score is clamped below `MAX_SCORE` in magnitude, so that a
    /// real 64-disc win is always preferred.
    pub fn evaluate_position<K: BitboardKernel>(&self, kernel: K, discs: Discs) -> Score {
        kernel.run_with_features(
            #[inline(always)]
            move || {
                let moves = [kernel.generate_moves(discs), kernel.generate_moves(discs.swap_sides())];
                if (moves[0] | moves[1]).is_empty() {
                    return discs.compute_final_lead() * SCORE_PER_DISC;
                }
                let weights = &self.entries[compute_stage(discs)];
                let mut sum = 0;
                for entry in self.patterns.compute_entries(discs, moves) {
                    sum += Score::from(weights[entry as usize % ENTRY_CAPACITY]);
                }
                sum.clamp(SCORE_PER_DISC - MAX_SCORE, MAX_SCORE - SCORE_PER_DISC)
            },
        )
    }
}

/// Serialises `weights`: each is stored as its difference from the previous stage, which is small, and then deflated.
#[cfg(feature = "internals")]
pub fn pack_weights(weights: &[[i8; STAGE_COUNT]]) -> Vec<u8> {
    let compute_delta =
        |slot: &[i8; STAGE_COUNT], stage: usize| slot[stage].wrapping_sub(*slot[..stage].last().unwrap_or(&0)) as u8;
    let deltas: Vec<u8> =
        (0..STAGE_COUNT).flat_map(|stage| weights.iter().map(move |slot| compute_delta(slot, stage))).collect();
    miniz_oxide::deflate::compress_to_vec(&deltas, 10)
}

/// Decodes the output of `pack_weights`. Returns `None` if `packed` is not a valid deflate stream.
pub(super) fn unpack_weights(packed: &[u8]) -> Option<Vec<[i8; STAGE_COUNT]>> {
    let deltas = miniz_oxide::inflate::decompress_to_vec(packed).ok()?;
    let slot_count = deltas.len() / STAGE_COUNT;
    let decode_slot = |slot: usize| {
        let mut weight = 0i8;
        std::array::from_fn(|stage| {
            weight = weight.wrapping_add(deltas[stage * slot_count + slot] as i8);
            weight
        })
    };
    Some(Vec::from_fn(slot_count, decode_slot))
}
