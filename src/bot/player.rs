//! A bot that keeps its search state between moves.

use std::time::{Duration, Instant};

use super::lineless::NeuralBot;
use super::{AnalysisReport, BotDecision, BotLevel, BotRequest, Variation, orient_value, orient_win_rate};
use crate::rules::{Board, Move};

/// A stateful bot. It accepts any position of any game, because its state is only a cache.
#[derive(Default)]
pub struct BotPlayer {
    neural_bot: NeuralBot,
}

impl BotPlayer {
    /// Returns the decision of the bot at `request.level`. The move is legal and is returned by the request's deadline.
    pub fn choose_move(&mut self, board: &Board, request: &BotRequest) -> BotDecision {
        match board {
            Board::Lineless(position) if request.level == BotLevel::Strongest => {
                self.neural_bot.choose_move(position, request)
            }
            _ => super::choose_move(board, request),
        }
    }

    /// Returns the strongest bot's analysis of `board`. A repeated call for the same position resumes the search.
    pub fn analyse_position(&mut self, board: &Board, request: &BotRequest) -> AnalysisReport {
        match board {
            Board::Lineless(position) => self.neural_bot.analyse(position, request),
            _ => analyse_grid_position(board, &BotRequest { level: BotLevel::Strongest, ..request.clone() }),
        }
    }
}

/// The fraction of the time spent on generating variations, for bots whose search keeps no principal variation.
const VARIATION_TIME_FRACTION: f64 = 0.25;
const MAX_VARIATION_LENGTH: usize = 5;
/// No variations are generated if the request has less time than this.
const MIN_TIME_FOR_VARIATIONS: Duration = Duration::from_millis(100);
/// No variations are generated if the request has fewer nodes than this.
const MIN_NODES_FOR_VARIATIONS: u64 = 20_000;

fn analyse_grid_position(board: &Board, request: &BotRequest) -> AnalysisReport {
    if let Board::Go(position) = board {
        return super::go::analyse_position(position, request);
    }
    let request = request.with_search_limit();
    let ranking_request = request.with_time_fraction(1.0 - VARIATION_TIME_FRACTION);
    let remaining_time = request.get_remaining_time();
    let rated = match board {
        Board::Othello(position) => super::othello::rank_moves_with_leads(position, &ranking_request),
        _ => super::rank_moves(board, &ranking_request)
            .into_iter()
            .map(|rated| (rated.played, rated.win_rate, None))
            .collect(),
    };
    let has_variations = remaining_time.is_none_or(|time| time >= MIN_TIME_FOR_VARIATIONS)
        && request.max_nodes.is_none_or(|node_count| node_count >= MIN_NODES_FOR_VARIATIONS);
    let fraction_per_move = VARIATION_TIME_FRACTION / (rated.len().max(1) * MAX_VARIATION_LENGTH) as f64;
    let time_per_move = remaining_time.map(|time| time.mul_f64(fraction_per_move));
    let max_nodes = request.max_nodes.map(|node_count| (node_count as f64 * fraction_per_move) as u64);
    let variation_request = BotRequest { max_nodes, ..request.clone() };
    let build_variation = |(played_move, win_rate, lead): (Move, f64, Option<f64>)| Variation {
        played: played_move,
        visits: 1,
        win_rate: orient_win_rate(request.colour, win_rate),
        lead: lead.map(|lead| orient_value(request.colour, lead)),
        line: if has_variations {
            generate_variation(board, played_move, &variation_request, time_per_move)
        } else {
            vec![played_move]
        },
    };
    let moves: Vec<_> = rated.into_iter().map(build_variation).collect();
    let (win_rate, lead) = moves.first().map_or((0.5, None), |best| (best.win_rate, best.lead));
    AnalysisReport { win_rate, lead, moves, ownership: None, policy: None }
}

/// Returns a variation that starts with `first_move` and continues by self-play, with `time_per_move` for each move.
fn generate_variation(
    board: &Board,
    first_move: Move,
    request: &BotRequest,
    time_per_move: Option<Duration>,
) -> Vec<Move> {
    let mut board = board.clone();
    let mut request = BotRequest { thread_count: 1, ..request.clone() };
    let mut line = Vec::new();
    let mut next_move = first_move;
    while let Ok(effect) = board.judge(request.colour, next_move) {
        board.apply(&effect);
        line.push(next_move);
        request.colour = request.colour.opponent();
        request.last_move = Some(next_move);
        request.deadline = time_per_move.map(|time| Instant::now() + time);
        if line.len() == MAX_VARIATION_LENGTH
            || board.find_terminal_state().is_some()
            || request.cancellation_token.is_cancelled()
        {
            break;
        }
        let BotDecision::Play(reply) = super::choose_move(&board, &request) else { break };
        next_move = reply;
    }
    line
}
