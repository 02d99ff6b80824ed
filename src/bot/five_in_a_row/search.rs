//! Alpha-beta search with iterative deepening. Threads cooperate through the shared transposition table (lazy SMP).

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering};

use super::board::SearchBoard;
use super::point_index::PointIndex;
use super::point_score::ThreatKind;
use super::threats::ThreatLevel;
use super::transposition::{TranspositionEntry, TranspositionTable};
use crate::bot::threads::run_on_threads;
use crate::bot::{BotRequest, CancellationToken};

/// The score of a win. Each ply until the win subtracts 1.
pub const WIN_SCORE: i32 = 30_000;

/// A score whose magnitude exceeds this is a proven win or loss.
pub const PROVEN_THRESHOLD: i32 = 20_000;

/// The depth that an unforced move consumes. A reply to a three consumes half of it, and a reply to a four none.
const DEPTH_PER_PLY: i32 = 2;

/// The number of nodes between checks of the stop condition.
const NODES_PER_POLL: u64 = 128;

const MAX_PLY: i32 = 120;

pub struct SearchLimits {
    pub max_ply_count: i32,
    /// The node limit, summed over all threads.
    pub max_node_count: u64,
    /// The maximum number of threats that each forced-win search tries.
    pub threat_budget: u32,
    pub thread_count: usize,
    pub table_entry_count: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct ScoredMove {
    pub point: PointIndex,
    pub value: i32,
}

/// Returns the best `multi_pv_count` of `moves`, best first, and the number of nodes that all threads searched.
pub fn search_best_moves(
    board: &SearchBoard,
    moves: &[PointIndex],
    multi_pv_count: usize,
    limits: &SearchLimits,
    request: &BotRequest,
) -> (Vec<ScoredMove>, u64) {
    let table = TranspositionTable::new(limits.table_entry_count);
    let total_node_count = AtomicU64::new(0);
    // The helper threads are cancelled when thread 0 finishes.
    let helper_request = BotRequest { cancellation_token: CancellationToken::default(), ..request.clone() };
    let best = run_on_threads(limits.thread_count, |thread_index| {
        let mut worker = SearchWorker {
            board: board.clone(),
            table: &table,
            request: if thread_index == 0 { request } else { &helper_request },
            limits,
            total_node_count: &total_node_count,
            killer_moves: [0; MAX_PLY as usize],
            move_stack: Vec::new(),
            node_count: 0,
            is_stopped: false,
        };
        let best = worker.deepen_iteratively(moves, multi_pv_count, thread_index);
        if thread_index == 0 {
            helper_request.cancellation_token.cancel();
        }
        best
    });
    (best, total_node_count.into_inner())
}

struct SearchWorker<'a> {
    board: SearchBoard,
    table: &'a TranspositionTable,
    request: &'a BotRequest,
    limits: &'a SearchLimits,
    /// The node count of all threads. Each thread adds `NODES_PER_POLL` at a time.
    total_node_count: &'a AtomicU64,
    /// The move that last caused a beta cutoff at each ply.
    killer_moves: [PointIndex; MAX_PLY as usize],
    /// The moves of every node on the current search path, with their priorities.
    move_stack: Vec<(Reverse<i32>, PointIndex)>,
    node_count: u64,
    is_stopped: bool,
}

impl SearchWorker<'_> {
    fn deepen_iteratively(
        &mut self,
        moves: &[PointIndex],
        multi_pv_count: usize,
        thread_index: usize,
    ) -> Vec<ScoredMove> {
        let mut moves: Vec<_> =
            moves.iter().map(|&point| ScoredMove { point, value: self.board.evaluate_position() }).collect();
        for ply_count in 1..=self.limits.max_ply_count {
            // Odd-numbered threads search half a ply deeper, so that the threads do not duplicate each other's work.
            self.score_root_moves(&mut moves, multi_pv_count, ply_count * DEPTH_PER_PLY + (thread_index % 2) as i32);
            let is_proven =
                moves.iter().take(multi_pv_count).all(|scored_move| scored_move.value.abs() > PROVEN_THRESHOLD);
            if self.is_stopped || is_proven || (moves.len() == 1 && ply_count >= 4) {
                break;
            }
        }
        moves.truncate(multi_pv_count);
        moves
    }

    /// Scores the root moves at `depth`. A move that enters the best `multi_pv_count` is inserted in order at once, so
    /// the order is valid whenever the search stops.
    fn score_root_moves(&mut self, moves: &mut [ScoredMove], multi_pv_count: usize, depth: i32) {
        for index in 0..moves.len() {
            let alpha = if index < multi_pv_count { -WIN_SCORE } else { moves[multi_pv_count - 1].value };
            let value = self.search_move(
                moves[index].point,
                index.saturating_sub(multi_pv_count - 1),
                depth - DEPTH_PER_PLY,
                [alpha, WIN_SCORE],
                0,
            );
            if self.is_stopped {
                return;
            }
            if value > alpha {
                moves[index].value = value;
                let insertion_index =
                    moves[..index.min(multi_pv_count)].partition_point(|better| better.value >= value);
                moves[insertion_index..=index].rotate_right(1);
            }
        }
    }

    /// Returns the score of playing `point`. A move with a high `move_index` first gets a reduced null-window search.
    fn search_move(
        &mut self,
        point: PointIndex,
        move_index: usize,
        depth: i32,
        [alpha, beta]: [i32; 2],
        ply: i32,
    ) -> i32 {
        let undo_entry = self.board.play_move(point);
        let reduction = if depth >= DEPTH_PER_PLY && move_index >= 3 {
            (move_index.ilog2() * (depth as u32).ilog2()) as i32 / 2
        } else {
            0
        };
        let mut value = alpha + 1;
        if reduction > 0 {
            value = -self.search_node(depth - reduction, -alpha - 1, -alpha, ply + 1);
        }
        if value > alpha && move_index > 0 && beta > alpha + 1 {
            value = -self.search_node(depth, -alpha - 1, -alpha, ply + 1);
        }
        if value > alpha {
            value = -self.search_node(depth, -beta, -alpha, ply + 1);
        }
        self.board.undo_move(undo_entry);
        value
    }

    fn search_node(&mut self, depth: i32, alpha: i32, beta: i32, ply: i32) -> i32 {
        self.node_count += 1;
        if self.node_count.is_multiple_of(NODES_PER_POLL) {
            let total_node_count = self.total_node_count.fetch_add(NODES_PER_POLL, Ordering::Relaxed);
            self.is_stopped = total_node_count >= self.limits.max_node_count || self.request.should_stop();
        }
        let player = self.board.to_move;
        if self.board.find_winning_point(player).is_some() {
            return WIN_SCORE - ply - 1;
        }
        if self.is_stopped || ply == MAX_PLY {
            return self.board.evaluate_position();
        }
        let (threat_level, mut candidates) = self.board.generate_candidates();
        let mut best = ply + 2 - WIN_SCORE;
        if threat_level != ThreatLevel::Four {
            // The static score overrates an unanswered open three, so the search is extended by one ply.
            let is_leaf = depth <= if threat_level == ThreatLevel::Three { -DEPTH_PER_PLY } else { 0 };
            let static_score = self.board.evaluate_position();
            if is_leaf && static_score >= beta {
                return static_score;
            }
            if let Some(length) = self.board.find_forced_win(None, &mut { self.limits.threat_budget }) {
                return WIN_SCORE - ply - length;
            }
            if is_leaf {
                if depth <= -2 * DEPTH_PER_PLY || !self.board.has_captures() {
                    return static_score;
                }
                best = static_score;
                candidates = self.board.get_threat_points(player, ThreatKind::Capture);
            } else if { candidates }.next().is_none() {
                return 0;
            }
        }
        let table_entry = self.table.probe(self.board.compute_hash());
        if let Some(entry) = table_entry {
            let value = adjust_win_distance(entry.value, -ply);
            let is_deep_enough = entry.depth >= depth || value.abs() > PROVEN_THRESHOLD;
            if is_deep_enough && ((entry.is_lower_bound && value >= beta) || (entry.is_upper_bound && value <= alpha)) {
                return value;
            }
        }
        let start = self.move_stack.len();
        let preferred_moves = [table_entry.map_or(0, |entry| entry.best_move), self.killer_moves[ply as usize]];
        for point in candidates.filter(|&point| self.board.is_allowed(point, player)) {
            let bonus = 10_000 * i32::from(point == preferred_moves[0]) + 100 * i32::from(point == preferred_moves[1]);
            self.move_stack.push((Reverse(self.board.compute_urgency(point) + bonus), point));
        }
        self.move_stack[start..].sort_unstable();
        let value = self.search_moves(start, threat_level, best, depth, [alpha, beta], ply);
        self.move_stack.truncate(start);
        value
    }

    /// Searches the moves in `move_stack` from index `start`, stores the result in the table, and returns the best
    /// score.
    fn search_moves(
        &mut self,
        start: usize,
        threat_level: ThreatLevel,
        mut best: i32,
        depth: i32,
        [alpha, beta]: [i32; 2],
        ply: i32,
    ) -> i32 {
        let depth_cost = match threat_level {
            ThreatLevel::None => DEPTH_PER_PLY,
            ThreatLevel::Three => DEPTH_PER_PLY / 2,
            ThreatLevel::Four => 0,
        };
        let max_move_count = 6 + 2 * depth.max(0) as usize;
        let mut best_point = 0;
        for move_index in 0..self.move_stack.len() - start {
            // Late moves are not pruned while the best score is a loss, because a proof must refute every defence.
            if move_index >= max_move_count && best > -PROVEN_THRESHOLD {
                break;
            }
            let point = self.move_stack[start + move_index].1;
            let value = self.search_move(point, move_index, depth - depth_cost, [alpha.max(best), beta], ply);
            if value > best {
                (best, best_point) = (value, point);
            }
            if best >= beta {
                self.killer_moves[ply as usize] = point;
                break;
            }
        }
        if !self.is_stopped {
            let entry = TranspositionEntry {
                value: adjust_win_distance(best, ply),
                depth,
                best_move: best_point,
                is_lower_bound: best > alpha,
                is_upper_bound: best < beta,
            };
            self.table.store(self.board.compute_hash(), entry);
        }
        best
    }
}

/// Returns a proven `value` as seen from a node `ply_count` plies deeper. Other values are returned unchanged.
fn adjust_win_distance(value: i32, ply_count: i32) -> i32 {
    if value.abs() > PROVEN_THRESHOLD { value + value.signum() * ply_count } else { value }
}
