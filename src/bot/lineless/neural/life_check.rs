//! Consults the reader before the bot passes, since the network can overlook the only move with which a group lives.

use crate::bot::BotRequest;
use crate::bot::lineless::policy::move_filter::count_repeats;
use crate::plane::Point;
use crate::rules::lineless::Lineless;
use crate::rules::{Board, Position};
use crate::tactics::{self, Certainty, Query, QueryOutcome, SearchBudget};

/// Smaller groups have too little eye space to be worth reading.
const MIN_STONE_COUNT: usize = 3;
const MAX_NODE_COUNT: u64 = 600;
const TIME_FRACTION: f64 = 0.4;

/// Returns a move that kills an opposing group among `dead` that would live by moving first.
pub fn find_killing_move(position: &Lineless, request: &BotRequest, dead: &[Point]) -> Option<Point> {
    let is_opposing = |at: Point| position.get_stone_at(at).is_some_and(|stone| stone.colour != request.colour);
    let is_group_head = |&&at: &&Point| {
        let group = position.find_group(at);
        is_opposing(at) && group.len() >= MIN_STONE_COUNT && group[0] == at
    };
    let board = Board::Lineless(Box::new(position.clone()));
    let deadline = request.with_time_fraction(TIME_FRACTION).deadline;
    let budget = SearchBudget {
        deadline,
        ..SearchBudget::from_node_count(MAX_NODE_COUNT).with_cancellation(&request.cancellation_token)
    };
    let read_success = |query| {
        let result = tactics::solve_query(&board, query, &budget)?;
        Some(result).filter(|result| result.outcome == QueryOutcome::Yes && result.certainty >= Certainty::Read)
    };
    let find_kill = |&at: &Point| {
        read_success(Query::Defend(at)).and_then(|_| read_success(Query::Attack(at)))?.get_first_placement()
    };
    dead.iter().filter(is_group_head).filter_map(find_kill).find(|&at| count_repeats(position, request.colour, at) == 0)
}
