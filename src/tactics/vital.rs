//! Finds all successful first moves. On the plane they form an area or an arc, found by a flood fill from known ones.

use std::collections::VecDeque;

use super::SearchBudget;
use super::problem::{NodeEvaluation, PlayOutcome, SearchProblem, SearchResolution};
use super::sample::{compute_bounds, sample_lattice, sample_liberties};
use super::search::{BestMoveTable, ProofNumberSearch, SearchRules, SearchTree};
use crate::plane::{Point, PointGrid};
use crate::rules::{Board, Colour, Move};

const SAMPLE_SPACING: f64 = 0.13;

/// The search level for each move. There are hundreds of moves, so it is below the maximum.
const SEARCH_LEVEL: usize = 2;

/// The node limit for each move. A move that is not solved within it is omitted.
const NODES_PER_MOVE: u64 = 4000;

/// The successful first moves, most central first. The union of discs of radius `spacing` around them is the vital
/// area.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VitalArea {
    pub samples: Vec<Point>,
    pub spacing: f64,
}

/// Returns the vital area, starting from `winning_move`, which must succeed when `ko_master` has the ko threats.
pub fn expand_vital_area(
    winning_move: Point,
    board: &Board,
    problem: &mut dyn SearchProblem,
    (first_player, ko_master): (Colour, Colour),
    budget: &mut SearchBudget,
) -> VitalArea {
    let resolution = problem.get_resolution(problem.get_max_level().min(SEARCH_LEVEL));
    let other_moves = match problem.evaluate_node(first_player, SearchResolution { is_played_out: true, ..resolution })
    {
        NodeEvaluation::Open { moves, .. } => {
            moves.into_iter().map(|candidate| candidate.position).filter(|&position| position != winning_move).collect()
        }
        NodeEvaluation::Won(_) => Vec::new(),
    };
    let fine_samples = sample_fine_grid(board, &other_moves, winning_move);
    let mut untried = PointGrid::new(board.size());
    for &position in &fine_samples {
        untried.insert(position);
    }
    let mut is_queued = vec![false; fine_samples.len()];
    let mut take_neighbours = |position: Point| -> Vec<Point> {
        let unqueued = untried
            .iter_within(position, 1.6 * SAMPLE_SPACING)
            .filter(|&sample| !std::mem::replace(&mut is_queued[sample], true));
        unqueued.map(|sample| fine_samples[sample]).collect()
    };
    let mut best_moves = BestMoveTable::new();
    let mut samples = vec![winning_move];
    let mut pending = VecDeque::from(other_moves);
    pending.extend(take_neighbours(winning_move));
    while let Some(position) = pending.pop_front().filter(|_| !budget.is_exhausted()) {
        if samples.iter().any(|sample| sample.is_within(0.01, position))
            || problem.play_move(first_player, Move::Place(position)) != PlayOutcome::Applied
        {
            continue;
        }
        let search_rules = SearchRules { passive_side: problem.get_defender(), ko_master, resolution };
        let reply = budget.run_with_fraction(0.3, NODES_PER_MOVE, |budget| {
            ProofNumberSearch::new(problem, search_rules, &mut best_moves, &mut SearchTree::default())
                .solve(first_player.opponent(), budget)
        });
        problem.undo_move();
        if reply.is_solved && !reply.is_win {
            samples.push(position);
            pending.extend(take_neighbours(position));
        }
    }
    samples.retain(|&position| board.judge(first_player, Move::Place(position)).is_ok());
    let compute_density = |position: Point| {
        samples.iter().map(|other| (1.0 - position.distance_squared(*other) / 0.25).max(0.0)).sum::<f64>()
    };
    let mut ranked: Vec<_> = samples.iter().map(|&position| (compute_density(position), position)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    VitalArea {
        samples: ranked.into_iter().map(|(_, position)| position).collect(),
        spacing: if fine_samples.is_empty() { 0.25 } else { SAMPLE_SPACING },
    }
}

/// Returns fine samples of the plane around `moves`, both touching the stones and between them. It is empty on a grid.
fn sample_fine_grid(board: &Board, moves: &[Point], winning_move: Point) -> Vec<Point> {
    let Some(plane) = board.as_lineless() else { return Vec::new() };
    let (low, high) = compute_bounds(moves.iter().copied().chain([winning_move]), 1.0);
    let stones = plane.iter_stones_within(low.midpoint(high), low.distance(high) / 2.0 + 1.0);
    let mut fine_samples = sample_liberties(board, &stones.map(|stone| stone.at).collect::<Vec<_>>(), 48);
    fine_samples.extend(sample_lattice(plane.get_index(), SAMPLE_SPACING, (low, high)));
    fine_samples
}
