//! Generates training data for the policy network from solved positions. `training/reader.py` reads this format.

use fastrand::Rng;

pub use super::policy_network::PolicyNetworks;
use super::{DecisionPoint, PlaneLifeProblem, PlaneZone, PocketMap};
use crate::plane::Point;
use crate::rules::{Board, Colour, Move, Stone};
use crate::tactics::SearchBudget;
use crate::tactics::problem::{NodeEvaluation, PlayOutcome, SearchBoard, SearchProblem, SearchResolution};
use crate::tactics::proof::find_safe_stones;
use crate::tactics::search::{BestMoveTable, ProofNumberSearch, SearchRules, SearchTree, SolvedPosition};

/// A position that took at least this many nodes is always kept. Easier ones are common, so they are subsampled.
const ALWAYS_KEEP_NODE_COUNT: f32 = 10.0;

/// The scale of the Gumbel noise on each logit, which makes the data include moves that the network ranks low.
const NOISE_SCALE: f32 = 0.6;

/// The number of search levels used. The narrower searches solve more positions per node.
const LEVEL_COUNT: usize = 3;

/// The step size with which a feature is quantised to one byte.
const QUANTISATION_STEP: f32 = 1.0 / 63.0;

/// Returns one stone of each sealed group that is not proven safe, with the approximate capacity of its area in stones.
pub fn find_enclosed_groups(board: &Board) -> Vec<(Stone, usize)> {
    let Some(plane) = board.as_lineless() else { return Vec::new() };
    let safe = find_safe_stones(board);
    let pocket_map = PocketMap::new(board, plane, &safe);
    let is_representative =
        |stone: &Stone| board.find_group(stone.at).iter().all(|position| stone.at.total_cmp(position).is_le());
    let representatives =
        board.list_stones().into_iter().filter(|stone| is_representative(stone) && !safe.contains(&stone.at));
    let zones = representatives.filter_map(|stone| PlaneZone::from_target(&pocket_map, stone));
    zones.filter(|zone| zone.is_sealed).map(|zone| (zone.target, zone.capacity)).collect()
}

/// A problem whose moves are ordered by the given networks, with random noise.
struct TrainingProblem<'a> {
    inner: PlaneLifeProblem,
    networks: &'a PolicyNetworks,
    rng: Rng,
}

impl SearchProblem for TrainingProblem<'_> {
    fn get_defender(&self) -> Colour {
        self.inner.get_defender()
    }

    fn get_max_level(&self) -> usize {
        self.inner.get_max_level()
    }

    fn compute_key(&self) -> u64 {
        self.inner.compute_key()
    }

    fn evaluate_node(&mut self, mover: Colour, resolution: SearchResolution) -> NodeEvaluation {
        let mut decision_point = match self.inner.build_decision_point(mover, resolution) {
            Ok(decision_point) => decision_point,
            Err(evaluation) => return evaluation,
        };
        let mut gumbel = || -(-self.rng.f32().max(f32::MIN_POSITIVE).ln()).ln();
        for candidate in &mut decision_point.moves {
            candidate.prior += NOISE_SCALE * gumbel();
        }
        self.inner.apply_policy(decision_point, self.networks, mover, resolution)
    }

    fn play_move(&mut self, mover: Colour, played_move: Move) -> PlayOutcome {
        self.inner.play_move(mover, played_move)
    }

    fn retake_ko(&mut self, stone: Stone) -> PlayOutcome {
        self.inner.retake_ko(stone)
    }

    fn undo_move(&mut self) {
        self.inner.undo_move();
    }
}

/// Searches the group of `target` for `node_count` nodes with each colour moving first and a random ko master, and
/// returns the encoded examples. Returns `None` if the group is not enclosed.
pub fn generate_examples(
    board: &Board,
    target: Stone,
    networks: &PolicyNetworks,
    node_count: u64,
    rng: &mut Rng,
) -> Option<Vec<u8>> {
    let pocket_map = PocketMap::new(board, board.as_lineless()?, &find_safe_stones(board));
    let inner =
        PlaneLifeProblem { search_board: SearchBoard::new(board), zone: PlaneZone::from_target(&pocket_map, target)? };
    let mut problem = TrainingProblem { inner, networks, rng: rng.fork() };
    let mut bytes = Vec::new();
    for first_player in Colour::BOTH {
        let resolution = problem.inner.get_resolution(rng.usize(..LEVEL_COUNT));
        let search_rules =
            SearchRules { passive_side: target.colour, ko_master: Colour::BOTH[rng.usize(..2)], resolution };
        let mut tree = SearchTree::default();
        ProofNumberSearch::new(&mut problem, search_rules, &mut BestMoveTable::new(), &mut tree)
            .solve(first_player, &mut SearchBudget::from_node_count(node_count));
        tree.visit_solved(|solved| {
            if rng.f32() * ALWAYS_KEEP_NODE_COUNT < solved.node_count as f32 {
                write_example(&mut problem.inner, first_player, &solved, resolution, &mut bytes);
            }
        });
    }
    Some(bytes)
}

/// Appends one example to `bytes`: whether the mover defends, whether it wins, the move count, the logarithm of the
/// node count, and the global features. Then, for each move: its features, its prior, its label, and the samples that
/// it blocks.
fn write_example(
    inner: &mut PlaneLifeProblem,
    mut mover: Colour,
    solved: &SolvedPosition,
    resolution: SearchResolution,
    bytes: &mut Vec<u8>,
) {
    for &played_move in solved.variation {
        if let (PlayOutcome::BannedByKo, Move::Place(position)) = (inner.play_move(mover, played_move), played_move) {
            inner.retake_ko(Stone::new(mover, position));
        }
        mover = mover.opponent();
    }
    if let Ok(DecisionPoint { moves, features, .. }) = inner.build_decision_point(mover, resolution)
        && let Ok(move_count @ 1..) = u8::try_from(moves.len())
    {
        let quantise = |value: &f32| (value / QUANTISATION_STEP).round() as i8 as u8;
        let log_node_count = (16.0 * (solved.node_count as f32).ln()) as u8;
        bytes.extend([
            (mover == inner.get_defender()).into(),
            solved.winning_move.is_some().into(),
            move_count,
            log_node_count,
        ]);
        bytes.extend(features.global.iter().map(quantise));
        let encode_label = |position: Point| match Move::Place(position) {
            played_move if solved.winning_move == Some(played_move) => 1,
            played_move if solved.other_moves.contains(&played_move) => 2,
            _ => 0,
        };
        let best_prior = moves.iter().map(|candidate| candidate.prior).fold(0.0, f32::max);
        for ((candidate, values), blocked) in moves.iter().zip(&features.moves).zip(&features.blocked) {
            bytes.extend(values.iter().map(quantise));
            bytes.extend([(12.0 * (best_prior - candidate.prior)) as u8, encode_label(candidate.position)]);
            bytes.extend(blocked.to_le_bytes());
        }
    }
    for _ in solved.variation {
        inner.undo_move();
    }
}
