//! Gumbel sequential halving, which improves on the policy with a few dozen simulations. Unlike the bot's search, it
//! suspends at each leaf until the GPU has evaluated it, and it expands a node only on the second visit.

use fastrand::Rng;
use lineless::internals::bot::lineless::State;
use lineless::internals::bot::lineless::board::FinalInfluence;
use lineless::internals::bot::orient_value;
use lineless::internals::bot::search::{Params, Prior, SearchState, Value, compute_softmax, sample_gumbel};
use lineless::internals::rules::{Colour, Move};

use crate::response::StoredOutput;

/// The maximum number of placements below the root.
const INNER_CANDIDATE_COUNT: usize = 16;

/// The factor on the prior's logits in the target. Being below 1, it keeps equally good moves equally likely.
const PRIOR_WEIGHT: f32 = 0.85;

/// The maximum change of a logit in one search.
const MAX_LOGIT_STEP: f32 = 5.0;

const MIN_PROBABILITY: f32 = 1e-9;

const ROOT: usize = 0;

/// For each round, the number of moves and the number of simulations per move.
pub type HalvingSchedule = &'static [(usize, usize)];

#[derive(Clone, Copy)]
struct Edge {
    prior: Prior,
    child: Option<usize>,
}

#[derive(Default)]
struct Node {
    output: StoredOutput,
    /// The moves, which are empty until the second visit.
    edges: Vec<Edge>,
    visits: f32,
    utility_sum: f32,
    lead_sum: f32,
}

pub struct ImprovedPolicy {
    pub played: Move,
    /// Black's lead after `played`.
    pub lead: f32,
    /// The target probabilities, in the order of the root's priors.
    pub policy: Vec<Prior>,
}

#[derive(Default)]
pub struct HalvingSearch {
    /// The nodes from `node_count` on are unused, and are kept for their allocations.
    nodes: Vec<Node>,
    node_count: usize,
    /// The nodes of the current simulation.
    path: Vec<usize>,
    remaining_rounds: HalvingSchedule,
    /// The root edge of each remaining simulation of the current round.
    queue: Vec<usize>,
    /// The root edges that are not eliminated, best first.
    contenders: Vec<usize>,
    noises: Vec<f32>,
    noise_scale: f32,
}

impl HalvingSearch {
    /// Starts a search. `noise_scale` is 1 to sample the improved policy, and 0 to select its best move.
    pub fn start(&mut self, value: Value, priors: &[Prior], rounds: HalvingSchedule, noise_scale: f32, rng: &mut Rng) {
        self.node_count = 0;
        self.allocate_node();
        self.nodes[ROOT].output.value = value;
        self.nodes[ROOT].edges.extend(priors.iter().map(|&prior| Edge { prior, child: None }));
        self.remaining_rounds = rounds;
        self.contenders = (0..priors.len()).collect();
        self.noises = priors.iter().map(|_| sample_gumbel(rng)).collect();
        self.noise_scale = noise_scale;
    }

    /// Returns the next position to evaluate, or `None` when the search is finished.
    pub fn select_leaf(&mut self, root: &State, policy_weights: &[f32], rng: &mut Rng) -> Option<State> {
        loop {
            if self.queue.is_empty() {
                // The first round always samples, so that every move has a chance of being searched.
                let is_first_round = self.nodes[ROOT].visits == 0.0;
                self.sort_contenders(root.mover, if is_first_round { 1.0 } else { self.noise_scale });
                let &(move_count, simulation_count) = self.remaining_rounds.split_off_first()?;
                self.contenders.truncate(move_count);
                self.queue = self.contenders.repeat(simulation_count);
            }
            let root_edge = self.queue.pop()?;
            let leaf = self.descend_tree(root, root_edge, policy_weights, rng);
            if leaf.pass_count < 2 {
                return Some(leaf);
            }
            self.back_up(FinalInfluence::new(&leaf.board).compute_lead(Colour::Black));
        }
    }

    /// Returns the output of the leaf that `select_leaf` returned last.
    pub fn get_leaf_output(&mut self) -> &mut StoredOutput {
        &mut self.nodes[self.path[self.path.len() - 1]].output
    }

    /// Adds Black's `lead` to every node of the current simulation.
    pub fn back_up(&mut self, lead: f32) {
        let root_value = self.nodes[ROOT].output.value;
        let gain = (lead - root_value.lead) / (Params::default().lead_scale * root_value.spread + 0.5);
        for &index in &self.path {
            let node = &mut self.nodes[index];
            node.visits += 1.0;
            node.utility_sum += gain / (1.0 + gain.abs());
            node.lead_sum += lead;
        }
    }

    pub fn compute_result(&self, mover: Colour) -> ImprovedPolicy {
        let root = &self.nodes[ROOT];
        let best = &root.edges[self.contenders[0]];
        ImprovedPolicy {
            played: best.prior.played,
            lead: self.get_lead(best).unwrap_or(root.output.value.lead),
            policy: compute_softmax(root.edges.iter().map(|edge| edge.prior.played).zip(self.compute_logits(mover))),
        }
    }

    fn allocate_node(&mut self) -> usize {
        if self.node_count == self.nodes.len() {
            self.nodes.push(Node::default());
        }
        let node = &mut self.nodes[self.node_count];
        node.edges.clear();
        node.visits = 0.0;
        node.utility_sum = 0.0;
        node.lead_sum = 0.0;
        self.node_count += 1;
        self.node_count - 1
    }

    /// Follows `edge_index` from the root, and then PUCT, to a new or terminal node. Returns that node's position.
    fn descend_tree(&mut self, root: &State, mut edge_index: usize, policy_weights: &[f32], rng: &mut Rng) -> State {
        let mut state = root.clone();
        let mut parent = ROOT;
        self.path = vec![ROOT];
        loop {
            let edge = self.nodes[parent].edges[edge_index];
            let child = edge.child.unwrap_or_else(|| self.allocate_node());
            self.nodes[parent].edges[edge_index].child = Some(child);
            self.path.push(child);
            state.play(edge.prior.played);
            if edge.child.is_none() || state.pass_count >= 2 {
                return state;
            }
            let Node { output, edges, .. } = &mut self.nodes[child];
            if edges.is_empty() {
                let (priors, _) = output.compute_policy(&state, policy_weights, INNER_CANDIDATE_COUNT, rng);
                edges.extend(priors.into_iter().map(|prior| Edge { prior, child: None }));
            }
            parent = child;
            edge_index = self.select_edge(parent, state.mover);
        }
    }

    fn select_edge(&self, parent: usize, mover: Colour) -> usize {
        let Node { edges, visits, utility_sum, .. } = &self.nodes[parent];
        let params = Params::default();
        let visited_prior: f32 = edges.iter().filter_map(|edge| edge.child.map(|_| edge.prior.probability)).sum();
        let unvisited_utility = orient_value(mover, utility_sum / visits) - params.fpu_reduction * visited_prior.sqrt();
        let exploration = params.c_puct * visits.sqrt();
        let scores = edges.iter().map(|edge| match edge.child.map(|child| &self.nodes[child]) {
            None => unvisited_utility + exploration * edge.prior.probability,
            Some(Node { visits, utility_sum, .. }) => {
                orient_value(mover, utility_sum / visits) + exploration * edge.prior.probability / (1.0 + visits)
            }
        });
        scores.zip(0..).max_by(|a, b| a.0.total_cmp(&b.0)).expect("the pass is always an edge").1
    }

    fn get_lead(&self, edge: &Edge) -> Option<f32> {
        edge.child.map(|child| self.nodes[child].lead_sum / self.nodes[child].visits)
    }

    /// Returns each root move's prior logit plus its advantage. An unvisited move has the advantage 0.
    fn compute_logits(&self, mover: Colour) -> Vec<f32> {
        let root = &self.nodes[ROOT];
        let get_weight = |edge: &Edge| edge.prior.probability.max(MIN_PROBABILITY);
        let visited = root.edges.iter().filter_map(|edge| Some((get_weight(edge), self.get_lead(edge)?)));
        let total_weight: f32 = visited.clone().map(|(weight, _)| weight).sum();
        let baseline: f32 = visited.map(|(weight, lead)| weight / total_weight * lead).sum();
        // A point is worth more logits as the game settles and the values become more accurate.
        let points_per_logit = 0.15 + 0.17 * root.output.value.spread;
        let compute_logit = |edge: &Edge| {
            let step = self.get_lead(edge).map_or(0.0, |lead| orient_value(mover, lead - baseline) / points_per_logit);
            PRIOR_WEIGHT * get_weight(edge).ln() + step.clamp(-MAX_LOGIT_STEP, MAX_LOGIT_STEP)
        };
        root.edges.iter().map(compute_logit).collect()
    }

    fn sort_contenders(&mut self, mover: Colour, noise_scale: f32) {
        let logits = self.compute_logits(mover);
        let compute_key = |edge: usize| logits[edge] + noise_scale * self.noises[edge];
        self.contenders.sort_by(|&a, &b| compute_key(b).total_cmp(&compute_key(a)));
    }
}
