//! Scores the root moves by iterative deepening on all of the request's threads.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::endgame::find_exact_lead;
use super::evaluation::{INFINITE_SCORE, PatternEvaluator, SCORE_PER_DISC, Score};
use super::search::{AlphaBetaSearch, NODES_PER_POLL, Selectivity};
use super::transposition::TranspositionTable;
use crate::bot::BotRequest;
use crate::bot::threads::run_on_threads;
use crate::rules::othello::{BitboardKernel, Discs, KernelTask, Square, run_on_fastest_kernel};

/// The approximate number of positions that a search stores in the transposition table per millisecond.
const POSITIONS_PER_MILLISECOND: u128 = 1000;
/// The initial half-width of the aspiration window around a move's previous score.
const ASPIRATION_MARGIN: Score = 2 * SCORE_PER_DISC;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredMove {
    pub square: Square,
    pub score: Score,
}

#[derive(Clone, Debug)]
pub struct SearchAnalysis {
    /// All legal moves, best first. After the first `multi_pv_count` moves, each score is only an upper bound.
    pub moves: Vec<ScoredMove>,
    /// Whether the scores are the final leads under perfect play.
    pub is_exact: bool,
    pub node_count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchMode {
    /// Searches every depth in turn, because the deadline may interrupt the search.
    Play,
    /// Needs only the exact result. Earlier iterations serve only for move ordering.
    Solve,
}

/// Scores the best `multi_pv_count` moves. Returns when the result is exact or `request` says to stop.
pub fn analyse_position(discs: Discs, multi_pv_count: usize, mode: SearchMode, request: &BotRequest) -> SearchAnalysis {
    run_on_fastest_kernel(AnalysisTask {
        discs,
        multi_pv_count,
        iterations: plan_iterations(discs.get_empty_squares().count(), mode),
        request,
    })
}

#[derive(Clone, Copy)]
struct Iteration {
    depth: i32,
    selectivity: Selectivity,
}

fn plan_iterations(empty_count: i32, mode: SearchMode) -> Vec<Iteration> {
    // Within a few plies of the end of the game, searching to the end is faster than another depth-limited iteration.
    let (max_depth, stride) = match mode {
        SearchMode::Play => (empty_count - 8, 1),
        SearchMode::Solve => (empty_count - 14, 2),
    };
    let mut iterations: Vec<_> = (2..=max_depth)
        .rev()
        .step_by(stride)
        .map(|depth| Iteration { depth, selectivity: Selectivity::Aggressive })
        .collect();
    iterations.reverse();
    // Each selectivity is paired with the minimum number of empty squares at which its iteration saves time.
    let endgame_iterations = [(Selectivity::Aggressive, 18), (Selectivity::Conservative, 20), (Selectivity::Exact, 0)];
    iterations.extend(
        endgame_iterations
            .iter()
            .filter(|(_, min_empty_count)| empty_count >= *min_empty_count)
            .map(|&(selectivity, _)| Iteration { depth: empty_count, selectivity }),
    );
    iterations
}

struct AnalysisTask<'a> {
    discs: Discs,
    multi_pv_count: usize,
    iterations: Vec<Iteration>,
    request: &'a BotRequest,
}

/// The state that all search threads share.
struct SharedSearchState<'a> {
    analysis_task: &'a AnalysisTask<'a>,
    table: TranspositionTable,
    analysis: Mutex<SearchAnalysis>,
    /// This counter is modified only while `analysis` is locked.
    completed_iteration_count: AtomicUsize,
    /// The nodes that all threads had searched at their latest polls.
    node_count: AtomicU64,
}

impl KernelTask for AnalysisTask<'_> {
    type Output = SearchAnalysis;

    fn run<K: BitboardKernel>(self, kernel: K) -> SearchAnalysis {
        let analysis = Mutex::new(SearchAnalysis {
            moves: self.order_by_static_evaluation(kernel),
            is_exact: false,
            node_count: 0,
        });
        let table = TranspositionTable::with_capacity(self.estimate_position_count());
        let shared_state = SharedSearchState {
            analysis_task: &self,
            table,
            analysis,
            completed_iteration_count: AtomicUsize::new(0),
            node_count: AtomicU64::new(0),
        };
        // A short endgame is solved before a second thread could start.
        let thread_count = if self.discs.get_empty_squares().count() > 12 { self.request.thread_count } else { 1 };
        run_on_threads(thread_count, |_| shared_state.run_worker(kernel));
        shared_state.lock_analysis().clone()
    }
}

impl AnalysisTask<'_> {
    /// Returns the moves, best first by static evaluation. The seed breaks ties, such as among the four opening moves.
    fn order_by_static_evaluation(&self, kernel: impl BitboardKernel) -> Vec<ScoredMove> {
        let score =
            |square| -PatternEvaluator::get_built_in().evaluate_position(kernel, kernel.play_move(self.discs, square));
        let mut moves: Vec<_> =
            self.discs.generate_moves().into_iter().map(|square| ScoredMove { square, score: score(square) }).collect();
        self.request.create_rng().shuffle(&mut moves);
        moves.sort_by_key(|scored_move| Reverse(scored_move.score));
        moves
    }

    fn estimate_position_count(&self) -> usize {
        let endgame_estimate = 1 << (self.discs.get_empty_squares().count() - 3).clamp(0, 30);
        let time_estimate = self
            .request
            .get_remaining_time()
            .map_or(u128::MAX, |remaining| remaining.as_millis() * POSITIONS_PER_MILLISECOND);
        time_estimate.min(endgame_estimate).min(self.request.max_nodes.map_or(u128::MAX, u128::from)) as usize
    }
}

impl SharedSearchState<'_> {
    fn lock_analysis(&self) -> MutexGuard<'_, SearchAnalysis> {
        self.analysis.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn should_stop(&self) -> bool {
        let request = self.analysis_task.request;
        request.should_stop() || request.max_nodes.is_some_and(|limit| self.node_count.load(Ordering::Relaxed) >= limit)
    }

    /// Runs iterations until none is left or the request stops. The first thread to finish one ends it for all.
    fn run_worker<K: BitboardKernel>(&self, kernel: K) {
        let iterations = &self.analysis_task.iterations;
        loop {
            let iteration_index = self.completed_iteration_count.load(Ordering::Relaxed);
            let is_superseded = || self.completed_iteration_count.load(Ordering::Relaxed) != iteration_index;
            let Some(&iteration) = iterations.get(iteration_index).filter(|_| !self.should_stop()) else { return };
            let should_stop = || {
                self.node_count.fetch_add(NODES_PER_POLL, Ordering::Relaxed);
                is_superseded() || self.should_stop()
            };
            let mut search = AlphaBetaSearch::new(kernel, &self.table, iteration.selectivity, &should_stop);
            let mut moves = self.lock_analysis().moves.clone();
            let is_finished = self.score_moves(&mut search, iteration.depth, &mut moves).is_some();

            let mut analysis = self.lock_analysis();
            analysis.node_count += search.count_nodes();
            if is_superseded() {
                continue;
            } else if is_finished {
                analysis.moves = moves;
                analysis.is_exact = iteration.selectivity == Selectivity::Exact;
                self.completed_iteration_count.store(iteration_index + 1, Ordering::Relaxed);
            } else if self.analysis_task.multi_pv_count == 1 && moves[0].square != analysis.moves[0].square {
                // A partial iteration is used if it has found a move that beats the previous best at the new depth.
                analysis.moves = moves;
            }
        }
    }

    /// Scores `moves` at `depth`, keeping the scored ones sorted at the front. Returns `None` if the search is stopped.
    fn score_moves<K: BitboardKernel>(
        &self,
        search: &mut AlphaBetaSearch<K>,
        depth: i32,
        moves: &mut [ScoredMove],
    ) -> Option<()> {
        let AnalysisTask { discs, multi_pv_count, .. } = *self.analysis_task;
        for index in 0..moves.len() {
            let child = search.kernel.play_move(discs, moves[index].square);
            let mut guess = moves[index].score;
            if index >= multi_pv_count {
                let threshold = moves[multi_pv_count - 1].score;
                guess = -search.search_position(child, depth - 1, -threshold - 1, -threshold)?;
                if guess <= threshold {
                    moves[index].score = guess;
                    continue;
                }
            }
            moves[index].score = -search_with_aspiration(search, child, depth - 1, -guess)?;
            moves[..=index].sort_by_key(|scored_move| Reverse(scored_move.score));
        }
        Some(())
    }
}

fn search_with_aspiration<K: BitboardKernel>(
    search: &mut AlphaBetaSearch<K>,
    discs: Discs,
    depth: i32,
    guess: Score,
) -> Option<Score> {
    if depth >= discs.get_empty_squares().count() {
        let test_threshold = |threshold: i32| {
            let score =
                search.search_position(discs, depth, threshold * SCORE_PER_DISC, threshold * SCORE_PER_DISC + 1)?;
            Some(if score > threshold * SCORE_PER_DISC {
                (score + SCORE_PER_DISC - 1).div_euclid(SCORE_PER_DISC)
            } else {
                score.div_euclid(SCORE_PER_DISC)
            })
        };
        return Some(
            find_exact_lead((guess + SCORE_PER_DISC / 2).div_euclid(SCORE_PER_DISC), test_threshold)? * SCORE_PER_DISC,
        );
    }
    let mut alpha = guess - ASPIRATION_MARGIN;
    let mut beta = guess + ASPIRATION_MARGIN;
    let mut margin = ASPIRATION_MARGIN;
    loop {
        margin *= 2;
        match search.search_position(discs, depth, alpha, beta)? {
            score if score <= alpha => alpha = (score - margin).max(-INFINITE_SCORE),
            score if score >= beta => beta = (score + margin).min(INFINITE_SCORE),
            score => return Some(score),
        }
    }
}
