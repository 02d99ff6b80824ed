//! The search tree, with PUCT selection and virtual losses.

use super::stats::UtilityFunction;
use super::{NodeStats, Params, Prior, Value};
use crate::bot::orient_value;
use crate::plane::Point;
use crate::rules::{Colour, Move};

pub const ROOT: usize = 0;

/// The root's index marks an edge without a child, since no edge leads to the root.
const NO_CHILD: u32 = ROOT as u32;

/// A new root move within this distance of a reused one is a duplicate.
const DUPLICATE_DISTANCE: f64 = 0.3;

/// The position is in single precision, since edges take most of the tree's memory. A pass has NaN coordinates.
#[derive(Clone, Copy)]
struct Edge {
    at: [f32; 2],
    prior: f32,
    child: u32,
}

impl Edge {
    fn new(prior: &Prior) -> Self {
        let position = if let Move::Place(position) = prior.played {
            [position.x as f32, position.y as f32]
        } else {
            [f32::NAN; 2]
        };
        Self { at: position, prior: prior.probability, child: NO_CHILD }
    }

    fn played(&self) -> Move {
        let [x, y] = self.at;
        if x.is_nan() { Move::Pass } else { Move::Place(Point::new(x.into(), y.into())) }
    }

    fn child(&self) -> Option<usize> {
        (self.child != NO_CHILD).then_some(self.child as usize)
    }
}

#[derive(Default)]
struct Node {
    /// The moves, which are empty in a node that is terminal or not yet evaluated.
    edges: Box<[Edge]>,
    value: Value,
    stats: NodeStats,
    /// The number of unfinished simulations, which other threads count as losses.
    virtual_loss_count: u32,
}

/// A move at the root.
#[derive(Clone, Copy, Debug)]
pub struct Child {
    /// The index among the root's edges.
    pub edge: usize,
    pub played: Move,
    pub prior: f32,
    pub stats: NodeStats,
}

/// The nodes and moves from the root to a leaf.
pub struct Path {
    nodes: Vec<usize>,
    pub moves: Vec<Move>,
}

/// A child's index is always greater than its parent's.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
}

impl Tree {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn get_root_stats(&self) -> NodeStats {
        self.nodes[ROOT].stats
    }

    /// Merges `priors` into the root's moves, removes those that `is_allowed` rejects, and recomputes all statistics.
    pub fn prepare_root(
        &mut self,
        priors: &[Prior],
        value: Value,
        is_allowed: &dyn Fn(Move) -> bool,
        utility: &UtilityFunction,
    ) {
        if self.nodes.is_empty() {
            self.nodes.push(Node::default());
        }
        let reused = &self.nodes[ROOT].edges;
        let is_new = |prior: &&Prior| !reused.iter().any(|edge| is_duplicate(edge.played(), prior.played));
        let merged = reused.iter().copied().chain(priors.iter().filter(is_new).map(Edge::new));
        let mut edges: Box<[_]> = merged.filter(|edge| is_allowed(edge.played())).collect();
        let total = edges.iter().map(|edge| edge.prior).sum::<f32>().max(f32::MIN_POSITIVE);
        for edge in &mut edges {
            edge.prior /= total;
        }
        self.nodes[ROOT] = Node { edges, value, ..Node::default() };
        for index in (0..self.nodes.len()).rev() {
            let node = &self.nodes[index];
            let own_visits = if node.edges.is_empty() { node.stats.visits.max(1) } else { 1 };
            let mut stats = utility.compute_stats(node.value, own_visits);
            for child in node.edges.iter().filter_map(Edge::child) {
                stats += self.nodes[child].stats;
            }
            self.nodes[index].stats = stats;
        }
    }

    /// Returns the visited moves of `node`, each with the index of its child.
    pub fn list_visited(&self, node: usize) -> impl Iterator<Item = (Move, usize)> {
        self.nodes[node].edges.iter().filter_map(|edge| Some((edge.played(), edge.child()?)))
    }

    pub fn into_subtree(mut self, root: usize) -> Self {
        let mut nodes = vec![std::mem::take(&mut self.nodes[root])];
        let mut parent = 0;
        while parent < nodes.len() {
            for index in 0..nodes[parent].edges.len() {
                if let Some(child) = nodes[parent].edges[index].child() {
                    nodes[parent].edges[index].child = nodes.len() as u32;
                    nodes.push(std::mem::take(&mut self.nodes[child]));
                }
            }
            parent += 1;
        }
        Self { nodes }
    }

    /// Descends to a leaf through one of the root's edges that `is_enabled` accepts, and adds a virtual loss.
    pub fn select_leaf(&mut self, mut mover: Colour, params: &Params, is_enabled: &dyn Fn(usize) -> bool) -> Path {
        let mut path = Path { nodes: vec![ROOT], moves: Vec::new() };
        let mut node = ROOT;
        while let Some(index) = self.select_edge(node, mover, params, |edge| node != ROOT || is_enabled(edge)) {
            if self.nodes[node].edges[index].child().is_none() {
                self.nodes[node].edges[index].child = self.nodes.len() as u32;
                self.nodes.push(Node::default());
            }
            let edge = self.nodes[node].edges[index];
            node = edge.child as usize;
            path.nodes.push(node);
            path.moves.push(edge.played());
            mover = mover.opponent();
        }
        for &node in &path.nodes {
            self.nodes[node].virtual_loss_count += 1;
        }
        path
    }

    fn select_edge(
        &self,
        parent: usize,
        mover: Colour,
        params: &Params,
        is_enabled: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let Node { edges, stats, .. } = &self.nodes[parent];
        let visited_prior: f32 = edges.iter().filter(|edge| edge.child().is_some()).map(|edge| edge.prior).sum();
        let unvisited_utility = orient_value(mover, stats.utility()) - params.fpu_reduction * visited_prior.sqrt();
        // The coefficient grows logarithmically, so that a long search revisits moves with a low prior.
        let visits = stats.visits as f32;
        let exploration = params.c_puct * (1.0 + 0.4 * (1.0 + visits / 500.0).ln()) * visits.sqrt();
        let compute_score = |edge: &Edge| match edge.child().map(|child| &self.nodes[child]) {
            None => unvisited_utility + exploration * edge.prior,
            Some(Node { stats, virtual_loss_count, .. }) => {
                let visits = (stats.visits + virtual_loss_count) as f32;
                let utility = (orient_value(mover, stats.utility_sum) as f32 - *virtual_loss_count as f32) / visits;
                utility + exploration * edge.prior / (1.0 + visits)
            }
        };
        let enabled = edges.iter().enumerate().filter(|&(index, _)| is_enabled(index));
        let scores = enabled.map(|(index, edge)| (compute_score(edge), index));
        scores.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }

    /// Expands the leaf of `path` with `priors`, adds `value` to every node on it, and removes the virtual loss.
    pub fn back_up(&mut self, path: &Path, priors: &[Prior], value: Value, utility: &UtilityFunction) {
        let leaf = &mut self.nodes[path.nodes[path.moves.len()]];
        if leaf.stats.visits == 0 {
            leaf.edges = priors.iter().map(Edge::new).collect();
            leaf.value = value;
        }
        let stats = utility.compute_stats(value, 1);
        for &node in &path.nodes {
            self.nodes[node].stats += stats;
            self.nodes[node].virtual_loss_count -= 1;
        }
    }

    /// Returns the root's moves in the order of its edges.
    pub fn list_children(&self) -> impl Iterator<Item = Child> {
        self.nodes[ROOT].edges.iter().enumerate().map(|(index, edge)| Child {
            edge: index,
            played: edge.played(),
            prior: edge.prior,
            stats: edge.child().map_or_else(NodeStats::default, |child| self.nodes[child].stats),
        })
    }

    fn find_most_visited(&self, node: usize) -> Option<(Move, usize)> {
        self.list_visited(node).max_by_key(|&(_, child)| self.nodes[child].stats.visits)
    }

    /// Returns the statistics of the most visited reply to the root's `edge`.
    pub fn find_best_reply(&self, edge: usize) -> Option<NodeStats> {
        let (_, reply) = self.find_most_visited(self.nodes[ROOT].edges[edge].child()?)?;
        Some(self.nodes[reply].stats)
    }

    /// Returns the move of the root's `edge`, followed by the most visited move at each turn.
    pub fn find_principal_variation(&self, edge: usize) -> Vec<Move> {
        let first = self.nodes[ROOT].edges[edge];
        let reply = first.child().and_then(|child| self.find_most_visited(child));
        let replies = std::iter::successors(reply, |&(_, node)| self.find_most_visited(node));
        [first.played()].into_iter().chain(replies.map(|(played_move, _)| played_move)).collect()
    }
}

fn is_duplicate(a: Move, b: Move) -> bool {
    match (a, b) {
        (Move::Place(a), Move::Place(b)) => a.is_within(DUPLICATE_DISTANCE, b),
        _ => a == b,
    }
}
