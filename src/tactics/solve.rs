//! Solves a problem by iterative widening, with the ko threats given to each side in turn.

use super::problem::{NodeEvaluation, PlayOutcome, SearchProblem, SearchResolution};
use super::search::{BestMoveTable, ProofNumberSearch, SearchRules, SearchTree};
use super::{Certainty, QueryOutcome, QueryResult, SearchBudget};
use crate::rules::{Colour, Move};

/// A node limit that is sufficient to capture a group with one small eye.
const PLAY_OUT_NODE_LIMIT: u64 = 3000;

/// With a smaller node budget the preliminary search is skipped, because it would often be the only one to finish.
const MIN_NODES_FOR_PRELIMINARY_SEARCH: u64 = 2500;

/// The fraction of a budget that is used for searching. The remainder is reserved for finding the first move.
pub const SEARCH_BUDGET_FRACTION: f64 = 0.95;

/// Returns whether `first_player` wins by moving first. The certainty is `Estimated` if `budget` runs out too early.
pub fn solve_problem(problem: &mut dyn SearchProblem, first_player: Colour, budget: &mut SearchBudget) -> QueryResult {
    let mut solver = IterativeSolver::new(problem, first_player, budget);
    budget.run_with_fraction(SEARCH_BUDGET_FRACTION, u64::MAX, |budget| {
        while !solver.is_done() && !budget.is_exhausted() {
            solver.continue_search(problem, budget);
        }
    });
    solver.build_result(problem, budget)
}

/// A resumable solver that runs progressively wider searches for one query.
pub struct IterativeSolver {
    first_player: Colour,
    /// The stack of unfinished searches, with the next one last.
    pending_searches: Vec<(SearchResolution, Certainty)>,
    best_moves: BestMoveTable,
    tree: SearchTree,
    /// The current search's result with the ko threats on the first side, if it depended on a ko.
    ko_result: Option<QueryResult>,
    /// The side that has the ko threats. It starts as the loser of the previous search, so that one search can confirm
    /// that result.
    ko_master: Colour,
    /// The result of the widest finished search, or the first search's estimate if none has finished.
    result: QueryResult,
    /// Whether any search has finished.
    pub has_result: bool,
}

impl IterativeSolver {
    pub fn new(problem: &dyn SearchProblem, first_player: Colour, budget: &SearchBudget) -> Self {
        let levels = (0..=problem.get_max_level() + budget.extra_level_count).rev();
        let mut pending_searches: Vec<_> =
            levels.map(|level| (problem.get_resolution(level), Certainty::Read)).collect();
        pending_searches
            .extend((budget.node_count >= MIN_NODES_FOR_PRELIMINARY_SEARCH).then(|| problem.get_preliminary_search()));
        let best_moves = BestMoveTable::new();
        let tree = SearchTree::default();
        let result = QueryResult::new_failure(Certainty::Estimated);
        Self {
            first_player,
            pending_searches,
            best_moves,
            tree,
            ko_result: None,
            ko_master: first_player.opponent(),
            result,
            has_result: false,
        }
    }

    pub fn is_done(&self) -> bool {
        self.pending_searches.is_empty()
    }

    pub fn count_pending_searches(&self) -> usize {
        self.pending_searches.len()
    }

    /// Returns whether the latest finished search gave `No`.
    pub fn has_failed(&self) -> bool {
        self.has_result && self.result.outcome == QueryOutcome::No
    }

    /// Continues the current search until it finishes or `budget` runs out. A win counts only if it needs no ko. If
    /// each side wins when it is the ko master, the outcome is `Ko`.
    pub fn continue_search(&mut self, problem: &mut dyn SearchProblem, budget: &mut SearchBudget) {
        let Some(&(resolution, certainty)) = self.pending_searches.last() else { return };
        let search_rules = SearchRules { passive_side: problem.get_defender(), ko_master: self.ko_master, resolution };
        let search_result = ProofNumberSearch::new(problem, search_rules, &mut self.best_moves, &mut self.tree)
            .solve(self.first_player, budget);
        let outcome = if search_result.is_win { QueryOutcome::Yes } else { QueryOutcome::No };
        if !search_result.is_solved {
            if !self.has_result && self.ko_result.is_none() {
                self.result =
                    QueryResult { outcome, certainty: Certainty::Estimated, variation: search_result.variation };
            }
            // A search stops with budget remaining only if its tree is full.
            if !budget.is_exhausted() {
                self.pending_searches.clear();
            }
            return;
        }
        self.tree = SearchTree::default();
        let query_result = QueryResult { outcome, certainty, variation: search_result.variation };
        let master_wins = search_result.is_win == (self.ko_master == self.first_player);
        self.result = match self.ko_result.take() {
            Some(first) if master_wins => {
                QueryResult { outcome: QueryOutcome::Ko, ..if search_result.is_win { query_result } else { first } }
            }
            Some(first) if !search_result.is_win => first,
            None if master_wins && search_result.depends_on_ko => {
                if !self.has_result {
                    self.result = QueryResult { certainty: Certainty::Estimated, ..query_result.clone() };
                } else if self.result.outcome != QueryOutcome::Ko {
                    // The narrower result is refuted, so the side that it favoured gets at best a ko. That is an
                    // estimate until the other side has had the ko threats.
                    let variation = if search_result.is_win { &query_result.variation } else { &self.result.variation };
                    self.result = QueryResult {
                        outcome: QueryOutcome::Ko,
                        certainty: Certainty::Estimated,
                        variation: variation.clone(),
                    };
                }
                (self.ko_result, self.ko_master) = (Some(query_result), self.ko_master.opponent());
                return;
            }
            _ => query_result,
        };
        self.ko_master =
            if self.result.outcome == QueryOutcome::No { self.first_player } else { self.first_player.opponent() };
        self.has_result = true;
        self.pending_searches.pop();
    }

    pub fn build_result(&self, problem: &mut dyn SearchProblem, budget: &mut SearchBudget) -> QueryResult {
        let mut result = self.result.clone();
        if result.outcome != QueryOutcome::No && result.variation.is_empty() {
            result.variation = match self.first_player == problem.get_defender() {
                true => vec![(self.first_player, Move::Pass)],
                false => budget.run_with_fraction(1.0, PLAY_OUT_NODE_LIMIT, |budget| {
                    find_capturing_variation(problem, self.first_player, budget)
                }),
            };
        }
        result
    }
}

/// Returns a variation that captures a statically dead group. If the search fails, returns the highest-ranked move that
/// keeps the group dead, or a pass.
fn find_capturing_variation(
    problem: &mut dyn SearchProblem,
    attacker: Colour,
    budget: &mut SearchBudget,
) -> Vec<(Colour, Move)> {
    let passive_side = attacker.opponent();
    let resolution = SearchResolution { level: 1, is_played_out: true, ..SearchResolution::default() };
    let search_rules = SearchRules { passive_side, ko_master: passive_side, resolution };
    let search_result =
        ProofNumberSearch::new(problem, search_rules, &mut BestMoveTable::new(), &mut SearchTree::default())
            .solve(attacker, budget);
    if search_result.is_win && search_result.is_solved {
        return search_result.variation;
    }
    let NodeEvaluation::Open { moves, .. } = problem.evaluate_node(attacker, resolution) else {
        return vec![(attacker, Move::Pass)];
    };
    let keeps_group_dead = |&played_move: &Move| {
        problem.play_move(attacker, played_move) == PlayOutcome::Applied && {
            let after = problem.evaluate_node(passive_side, SearchResolution::default());
            problem.undo_move();
            matches!(after, NodeEvaluation::Won(winner) if winner == attacker)
        }
    };
    vec![(
        attacker,
        moves.iter().map(|candidate| Move::Place(candidate.position)).find(keeps_group_dead).unwrap_or(Move::Pass),
    )]
}
