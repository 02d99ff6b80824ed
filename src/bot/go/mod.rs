//! The bots of gridded Go. Levels 1 and 2 score moves by heuristics, and levels 3 and 4 search with playouts.

mod bent_four;
mod board;
mod dead_stones;
mod heuristic;
mod ladder;
mod ownership;
mod patterns;
mod playout;
mod search_context;
mod tactics;
#[cfg(test)]
mod tests;

pub(super) use dead_stones::find_dead_stones;
use search_context::SearchContext;

use super::{AnalysisReport, BotDecision, BotProfile, BotRequest, MAX_ADVICE_MOVE_COUNT, RatedMove};
use crate::rules::go::Go;

/// A move with fewer playouts than the best one's divided by this has no reliable value.
const MAX_PLAYOUT_RATIO: u32 = 50;

pub(super) static PROFILES: [BotProfile; 4] = [
    BotProfile { name: "Pebble", style: "Follows you about, and takes whatever you leave in atari." },
    BotProfile {
        name: "Magpie",
        style: "Grabs the most stones and ground in sight, and never asks if they will live.",
    },
    BotProfile { name: "Bamboo", style: "Makes sound shapes, reads ladders, and looks a few moves ahead." },
    BotProfile { name: "Crane", style: "Plays thousands of games to their end before each move." },
];

pub(super) fn choose_move(position: &Go, request: &BotRequest) -> BotDecision {
    SearchContext::new(position, request).choose_move()
}

pub(super) fn rank_moves(position: &Go, request: &BotRequest) -> Vec<RatedMove> {
    let context = SearchContext::new(position, request);
    let root_moves = context.rank_moves();
    let min_playout_count = root_moves[0].playout_count / MAX_PLAYOUT_RATIO;
    let reliable = root_moves.iter().filter(|root_move| root_move.playout_count >= min_playout_count);
    let rated = reliable.map(|root_move| RatedMove {
        played: context.board.to_move(root_move.point),
        win_rate: root_move.win_rate,
        label: format!("{:.0}%", 100.0 * root_move.win_rate),
    });
    rated.take(MAX_ADVICE_MOVE_COUNT).collect()
}

pub(super) fn analyse_position(position: &Go, request: &BotRequest) -> AnalysisReport {
    SearchContext::new(position, request).analyse_position()
}

/// Runs only level 4's search, for `playout_count` playouts, and returns the number that were completed.
#[cfg(feature = "internals")]
pub fn run_search(position: &Go, request: &BotRequest, playout_count: usize) -> u32 {
    let board = board::Board::new(position.get_grid(), request.colour);
    let tree = playout::Tree::new(board.clone(), request.komi, &playout::generate_candidates(&board, |_| true));
    tree.run_playouts(request, playout_count);
    tree.list_root_moves().iter().map(|root_move| root_move.playout_count).sum()
}
