//! The bots of Othello.

pub mod analysis;
pub mod endgame;
pub mod evaluation;
mod handicap;
mod heuristic;
mod ordering;
pub mod patterns;
mod search;
pub mod shallow;
mod stability;
#[cfg(test)]
mod tests;
mod transposition;

use std::cmp::Reverse;
use std::time::Duration;

use analysis::{ScoredMove, SearchMode, analyse_position};
use evaluation::{MAX_SCORE, SCORE_PER_DISC, Score};

use super::{BotDecision, BotLevel, BotProfile, BotRequest, MAX_ADVICE_MOVE_COUNT, RatedMove};
use crate::rules::othello::{BitboardKernel, Discs, Othello, PortableKernel, Square};
use crate::rules::{Colour, Move};

pub(super) static PROFILES: [BotProfile; 4] = [
    BotProfile { name: "Roderigo", style: "Potters about in the middle, but sees a win in one." },
    BotProfile { name: "Cassio", style: "Flips as many discs as he can, every time." },
    BotProfile { name: "Emilia", style: "Keeps her choices open, and waits for the corners." },
    BotProfile { name: "Iago", style: "Reads far ahead, and plays the ending perfectly." },
];

pub(super) fn choose_move(position: &Othello, request: &BotRequest) -> BotDecision {
    let discs = position.to_discs(request.colour);
    let square = match request.level {
        _ if discs.generate_moves().count() <= 1 => discs.generate_moves().into_iter().next(),
        BotLevel::Strongest => Some(find_strongest_move(discs, request)),
        _ => score_moves_heuristically(discs, request).first().map(|scored_move| scored_move.square),
    };
    BotDecision::Play(square.map_or(Move::Pass, to_move))
}

/// Returns the five best moves at level 4. Other levels return only moves within one disc of their best score.
pub(super) fn rank_moves(position: &Othello, request: &BotRequest) -> Vec<RatedMove> {
    let discs = position.to_discs(request.colour);
    if !discs.can_move() {
        return Vec::new();
    }
    let (moves, is_exact) = if request.level == BotLevel::Strongest {
        let analysis =
            analyse_position(discs, MAX_ADVICE_MOVE_COUNT, SearchMode::Play, &reserve_shutdown_time(request));
        (analysis.moves, analysis.is_exact)
    } else {
        let mut moves = score_moves_heuristically(discs, request);
        let best = moves[0].score;
        moves.retain(|scored_move| best - scored_move.score <= SCORE_PER_DISC);
        (moves, false)
    };
    let to_rated_move = |ScoredMove { square, score }| RatedMove {
        played: to_move(square),
        win_rate: estimate_win_rate(score, if is_exact { 0 } else { discs.get_empty_squares().count() }),
        label: format_score(if request.level == BotLevel::Greedy {
            PortableKernel.compute_flips(discs, square).count() * SCORE_PER_DISC
        } else {
            score
        }),
    };
    moves.into_iter().take(MAX_ADVICE_MOVE_COUNT).map(to_rated_move).collect()
}

/// Returns the five best moves, each with the mover's win rate and lead in discs.
pub(super) fn rank_moves_with_leads(position: &Othello, request: &BotRequest) -> Vec<(Move, f64, Option<f64>)> {
    let discs = position.to_discs(request.colour);
    if !discs.can_move() {
        return Vec::new();
    }
    let analysis = analyse_position(discs, MAX_ADVICE_MOVE_COUNT, SearchMode::Play, &reserve_shutdown_time(request));
    let unsearched_count = if analysis.is_exact { 0 } else { discs.get_empty_squares().count() };
    let to_lead = |score| Some((f64::from(score) / f64::from(SCORE_PER_DISC)).clamp(-64.0, 64.0));
    analysis
        .moves
        .iter()
        .take(MAX_ADVICE_MOVE_COUNT)
        .map(|best| (to_move(best.square), estimate_win_rate(best.score, unsearched_count), to_lead(best.score)))
        .collect()
}

/// Returns a best move and the final lead of `colour` under perfect play, or `None` if `request` stops the search.
pub fn solve_position(position: &Othello, colour: Colour, request: &BotRequest) -> Option<(Move, i32)> {
    let discs = position.to_discs(colour);
    if discs.is_over() {
        Some((Move::Pass, discs.compute_final_lead()))
    } else if !discs.can_move() {
        solve_position(position, colour.opponent(), request).map(|(_, lead)| (Move::Pass, -lead))
    } else {
        let analysis = analyse_position(discs, 1, SearchMode::Solve, request);
        analysis.is_exact.then(|| (to_move(analysis.moves[0].square), analysis.moves[0].score / SCORE_PER_DISC))
    }
}

fn to_move(square: Square) -> Move {
    Move::Place(square.to_centre())
}

/// Returns a generator seeded by the request and the position, so that it varies between moves with a constant seed.
fn create_position_rng(discs: Discs, request: &BotRequest) -> fastrand::Rng {
    fastrand::Rng::with_seed(request.create_rng().u64(..) ^ transposition::compute_hash(discs))
}

fn find_strongest_move(discs: Discs, request: &BotRequest) -> Square {
    let search_moves = |multi_pv_count| {
        analyse_position(discs, multi_pv_count, SearchMode::Play, &reserve_shutdown_time(request)).moves
    };
    if handicap::is_handicap_active(discs, request.handicap_discs) {
        handicap::choose_handicap_move(
            &search_moves(usize::MAX),
            request.handicap_discs,
            &mut create_position_rng(discs, request),
        )
    } else {
        search_moves(1)[0].square
    }
}

/// Returns `request` with an earlier deadline, which leaves time to join the threads and free the table.
fn reserve_shutdown_time(request: &BotRequest) -> BotRequest {
    let request = request.with_search_limit();
    let reserve = (request.get_remaining_time().unwrap_or_default() / 20).min(Duration::from_millis(25));
    BotRequest { deadline: request.deadline.map(|deadline| deadline - reserve), ..request }
}

/// Returns all moves with the heuristic scores of levels 1 to 3, best first. The seed breaks ties.
fn score_moves_heuristically(discs: Discs, request: &BotRequest) -> Vec<ScoredMove> {
    let score_move = match request.level {
        BotLevel::Casual => heuristic::score_casual_move,
        BotLevel::Greedy => heuristic::score_greedy_move,
        BotLevel::Positional | BotLevel::Strongest => heuristic::score_positional_move,
    };
    let mut moves: Vec<_> = discs
        .generate_moves()
        .into_iter()
        .map(|square| ScoredMove { square, score: score_move(discs, square) })
        .collect();
    create_position_rng(discs, request).shuffle(&mut moves);
    moves.sort_by_key(|scored_move| Reverse(scored_move.score));
    moves
}

/// Converts `score` to a win rate. The logistic curve flattens as `unsearched_count`, in empty squares, grows.
fn estimate_win_rate(score: Score, unsearched_count: i32) -> f64 {
    if unsearched_count == 0 {
        return f64::from(score.signum() + 1) / 2.0;
    }
    let logistic_scale = 2.0 + f64::from(unsearched_count) / 10.0;
    1.0 / (1.0 + (-f64::from(score) / f64::from(SCORE_PER_DISC) / logistic_scale).exp())
}

fn format_score(score: Score) -> String {
    match (f64::from(score) / f64::from(SCORE_PER_DISC)).round() as i32 {
        _ if score > MAX_SCORE => "win".into(),
        _ if score < -MAX_SCORE => "loss".into(),
        0 => "0".into(),
        discs => format!("{discs:+}"),
    }
}
