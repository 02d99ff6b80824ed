//! Monte Carlo tree search without playouts, for both kinds of Go: threads share one PUCT tree, and an [`Evaluator`]
//! evaluates its leaves.

mod evaluation;
mod params;
mod stats;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

#[cfg(feature = "internals")]
pub use evaluation::sample_gumbel;
pub use evaluation::{Evaluation, Evaluator, Prior, SearchState, Value, compute_softmax, sample_move};
use fastrand::Rng;
pub use params::{Limits, Params};
pub use stats::NodeStats;
use stats::UtilityFunction;
pub use tree::Child;
use tree::{ROOT, Tree};

use super::threads::run_on_threads;
use super::{BoardMap, orient_value};
use crate::rules::Move;

/// A tree is reused for positions at most this many moves after its root.
const MAX_REUSE_DEPTH: usize = 2;

/// The tree of a finished search, which a later search can continue.
pub struct ReusableTree<S> {
    root: S,
    tree: Tree,
}

impl<S: SearchState> ReusableTree<S> {
    /// Returns whether a search of `state` can reuse a part of this tree.
    pub fn contains(&self, state: &S) -> bool {
        self.find_node(ROOT, &self.root, state, MAX_REUSE_DEPTH).is_some()
    }

    fn into_subtree(self, target: &S) -> Option<Tree> {
        let node = self.find_node(ROOT, &self.root, target, MAX_REUSE_DEPTH)?;
        Some(self.tree.into_subtree(node))
    }

    /// Finds the node of `target` at most `depth` moves below `node`, whose position is `state`.
    fn find_node(&self, node: usize, state: &S, target: &S, depth: usize) -> Option<usize> {
        if state.is_same_position(target) {
            return Some(node);
        }
        let child_depth = depth.checked_sub(1)?;
        self.tree.list_visited(node).find_map(|(played_move, child)| {
            if matches!(played_move, Move::Place(position) if !target.has_stone(state.mover(), position)) {
                return None;
            }
            let mut next = state.clone();
            next.play(played_move);
            self.find_node(child, &next, target, child_depth)
        })
    }
}

pub struct SearchInput<'a, S> {
    pub root: S,
    /// The evaluation of `root`.
    pub evaluation: &'a Evaluation,
    pub komi: f32,
    pub previous: Option<ReusableTree<S>>,
    /// Selects the moves that may be played at the root. It must accept the pass.
    pub is_allowed: &'a dyn Fn(Move) -> bool,
}

struct SharedSearchState {
    tree: Tree,
    /// The sum of the ownership maps of `leaf_count` leaves.
    ownership_sum: BoardMap,
    leaf_count: u32,
}

pub struct Search<'a, E: Evaluator> {
    evaluator: &'a E,
    params: Params,
    root: E::State,
    utility: UtilityFunction,
    shared: Mutex<SharedSearchState>,
}

impl<'a, E: Evaluator> Search<'a, E> {
    pub fn new(evaluator: &'a E, params: Params, input: SearchInput<E::State>) -> Self {
        let SearchInput { root, evaluation, komi, previous, is_allowed } = input;
        let utility = UtilityFunction::new(&params, komi, evaluation.value);
        let mut tree = previous.and_then(|previous| previous.into_subtree(&root)).unwrap_or_default();
        tree.prepare_root(&evaluation.priors, evaluation.value, is_allowed, &utility);
        let shared = Mutex::new(SharedSearchState { tree, ownership_sum: evaluation.ownership.clone(), leaf_count: 1 });
        Self { evaluator, params, root, utility, shared }
    }

    fn lock_shared(&self) -> MutexGuard<'_, SharedSearchState> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs simulations through the root's edges that `is_enabled` accepts, until one of `limits` is reached.
    pub fn run(&self, limits: &Limits, is_enabled: &(dyn Fn(usize) -> bool + Sync), rng: &mut Rng) {
        let started_count = AtomicU32::new(0);
        let seed = rng.u64(..);
        run_on_threads(limits.thread_count, |thread_index| {
            let mut rng = Rng::with_seed(seed.wrapping_add(thread_index as u64));
            let start_time = Instant::now();
            for completed_count in 0.. {
                // On a large board one simulation is long enough to overrun the deadline, so its duration is predicted.
                let now = Instant::now();
                let end_time = now + (now - start_time) / completed_count.max(1);
                if limits.deadline.is_some_and(|deadline| end_time >= deadline)
                    || limits.cancellation_token.is_cancelled()
                    || self.lock_shared().tree.node_count() >= self.params.max_node_count
                    || started_count.fetch_add(1, Ordering::Relaxed) >= limits.visits
                {
                    return;
                }
                self.run_simulation(is_enabled, &mut rng);
            }
        });
    }

    pub fn run_simulation(&self, is_enabled: &dyn Fn(usize) -> bool, rng: &mut Rng) {
        let path = self.lock_shared().tree.select_leaf(self.root.mover(), &self.params, is_enabled);
        let mut state = self.root.clone();
        for &played_move in &path.moves {
            state.play(played_move);
        }
        let leaf = self.evaluator.evaluate(&state, rng);
        let mut shared = self.lock_shared();
        shared.tree.back_up(&path, &leaf.priors, leaf.value, &self.utility);
        for (sum, ownership) in shared.ownership_sum.values.iter_mut().zip(&leaf.ownership.values) {
            *sum += ownership;
        }
        shared.leaf_count += 1;
    }

    pub fn root(&self) -> &E::State {
        &self.root
    }

    pub fn get_root_stats(&self) -> NodeStats {
        self.lock_shared().tree.get_root_stats()
    }

    /// Returns the root's moves in descending order of visits, then of utility, then of prior.
    pub fn list_children(&self) -> Vec<Child> {
        let mut children: Vec<_> = self.lock_shared().tree.list_children().collect();
        let get_utility = |child: &Child| orient_value(self.root.mover(), child.stats.utility());
        children.sort_by(|a, b| {
            (b.stats.visits.cmp(&a.stats.visits))
                .then(get_utility(b).total_cmp(&get_utility(a)))
                .then(b.prior.total_cmp(&a.prior))
        });
        children
    }

    /// Returns the statistics of the most visited reply to `child`.
    pub fn find_best_reply(&self, child: &Child) -> Option<NodeStats> {
        self.lock_shared().tree.find_best_reply(child.edge)
    }

    pub fn find_principal_variation(&self, child: &Child) -> Vec<Move> {
        self.lock_shared().tree.find_principal_variation(child.edge)
    }

    /// Returns the mean ownership over the leaves of this search, excluding those of a reused tree.
    pub fn compute_ownership(&self) -> BoardMap {
        let shared = self.lock_shared();
        let values = shared.ownership_sum.values.iter().map(|sum| sum / shared.leaf_count as f32).collect();
        BoardMap { values, ..shared.ownership_sum }
    }

    pub fn into_reusable_tree(self) -> ReusableTree<E::State> {
        ReusableTree { root: self.root, tree: self.shared.into_inner().unwrap_or_else(PoisonError::into_inner).tree }
    }
}
