//! Depth-first proof-number search (df-pn), with costs on the moves and a transposition table.

use std::collections::HashMap;
use std::ops::Range;

use super::SearchBudget;
use super::problem::{NodeEvaluation, PlayOutcome, SearchProblem, SearchResolution};
use crate::grid::compute_zobrist_key;
use crate::rules::{Colour, Move, PerColour, Stone};

/// The size limit of the tree, about 80 MB. It is raised for a budget with extra levels.
const MAX_EDGE_COUNT: usize = 1_500_000;

/// The depth limit, which exceeds the length of a ladder across the largest board.
const MAX_PLY_COUNT: usize = 240;

/// The number of times that the ko master may retake a ko immediately.
const KO_THREAT_COUNT: u8 = 2;

/// A move is searched until its proof number exceeds the second best by this factor, which reduces switching between
/// them.
const THRESHOLD_FACTOR: f32 = 1.5;

/// The weight with which the smaller disproof numbers are added to the largest. It is below 1 because sibling subtrees
/// overlap.
const SIBLING_WEIGHT: f32 = 0.8;

/// The weight of a problem's log-odds in a new node's proof numbers. The log-odds are clamped to [`MAX_LOG_ODDS`].
const LOG_ODDS_WEIGHT: f32 = 0.65;
const MAX_LOG_ODDS: f32 = 6.0;

const PASS_COST: f32 = 6.0;
const KILLER_COST: f32 = 0.8;
const BEST_MOVE_COST: f32 = 0.3;
const INFINITE_PROOF_NUMBER: f32 = f32::INFINITY;
const MAX_PROOF_NUMBER: f32 = 1e30;

#[derive(Clone, Copy)]
pub struct SearchRules {
    /// The side that may pass, and that wins if a position repeats.
    pub passive_side: Colour,
    /// The side that has the ko threats.
    pub ko_master: Colour,
    pub resolution: SearchResolution,
}

/// The winning moves from earlier searches, by position key. They are tried first.
pub type BestMoveTable = HashMap<u64, Move>;

/// The state of a search, which allows it to resume where it stopped.
#[derive(Default)]
pub struct SearchTree {
    nodes: Vec<SearchNode>,
    edges: Vec<SearchEdge>,
    table: HashMap<u64, u32>,
}

/// A position that a search has solved.
#[cfg(feature = "internals")]
pub struct SolvedPosition<'a> {
    /// The moves from the root, with alternating colours.
    pub variation: &'a [Move],
    pub winning_move: Option<Move>,
    /// The other moves that were tried.
    pub other_moves: Vec<Move>,
    /// The number of nodes that solving the position took.
    pub node_count: u32,
}

#[cfg(feature = "internals")]
impl SearchTree {
    /// Calls `visit` once for each solved position that had candidate moves.
    pub fn visit_solved(&self, mut visit: impl FnMut(SolvedPosition)) {
        let mut is_visited = vec![false; self.nodes.len()];
        let mut pending = vec![(0, Vec::new())];
        while let Some((id, variation)) = pending.pop() {
            let SearchNode { proof, disproof, edges, node_count, .. } = &self.nodes[id];
            let edges = &self.edges[edges.start as usize..edges.end as usize];
            let mut winning_move = None;
            let mut other_moves = Vec::new();
            for edge in edges {
                let ChildState::Expanded(child) = edge.child else { continue };
                match self.nodes[child as usize].disproof {
                    0.0 => winning_move = Some(edge.played),
                    _ => other_moves.push(edge.played),
                }
                if !std::mem::replace(&mut is_visited[child as usize], true) {
                    pending.push((child as usize, [&variation[..], &[edge.played]].concat()));
                }
            }
            if !edges.is_empty() && (*disproof == 0.0 || (*proof == 0.0 && winning_move.is_some())) {
                visit(SolvedPosition { variation: &variation, winning_move, other_moves, node_count: *node_count });
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum ChildState {
    Unvisited,
    Expanded(u32),
    /// The move is illegal or repeats a position. The value is whether its mover wins immediately.
    Decided(bool),
}

struct SearchEdge {
    played: Move,
    cost: f32,
    child: ChildState,
}

/// A node of the search. `proof` and `disproof` estimate the effort to prove that the side to move wins and loses.
struct SearchNode {
    proof: f32,
    disproof: f32,
    /// The factor by which an unvisited move's proof number is divided and its disproof number is multiplied.
    initial_bias: f32,
    edges: Range<u32>,
    node_count: u32,
    is_on_path: bool,
    /// Whether a ko ban or a ko threat affected the result.
    depends_on_ko: bool,
}

#[derive(Clone, Copy)]
struct SearchFrame {
    mover: Colour,
    ko_threat_count: u8,
    ply: usize,
    /// For each side, the product of the ranks of its moves so far, counted from 1.
    discrepancy: PerColour<f32>,
}

pub struct ProofNumberSearch<'a> {
    pub problem: &'a mut dyn SearchProblem,
    search_rules: SearchRules,
    best_moves: &'a mut BestMoveTable,
    nodes: &'a mut Vec<SearchNode>,
    edges: &'a mut Vec<SearchEdge>,
    table: &'a mut HashMap<u64, u32>,
    /// For each ply, the most recent winning move at that depth.
    killers: [Option<Move>; MAX_PLY_COUNT + 1],
}

pub struct SearchResult {
    /// Whether the first player wins. Unless `is_solved` is true, this is only an estimate.
    pub is_win: bool,
    pub is_solved: bool,
    pub depends_on_ko: bool,
    pub variation: Vec<(Colour, Move)>,
}

impl<'a> ProofNumberSearch<'a> {
    pub fn new(
        problem: &'a mut dyn SearchProblem,
        search_rules: SearchRules,
        best_moves: &'a mut BestMoveTable,
        tree: &'a mut SearchTree,
    ) -> Self {
        let SearchTree { nodes, edges, table } = tree;
        Self { problem, search_rules, best_moves, nodes, edges, table, killers: [None; _] }
    }

    /// Searches the problem's current position with `mover` to play, until it is solved or a limit is reached.
    pub fn solve(&mut self, mover: Colour, budget: &mut SearchBudget) -> SearchResult {
        let frame =
            SearchFrame { mover, ko_threat_count: KO_THREAT_COUNT, ply: 0, discrepancy: PerColour::from_fn(|_| 1.0) };
        let (root, _) = self.get_or_create_node(frame, budget);
        self.search_node(root, frame, (INFINITE_PROOF_NUMBER, INFINITE_PROOF_NUMBER), budget);
        let SearchNode { proof, disproof, depends_on_ko, .. } = self.nodes[root];
        let is_solved = proof == 0.0 || disproof == 0.0;
        SearchResult {
            is_win: proof < disproof,
            is_solved,
            depends_on_ko,
            variation: self.extract_principal_variation(root, mover),
        }
    }

    fn compute_position_key(&self, mover: Colour) -> u64 {
        self.problem.compute_key() ^ compute_zobrist_key(usize::MAX - 1 - mover as usize)
    }

    /// Returns the index of the current position's node, and whether it was just created.
    fn get_or_create_node(&mut self, frame: SearchFrame, budget: &mut SearchBudget) -> (usize, bool) {
        let position_key = self.compute_position_key(frame.mover);
        let id = *self
            .table
            .entry(position_key.wrapping_add(frame.ko_threat_count.into()))
            .or_insert(self.nodes.len() as u32);
        if id as usize != self.nodes.len() {
            return (id as usize, false);
        }
        budget.consume_node();
        let start = self.edges.len();
        let mut terminal_numbers = None;
        let mut initial_bias = 1.0;
        match self
            .problem
            .evaluate_node(frame.mover, self.search_rules.resolution.with_discrepancy(frame.discrepancy[frame.mover]))
        {
            NodeEvaluation::Won(winner) if winner == frame.mover => {
                terminal_numbers = Some((0.0, INFINITE_PROOF_NUMBER))
            }
            NodeEvaluation::Won(_) => terminal_numbers = Some((INFINITE_PROOF_NUMBER, 0.0)),
            NodeEvaluation::Open { moves, log_odds } => {
                initial_bias = (LOG_ODDS_WEIGHT * log_odds.clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS)).exp();
                let best = moves.first().map_or(0.0, |first| first.prior);
                for (rank, candidate) in moves.iter().enumerate() {
                    let cost = 1.0 + 0.12 * rank as f32 + 0.45 * (best - candidate.prior).clamp(0.0, 10.0);
                    self.edges.push(SearchEdge {
                        played: Move::Place(candidate.position),
                        cost,
                        child: ChildState::Unvisited,
                    });
                }
                if frame.mover == self.search_rules.passive_side {
                    self.edges.push(SearchEdge { played: Move::Pass, cost: PASS_COST, child: ChildState::Unvisited });
                }
                self.reduce_move_cost(start, self.killers[frame.ply], KILLER_COST);
                self.reduce_move_cost(start, self.best_moves.get(&position_key).copied(), BEST_MOVE_COST);
            }
        }
        let (proof, disproof) = terminal_numbers.unwrap_or((1.0, 1.0));
        let edges = start as u32..self.edges.len() as u32;
        self.nodes.push(SearchNode {
            proof,
            disproof,
            initial_bias,
            edges,
            node_count: 1,
            is_on_path: false,
            depends_on_ko: false,
        });
        if terminal_numbers.is_none() {
            self.update_node(id as usize);
        }
        (id as usize, true)
    }

    fn reduce_move_cost(&mut self, start: usize, played_move: Option<Move>, cost: f32) {
        let Some(Move::Place(position)) = played_move else { return };
        let is_similar =
            |edge: &&mut SearchEdge| matches!(edge.played, Move::Place(other) if other.is_within(0.1, position));
        if let Some(edge) = self.edges[start..].iter_mut().find(is_similar) {
            edge.cost = edge.cost.min(cost);
        }
    }

    fn get_edge_range(&self, node: usize) -> Range<usize> {
        self.nodes[node].edges.start as usize..self.nodes[node].edges.end as usize
    }

    /// Returns the proof and disproof numbers of the move `edge` from `parent`.
    fn compute_proof_numbers(&self, edge: &SearchEdge, parent: usize) -> (f32, f32) {
        let SearchNode { initial_bias, edges: siblings, .. } = &self.nodes[parent];
        match edge.child {
            ChildState::Unvisited => {
                (edge.cost * (1.0 + 0.5 * siblings.len() as f32) / initial_bias, 3.0 * initial_bias)
            }
            ChildState::Expanded(child) => {
                (edge.cost * self.nodes[child as usize].disproof, self.nodes[child as usize].proof)
            }
            ChildState::Decided(true) => (0.0, INFINITE_PROOF_NUMBER),
            ChildState::Decided(false) => (INFINITE_PROOF_NUMBER, 0.0),
        }
    }

    /// Recomputes the numbers of `node` from its children. Returns the edge with the smallest proof number, and the
    /// second smallest proof number.
    fn update_node(&mut self, node: usize) -> (usize, f32) {
        let edges = self.get_edge_range(node);
        let mut best = edges.start;
        let mut min_proof = INFINITE_PROOF_NUMBER;
        let mut second_proof = INFINITE_PROOF_NUMBER;
        let mut sum = 0.0;
        let mut max_disproof = 0f32;
        for edge_index in edges.clone() {
            let (proof, disproof) = self.compute_proof_numbers(&self.edges[edge_index], node);
            second_proof = second_proof.min(proof.max(min_proof));
            if proof < min_proof {
                (best, min_proof) = (edge_index, proof);
            }
            sum += disproof;
            max_disproof = max_disproof.max(disproof);
        }
        let clamp_number = |number: f32| {
            if number == 0.0 || number == INFINITE_PROOF_NUMBER { number } else { number.clamp(0.1, MAX_PROOF_NUMBER) }
        };
        self.nodes[node].proof = clamp_number(min_proof);
        self.nodes[node].disproof = clamp_number(if min_proof == 0.0 {
            INFINITE_PROOF_NUMBER
        } else {
            max_disproof + SIBLING_WEIGHT * (sum - max_disproof)
        });
        (best, second_proof)
    }

    fn is_solved(&self, node: usize) -> bool {
        self.nodes[node].proof == 0.0 || self.nodes[node].disproof == 0.0
    }

    /// Searches below `node` until its proof or disproof number exceeds its limit.
    fn search_node(
        &mut self,
        node: usize,
        frame: SearchFrame,
        (proof_limit, disproof_limit): (f32, f32),
        budget: &mut SearchBudget,
    ) {
        if self.is_solved(node) {
            return;
        }
        let nodes_before = self.nodes.len();
        self.nodes[node].is_on_path = true;
        let (mut best, mut second_proof) = self.update_node(node);
        // At least one iteration always runs, so that rounding cannot make the parent loop without progress.
        while !self.is_solved(node)
            && !budget.is_exhausted()
            && self.edges.len() < MAX_EDGE_COUNT * (1 + 3 * budget.extra_level_count)
        {
            let limit = proof_limit.min(second_proof * THRESHOLD_FACTOR) / self.edges[best].cost;
            self.search_edge(node, best, frame, (disproof_limit - self.nodes[node].disproof, limit), budget);
            (best, second_proof) = self.update_node(node);
            if self.nodes[node].proof > proof_limit || self.nodes[node].disproof > disproof_limit {
                break;
            }
        }
        self.nodes[node].is_on_path = false;
        self.nodes[node].node_count += (self.nodes.len() - nodes_before) as u32;
        let depends_on_ko = |edge: &SearchEdge| matches!(edge.child, ChildState::Expanded(child) if self.nodes[child as usize].depends_on_ko);
        if self.nodes[node].proof == 0.0 {
            let winner = &self.edges[best];
            let position_key = self.compute_position_key(frame.mover);
            self.nodes[node].depends_on_ko |= depends_on_ko(winner);
            self.killers[frame.ply] = Some(winner.played);
            self.best_moves.insert(position_key, winner.played);
        } else if self.nodes[node].disproof == 0.0 {
            self.nodes[node].depends_on_ko |= self.edges[self.get_edge_range(node)].iter().any(depends_on_ko);
        }
    }

    /// Plays `edge` and searches the child until its proof number rises by `slack` or its disproof number exceeds
    /// `limit`.
    fn search_edge(
        &mut self,
        node: usize,
        edge: usize,
        frame: SearchFrame,
        (slack, limit): (f32, f32),
        budget: &mut SearchBudget,
    ) {
        let SearchFrame { mover, mut ko_threat_count, ply, mut discrepancy } = frame;
        discrepancy[mover] *= (1 + edge - self.get_edge_range(node).start) as f32;
        let mut outcome = self.problem.play_move(mover, self.edges[edge].played);
        if let (PlayOutcome::BannedByKo, Move::Place(position)) = (outcome, self.edges[edge].played) {
            self.nodes[node].depends_on_ko = true;
            if mover == self.search_rules.ko_master && ko_threat_count > 0 && ply > 0 {
                ko_threat_count -= 1;
                outcome = self.problem.retake_ko(Stone::new(mover, position));
            } else if mover != self.search_rules.passive_side {
                // The side that must make progress may pass to clear the ko ban.
                self.edges[edge] = SearchEdge { played: Move::Pass, cost: PASS_COST, child: ChildState::Unvisited };
                return;
            }
        }
        if matches!(outcome, PlayOutcome::BannedByKo | PlayOutcome::Illegal) {
            self.edges[edge].child = ChildState::Decided(false);
            return;
        }
        let next = SearchFrame { mover: mover.opponent(), ko_threat_count, ply: ply + 1, discrepancy };
        let (child, is_new) = self.get_or_create_node(next, budget);
        let was_linked = self.edges[edge].child != ChildState::Unvisited;
        self.edges[edge].child = ChildState::Expanded(child as u32);
        if self.nodes[child].is_on_path || (next.ply == MAX_PLY_COUNT && !self.is_solved(child)) {
            self.edges[edge].child = ChildState::Decided(mover == self.search_rules.passive_side);
        } else if !is_new && was_linked {
            self.search_node(child, next, (self.nodes[child].proof + slack, limit), budget);
        }
        self.problem.undo_move();
    }

    /// Returns the winner's moves alternating with the loser's strongest resistance, up to a pass or a ko retake.
    fn extract_principal_variation(&mut self, mut node: usize, mut mover: Colour) -> Vec<(Colour, Move)> {
        let mut variation = Vec::new();
        while variation.len() < MAX_PLY_COUNT {
            let edges = &self.edges[self.get_edge_range(node)];
            let get_effort = |edge: &&SearchEdge| match edge.child {
                ChildState::Expanded(child) if edge.played != Move::Pass => {
                    self.nodes[child as usize].node_count as f32 / edge.cost
                }
                _ => 0.0,
            };
            let proof = |edge: &&SearchEdge| self.compute_proof_numbers(edge, node).0;
            let selected = match self.nodes[node].disproof == 0.0 {
                true => edges.iter().rev().max_by(|a, b| get_effort(a).total_cmp(&get_effort(b))),
                false => edges.iter().min_by(|a, b| proof(a).total_cmp(&proof(b))),
            };
            let Some(&SearchEdge { played: played_move, child, .. }) = selected else { break };
            if (played_move == Move::Pass && !variation.is_empty())
                || self.problem.play_move(mover, played_move) != PlayOutcome::Applied
            {
                break;
            }
            variation.push((mover, played_move));
            let ChildState::Expanded(child) = child else { break };
            (node, mover) = (child as usize, mover.opponent());
        }
        for _ in &variation {
            self.problem.undo_move();
        }
        variation
    }
}
