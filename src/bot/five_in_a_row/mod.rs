//! The bots of Gomoku, Renju and Pente.

mod board;
mod levels;
mod line;
mod point_index;
mod point_score;
mod search;
#[cfg(test)]
mod tests;
mod threats;
mod transposition;

use super::{BotDecision, BotProfile, BotRequest, MAX_ADVICE_MOVE_COUNT, RatedMove};
use crate::grid::Cell;
use crate::rules::gomoku::Gomoku;
use crate::rules::lattice::to_centre;
use crate::rules::pente::Pente;
use crate::rules::{Colour, GomokuRules, Move, Position};
use board::SearchBoard;
use point_index::{PointIndex, to_cell};
use search::{PROVEN_THRESHOLD, ScoredMove};

pub(super) static GOMOKU_PROFILES: [BotProfile; 4] = [
    BotProfile { name: "Sparrow", style: "Blocks a four and finishes its own, but often overlooks a three." },
    BotProfile { name: "Terrier", style: "Makes or blocks the biggest threat in sight, with no plan behind it." },
    BotProfile { name: "Weaver", style: "Builds crossing lines, and sees a short run of fours coming." },
    BotProfile { name: "Heron", style: "Waits, reads long chains of threats, and strikes when the win is forced." },
];

pub(super) static PENTE_PROFILES: [BotProfile; 4] = [
    BotProfile { name: "Puppy", style: "Snaps up any pair and blocks a four, but often overlooks a three." },
    BotProfile { name: "Jackdaw", style: "Goes for the nearest pair or the biggest threat, with no plan behind it." },
    BotProfile { name: "Fox", style: "Keeps its pairs safe, and sees a short run of threats coming." },
    BotProfile { name: "Lynx", style: "Reads long chains of threats and captures, and wins by either." },
];

/// The score at which the odds of winning are e to 1.
const LOGISTIC_SCALE: f64 = 500.0;

pub(super) fn choose_gomoku_move(position: &Gomoku, request: &BotRequest) -> BotDecision {
    BotDecision::Play(rate_moves(position, create_gomoku_board(position, request), request, 1)[0].played)
}

pub(super) fn rank_gomoku_moves(position: &Gomoku, request: &BotRequest) -> Vec<RatedMove> {
    rate_moves(position, create_gomoku_board(position, request), request, MAX_ADVICE_MOVE_COUNT)
}

pub(super) fn choose_pente_move(position: &Pente, request: &BotRequest) -> BotDecision {
    BotDecision::Play(rate_moves(position, create_pente_board(position, request), request, 1)[0].played)
}

pub(super) fn rank_pente_moves(position: &Pente, request: &BotRequest) -> Vec<RatedMove> {
    rate_moves(position, create_pente_board(position, request), request, MAX_ADVICE_MOVE_COUNT)
}

/// Runs level 4's search with a limit of `node_limit` nodes, and returns the number of nodes searched.
#[cfg(feature = "internals")]
pub fn search_gomoku(position: &Gomoku, request: &BotRequest, node_limit: u64) -> u64 {
    let board = create_gomoku_board(position, request);
    let limits = search::SearchLimits { max_node_count: node_limit, ..levels::compute_strongest_limits(request) };
    search::search_best_moves(&board, &generate_root_moves(position, &board, request), 1, &limits, request).1
}

fn create_gomoku_board(position: &Gomoku, request: &BotRequest) -> SearchBoard {
    SearchBoard::new(position.get_grid(), position.rules(), None, request.colour)
}

fn create_pente_board(position: &Pente, request: &BotRequest) -> SearchBoard {
    let pair_counts = Colour::BOTH.map(|colour| position.count_captured_pairs()[colour]);
    SearchBoard::new(position.get_grid(), GomokuRules::Freestyle, Some(pair_counts), request.colour)
}

fn to_move(point: PointIndex) -> Move {
    Move::Place(to_centre(to_cell(point)))
}

/// Returns from one to `multi_pv_count` moves, best first. The result is a pass only if no stone can be played.
fn rate_moves(
    position: &impl Position,
    mut board: SearchBoard,
    request: &BotRequest,
    multi_pv_count: usize,
) -> Vec<RatedMove> {
    let moves = generate_root_moves(position, &board, request);
    if moves.is_empty() {
        return vec![to_rated_move(Move::Pass, 0)];
    }
    let best = levels::find_best_moves(&mut board, &moves, multi_pv_count, request);
    best.into_iter().map(|ScoredMove { point, value }| to_rated_move(to_move(point), value)).collect()
}

/// Returns the legal candidate moves by descending urgency. Ties are broken by distance from the centre, then by seed.
fn generate_root_moves(position: &impl Position, board: &SearchBoard, request: &BotRequest) -> Vec<PointIndex> {
    let is_legal = |point: &PointIndex| position.judge(request.colour, to_move(*point)).is_ok();
    let (threat_level, candidates) = board.generate_candidates();
    let mut moves: Vec<PointIndex> = candidates.filter(is_legal).collect();
    if moves.is_empty() || !levels::should_answer_threat(threat_level, request) {
        moves = board.iter_empty_points().filter(is_legal).collect();
    }
    request.create_rng().shuffle(&mut moves);
    let centre_cell = Cell::new(position.size() / 2, position.size() / 2);
    moves.sort_by_key(|&point| (-board.compute_urgency(point), to_cell(point).chebyshev_distance(centre_cell)));
    if moves.first().is_some_and(|&point| board.compute_urgency(point) == 0) {
        moves.truncate(1);
    }
    moves
}

fn to_rated_move(played_move: Move, value: i32) -> RatedMove {
    let win_rate = 1.0 / (1.0 + (-f64::from(value) / LOGISTIC_SCALE).exp());
    let label = match value {
        PROVEN_THRESHOLD.. => "win".into(),
        _ if value < -PROVEN_THRESHOLD => "loss".into(),
        _ => format!("{:.0}%", (100.0 * win_rate).clamp(1.0, 99.0)),
    };
    RatedMove { played: played_move, win_rate, label }
}
