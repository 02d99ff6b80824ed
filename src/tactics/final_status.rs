//! The status of every group at the end of a game: dead, in seki, or alive.

use super::life::{BoardAnalysis, GroupAnalysis};
use super::{Certainty, GroupStatus, QueryOutcome, SearchBudget};
use crate::plane::Point;
use crate::rules::{Board, Stone};

/// Each chain gets at least the remaining budget divided by this number.
const MAX_BUDGET_DIVISOR: usize = 6;

/// With fewer dead stones than this, a group in seki owes its status to another chain, and those stones stay dead.
const MIN_SEKI_STONE_COUNT: usize = 2;

/// Calls `analyse` on each chain that is enclosed, not proven safe and not in `skipped`, smallest capacity first.
/// Returns a stone of each chain, its walls and the result.
fn analyse_enclosed_groups<T>(
    board: &Board,
    analysis: &BoardAnalysis,
    skipped: &[Point],
    budget: &mut SearchBudget,
    analyse: impl Fn(&mut GroupAnalysis, &mut SearchBudget) -> T,
) -> Vec<(Stone, Vec<Stone>, T)> {
    let mut visited = [skipped, &analysis.safe].concat();
    let mut groups = Vec::new();
    for stone in board.list_stones() {
        if !visited.contains(&stone.at) && !budget.is_exhausted() {
            visited.extend(board.find_group(stone.at));
            let group = analysis.analyse_group(stone);
            groups.extend(
                group
                    .enclosure
                    .as_ref()
                    .filter(|enclosure| enclosure.is_sealed)
                    .map(|enclosure| enclosure.capacity)
                    .map(|capacity| (capacity, stone, group)),
            );
        }
    }
    groups.sort_by_key(|(capacity, ..)| *capacity);
    let group_count = groups.len();
    let mut results = Vec::new();
    for (index, (_, stone, mut group)) in groups.into_iter().enumerate() {
        let result =
            budget.run_with_fraction(1.0 / (group_count - index).min(MAX_BUDGET_DIVISOR) as f64, u64::MAX, |budget| {
                analyse(&mut group, budget)
            });
        results.push((stone, group.enclosure.map(|enclosure| enclosure.walls).unwrap_or_default(), result));
    }
    results
}

/// Returns the dead stones: `proposed`, corrected for every group that the search solves and whose result does not
/// depend on a wall that may itself be dead.
pub fn find_dead_stones(board: &Board, proposed: &[Point], budget: &SearchBudget) -> Vec<Point> {
    let analysis = BoardAnalysis::new(board);
    let mut dead: Vec<Point> = proposed.iter().copied().filter(|position| !analysis.safe.contains(position)).collect();
    let find_correction = |group: &mut GroupAnalysis, budget: &mut SearchBudget| {
        let is_marked = proposed.contains(&group.stone.at);
        let owner = group.stone.colour;
        let result = group.solve_for(if is_marked { owner.opponent() } else { owner }, budget);
        (result.outcome == QueryOutcome::No && result.certainty > Certainty::Estimated).then_some(!is_marked)
    };
    let results = analyse_enclosed_groups(board, &analysis, &[], &mut budget.clone(), find_correction);
    let dead_results = results.iter().filter(|(.., is_dead)| *is_dead == Some(true));
    let possibly_dead: Vec<Point> =
        dead_results.flat_map(|(stone, ..)| board.find_group(stone.at)).chain(dead.clone()).collect();
    for (stone, walls, is_dead) in results {
        let Some(is_dead) = is_dead else { continue };
        // A dead result depends on the opponent's walls, and an alive result on the group's own colour.
        if !walls.iter().any(|wall| (wall.colour != stone.colour) == is_dead && possibly_dead.contains(&wall.at)) {
            let chain = board.find_group(stone.at);
            dead.retain(|position| !chain.contains(position));
            dead.extend(chain.into_iter().filter(|_| is_dead));
        }
    }
    dead
}

/// Returns `dead` without the stones on a grid whose capturer is in seki with them. They can be captured, but the
/// capture would kill the capturer.
pub fn exclude_seki_stones(board: &Board, mut dead: Vec<Point>, budget: &SearchBudget) -> Vec<Point> {
    let dead_stones: Vec<Stone> = dead.iter().filter_map(|&position| board.get_stone_at(position)).collect();
    // The captives of a chain are the stones of the opponent's dead chains that touch it.
    let list_captives = |capturer: Stone| {
        let chain = board.find_group(capturer.at);
        let mut captives: Vec<Point> = Vec::new();
        for stone in dead_stones.iter().filter(|stone| stone.colour != capturer.colour) {
            if !captives.contains(&stone.at) && chain.iter().any(|&position| stone.at.is_within(1.001, position)) {
                captives.extend(board.find_group(stone.at));
            }
        }
        captives
    };
    let mut skipped = dead.clone();
    let mut visited = dead.clone();
    for stone in board.list_stones() {
        if !visited.contains(&stone.at) {
            let chain = board.find_group(stone.at);
            if list_captives(stone).len() < MIN_SEKI_STONE_COUNT {
                skipped.extend(&chain);
            }
            visited.extend(chain);
        }
    }
    let results = analyse_enclosed_groups(board, &BoardAnalysis::new(board), &skipped, &mut budget.clone(), is_in_seki);
    for (capturer, ..) in results.into_iter().filter(|(.., is_in_seki)| *is_in_seki) {
        let captives = list_captives(capturer);
        dead.retain(|position| !captives.contains(position));
    }
    dead
}

fn is_in_seki(group: &mut GroupAnalysis, budget: &mut SearchBudget) -> bool {
    group.has_weak_opponent_neighbour() && group.assess_status(budget).status == GroupStatus::Seki
}

/// Returns the centres of the stones in seki, excluding those in `dead`.
pub fn find_seki_stones(board: &Board, dead: &[Point], budget: &SearchBudget) -> Vec<Point> {
    analyse_enclosed_groups(board, &BoardAnalysis::new(board), dead, &mut budget.clone(), is_in_seki)
        .into_iter()
        .filter(|(.., is_in_seki)| *is_in_seki)
        .flat_map(|(stone, ..)| board.find_group(stone.at))
        .collect()
}
