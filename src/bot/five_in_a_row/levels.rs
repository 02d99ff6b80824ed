//! Move selection for each of the four levels.

use super::board::SearchBoard;
use super::point_index::PointIndex;
use super::point_score::ThreatKind;
use super::search::{ScoredMove, SearchLimits, WIN_SCORE, search_best_moves};
use super::threats::ThreatLevel;
use crate::bot::{BotLevel, BotRequest};

const POSITIONAL_LIMITS: SearchLimits = SearchLimits {
    max_ply_count: 2,
    max_node_count: u64::MAX,
    threat_budget: 4,
    thread_count: 1,
    table_entry_count: 1 << 10,
};

/// The maximum number of transposition table entries, at eight bytes each.
const MAX_TABLE_ENTRY_COUNT: usize = 1 << 23;

/// Returns the best `multi_pv_count` of `moves`, best first, or only the winning move if there is one.
pub fn find_best_moves(
    board: &mut SearchBoard,
    moves: &[PointIndex],
    multi_pv_count: usize,
    request: &BotRequest,
) -> Vec<ScoredMove> {
    if let Some(point) = board.find_winning_point(board.to_move) {
        return vec![ScoredMove { point, value: WIN_SCORE - 1 }];
    }
    let mut rng = request.create_rng();
    match request.level {
        BotLevel::Casual => rank_by_static_evaluation(board, moves, multi_pv_count, |board, point| {
            let capture_count = i32::from(board.get_point_score(point, board.to_move).capture_count);
            1000 * capture_count + board.compute_urgency(point).min(90) * rng.i32(10..40) / 10
        }),
        BotLevel::Greedy => rank_by_static_evaluation(board, moves, multi_pv_count, |board, point| {
            let is_open_four = board.get_point_score(point, board.to_move).has_threat(ThreatKind::OpenFour);
            1000 * i32::from(is_open_four) + board.compute_urgency(point) + rng.i32(0..30)
        }),
        BotLevel::Positional => search_best_moves(board, moves, multi_pv_count, &POSITIONAL_LIMITS, request).0,
        BotLevel::Strongest => {
            let request = request.with_search_limit();
            search_best_moves(board, moves, multi_pv_count, &compute_strongest_limits(&request), &request).0
        }
    }
}

/// Returns whether the bot at `request.level` considers only defences when it faces `threat_level`.
pub fn should_answer_threat(threat_level: ThreatLevel, request: &BotRequest) -> bool {
    request.level > BotLevel::Casual || threat_level == ThreatLevel::Four
}

/// Returns the limits for level 4. The table is sized to the remaining time, because initialising it takes time too.
pub fn compute_strongest_limits(request: &BotRequest) -> SearchLimits {
    let remaining_time = request.get_remaining_time().unwrap_or(BotRequest::DEFAULT_THINK_TIME);
    let entry_count = (remaining_time.as_secs_f64() * 400_000.0 * request.thread_count as f64) as usize;
    let entry_count = request.max_nodes.map_or(entry_count, |node_count| entry_count.min(node_count as usize));
    SearchLimits {
        max_ply_count: 60,
        max_node_count: request.max_nodes.unwrap_or(u64::MAX),
        threat_budget: 12,
        thread_count: request.thread_count,
        table_entry_count: entry_count.clamp(1 << 10, MAX_TABLE_ENTRY_COUNT),
    }
}

/// Returns the `multi_pv_count` moves with the highest priority. Their scores are clamped to be non-increasing, because
/// advice is displayed in this order.
fn rank_by_static_evaluation(
    board: &mut SearchBoard,
    moves: &[PointIndex],
    multi_pv_count: usize,
    mut compute_priority: impl FnMut(&SearchBoard, PointIndex) -> i32,
) -> Vec<ScoredMove> {
    let mut moves = moves.to_vec();
    let mut max_score = WIN_SCORE;
    moves.sort_by_cached_key(|&point| -compute_priority(board, point));
    let score_move = |point| {
        let undo_entry = board.play_move(point);
        max_score = max_score.min(-board.evaluate_position());
        board.undo_move(undo_entry);
        ScoredMove { point, value: max_score }
    };
    moves.into_iter().take(multi_pv_count).map(score_move).collect()
}
