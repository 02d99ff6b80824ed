//! Determines whether a group can be captured or saved, by proof, capture search or life-and-death search.

use super::capture_search::{CaptureMode, CaptureProblem, PLANE_ATTACKER_DISTANCE};
use super::grid_life::GridLifeProblem;
use super::plane_life::{PlaneLifeProblem, PocketMap};
use super::problem::SearchProblem;
use super::sample::{SampledChain, find_chains_near};
use super::search::{BestMoveTable, ProofNumberSearch, SearchRules, SearchTree};
use super::solve::{IterativeSolver, SEARCH_BUDGET_FRACTION, solve_problem};
use super::{Certainty, GroupAssessment, GroupStatus, QueryOutcome, QueryResult, SearchBudget, proof};
use crate::plane::Point;
use crate::rules::{Board, Colour, Move, PerColour, Stone};

/// The node limit of a capture search. A problem that needs more nodes is not a simple capture.
const CAPTURE_SEARCH_NODE_LIMIT: u64 = 2500;

/// The number of nodes in each time slice when the attack and the defence are searched alternately.
const NODES_PER_SLICE: u64 = 250;

/// The highest search level used to test whether an uncapturable group can make two eyes.
const MAX_SEKI_LEVEL: usize = 2;

/// A group's life-and-death problem, with the area that encloses it.
pub struct Enclosure {
    pub problem: Box<dyn SearchProblem>,
    /// Whether the search covers every escape route.
    pub is_sealed: bool,
    /// The approximate number of stones that fit in the area.
    pub capacity: usize,
    /// The surrounding stones that are assumed to be alive.
    pub walls: Vec<Stone>,
    /// The attacker's other stones that separate the area from the rest of the board. The search may capture them, but
    /// does not follow the group through the gap.
    pub weak_walls: Vec<Stone>,
}

/// The analysis that all groups on one board share.
pub struct BoardAnalysis<'a> {
    pub board: &'a Board,
    /// The centres of the stones that are proven safe.
    pub safe: Vec<Point>,
    pocket_map: Option<PocketMap>,
}

impl<'a> BoardAnalysis<'a> {
    pub fn new(board: &'a Board) -> Self {
        let safe = proof::find_safe_stones(board);
        Self { board, pocket_map: board.as_lineless().map(|plane| PocketMap::new(board, plane, &safe)), safe }
    }

    pub fn analyse_group(&self, stone: Stone) -> GroupAnalysis<'a> {
        let is_safe = self.safe.contains(&stone.at);
        let enclosure = match &self.pocket_map {
            _ if is_safe => None,
            Some(pocket_map) => PlaneLifeProblem::build_enclosure(self.board, pocket_map, stone),
            None => GridLifeProblem::build_enclosure(self.board, &self.safe, stone),
        };
        GroupAnalysis { board: self.board, stone, is_safe, enclosure, used_capture_search: PerColour::default() }
    }
}

pub struct GroupAnalysis<'a> {
    board: &'a Board,
    pub stone: Stone,
    is_safe: bool,
    pub enclosure: Option<Enclosure>,
    /// Whether each colour's result came from the capture search.
    used_capture_search: PerColour<bool>,
}

impl GroupAnalysis<'_> {
    pub fn is_sealed(&self) -> bool {
        self.enclosure.as_ref().is_some_and(|enclosure| enclosure.is_sealed)
    }

    /// Returns the result when `first_player` moves first. The owner is searched as the first player even if it needs
    /// no move.
    pub fn solve_for(&mut self, first_player: Colour, budget: &mut SearchBudget) -> QueryResult {
        self.try_shortcut(first_player, budget).unwrap_or_else(|| self.solve_life_problem(first_player, budget))
    }

    /// Returns the results with the opponent moving first and with the owner moving first, in that order.
    pub fn solve_for_both(&mut self, budget: &mut SearchBudget) -> [QueryResult; 2] {
        let sides @ [attacker, owner] = [self.stone.colour.opponent(), self.stone.colour];
        let create_pass_result = |attack: &QueryResult| QueryResult::from_move(owner, Move::Pass, attack.certainty);
        let shortcuts = match budget.run_with_fraction(0.5, u64::MAX, |budget| self.try_shortcut(attacker, budget)) {
            Some(attack) if attack.outcome == QueryOutcome::No => return [attack.clone(), create_pass_result(&attack)],
            attack => [attack, self.try_shortcut(owner, budget)],
        };
        let [attack, defence] = match (shortcuts, &mut self.enclosure) {
            ([None, None], Some(Enclosure { problem, .. })) => solve_interleaved(problem.as_mut(), sides, budget),
            ([attack, defence], _) => [
                attack.unwrap_or_else(|| self.solve_life_problem(attacker, budget)),
                defence.unwrap_or_else(|| self.solve_life_problem(owner, budget)),
            ],
        };
        let is_unthreatened = attack.outcome == QueryOutcome::No
            && (attack.certainty > Certainty::Estimated
                || (defence.outcome, defence.certainty) == (QueryOutcome::No, Certainty::Estimated));
        let defence = if is_unthreatened { create_pass_result(&attack) } else { defence };
        [attack, defence]
    }

    /// Returns a result from a proof or the capture search, if they decide it. A group that is not sealed always gets a
    /// result.
    fn try_shortcut(&mut self, first_player: Colour, budget: &mut SearchBudget) -> Option<QueryResult> {
        self.used_capture_search[first_player] = self.enclosure.is_none();
        if let Some(proven) = self.try_proof(first_player, budget) {
            return Some(proven);
        }
        let captured_outcome = if first_player == self.stone.colour { QueryOutcome::No } else { QueryOutcome::Yes };
        let is_sealed = self.is_sealed();
        // On the plane the capture search tries no eye-making moves, so it is unreliable for a sealed group.
        if is_sealed && self.board.as_lineless().is_some() {
            return None;
        }
        let (fraction, node_limit) =
            if is_sealed { (0.1, CAPTURE_SEARCH_NODE_LIMIT / 5) } else { (0.6, CAPTURE_SEARCH_NODE_LIMIT) };
        let capture_result = budget.run_with_fraction(fraction, node_limit, |budget| {
            solve_problem(&mut self.create_capture_problem(), first_player, budget)
        });
        if capture_result.outcome == captured_outcome && capture_result.certainty == Certainty::Read {
            self.used_capture_search[first_player] = true;
            return Some(capture_result);
        }
        if is_sealed {
            return None;
        }
        let life_result =
            Some(self.solve_life_problem(first_player, budget)).filter(|result| result.certainty == Certainty::Read);
        self.used_capture_search[first_player] = life_result.is_none();
        // An unsealed group that the search does not capture is assumed to escape.
        let escape = match captured_outcome {
            _ if capture_result.outcome != captured_outcome => capture_result,
            QueryOutcome::Yes => QueryResult::new_failure(Certainty::Estimated),
            _ => QueryResult::from_move(first_player, Move::Pass, Certainty::Estimated),
        };
        Some(QueryResult { certainty: Certainty::Estimated, ..life_result.unwrap_or(escape) })
    }

    fn try_proof(&mut self, first_player: Colour, budget: &mut SearchBudget) -> Option<QueryResult> {
        let board = self.board;
        let stone = self.stone;
        let create_proven_result =
            |position| QueryResult::from_move(first_player, Move::Place(position), Certainty::Proved);
        let problem = self.enclosure.as_mut().map(|enclosure| enclosure.problem.as_mut());
        if first_player == stone.colour {
            return proof::iter_living_moves(board, stone, problem?, budget)
                .next()
                .map(|(position, _)| create_proven_result(position));
        }
        if let Some(position) = board.as_go_queries()?.find_capturing_move(stone.at) {
            return Some(create_proven_result(position));
        }
        (self.is_safe || proof::has_miai_for_life(board, stone, problem?, budget))
            .then(|| QueryResult::new_failure(Certainty::Proved))
    }

    fn solve_life_problem(&mut self, first_player: Colour, budget: &mut SearchBudget) -> QueryResult {
        let fallback = QueryResult::new_failure(Certainty::Estimated);
        self.enclosure
            .as_mut()
            .map_or(fallback, |enclosure| solve_problem(enclosure.problem.as_mut(), first_player, budget))
    }

    fn create_capture_problem(&self) -> CaptureProblem {
        CaptureProblem::new(self.board, self.stone, CaptureMode::Unrestricted)
    }

    /// Returns one stone of each chain that the result for `first_player` assumes to stay on the board.
    pub fn list_walls(&self, first_player: Colour) -> Vec<Stone> {
        let Some(enclosure) = self.enclosure.as_ref().filter(|_| !self.used_capture_search[first_player]) else {
            return self.list_capture_search_walls(first_player);
        };
        let mut visited = Vec::new();
        let mut walls = Vec::new();
        for &wall in enclosure.walls.iter().chain(&enclosure.weak_walls) {
            if !visited.contains(&wall.at) {
                visited.extend(self.board.find_group(wall.at));
                walls.push(wall);
            }
        }
        walls
    }

    /// On the plane the capture search tries no eye-making moves in the space that a captured attacker leaves, so it
    /// relies on the nearby attackers. If they move first, only those in atari count. On a grid it tries every liberty.
    fn list_capture_search_walls(&self, first_player: Colour) -> Vec<Stone> {
        if self.board.as_lineless().is_none() {
            return Vec::new();
        }
        let attacker = self.stone.colour.opponent();
        let stones = self.board.find_group(self.stone.at);
        find_chains_near(self.board, &stones, PLANE_ATTACKER_DISTANCE, attacker, 12)
            .into_iter()
            .filter(|chain| first_player != attacker || chain.count_stones_to_capture(2) < 2)
            .map(|chain| Stone::new(attacker, chain.stones[0]))
            .collect()
    }

    /// Returns the problem that produced the result for `first_player`.
    pub fn into_problem(self, first_player: Colour) -> Box<dyn SearchProblem> {
        let capture_problem = self.create_capture_problem();
        let enclosure = self.enclosure.filter(|_| !self.used_capture_search[first_player]);
        enclosure.map_or_else(|| Box::new(capture_problem) as _, |enclosure| enclosure.problem)
    }

    pub fn assess_status(&mut self, budget: &mut SearchBudget) -> GroupAssessment {
        let fraction = if self.has_weak_opponent_neighbour() { 0.95 } else { 1.0 };
        let [attack, defence] = budget.run_with_fraction(fraction, u64::MAX, |budget| self.solve_for_both(budget));
        let mut assessment = GroupAssessment::from_results(attack, defence);
        if (assessment.status, assessment.certainty) == (GroupStatus::Alive, Certainty::Read) && self.is_in_seki(budget)
        {
            assessment.status = GroupStatus::Seki;
        }
        assessment
    }

    /// Returns whether the group shares a liberty with an opponent chain that is not assumed to be alive.
    pub fn has_weak_opponent_neighbour(&self) -> bool {
        let Some(Enclosure { walls, .. }) = &self.enclosure else { return false };
        let liberties = SampledChain::from_stone(self.board, self.stone, 12).liberties;
        let opponents = find_chains_near(self.board, &liberties, 1.001, self.stone.colour.opponent(), 12);
        opponents.iter().any(|opponent| !walls.iter().any(|wall| opponent.stones.contains(&wall.at)))
    }

    /// Returns whether the group, which must be uncapturable, is also unable to make two eyes.
    fn is_in_seki(&mut self, budget: &mut SearchBudget) -> bool {
        let (owner, true, Some(Enclosure { problem, .. })) =
            (self.stone.colour, self.has_weak_opponent_neighbour(), &mut self.enclosure)
        else {
            return false;
        };
        let mut best_moves = BestMoveTable::new();
        let mut is_seki = false;
        for level in 0..=problem.get_max_level().min(MAX_SEKI_LEVEL) {
            let search_rules = SearchRules {
                passive_side: owner.opponent(),
                ko_master: owner,
                resolution: problem.get_resolution(level),
            };
            let eye_result =
                ProofNumberSearch::new(problem.as_mut(), search_rules, &mut best_moves, &mut SearchTree::default())
                    .solve(owner, budget);
            is_seki = if eye_result.is_solved { !eye_result.is_win } else { is_seki };
        }
        is_seki
    }
}

/// Searches the attack and the defence alternately, preferring the one with more searches left. A `No` for either
/// decides the status, so the other is suspended unless a wider search reverses that result.
fn solve_interleaved(
    problem: &mut dyn SearchProblem,
    sides: [Colour; 2],
    budget: &mut SearchBudget,
) -> [QueryResult; 2] {
    let [mut attack, mut defence] = sides.map(|side| IterativeSolver::new(problem, side, budget));
    budget.run_with_fraction(SEARCH_BUDGET_FRACTION, u64::MAX, |budget| {
        while !budget.is_exhausted() {
            // A dead group still needs a capturing variation.
            let lacks_variation = !attack.has_result || attack.has_failed();
            let needs_attack = !attack.is_done() && (lacks_variation || !defence.has_failed());
            let needs_defence = !defence.is_done() && !attack.has_failed();
            let mut solvers = [(needs_attack, &mut attack), (needs_defence, &mut defence)];
            let max_pending_count = solvers
                .iter()
                .filter(|(is_needed, _)| *is_needed)
                .map(|(_, solver)| solver.count_pending_searches())
                .max();
            let Some(max_pending_count) = max_pending_count else { break };
            for (_, solver) in solvers
                .iter_mut()
                .filter(|(is_needed, it)| *is_needed && it.count_pending_searches() == max_pending_count)
            {
                budget.run_with_fraction(1.0, NODES_PER_SLICE, |budget| solver.continue_search(problem, budget));
            }
        }
    });
    [attack, defence].map(|solver| solver.build_result(problem, budget))
}
