//! The alpha-beta search that each thread runs, for both the midgame and the endgame.
//!
//! All threads search the same tree and share the transposition table. If a node's first move causes no cutoff, each
//! thread defers the moves that another thread has marked busy, which distributes the work.

use super::endgame::EndgameSolver;
use super::evaluation::{INFINITE_SCORE, MAX_SCORE, PatternEvaluator, SCORE_PER_DISC, Score};
use super::ordering::{MoveQueue, compute_mobility};
use super::shallow::ShallowSearch;
use super::stability::find_stability_cutoff;
use super::transposition::{TranspositionEntry, TranspositionTable};
use crate::rules::othello::{BitboardKernel, Discs, Square, SquareSet};

/// Searches up to this depth are delegated to [`ShallowSearch`].
const MAX_SHALLOW_DEPTH: i32 = 2;
/// Endgames with at most this many empty squares are delegated to [`EndgameSolver`].
const MAX_ENDGAME_EMPTY_COUNT: i32 = 8;
/// Endgames with fewer empty squares than this are never pruned by ProbCut.
const MIN_PROBCUT_EMPTY_COUNT: i32 = 13;
/// The number of nodes between checks of the stop condition, which is about 0.1 ms of search.
pub const NODES_PER_POLL: u64 = 2048;

/// The ProbCut confidence: how far outside the window a shallow result must lie to skip the deep search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selectivity {
    Aggressive,
    Conservative,
    /// Disables ProbCut in searches to the end of the game.
    Exact,
}

/// The position, the depth and the window of one node's search.
#[derive(Clone, Copy)]
struct NodeQuery {
    discs: Discs,
    depth: i32,
    alpha: Score,
    beta: Score,
    /// Whether the depth reaches the end of the game.
    is_endgame: bool,
}

impl NodeQuery {
    /// Returns whether the subtree is large enough to justify probing the children and sharing it among threads.
    #[inline(always)]
    fn is_large(self) -> bool {
        self.depth >= if self.is_endgame { 11 } else { 5 }
    }
}

pub struct AlphaBetaSearch<'a, K> {
    pub kernel: K,
    selectivity: Selectivity,
    /// The stop condition, which is polled periodically. Once it is true, the search returns `None`.
    should_stop: &'a dyn Fn() -> bool,
    table: &'a TranspositionTable,
    shallow_search: ShallowSearch<'a, K>,
    endgame: EndgameSolver<K>,
    interior_node_count: u64,
    next_poll_node_count: u64,
}

impl<'a, K: BitboardKernel> AlphaBetaSearch<'a, K> {
    pub fn new(
        kernel: K,
        table: &'a TranspositionTable,
        selectivity: Selectivity,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let shallow_search = ShallowSearch::new(kernel, PatternEvaluator::get_built_in());
        let endgame = EndgameSolver::new(kernel);
        Self {
            kernel,
            selectivity,
            should_stop,
            table,
            shallow_search,
            endgame,
            interior_node_count: 0,
            next_poll_node_count: NODES_PER_POLL,
        }
    }

    #[inline(always)]
    pub fn count_nodes(&self) -> u64 {
        self.interior_node_count + self.shallow_search.node_count + self.endgame.node_count
    }

    /// Returns the exact score if it is between `alpha` and `beta`, otherwise a fail-soft bound, or `None` if the
    /// search is stopped. A search to the end of the game requires a null window.
    pub fn search_position(&mut self, discs: Discs, depth: i32, alpha: Score, beta: Score) -> Option<Score> {
        self.kernel.run_with_features(
            #[inline(always)]
            move || {
                let empty_count = discs.get_empty_squares().count();
                match depth >= empty_count {
                    true if empty_count <= MAX_ENDGAME_EMPTY_COUNT => {
                        Some(self.endgame.search_null_window(discs, alpha.div_euclid(SCORE_PER_DISC)) * SCORE_PER_DISC)
                    }
                    false if depth <= MAX_SHALLOW_DEPTH => {
                        Some(self.shallow_search.search_position(discs, depth, alpha, beta))
                    }
                    is_endgame => self.search_interior_node(NodeQuery { discs, depth, alpha, beta, is_endgame }),
                }
            },
        )
    }

    #[inline(always)]
    fn search_interior_node(&mut self, node: NodeQuery) -> Option<Score> {
        let NodeQuery { discs, depth, alpha, beta, .. } = node;
        self.table.prefetch(self.kernel, discs);
        self.poll_stop_condition()?;
        let moves = self.kernel.generate_moves(discs);
        if moves.is_empty() {
            let is_over = self.kernel.generate_moves(discs.swap_sides()).is_empty();
            return Some(if is_over {
                discs.compute_final_lead() * SCORE_PER_DISC
            } else {
                -self.search_position(discs.swap_sides(), depth, -beta, -alpha)?
            });
        }
        if node.is_endgame
            && let Some(upper_bound) = find_stability_cutoff(discs, alpha.div_euclid(SCORE_PER_DISC))
        {
            return Some(upper_bound * SCORE_PER_DISC);
        }
        let entry = self.table.probe(discs);
        let draft = self.compute_draft(node);
        if let Some(score) = entry.and_then(|entry| entry.find_cutoff(draft, alpha, beta)) {
            return Some(score);
        }
        if let Some(score) = self.find_transposition_cutoff(node, moves) {
            return Some(score);
        }
        if let Some(score) = self.try_probcut(node)? {
            return Some(score);
        }
        let initial_node_count = self.count_nodes();
        let (score, best) = self.search_moves(node, moves, entry.map(|entry| entry.best_move))?;
        let lower_bound = if score > alpha { score } else { -MAX_SCORE };
        let upper_bound = if score < beta { score } else { MAX_SCORE };
        let log_node_count = (self.count_nodes() - initial_node_count + 1).ilog2() as u8;
        self.table
            .store(discs, TranspositionEntry { lower_bound, upper_bound, best_move: best, draft, log_node_count });
        Some(score)
    }

    #[inline(always)]
    fn poll_stop_condition(&mut self) -> Option<()> {
        self.interior_node_count += 1;
        if self.count_nodes() >= self.next_poll_node_count {
            self.next_poll_node_count = self.count_nodes() + NODES_PER_POLL;
            return (!(self.should_stop)()).then_some(());
        }
        Some(())
    }

    /// Returns the table draft of `node`. Every search to the end of the game has a higher draft than any shorter one.
    #[inline(always)]
    fn compute_draft(&self, node: NodeQuery) -> u8 {
        match node.is_endgame {
            false => node.depth as u8,
            true if node.depth < MIN_PROBCUT_EMPTY_COUNT => 64 + Selectivity::Exact as u8,
            true => 64 + self.selectivity as u8,
        }
    }

    /// Returns a score of at least beta if a child's table entry proves one (enhanced transposition cutoff).
    #[inline(always)]
    fn find_transposition_cutoff(&mut self, node: NodeQuery, moves: SquareSet) -> Option<Score> {
        if !node.is_large() {
            return None;
        }
        for square in moves {
            self.table.prefetch(self.kernel, self.kernel.play_move(node.discs, square));
        }
        let draft = self.compute_draft(NodeQuery { depth: node.depth - 1, ..node });
        for square in moves {
            match self.table.probe(self.kernel.play_move(node.discs, square)) {
                Some(entry) if entry.draft >= draft && -entry.upper_bound >= node.beta => {
                    return Some(-entry.upper_bound);
                }
                _ => {}
            }
        }
        None
    }

    /// Returns a cutoff score if a shallow search falls far outside the window (ProbCut). The inner `None` means no
    /// cutoff, and the outer `None` means that the search was stopped.
    #[inline(always)]
    fn try_probcut(&mut self, node: NodeQuery) -> Option<Option<Score>> {
        let NodeQuery { discs, depth, alpha, beta, is_endgame } = node;
        // The probe depth has the parity of `depth`, because the evaluation oscillates between odd and even plies.
        let endgame_probe_depth = (depth - 9) / 5 * 2 + depth % 2;
        let (probe_depth, margin) = match self.selectivity {
            _ if beta - alpha > 1 => return Some(None),
            _ if !is_endgame => {
                (depth / 4 * 2 + depth % 2, 28 + depth + (40 - discs.get_empty_squares().count()).max(0) / 2)
            }
            _ if depth < MIN_PROBCUT_EMPTY_COUNT => return Some(None),
            Selectivity::Aggressive => (endgame_probe_depth, 5 * SCORE_PER_DISC),
            Selectivity::Conservative => (endgame_probe_depth, 10 * SCORE_PER_DISC),
            Selectivity::Exact => return Some(None),
        };
        let static_eval = self.shallow_search.evaluate_position(discs);
        let high = beta + margin;
        let low = alpha - margin;
        if static_eval >= beta && high < MAX_SCORE && self.search_position(discs, probe_depth, high - 1, high)? >= high
        {
            return Some(Some(beta));
        }
        if static_eval <= alpha && low > -MAX_SCORE && self.search_position(discs, probe_depth, low, low + 1)? <= low {
            return Some(Some(alpha));
        }
        Some(None)
    }

    /// Returns the best score and move. `hash_move` is searched before the others are ordered, as it usually cuts off.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: NodeQuery,
        moves: SquareSet,
        hash_move: Option<Square>,
    ) -> Option<(Score, Square)> {
        let mut best = (-INFINITE_SCORE, Square::default());
        let mut queue = MoveQueue::default();
        let mut deferred = MoveQueue::default();
        let mut unordered = moves;
        let mut tried_count = 0;
        if let Some(square) = hash_move.filter(|&square| moves.contains(square)) {
            queue.push(square, 0);
            unordered = moves ^ square.to_set();
        }
        while best.0 < node.beta {
            let (square, can_defer) = if let Some(square) = queue.pop() {
                (square, node.is_large() && tried_count > 0)
            } else if !unordered.is_empty() {
                self.order_moves(node, std::mem::take(&mut unordered), &mut queue)?;
                continue;
            } else if let Some(square) = deferred.pop() {
                (square, false)
            } else {
                break;
            };
            let child = self.kernel.play_move(node.discs, square);
            tried_count += 1;
            if can_defer && self.table.is_busy(child) {
                deferred.push(square, -tried_count);
                continue;
            }
            let _busy_guard = can_defer.then(|| self.table.mark_busy(child));
            let score = self.score_child(node, child, best.0)?;
            if score > best.0 {
                best = (score, square);
            }
        }
        Some(best)
    }

    /// Returns the score of `child`. After the first move, a null-window search first tests whether it can beat `best`.
    #[inline(always)]
    fn score_child(&mut self, node: NodeQuery, child: Discs, best: Score) -> Option<Score> {
        let depth = node.depth - 1;
        let alpha = node.alpha.max(best);
        let beta = node.beta;
        if best > -INFINITE_SCORE && beta - alpha > 1 {
            let score = -self.search_position(child, depth, -alpha - 1, -alpha)?;
            if score <= alpha || score >= beta {
                return Some(score);
            }
        }
        Some(-self.search_position(child, depth, -beta, -alpha)?)
    }

    /// Pushes `moves` onto `queue` with their priorities. Deeper nodes use a deeper search for the ordering.
    #[inline(always)]
    fn order_moves(&mut self, node: NodeQuery, moves: SquareSet, queue: &mut MoveQueue) -> Option<()> {
        let ordering_depth = if node.is_endgame { (node.depth - 15) / 2 } else { (node.depth - 4) / 3 }.max(0);
        let mobility_weight = if node.is_endgame { 2 * SCORE_PER_DISC } else { SCORE_PER_DISC / 2 };
        for square in moves {
            let child = self.kernel.play_move(node.discs, square);
            let priority = if moves == square.to_set() {
                0
            } else if node.is_endgame && node.depth < 11 {
                -compute_mobility(self.kernel.generate_moves(child))
            } else {
                let (alpha, beta) = (node.alpha - 12 * SCORE_PER_DISC, node.beta + 16 * SCORE_PER_DISC);
                -self.search_position(child, ordering_depth, -beta, -alpha)?
                    - mobility_weight * compute_mobility(self.kernel.generate_moves(child))
            };
            queue.push(square, priority);
        }
        Some(())
    }
}
