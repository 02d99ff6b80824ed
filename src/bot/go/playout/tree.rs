//! Monte Carlo tree search with RAVE. All threads share one tree, without locks.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64, AtomicUsize};

use fastrand::Rng;

use super::policy::{get_owner_sign, run_playout};
use super::priors::{Prior, generate_candidates};
use crate::bot::BotRequest;
use crate::bot::go::board::{Board, PASS, PointIndex, PointState};
use crate::bot::threads::run_on_threads;

/// The tree stops growing at this many edges, which take about 40 bytes each.
const MAX_EDGE_COUNT: usize = 2_500_000;

/// A node takes as much memory as this many edges.
const NODE_OVERHEAD: usize = 4;

/// The number of playouts whose rewards fit in an `AtomicStats`.
pub const MAX_PLAYOUT_COUNT: usize = 16_000_000;

/// A move is expanded into a node after this many playouts.
const EXPANSION_THRESHOLD: u32 = 4;

/// After about this many playouts, a move's own statistics weigh as much as its RAVE statistics.
const RAVE_EQUIVALENCE: f32 = 2000.0;

/// The reward for a win by the whole board.
const MAX_REWARD: u32 = 256;

/// The fraction of the reward that depends on the margin, so that a decided game is still played sensibly.
const MARGIN_WEIGHT: f32 = 0.1;

/// The number of games in the high 32 bits, and the sum of their rewards in the low 32 bits.
#[derive(Default)]
struct AtomicStats(AtomicU64);

impl AtomicStats {
    const ONE_GAME: u64 = 1 << 32;

    /// Returns the number of games and the sum of their rewards.
    fn load(&self) -> (u32, u32) {
        let bits = self.0.load(Relaxed);
        ((bits >> 32) as u32, bits as u32)
    }
}

struct Edge {
    point: u16,
    prior_game_count: u16,
    prior_win_count: u16,
    /// The reward that is subtracted from the move's mean during selection.
    penalty: u16,
}

/// The statistics that every playout writes have their own arrays, so that threads share few cache lines.
struct Node {
    edges: Box<[Edge]>,
    direct: Box<[AtomicStats]>,
    rave: Box<[AtomicStats]>,
    children: Box<[OnceLock<Box<Node>>]>,
}

impl Node {
    fn new(priors: &[Prior]) -> Self {
        let create_edge = |prior: &Prior| Edge {
            point: prior.point as u16,
            prior_game_count: (prior.win_count + prior.loss_count) as u16,
            prior_win_count: prior.win_count as u16,
            penalty: 0,
        };
        Self {
            edges: priors.iter().map(create_edge).collect(),
            direct: priors.iter().map(|_| AtomicStats::default()).collect(),
            rave: priors.iter().map(|_| AtomicStats::default()).collect(),
            children: priors.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    fn select_child(&self) -> usize {
        let mut best = (0, f32::MIN);
        for (index, ((edge, direct), rave)) in self.edges.iter().zip(&self.direct).zip(&self.rave).enumerate() {
            let add_prior = |(game_count, reward): (u32, u32)| {
                let prior_reward = f32::from(edge.prior_win_count) * MAX_REWARD as f32;
                (game_count as f32 + f32::from(edge.prior_game_count), reward as f32 + prior_reward)
            };
            let (game_count, reward) = add_prior(direct.load());
            let (rave_game_count, rave_reward) = add_prior(rave.load());
            let rave_weight = if edge.point == PASS as u16 { 0.0 } else { 1.0 / (1.0 + game_count / RAVE_EQUIVALENCE) };
            let mean_reward = (reward + rave_weight * rave_reward) / (game_count + rave_weight * rave_game_count);
            let value = mean_reward - f32::from(edge.penalty);
            if value > best.1 {
                best = (index, value);
            }
        }
        best.0
    }

    /// Adds `reward` to the RAVE statistics of each point that `first_movers` assigns to `mover`.
    fn update_rave(&self, mover: PointState, reward: u64, first_movers: &[PointState]) {
        for (edge, stats) in self.edges.iter().zip(&self.rave) {
            if first_movers[usize::from(edge.point)] == mover {
                // An atomic addition would cost more than the rare update that is lost in a race.
                stats.0.store(stats.0.load(Relaxed) + AtomicStats::ONE_GAME + reward, Relaxed);
            }
        }
    }
}

/// A move at the root, with the mover's win rate after it.
#[derive(Clone, Copy, Debug)]
pub struct RootMove {
    pub point: PointIndex,
    pub playout_count: u32,
    pub win_rate: f64,
}

pub struct Tree {
    board: Board,
    komi: f32,
    root: Node,
    /// For each root move, the sum of Black's area leads at the ends of its playouts.
    lead_sums: Box<[AtomicI64]>,
    edge_count: AtomicUsize,
}

impl Tree {
    pub fn new(board: Board, komi: f64, candidates: &[Prior]) -> Self {
        Self {
            board,
            komi: komi as f32,
            root: Node::new(candidates),
            lead_sums: candidates.iter().map(|_| AtomicI64::new(0)).collect(),
            edge_count: AtomicUsize::new(0),
        }
    }

    /// Subtracts `win_rate` from the selection value of each root move that `predicate` accepts.
    pub fn penalise_root_moves(&mut self, win_rate: f32, predicate: impl Fn(PointIndex) -> bool) {
        for edge in self.root.edges.iter_mut().filter(|edge| predicate(edge.point.into())) {
            edge.penalty = (win_rate * MAX_REWARD as f32) as u16;
        }
    }

    /// Runs `playout_count` playouts, divided among the threads of `request`, unless `request` stops them sooner.
    pub fn run_playouts(&self, request: &BotRequest, playout_count: usize) {
        let count_per_thread = playout_count / request.thread_count.max(1);
        run_on_threads(request.thread_count, |thread_index| {
            self.run_thread(request, count_per_thread, request.create_thread_rng(thread_index));
        });
    }

    /// Returns the root's moves in descending order of total reward. There is at least one.
    pub fn list_root_moves(&self) -> Vec<RootMove> {
        let create_keyed_move = |(edge, stats): (&Edge, &AtomicStats)| {
            let (playout_count, reward) = stats.load();
            let mean_reward = (f64::from(reward) / f64::from(MAX_REWARD) + 0.5) / f64::from(playout_count + 1);
            let win_rate = (0.5 + (mean_reward - 0.5) / f64::from(1.0 - MARGIN_WEIGHT)).clamp(0.0, 1.0);
            let prior = f64::from(edge.prior_win_count) / f64::from(edge.prior_game_count);
            (f64::from(reward) + prior, RootMove { point: edge.point.into(), playout_count, win_rate })
        };
        let mut keyed_moves: Vec<_> = self.root.edges.iter().zip(&self.root.direct).map(create_keyed_move).collect();
        keyed_moves.sort_by(|a, b| b.0.total_cmp(&a.0));
        keyed_moves.into_iter().map(|(_, root_move)| root_move).collect()
    }

    /// Returns Black's mean lead after `root_move`, including komi, and the most visited sequence that starts with it.
    pub fn find_principal_variation(&self, root_move: PointIndex) -> Option<(f64, Vec<PointIndex>)> {
        let index = self.root.edges.iter().position(|edge| PointIndex::from(edge.point) == root_move)?;
        let playout_count = Some(self.root.direct[index].load().0).filter(|&count| count > 0)?;
        let steps = std::iter::successors(Some((&self.root, index)), |&(node, index)| {
            let child = &**node.children[index].get()?;
            let best = (0..child.edges.len()).max_by_key(|&index| child.direct[index].load().0)?;
            (child.direct[best].load().0 >= EXPANSION_THRESHOLD).then_some((child, best))
        });
        let lead = self.lead_sums[index].load(Relaxed) as f64 / f64::from(playout_count) - f64::from(self.komi);
        Some((lead, steps.map(|(node, index)| node.edges[index].point.into()).collect()))
    }

    fn run_thread(&self, request: &BotRequest, playout_count: usize, mut rng: Rng) {
        let mut board = self.board.clone();
        let mut path = Vec::new();
        // For each point, this holds the side that played there first.
        let mut first_movers = vec![PointState::Empty; board.index_count()];
        for _ in (0..playout_count).take_while(|_| !request.should_stop()) {
            board.copy_from(&self.board);
            self.select_leaf(&mut board, &mut path);
            first_movers.fill(PointState::Empty);
            run_playout(&mut board, &mut rng, |point, mover| {
                if first_movers[point] == PointState::Empty {
                    first_movers[point] = mover;
                }
            });
            let area_lead: i32 = (0..board.index_count()).map(|point| get_owner_sign(&board, point)).sum();
            self.lead_sums[path[0].1].fetch_add(area_lead.into(), Relaxed);
            let black_reward = self.compute_black_reward(area_lead);
            while let Some((node, index, mover)) = path.pop() {
                let reward =
                    u64::from(if mover == PointState::Black { black_reward } else { MAX_REWARD - black_reward });
                node.direct[index].0.fetch_add(reward, Relaxed);
                first_movers[usize::from(node.edges[index].point)] = mover;
                node.update_rave(mover, reward, &first_movers);
            }
        }
    }

    /// Plays the selected moves on `board`, and appends each node, edge index and mover to `path`.
    fn select_leaf<'a>(&'a self, board: &mut Board, path: &mut Vec<(&'a Node, usize, PointState)>) {
        let mut node = &self.root;
        loop {
            let index = node.select_child();
            // Until its reward is added, the game is a virtual loss, which directs other threads to other moves.
            let visit_count = (node.direct[index].0.fetch_add(AtomicStats::ONE_GAME, Relaxed) >> 32) as u32;
            path.push((node, index, board.turn));
            board.play(node.edges[index].point.into());
            let child = &node.children[index];
            let has_ended = path.len() > 1 && board.recent_moves == [PASS; 2];
            let is_expandable = child.get().is_none() && visit_count >= EXPANSION_THRESHOLD && !has_ended;
            if is_expandable && self.edge_count.load(Relaxed) < MAX_EDGE_COUNT {
                let priors = generate_candidates(board, |_| true);
                self.edge_count.fetch_add(priors.len() + NODE_OVERHEAD, Relaxed);
                _ = child.set(Box::new(Node::new(&priors)));
            }
            match child.get() {
                Some(next) => node = next,
                None => return,
            }
        }
    }

    fn compute_black_reward(&self, area_lead: i32) -> u32 {
        let lead = area_lead as f32 - self.komi;
        let result = if lead == 0.0 { 0.0 } else { lead.signum() };
        let margin = lead / (lead.abs() + self.board.area() as f32 / 5.0);
        (MAX_REWARD as f32 * (1.0 + (1.0 - MARGIN_WEIGHT) * result + MARGIN_WEIGHT * margin) / 2.0).round() as u32
    }
}
