//! Proofs of life, which hold against every legal reply.

use super::SearchBudget;
use super::problem::{NodeEvaluation, PlayOutcome, SearchProblem, SearchResolution};
use super::sample::{SampledChain, find_chains_near};
use crate::plane::Point;
use crate::rules::{Board, Move, Stone};

/// The maximum number of moves tested with the proof of life, which is slow because it examines the whole board.
const MAX_PROOF_ATTEMPT_COUNT: usize = 10;

pub fn find_safe_stones(board: &Board) -> Vec<Point> {
    board
        .as_go_queries()
        .into_iter()
        .flat_map(|queries| queries.find_safe_groups())
        .flat_map(|group| group.stones)
        .collect()
}

/// Iterates over the moves after which the group of `stone` is proven safe, each with the resulting board.
pub fn iter_living_moves(
    board: &Board,
    stone: Stone,
    problem: &mut dyn SearchProblem,
    budget: &mut SearchBudget,
) -> impl Iterator<Item = (Point, Board)> {
    let owner = stone.colour;
    let moves = match problem.evaluate_node(owner, SearchResolution { level: 2, ..SearchResolution::default() }) {
        NodeEvaluation::Open { moves, .. } => moves,
        NodeEvaluation::Won(_) => Vec::new(),
    };
    let is_heuristically_alive = move |&position: &Point| {
        budget.consume_node();
        !budget.is_exhausted() && problem.play_move(owner, Move::Place(position)) == PlayOutcome::Applied && {
            let after = problem.evaluate_node(owner.opponent(), SearchResolution::default());
            problem.undo_move();
            matches!(after, NodeEvaluation::Won(winner) if winner == owner)
        }
    };
    moves
        .into_iter()
        .take(2 * MAX_PROOF_ATTEMPT_COUNT)
        .map(|candidate| candidate.position)
        .filter(is_heuristically_alive)
        .take(MAX_PROOF_ATTEMPT_COUNT)
        .filter_map(move |position| {
            let mut after = board.clone();
            after.apply(&board.judge(owner, Move::Place(position)).ok()?);
            find_safe_stones(&after).contains(&stone.at).then_some((position, after))
        })
}

/// Returns whether the group has two living moves such that no single stone prevents both (miai).
///
/// The proof of life allows any stone but the safe ones to be added or removed. So a living move still works after any
/// reply that leaves it legal and captures no safe stone. It is legal if it fits and does not retake a ko.
pub fn has_miai_for_life(
    board: &Board,
    stone: Stone,
    problem: &mut dyn SearchProblem,
    budget: &mut SearchBudget,
) -> bool {
    let is_independent = |a: Point, b: Point| !a.is_within(if board.as_lineless().is_some() { 2.0 } else { 0.5 }, b);
    let survives_one_move =
        |chain: &SampledChain| chain.liberties.iter().any(|&a| chain.liberties.iter().any(|&b| is_independent(a, b)));
    let mut living_positions: Vec<Point> = Vec::new();
    for (position, after) in iter_living_moves(board, stone, problem, budget) {
        // A stone that a ko would capture is within two diameters of a stone that is within two of the living move.
        let mut required_stones = find_safe_stones(&after);
        required_stones.retain(|&centre| centre != position);
        let walls = find_chains_near(board, &required_stones, 0.5, stone.colour, 12);
        let nearby = find_chains_near(board, &[position], 4.5, stone.colour, 12);
        if walls.iter().chain(nearby.iter().filter(|chain| chain.stones.len() == 1)).all(survives_one_move) {
            if living_positions.iter().any(|&other| is_independent(position, other)) {
                return true;
            }
            living_positions.push(position);
        }
    }
    false
}
