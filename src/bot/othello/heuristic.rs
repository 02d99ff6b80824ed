//! The move-scoring heuristics of levels 1 to 3. They do not use the trained weights.

use super::evaluation::{MAX_SCORE, SCORE_PER_DISC, Score};
use super::ordering::CORNER_NEIGHBOURS;
use super::stability::find_stable_discs;
use crate::rules::othello::{BitboardKernel, Discs, PortableKernel, Square, SquareSet};

/// The search depth of the positional bot in plies, including its own move.
const POSITIONAL_DEPTH: i32 = 3;
/// With at most this many empty squares, the positional bot searches to the end of the game.
const POSITIONAL_SOLVE_EMPTY_COUNT: i32 = 6;
/// The bonus for a win. It exceeds every heuristic score, so that a won game is always preferred.
const WIN_SCORE: Score = 2 * MAX_SCORE;

/// Returns the mover's score if the game is over, and `None` otherwise.
fn score_finished_game(discs: Discs) -> Option<Score> {
    discs
        .is_over()
        .then(|| discs.compute_final_lead().signum() * WIN_SCORE + discs.compute_final_lead() * SCORE_PER_DISC)
}

/// Returns the final score if the move ends the game, otherwise -1 for a border square and 0 for any other.
pub fn score_casual_move(discs: Discs, square: Square) -> Score {
    score_finished_game(PortableKernel.play_move(discs, square).swap_sides())
        .unwrap_or(-Score::from(SquareSet::BORDER.contains(square)))
}

/// Returns the score of the disc lead after the move. Ties are broken in favour of squares that are harder to flip.
pub fn score_greedy_move(discs: Discs, square: Square) -> Score {
    let next_discs = PortableKernel.play_move(discs, square).swap_sides();
    let to_indicator = |squares: SquareSet| Score::from(squares.contains(square));
    let safety = 2 * to_indicator(SquareSet::CORNERS) + to_indicator(SquareSet::BORDER)
        - 2 * to_indicator(find_risky_squares(discs));
    score_finished_game(next_discs).unwrap_or(next_discs.compute_lead() * SCORE_PER_DISC + safety)
}

pub fn score_positional_move(discs: Discs, square: Square) -> Score {
    let empty_count = discs.get_empty_squares().count();
    let depth = if empty_count <= POSITIONAL_SOLVE_EMPTY_COUNT { empty_count } else { POSITIONAL_DEPTH };
    -search_alpha_beta(PortableKernel.play_move(discs, square), depth - 1, -2 * WIN_SCORE, 2 * WIN_SCORE)
}

fn search_alpha_beta(discs: Discs, depth: i32, mut alpha: Score, beta: Score) -> Score {
    if !discs.can_move() {
        return score_finished_game(discs)
            .unwrap_or_else(|| -search_alpha_beta(discs.swap_sides(), depth, -beta, -alpha));
    }
    if depth == 0 {
        return (evaluate_mover(discs) - evaluate_mover(discs.swap_sides())).clamp(-MAX_SCORE, MAX_SCORE);
    }
    for square in discs.generate_moves() {
        alpha = alpha.max(-search_alpha_beta(PortableKernel.play_move(discs, square), depth - 1, -beta, -alpha));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

/// Scores the mover's corners, stable discs and mobility, minus penalties for risky squares and frontier discs.
fn evaluate_mover(discs: Discs) -> Score {
    let count_own = |squares: SquareSet| (discs.player & squares).count();
    let bonus =
        40 * count_own(SquareSet::CORNERS) + 6 * find_stable_discs(discs).count() + 8 * discs.generate_moves().count();
    bonus
        - 12 * count_own(find_risky_squares(discs))
        - 20 * count_own(find_risky_squares(discs) & !SquareSet::BORDER)
        - 3 * count_own(discs.get_empty_squares().dilate())
}

/// Returns the squares adjacent to an empty corner.
fn find_risky_squares(discs: Discs) -> SquareSet {
    (discs.get_empty_squares() & SquareSet::CORNERS).dilate() & CORNER_NEIGHBOURS
}
