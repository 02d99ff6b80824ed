//! Handicap play: the strongest bot loses a set number of discs through slightly inferior moves across the game.
//!
//! The bot is stateless between moves and keeps no running total. Each move loses an equal fraction on average.

use super::analysis::ScoredMove;
use super::evaluation::SCORE_PER_DISC;
use crate::rules::othello::{Discs, Square};

/// With fewer empty squares than this, there are too few moves to choose one with the target loss.
const MIN_EMPTY_COUNT: i32 = 10;
/// The number of moves with a choice that one side makes before `MIN_EMPTY_COUNT` is reached.
const HANDICAP_MOVE_COUNT: f64 = 24.0;

pub fn is_handicap_active(discs: Discs, handicap_discs: u32) -> bool {
    handicap_discs > 0 && discs.get_empty_squares().count() >= MIN_EMPTY_COUNT
}

/// Chooses randomly between the two moves whose losses bracket the target loss per move, so that the expected loss
/// equals the target. All `moves` must be scored and sorted best first.
pub fn choose_handicap_move(moves: &[ScoredMove], handicap_discs: u32, rng: &mut fastrand::Rng) -> Square {
    let total_loss = f64::from(handicap_discs);
    let target_loss = f64::from(handicap_discs) / HANDICAP_MOVE_COUNT;
    let compute_loss =
        |scored_move: &ScoredMove| f64::from(moves[0].score - scored_move.score) / f64::from(SCORE_PER_DISC);
    let within_target_count = moves.partition_point(|scored_move| compute_loss(scored_move) <= target_loss);
    let smaller = &moves[within_target_count - 1];
    match moves.get(within_target_count).filter(|larger| compute_loss(larger) <= total_loss) {
        Some(larger)
            if rng.f64() * (compute_loss(larger) - compute_loss(smaller)) < target_loss - compute_loss(smaller) =>
        {
            larger.square
        }
        _ => smaller.square,
    }
}
