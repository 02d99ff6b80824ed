//! Checks the assumption of a life-and-death search that the chains around the group stay on the board.

use super::life::{BoardAnalysis, GroupAnalysis};
use super::{Certainty, Query, QueryOutcome, QueryResult, SearchBudget, solve_query};
use crate::rules::{Colour, Effect, Stone};

/// The fraction of the time that the search for the group itself may use. The remainder is reserved for its walls.
pub const MAIN_SEARCH_TIME_FRACTION: f64 = 0.75;

/// The node limit for attacking one wall, which is not deducted from the nodes of the main search.
const NODES_PER_WALL: u64 = 300;

/// The node limit for solving a group again without its unsafe walls.
const NODES_WITHOUT_WALLS: u64 = 1000;

/// Attacks the walls around a group, each at most once.
pub struct WallVerifier<'a> {
    analysis: &'a BoardAnalysis<'a>,
    budget: SearchBudget,
    /// One stone of each wall that was attacked, and whether the wall is safe.
    results: Vec<(Stone, bool)>,
}

impl<'a> WallVerifier<'a> {
    pub fn new(analysis: &'a BoardAnalysis<'a>, budget: &SearchBudget) -> Self {
        Self { analysis, budget: SearchBudget { node_count: u64::MAX, ..budget.clone() }, results: Vec::new() }
    }

    /// Returns the `result` for `first_player`, which is only an estimate if its winner depends on an unsafe wall.
    pub fn verify_result(&mut self, group: &GroupAnalysis, first_player: Colour, result: QueryResult) -> QueryResult {
        if result.certainty != Certainty::Read {
            return result;
        }
        let is_winners_wall = |wall: &Stone| match result.outcome {
            QueryOutcome::Yes => wall.colour == first_player,
            QueryOutcome::No => wall.colour != first_player,
            QueryOutcome::Ko => true,
        };
        let mut unsafe_walls = group.list_walls(first_player);
        unsafe_walls.retain(|wall| is_winners_wall(wall) && !self.is_safe(*wall));
        // A result that needs no particular first move is still valid if it is the same without the unsafe walls.
        let is_verified = unsafe_walls.is_empty()
            || (result.get_first_placement().is_none()
                && self.solve_without_walls(group.stone, first_player, &unsafe_walls).is_some_and(|other| {
                    other.outcome == result.outcome
                        && other.certainty > Certainty::Estimated
                        && other.get_first_placement().is_none()
                }));
        if is_verified { result } else { QueryResult { certainty: Certainty::Estimated, ..result } }
    }

    /// Solves the life of `target` with the chains of `walls` removed, which verifies the remaining walls in turn.
    fn solve_without_walls(&self, target: Stone, first_player: Colour, walls: &[Stone]) -> Option<QueryResult> {
        if self.budget.is_exhausted() {
            return None;
        }
        let mut board = self.analysis.board.clone();
        let centres = walls.iter().flat_map(|wall| board.find_group(wall.at));
        let removed = centres.filter_map(|centre| board.get_stone_at(centre)).collect();
        board.apply(&Effect::Setup { removed, added: Vec::new() });
        let query = if first_player == target.colour { Query::Defend(target.at) } else { Query::Attack(target.at) };
        solve_query(&board, query, &SearchBudget { node_count: NODES_WITHOUT_WALLS, ..self.budget.clone() })
    }

    /// Returns whether the chain of `wall` survives when its opponent moves first. Returns false after the deadline.
    fn is_safe(&mut self, wall: Stone) -> bool {
        if self.analysis.safe.contains(&wall.at) {
            return true;
        }
        if let Some(&(_, is_safe)) = self.results.iter().find(|(stone, _)| *stone == wall) {
            return is_safe;
        }
        let attack = self.budget.run_with_fraction(1.0, NODES_PER_WALL, |budget| {
            self.analysis.analyse_group(wall).solve_for(wall.colour.opponent(), budget)
        });
        let is_safe = attack.outcome == QueryOutcome::No && !self.budget.is_exhausted();
        self.results.push((wall, is_safe));
        is_safe
    }
}
