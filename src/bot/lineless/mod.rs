//! The bots of lineless Go.

pub mod board;
mod end_conditions;
pub mod evaluator;
mod heuristic;
mod neural;
mod ownership;
mod policy;
#[cfg(feature = "internals")]
pub mod reference;
mod state;
#[cfg(test)]
mod tests;

use heuristic::HeuristicSearch;
pub use neural::NeuralBot;
#[cfg(feature = "internals")]
pub use policy::move_filter::validate_move;
pub use state::State;

use super::{
    BotDecision, BotLevel, BotProfile, BotRequest, MAX_ADVICE_MOVE_COUNT, RatedMove, Variation, orient_value,
    orient_win_rate,
};
use crate::plane::Point;
use crate::rules::lineless::Lineless;
use crate::rules::{Move, Position};

pub(super) static PROFILES: [BotProfile; 4] = [
    BotProfile { name: "Pebble", style: "Follows you about, and takes whatever you leave hanging." },
    BotProfile { name: "Tide", style: "Spreads over the most area that it can, and worries later." },
    BotProfile { name: "Cairn", style: "Builds solid walls, leans on weak groups, and expects your answer." },
    BotProfile { name: "Monolith", style: "Taught itself the game, and reads ahead on every core." },
];

/// The number of playouts that estimate the leads in the advice of levels 1 to 3, on sizes up to 9.
const RANKING_PLAYOUTS: usize = 160;

pub(super) fn choose_move(position: &Lineless, request: &BotRequest) -> BotDecision {
    match request.level {
        BotLevel::Strongest => NeuralBot::default().choose_move(position, request),
        _ => BotDecision::Play(HeuristicSearch::new(position, request).rank_moves(0)[0].0),
    }
}

pub(super) fn rank_moves(position: &Lineless, request: &BotRequest) -> Vec<RatedMove> {
    let moves = if request.level == BotLevel::Strongest {
        rank_with_network(position, request)
    } else {
        rank_with_playouts(position, request)
    };
    // A move with fewer visits can have a higher estimate by chance, so each estimate is capped by the previous one.
    let cap_estimates = |best: &mut (f64, f64), (played_move, lead, win_rate): (Move, f64, f64)| {
        *best = (best.0.min(lead), best.1.min(win_rate));
        let (lead, win_rate) = *best;
        let label =
            if lead.abs() < 99.0 { format!("{lead:+.1}") } else { format!("{:+.0}", lead.clamp(-9999.0, 9999.0)) };
        Some(RatedMove { played: played_move, win_rate, label })
    };
    moves.into_iter().take(MAX_ADVICE_MOVE_COUNT).scan((f64::INFINITY, 1.0), cap_estimates).collect()
}

/// Returns the moves, best first, each with the mover's lead and win rate after it.
fn rank_with_network(position: &Lineless, request: &BotRequest) -> Vec<(Move, f64, f64)> {
    let orient_to_mover = |Variation { played: played_move, win_rate, lead, .. }| {
        (played_move, orient_value(request.colour, lead.unwrap_or(0.0)), orient_win_rate(request.colour, win_rate))
    };
    NeuralBot::default().analyse(position, request).moves.into_iter().map(orient_to_mover).collect()
}

fn rank_with_playouts(position: &Lineless, request: &BotRequest) -> Vec<(Move, f64, f64)> {
    let size = position.size() as f64;
    // The uncertainty of a lead decreases as the board fills.
    let uncertainty = 2.5 * size * (1.0 - position.list_stones().len() as f64 / (0.6 * size * size)).max(0.15);
    let with_win_rate = |(played_move, lead): (Move, f32)| {
        (played_move, lead.into(), 0.5 + 0.5 * (f64::from(lead) / uncertainty).tanh())
    };
    HeuristicSearch::new(position, request).rank_moves(RANKING_PLAYOUTS).into_iter().map(with_win_rate).collect()
}

pub(super) fn find_dead_stones(position: &Lineless, request: &BotRequest) -> Vec<Point> {
    NeuralBot::default().find_dead_stones(position, request)
}
