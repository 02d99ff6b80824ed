//! Move selection and analysis for every game. All functions block, so the session calls them on worker threads.

pub mod five_in_a_row;
pub mod go;
mod life_estimate;
pub mod lineless;
pub mod network;
pub mod othello;
mod player;
mod random;
mod report;
mod request;
pub mod search;
mod strength;
pub mod symmetry;
mod threads;

use std::ops::{Neg, Sub};
use std::time::Duration;

pub use life_estimate::{answer_query, assess_group};
pub use player::BotPlayer;
pub use random::choose_random_move;
pub use report::{AnalysisReport, BoardMap, Variation, compute_bilinear_weights};
pub use request::{BotDecision, BotLevel, BotProfile, BotRequest, CancellationToken, RatedMove};
pub use strength::Strength;

use crate::plane::Point;
use crate::rules::{Board, Colour, GameKind};
use crate::tactics::{self, SearchBudget};

/// The maximum number of moves that `rank_moves` returns.
const MAX_ADVICE_MOVE_COUNT: usize = 5;

/// The limits of the tactical search for dead stones. A grid gets six times the nodes, because they are cheaper there.
const MAX_MARKING_TIME: Duration = Duration::from_millis(800);
const MAX_MARKING_NODE_COUNT: u64 = 12_000;

/// Returns the decision of the bot at `request.level`. The move is legal and is returned by the request's deadline.
pub fn choose_move(board: &Board, request: &BotRequest) -> BotDecision {
    match board {
        Board::Lineless(position) => lineless::choose_move(position, request),
        Board::Go(position) => go::choose_move(position, request),
        Board::Gomoku(position) => five_in_a_row::choose_gomoku_move(position, request),
        Board::Pente(position) => five_in_a_row::choose_pente_move(position, request),
        Board::Othello(position) => othello::choose_move(position, request),
    }
}

/// Returns the top one to five moves of the bot at `request.level`, best first, if the side to move has any.
pub fn rank_moves(board: &Board, request: &BotRequest) -> Vec<RatedMove> {
    match board {
        Board::Lineless(position) => lineless::rank_moves(position, request),
        Board::Go(position) => go::rank_moves(position, request),
        Board::Gomoku(position) => five_in_a_row::rank_gomoku_moves(position, request),
        Board::Pente(position) => five_in_a_row::rank_pente_moves(position, request),
        Board::Othello(position) => othello::rank_moves(position, request),
    }
}

/// Returns the centres of the stones that are dead after the last pass, in whole groups. The bot estimates the whole
/// board, and the tactical search corrects the estimate for enclosed groups.
pub fn find_dead_stones(board: &Board, request: &BotRequest) -> Vec<Point> {
    let half_time_request = request.with_time_fraction(0.5);
    let create_budget = |request: &BotRequest, node_count| {
        let timeout =
            request.get_remaining_time().map_or(MAX_MARKING_TIME, |remaining| remaining.min(MAX_MARKING_TIME));
        SearchBudget {
            node_count,
            ..SearchBudget::from_timeout(timeout).with_cancellation(&request.cancellation_token)
        }
    };
    match board {
        Board::Lineless(position) => {
            let proposed = lineless::find_dead_stones(position, &half_time_request);
            tactics::find_dead_stones(board, &proposed, &create_budget(request, MAX_MARKING_NODE_COUNT))
        }
        // The first of the grid's two searches leaves some time for the second.
        Board::Go(position) => go::find_dead_stones(position, &half_time_request, || {
            create_budget(&request.with_time_fraction(0.75), 6 * MAX_MARKING_NODE_COUNT)
        }),
        _ => Vec::new(),
    }
}

/// Returns the name and the description of the bot for `game` at `level`.
pub fn get_profile(game: GameKind, level: BotLevel) -> &'static BotProfile {
    let profiles = match game {
        GameKind::Lineless => &lineless::PROFILES,
        GameKind::Go => &go::PROFILES,
        GameKind::Gomoku => &five_in_a_row::GOMOKU_PROFILES,
        GameKind::Pente => &five_in_a_row::PENTE_PROFILES,
        GameKind::Othello => &othello::PROFILES,
    };
    &profiles[level.to_number() - 1]
}

/// Converts Black's win rate to the win rate of `colour`. The conversion is its own inverse.
pub fn orient_win_rate<T: Sub<Output = T> + From<f32>>(colour: Colour, win_rate: T) -> T {
    if colour == Colour::Black { win_rate } else { T::from(1.0) - win_rate }
}

/// Converts `black_value`, which is positive when Black is ahead, to the perspective of `colour`.
pub fn orient_value<T: Neg<Output = T>>(colour: Colour, black_value: T) -> T {
    if colour == Colour::Black { black_value } else { -black_value }
}
