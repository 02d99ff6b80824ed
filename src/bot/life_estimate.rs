//! Answers tactical queries, with the strongest bot's estimate where a group is too open for the tactical search.

use std::time::{Duration, Instant};

use super::{AnalysisReport, BotPlayer, BotRequest, orient_value};
use crate::plane::Point;
use crate::rules::{Board, Colour, Move};
use crate::tactics::{self, Certainty, GroupAssessment, GroupStatus, Query, QueryOutcome, QueryResult, SearchBudget};

/// The fraction of the time that the tactical search gets for a group that is not enclosed.
const READING_TIME_FRACTION: f64 = 0.6;

/// The time limit of one analysis by the bot. Only its ownership map and its first moves are used.
const MAX_ANALYSIS_TIME: Duration = Duration::from_millis(150);

/// The bot's estimate decides a query if the magnitude of the group's mean ownership is at least this threshold.
const OWNERSHIP_THRESHOLD: f32 = 0.5;

/// In an enclosure with at least this capacity in stones, an unfinished search for life is no evidence of death.
const LARGE_ENCLOSURE_CAPACITY: usize = 9;

/// A move that is further than this from every stone of a group is unrelated to the group.
const MAX_LOCAL_DISTANCE: f64 = 3.0;
const MAX_VARIATION_LENGTH: usize = 5;

/// Answers `query` as [`tactics::solve_query`] does, within the time of `request`.
pub fn answer_query(board: &Board, query: Query, request: &BotRequest) -> Option<QueryResult> {
    let request = &request.with_search_limit();
    match query {
        Query::Attack(group) if is_open(board, group) => {
            let attack = tactics::solve_query(board, query, &create_budget(request, READING_TIME_FRACTION))?;
            Some(refine_estimate(attack, board, group, board.get_stone_at(group)?.colour.opponent(), request))
        }
        Query::Defend(group) if is_open(board, group) => Some(assess_group(board, group, request)?.defence),
        _ => tactics::solve_query(board, query, &create_budget(request, 1.0)),
    }
}

/// Assesses `group` as [`tactics::assess_group`] does, within the time of `request`.
pub fn assess_group(board: &Board, group: Point, request: &BotRequest) -> Option<GroupAssessment> {
    let request = &request.with_search_limit();
    let capacity = tactics::estimate_enclosed_capacity(board, group);
    let time_fraction = if capacity.is_none() { READING_TIME_FRACTION } else { 1.0 };
    let assessment = tactics::assess_group(board, group, &create_budget(request, time_fraction))?;
    if capacity.is_some() || assessment.certainty > Certainty::Estimated {
        return Some(discard_estimated_death(assessment, capacity));
    }
    let owner = board.get_stone_at(group)?.colour;
    let attack = refine_estimate(assessment.attack, board, group, owner.opponent(), &request.with_time_fraction(0.5));
    let defence = match attack.outcome {
        QueryOutcome::No => QueryResult {
            variation: vec![(owner, Move::Pass)],
            outcome: QueryOutcome::Yes,
            certainty: attack.certainty,
        },
        _ => refine_estimate(assessment.defence, board, group, owner, request),
    };
    Some(GroupAssessment::from_results(attack, defence))
}

/// Makes a group defensible if its death is only estimated, and it is open or its `capacity` is large.
fn discard_estimated_death(assessment: GroupAssessment, capacity: Option<usize>) -> GroupAssessment {
    if (assessment.status, assessment.certainty) == (GroupStatus::Dead, Certainty::Estimated)
        && capacity.is_none_or(|capacity| capacity >= LARGE_ENCLOSURE_CAPACITY)
    {
        GroupAssessment::from_results(assessment.attack, assume_defensible(assessment.defence))
    } else {
        assessment
    }
}

fn is_open(board: &Board, group: Point) -> bool {
    tactics::estimate_enclosed_capacity(board, group).is_none()
}

fn create_budget(request: &BotRequest, time_fraction: f64) -> SearchBudget {
    let budget = SearchBudget::from_node_count(request.max_nodes.unwrap_or(u64::MAX));
    SearchBudget { deadline: request.with_time_fraction(time_fraction).deadline, ..budget }
        .with_cancellation(&request.cancellation_token)
}

/// Revises an estimated `result` by the bot's analysis of the position with `mover` to move.
fn refine_estimate(
    result: QueryResult,
    board: &Board,
    group: Point,
    mover: Colour,
    request: &BotRequest,
) -> QueryResult {
    if result.certainty > Certainty::Estimated || request.should_stop() {
        return result;
    }
    let timeout = request.get_remaining_time().map_or(MAX_ANALYSIS_TIME, |remaining| remaining.min(MAX_ANALYSIS_TIME));
    let request =
        BotRequest { colour: mover, last_move: None, deadline: Some(Instant::now() + timeout), ..request.clone() };
    let report = BotPlayer::default().analyse_position(board, &request);
    let is_owner = board.get_stone_at(group).is_some_and(|stone| stone.colour == mover);
    let result = if is_owner { assume_defensible(result) } else { result };
    apply_report(result, &board.find_group(group), mover, report)
}

/// Turns an estimated failure of `defence` into an estimated success.
fn assume_defensible(defence: QueryResult) -> QueryResult {
    match (defence.outcome, defence.certainty) {
        (QueryOutcome::No, Certainty::Estimated) => {
            QueryResult { outcome: QueryOutcome::Yes, variation: Vec::new(), ..defence }
        }
        _ => defence,
    }
}

/// Overrides `result` where the ownership of `stones` in `report` is decisive. A success without a move of its own
/// takes the report's best local variation.
fn apply_report(result: QueryResult, stones: &[Point], mover: Colour, report: AnalysisReport) -> QueryResult {
    let Some(map) = report.ownership else { return result };
    let black_ownership = stones.iter().map(|&stone| map.interpolate_at(stone)).sum::<f32>() / stones.len() as f32;
    let ownership = orient_value(mover, black_ownership);
    if ownership <= -OWNERSHIP_THRESHOLD {
        return QueryResult { outcome: QueryOutcome::No, variation: Vec::new(), ..result };
    }
    let remains_failure = result.outcome == QueryOutcome::No && ownership < OWNERSHIP_THRESHOLD;
    if result.get_first_placement().is_some() || remains_failure {
        return result;
    }
    let is_local = |played_move: &Move| match *played_move {
        Move::Place(position) => stones.iter().any(|stone| stone.is_within(MAX_LOCAL_DISTANCE, position)),
        Move::Pass => false,
    };
    let moves = match report.moves.into_iter().find(|variation| is_local(&variation.played)) {
        Some(variation) => variation.line.into_iter().take(MAX_VARIATION_LENGTH).take_while(is_local).collect(),
        None => vec![Move::Pass],
    };
    let variation = [mover, mover.opponent()].into_iter().cycle().zip(moves).collect();
    QueryResult { outcome: QueryOutcome::Yes, variation, ..result }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{BoardMap, Variation};
    use crate::rules::{GoRules, Rules};

    #[test]
    fn stone_in_open_corner_is_never_estimated_dead() {
        let mut board = Board::new_empty(Rules::Go(GoRules::Classic), 9);
        for (colour, x, y) in [(Colour::Black, 2, 2), (Colour::White, 3, 3), (Colour::White, 3, 2)] {
            let effect = board.judge(colour, Move::Place(Point::lattice(x, y))).unwrap();
            board.apply(&effect);
        }
        for node_count in [100, 1_000, 10_000] {
            let budget = SearchBudget::from_node_count(node_count);
            let assessment = tactics::assess_group(&board, Point::lattice(2, 2), &budget).unwrap();
            let capacity = tactics::estimate_enclosed_capacity(&board, Point::lattice(2, 2));
            assert_ne!(discard_estimated_death(assessment, capacity).status, GroupStatus::Dead);
        }
    }

    #[test]
    fn decisive_ownership_overrides_estimate_and_supplies_local_variation() {
        let [near, reply, far] = [(1, 0), (0, 1), (8, 8)].map(|(x, y)| Move::Place(Point::lattice(x, y)));
        let create_variation =
            |line: Vec<Move>| Variation { played: line[0], visits: 1, win_rate: 0.5, lead: None, line };
        let refine_attack = |outcome, black_ownership| {
            let ownership = Some(BoardMap { samples_per_unit: 1, side_length: 9, values: vec![black_ownership; 81] });
            let moves = vec![create_variation(vec![far]), create_variation(vec![near, reply, far])];
            let variation = Vec::from_iter((outcome == QueryOutcome::Yes).then_some((Colour::Black, reply)));
            let estimate = QueryResult { outcome, certainty: Certainty::Estimated, variation };
            let report = AnalysisReport { win_rate: 0.5, lead: None, moves, ownership, policy: None };
            let result = apply_report(estimate, &[Point::lattice(0, 0)], Colour::Black, report);
            (result.outcome, result.variation)
        };
        let local_variation = vec![(Colour::Black, near), (Colour::White, reply)];
        assert_eq!(refine_attack(QueryOutcome::No, 0.9), (QueryOutcome::Yes, local_variation));
        assert_eq!(refine_attack(QueryOutcome::No, 0.2), (QueryOutcome::No, vec![]));
        assert_eq!(refine_attack(QueryOutcome::Yes, -0.2), (QueryOutcome::Yes, vec![(Colour::Black, reply)]));
        assert_eq!(refine_attack(QueryOutcome::Yes, -0.9), (QueryOutcome::No, vec![]));
    }
}
