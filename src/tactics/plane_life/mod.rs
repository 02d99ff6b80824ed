//! The life-and-death problem on the plane.

mod features;
mod graph;
mod policy_network;
mod priors;
mod terminal_test;
#[cfg(feature = "internals")]
pub mod training;
mod zone;

use features::{FeatureInput, NetworkFeatures};
use graph::SampleGraph;
use policy_network::PolicyNetworks;
use priors::EXCLUDED_PRIOR;
use zone::PlaneZone;
pub use zone::PocketMap;

use super::Certainty;
use super::life::Enclosure;
use super::problem::{
    CandidateMove, MoveLimit, NodeEvaluation, SearchBoard, SearchProblem, SearchResolution, delegate_to_search_board,
    select_candidates,
};
use crate::rules::{Board, Colour, Stone};

/// The limit on moves outside the zone, which is enough to capture a wall that is short of liberties. Without it the
/// search would cover the whole board.
const MAX_OUTSIDE_MOVE_COUNT: usize = 1;

/// The size of a capture that is assumed to leave space for two eyes.
const MIN_LIVING_CAPTURE_SIZE: usize = 7;

/// A search's maximum and minimum move count at a node, and its sampling level. [`SEARCH_SCHEDULE`] has the same
/// layout.
const PRELIMINARY_SEARCH: (u8, u8, usize) = (4, 2, 0);
const SEARCH_SCHEDULE: [(u8, u8, usize); 7] =
    [(10, 2, 1), (24, 2, 2), (24, 4, 2), (24, 10, 2), (24, 24, 2), (48, 16, 3), (48, 48, 3)];

fn create_resolution((max_count, min_count, level): (u8, u8, usize)) -> SearchResolution {
    SearchResolution {
        level,
        move_limit: MoveLimit::LimitedDiscrepancy { max_count, min_count },
        ..SearchResolution::default()
    }
}

pub struct PlaneLifeProblem {
    search_board: SearchBoard,
    zone: PlaneZone,
}

/// An undecided position, with its candidate moves and their features.
struct DecisionPoint {
    graph: SampleGraph,
    moves: Vec<CandidateMove>,
    features: NetworkFeatures,
}

impl PlaneLifeProblem {
    /// Builds the enclosure of the group of `target`, or returns `None` if it is too large to search.
    pub fn build_enclosure(board: &Board, pocket_map: &PocketMap, target: Stone) -> Option<Enclosure> {
        let zone = PlaneZone::from_target(pocket_map, target)?;
        let is_sealed = zone.is_sealed;
        let capacity = zone.capacity;
        let walls = zone.list_stable_stones();
        let weak_walls = zone.weak_walls.clone();
        Some(Enclosure {
            problem: Box::new(Self { search_board: SearchBoard::new(board), zone }),
            is_sealed,
            capacity,
            walls,
            weak_walls,
        })
    }

    /// Returns the candidate moves with their heuristic priors, or `Err` with the evaluation if the position is decided
    /// or forced.
    fn build_decision_point(
        &self,
        mover: Colour,
        resolution: SearchResolution,
    ) -> Result<DecisionPoint, NodeEvaluation> {
        let search_board = &self.search_board;
        let target = self.zone.target;
        let defender = self.get_defender();
        let Some(plane) = search_board.board.as_lineless().filter(|_| !search_board.is_captured(target)) else {
            return Err(NodeEvaluation::Won(defender.opponent()));
        };
        let atari = search_board.board.as_go_queries().and_then(|queries| queries.find_capturing_move(target.at));
        if let Some(position) = atari.filter(|_| mover != defender) {
            return Err(NodeEvaluation::Open {
                moves: vec![CandidateMove { position, prior: 0.0 }],
                log_odds: f32::INFINITY,
            });
        }
        if atari.is_none() && search_board.compute_largest_loss(defender.opponent()) >= MIN_LIVING_CAPTURE_SIZE {
            return Err(NodeEvaluation::Won(defender));
        }
        let mut graph = SampleGraph::new(plane, &self.zone, search_board.iter_played_stones());
        if atari.is_none() && terminal_test::is_alive(&graph) {
            return Err(NodeEvaluation::Won(defender));
        }
        if !resolution.is_played_out && terminal_test::is_dead(&graph) {
            return Err(NodeEvaluation::Won(defender.opponent()));
        }
        graph.refine_samples(plane, &self.zone, resolution);
        let eye_potentials = priors::compute_eye_potentials(&graph);
        let mut moves = match mover == defender {
            true => priors::generate_defences(plane, &graph, &eye_potentials, atari),
            false => priors::generate_attacks(plane, &graph, &eye_potentials),
        };
        let outside_move_count = search_board
            .iter_played_stones()
            .filter(|stone| stone.colour == mover && !self.zone.contains(stone.at))
            .count();
        if outside_move_count >= MAX_OUTSIDE_MOVE_COUNT + usize::from(mover != defender)
            && graph.chains[0].outside.is_empty()
        {
            let is_excluded = |position| !self.zone.contains(position) && !search_board.is_capture(mover, position);
            for candidate in moves.iter_mut().filter(|candidate| is_excluded(candidate.position)) {
                candidate.prior = EXCLUDED_PRIOR;
            }
        }
        let best_prior = moves.iter().map(|candidate| candidate.prior).fold(0.0, f32::max);
        let retake = search_board.find_ko_retake();
        moves.extend(retake.map(|position| CandidateMove { position, prior: best_prior }));
        let input = FeatureInput {
            search_board,
            graph: &graph,
            mover,
            eye_potentials: &eye_potentials,
            moves: &moves,
            atari,
            retake,
            outside_move_count,
        };
        Ok(DecisionPoint { features: input.compute_features(), graph, moves })
    }

    fn apply_policy(
        &self,
        decision_point: DecisionPoint,
        networks: &PolicyNetworks,
        mover: Colour,
        resolution: SearchResolution,
    ) -> NodeEvaluation {
        let DecisionPoint { graph, mut moves, features } = decision_point;
        let network = if mover == self.get_defender() { &networks.defender } else { &networks.attacker };
        let (logits, log_odds) = network.evaluate_features(&features);
        for (candidate, logit) in moves.iter_mut().zip(logits) {
            candidate.prior += logit;
        }
        moves.retain(|candidate| candidate.prior > EXCLUDED_PRIOR);
        let is_legal =
            |position| graph.has_adjacent_space(position) || self.search_board.is_legal_ignoring_ko(mover, position);
        NodeEvaluation::Open { moves: select_candidates(moves, resolution.get_max_move_count(), is_legal), log_odds }
    }
}

impl SearchProblem for PlaneLifeProblem {
    delegate_to_search_board!();

    fn get_defender(&self) -> Colour {
        self.zone.target.colour
    }

    fn get_max_level(&self) -> usize {
        4
    }

    /// In hard problems, wider searches reverse about one result in ten of this search, so it is only an estimate.
    fn get_preliminary_search(&self) -> (SearchResolution, Certainty) {
        (create_resolution(PRELIMINARY_SEARCH), Certainty::Estimated)
    }

    fn get_resolution(&self, level: usize) -> SearchResolution {
        create_resolution(SEARCH_SCHEDULE[level.min(SEARCH_SCHEDULE.len() - 1)])
    }

    fn evaluate_node(&mut self, mover: Colour, resolution: SearchResolution) -> NodeEvaluation {
        match self.build_decision_point(mover, resolution) {
            Ok(decision_point) => self.apply_policy(decision_point, PolicyNetworks::get_built_in(), mover, resolution),
            Err(evaluation) => evaluation,
        }
    }
}
