//! The tactical solver for life and death, cuts and ladders in both kinds of Go. Every function except
//! [`find_safe_groups_and_eyes`] may block until its budget is exhausted.

mod budget;
mod capture_search;
mod connection;
mod eyes;
mod final_status;
mod grid_life;
mod life;
mod plane_life;
mod problem;
mod proof;
mod query;
mod sample;
mod search;
mod solve;
#[cfg(test)]
mod tests;
mod vital;
mod walls;

pub use budget::{CancellationToken, SearchBudget};
pub use eyes::{Eye, find_safe_groups_and_eyes};
pub use final_status::{exclude_seki_stones, find_dead_stones, find_seki_stones};
#[cfg(feature = "internals")]
pub use plane_life::training;
pub use query::{BestReply, Certainty, GroupAssessment, GroupStatus, Query, QueryOutcome, QueryResult};
pub use vital::VitalArea;

use crate::plane::Point;
use crate::rules::{Board, Colour, Move, Stone};
use capture_search::{CaptureMode, CaptureProblem};
use connection::ConnectionProblem;
use life::{BoardAnalysis, GroupAnalysis};
use problem::SearchProblem;
use solve::solve_problem;
use walls::{MAIN_SEARCH_TIME_FRACTION, WallVerifier};

/// Solves `query`. Returns `None` if the game is not Go, a point has no stone, or the two stones to connect differ in
/// colour.
pub fn solve_query(board: &Board, query: Query, budget: &SearchBudget) -> Option<QueryResult> {
    let (Query::Attack(position) | Query::Defend(position)) = query else {
        return solve_assuming_safe_walls(board, query, budget);
    };
    let analysis = BoardAnalysis::new(board);
    let mut group = analysis.analyse_group(find_go_stone(board, position)?);
    let mut main_budget = budget.with_time_fraction(MAIN_SEARCH_TIME_FRACTION);
    let (first_player, result) = solve_life_query(&mut group, query, &mut main_budget);
    Some(WallVerifier::new(&analysis, budget).verify_result(&group, first_player, result))
}

/// Returns the status of `group`, or `None` if the game is not Go or the point has no stone.
pub fn assess_group(board: &Board, group: Point, budget: &SearchBudget) -> Option<GroupAssessment> {
    let stone = find_go_stone(board, group)?;
    let analysis = BoardAnalysis::new(board);
    let mut group = analysis.analyse_group(stone);
    let GroupAssessment { status, attack, defence, .. } =
        group.assess_status(&mut budget.with_time_fraction(MAIN_SEARCH_TIME_FRACTION));
    let mut verifier = WallVerifier::new(&analysis, budget);
    let attack = verifier.verify_result(&group, stone.colour.opponent(), attack);
    let defence = verifier.verify_result(&group, stone.colour, defence);
    Some(GroupAssessment { status, ..GroupAssessment::from_results(attack, defence) })
}

/// Returns the opponent's best reply to the last move, which was played to achieve `goal`. Returns `None` if a stone in
/// `goal` is no longer on the board. By the convention of exercises, the surrounding walls are alive.
pub fn find_best_reply(board: &Board, goal: Query, budget: &SearchBudget) -> Option<BestReply> {
    // The defence is searched first, because whether the group needs a move matters only if it can live at all.
    let best_defence = match goal.to_opposite() {
        Query::Defend(position) => {
            let stone = find_go_stone(board, position)?;
            Some(BoardAnalysis::new(board).analyse_group(stone).solve_for(stone.colour, &mut budget.clone()))
        }
        _ => None,
    };
    let failed_defence =
        best_defence.filter(|result| (result.outcome, result.certainty) == (QueryOutcome::No, Certainty::Read));
    let QueryResult { outcome, certainty, variation } =
        failed_defence.or_else(|| solve_assuming_safe_walls(board, goal.to_opposite(), budget))?;
    // A capture must be demonstrated, so an estimated result counts as an escape.
    let is_unproven = certainty == Certainty::Estimated && matches!(goal, Query::Attack(_) | Query::Ladder(_));
    Some(BestReply {
        is_refutation: outcome != QueryOutcome::No || is_unproven,
        is_ko: outcome == QueryOutcome::Ko,
        variation,
    })
}

/// Returns the first moves that achieve `query`. The area is empty if the query fails or needs no move.
pub fn find_vital_area(board: &Board, query: Query, budget: &SearchBudget) -> VitalArea {
    let mut budget = budget.clone();
    let solution = budget.run_with_fraction(0.4, u64::MAX, |budget| solve_with_problem(board, query, budget));
    let area = solution.and_then(|(result, mut problem)| {
        let winning_move = result.get_first_placement()?;
        let first_player = result.variation[0].0;
        let ko_master = if result.outcome == QueryOutcome::Ko { first_player } else { first_player.opponent() };
        Some(vital::expand_vital_area(winning_move, board, problem.as_mut(), (first_player, ko_master), &mut budget))
    });
    area.unwrap_or_default()
}

/// Returns the approximate number of stones that fit in the area enclosing `group`, or `None` if the group is not
/// sealed or is proven safe.
pub fn estimate_enclosed_capacity(board: &Board, group: Point) -> Option<usize> {
    let stone = find_go_stone(board, group)?;
    BoardAnalysis::new(board)
        .analyse_group(stone)
        .enclosure
        .filter(|enclosure| enclosure.is_sealed)
        .map(|enclosure| enclosure.capacity)
}

fn find_go_stone(board: &Board, position: Point) -> Option<Stone> {
    board.as_go_queries().and_then(|_| board.get_stone_at(position))
}

fn solve_assuming_safe_walls(board: &Board, query: Query, budget: &SearchBudget) -> Option<QueryResult> {
    solve_with_problem(board, query, &mut budget.clone()).map(|(result, _)| result)
}

/// Returns the first player of an `Attack` or `Defend` `query` about `group`, and the result.
fn solve_life_query(group: &mut GroupAnalysis, query: Query, budget: &mut SearchBudget) -> (Colour, QueryResult) {
    let owner = group.stone.colour;
    if let Query::Attack(_) = query {
        return (owner.opponent(), group.solve_for(owner.opponent(), budget));
    }
    let [_, defence] = group.solve_for_both(budget);
    (owner, defence)
}

fn solve_with_problem(
    board: &Board,
    query: Query,
    budget: &mut SearchBudget,
) -> Option<(QueryResult, Box<dyn SearchProblem>)> {
    match query {
        Query::Attack(position) | Query::Defend(position) => {
            let mut group = BoardAnalysis::new(board).analyse_group(find_go_stone(board, position)?);
            let (first_player, result) = solve_life_query(&mut group, query, budget);
            Some((result, group.into_problem(first_player)))
        }
        Query::Ladder(position) => {
            let target = find_go_stone(board, position)?;
            let mut ladder = CaptureProblem::new(board, target, CaptureMode::Ladder);
            Some((solve_problem(&mut ladder, target.colour.opponent(), budget), Box::new(ladder)))
        }
        Query::Connect(a, b) | Query::Cut(a, b) => {
            let endpoints = [find_go_stone(board, a)?, find_go_stone(board, b)?];
            let owner = endpoints[0].colour;
            let mut problem = ConnectionProblem::new(board, endpoints);
            let first_player = if query == Query::Connect(a, b) { owner } else { owner.opponent() };
            (endpoints[1].colour == owner).then(|| {
                (solve_connection(board, endpoints, first_player, &mut problem, budget), Box::new(problem) as _)
            })
        }
    }
}

fn solve_connection(
    board: &Board,
    endpoints: [Stone; 2],
    first_player: Colour,
    problem: &mut ConnectionProblem,
    budget: &mut SearchBudget,
) -> QueryResult {
    let owner = endpoints[0].colour;
    let create_static_result = |winner: Colour, certainty| match winner == first_player {
        true => QueryResult::from_move(first_player, Move::Pass, certainty),
        false => QueryResult::new_failure(certainty),
    };
    let is_connected = |board: &Board| board.find_group(endpoints[0].at).contains(&endpoints[1].at);
    if is_connected(board) {
        return create_static_result(owner, Certainty::Proved);
    }
    if problem.is_out_of_range() {
        return create_static_result(owner.opponent(), Certainty::Estimated);
    }
    let mut connection_result =
        budget.run_with_fraction(if first_player == owner { 1.0 } else { 0.4 }, u64::MAX, |budget| {
            solve_problem(problem, owner, budget)
        });
    if first_player != owner {
        return match connection_result {
            QueryResult { outcome: QueryOutcome::No, certainty: Certainty::Read, .. } => {
                create_static_result(first_player, Certainty::Read)
            }
            _ => solve_problem(problem, first_player, budget),
        };
    }
    if let Some(effect) =
        connection_result.get_first_placement().and_then(|position| board.judge(owner, Move::Place(position)).ok())
    {
        let mut after = board.clone();
        after.apply(&effect);
        if is_connected(&after) {
            connection_result = QueryResult {
                variation: connection_result.variation[..1].to_vec(),
                certainty: Certainty::Proved,
                outcome: QueryOutcome::Yes,
            };
        }
    }
    connection_result
}
