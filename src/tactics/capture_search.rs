//! The capture search for a chain with few liberties: ladders, nets and short capturing races. The chain escapes by
//! gaining enough liberties.

use super::problem::{
    CandidateMove, NodeEvaluation, SearchBoard, SearchProblem, SearchResolution, delegate_to_search_board,
    select_candidates,
};
use super::sample::{
    SampledChain, count_stones_to_block, find_chains_near, is_overlapping, is_touching, push_if_distinct,
    sample_liberties,
};
use crate::plane::{CaptureRegion, Point};
use crate::rules::{Board, Colour, Stone};

/// The number of directions in which liberties are sampled.
const DIRECTION_COUNT: usize = 24;

/// On the plane, the distance within which an opponent's chain takes part in the attack on the target.
pub const PLANE_ATTACKER_DISTANCE: f64 = 1.6;

#[derive(Clone, Copy, PartialEq)]
pub enum CaptureMode {
    /// Every attacking move must give atari.
    Ladder,
    Unrestricted,
}

pub struct CaptureProblem {
    search_board: SearchBoard,
    target: Stone,
    mode: CaptureMode,
}

impl CaptureProblem {
    pub fn new(board: &Board, target: Stone, mode: CaptureMode) -> Self {
        Self { search_board: SearchBoard::new(board), target, mode }
    }

    fn find_capturing_move(&self, position: Point) -> Option<Point> {
        self.search_board.board.as_go_queries()?.find_capturing_move(position)
    }

    /// Returns the free space around a stone at `position`, from about 0 to 1, excluding the liberties of `target`.
    fn compute_openness(&self, position: Point, target: &SampledChain) -> f32 {
        let mut free_points = sample_liberties(&self.search_board.board, &[position], 12);
        free_points.retain(|&sample| !target.stones.iter().any(|&stone| stone.is_within(1.1, sample)));
        free_points.len() as f32 / if self.search_board.board.as_lineless().is_some() { 7.0 } else { 3.0 }
    }

    /// Returns positions one step beyond the liberties of `target`, which are candidates for a net or a jump.
    fn sample_outer_ring(&self, target: &SampledChain) -> Vec<Point> {
        let board = &self.search_board.board;
        let mut ring = Vec::new();
        let Some(plane) = board.as_lineless() else { return sample_liberties(board, &target.liberties, 4) };
        for &liberty in &target.liberties {
            let stone = target.stones.iter().copied().find(|&stone| is_touching(stone, liberty)).unwrap_or(liberty);
            let outward = [1.4, 1.85].map(|distance| stone.lerp(liberty, distance));
            for position in outward.into_iter().filter(|&position| plane.get_index().can_fit(position)) {
                push_if_distinct(&mut ring, position, 0.3);
            }
        }
        ring
    }

    /// If two stones can capture `chain`, appends its capturing move and its liberties to `moves`, with the base priors
    /// `capture` and `atari`.
    fn add_pressure_moves(&self, chain: &SampledChain, moves: &mut Vec<CandidateMove>, (capture, atari): (f32, f32)) {
        if chain.count_stones_to_capture(3) <= 2 {
            moves.extend(
                self.find_capturing_move(chain.stones[0]).map(|position| CandidateMove { position, prior: capture }),
            );
            let count_blocked = |position: Point| {
                chain.liberties.iter().filter(|&&other| is_overlapping(position, other)).count() as f32
            };
            let blocked_fraction = |position: Point| count_blocked(position) / chain.liberties.len() as f32;
            moves.extend(
                chain
                    .liberties
                    .iter()
                    .map(|&position| CandidateMove { position, prior: atari + blocked_fraction(position) }),
            );
        }
    }

    fn generate_attacks(&self, target: &SampledChain, attackers: &[SampledChain]) -> Vec<CandidateMove> {
        let weights: Vec<f32> =
            target.liberties.iter().map(|&position| 0.5 + self.compute_openness(position, target)).collect();
        let mut samples = target.liberties.clone();
        if let Some(plane) = self.search_board.board.as_lineless() {
            // A stone that barely blocks the end of an arc covers the most of the remaining arc.
            for end in sample_liberties(&self.search_board.board, &target.stones, 0) {
                samples.extend(
                    CaptureRegion::from_liberties(&[end], plane.get_index())
                        .into_iter()
                        .flat_map(|region| region.find_region_corners()),
                );
            }
        }
        let touching_count = samples.len();
        if self.mode == CaptureMode::Unrestricted {
            samples.extend(self.sample_outer_ring(target));
        }
        let to_candidate = |(index, position): (usize, Point)| {
            let remaining: Vec<Point> =
                target.liberties.iter().copied().filter(|&other| !is_overlapping(position, other)).collect();
            let blocked = target.liberties.iter().zip(&weights).filter(|(other, _)| is_overlapping(position, **other));
            let fraction = blocked.map(|(_, weight)| weight).sum::<f32>() / weights.iter().sum::<f32>();
            let is_atari = remaining.iter().all(|a| remaining.iter().all(|&b| a.is_within(1.7, b)))
                && count_stones_to_block(&remaining, 2) < 2;
            let nearby_count = target.liberties.iter().filter(|other| other.is_within(1.01, position)).count() as f32;
            let net_bonus =
                if index < touching_count { 0.0 } else { 2.0 * nearby_count / target.liberties.len() as f32 };
            let is_supported = attackers.iter().any(|chain| chain.is_near(&[position], 1.0 + 1e-6));
            CandidateMove {
                position,
                prior: 4.0 * fraction + net_bonus + 2.0 * f32::from(is_atari) + 0.3 * f32::from(is_supported),
            }
        };
        let mut moves: Vec<CandidateMove> = samples.into_iter().enumerate().map(to_candidate).collect();
        for attacker in attackers
            .iter()
            .filter(|attacker| self.mode == CaptureMode::Unrestricted && attacker.count_stones_to_capture(2) < 2)
        {
            self.add_pressure_moves(attacker, &mut moves, (3.0, 1.0));
        }
        moves
    }

    fn generate_escapes(
        &self,
        target: &SampledChain,
        attackers: &[SampledChain],
        atari: Option<Point>,
    ) -> Vec<CandidateMove> {
        let mut allies = find_chains_near(&self.search_board.board, &target.liberties, 1.0 + 1e-6, target.colour, 12);
        allies.retain(|ally| !ally.stones.contains(&self.target.at));
        let to_extension = |&position: &Point| {
            let joined = allies.iter().filter(|ally| ally.is_near(&[position], 1.0 + 1e-6));
            let gained: usize = joined.map(|ally| ally.count_stones_to_capture(4)).sum();
            CandidateMove { position, prior: 2.0 + 3.0 * self.compute_openness(position, target) + gained as f32 }
        };
        let mut moves: Vec<CandidateMove> = target.liberties.iter().map(to_extension).collect();
        let counter_atari = if atari.is_some() { -2.0 } else { 2.0 };
        for attacker in attackers {
            self.add_pressure_moves(attacker, &mut moves, (6.0, counter_atari));
        }
        moves.extend(self.sample_outer_ring(target).into_iter().map(|position| CandidateMove { position, prior: 1.5 }));
        if let Some(threat) = atari {
            // In atari, a move helps only if it connects to the target, captures, or blocks the capturing move.
            let is_relevant =
                |position: Point| target.is_near(&[position], 1.0 + 1e-6) || is_overlapping(position, threat);
            moves.retain(|candidate| candidate.prior >= 6.0 || is_relevant(candidate.position));
        }
        moves
    }
}

impl SearchProblem for CaptureProblem {
    delegate_to_search_board!();

    fn get_defender(&self) -> Colour {
        self.target.colour
    }

    fn get_max_level(&self) -> usize {
        2
    }

    fn evaluate_node(&mut self, mover: Colour, resolution: SearchResolution) -> NodeEvaluation {
        let board = &self.search_board.board;
        let defender = self.target.colour;
        if self.search_board.is_captured(self.target) {
            return NodeEvaluation::Won(defender.opponent());
        }
        let atari = self.find_capturing_move(self.target.at);
        if let Some(position) = atari.filter(|_| mover != defender) {
            return NodeEvaluation::from_moves(vec![CandidateMove { position, prior: 0.0 }]);
        }
        let target = SampledChain::from_stone(board, self.target, DIRECTION_COUNT);
        // A chain with three liberties is attacked only in the first plies, so that the search terminates.
        let escape_threshold =
            if self.mode == CaptureMode::Unrestricted && self.search_board.count_plies() < 2 * resolution.level {
                4
            } else {
                3
            };
        let is_ladder_broken = mover == defender && self.mode == CaptureMode::Ladder;
        if atari.is_none() && (is_ladder_broken || target.count_stones_to_capture(escape_threshold) == escape_threshold)
        {
            return NodeEvaluation::Won(defender);
        }
        let radius = if board.as_lineless().is_some() { PLANE_ATTACKER_DISTANCE } else { 1.0 };
        let attackers = find_chains_near(board, &target.stones, radius, defender.opponent(), 12);
        let mut moves = if mover == defender {
            self.generate_escapes(&target, &attackers, atari)
        } else {
            self.generate_attacks(&target, &attackers)
        };
        moves.extend(self.search_board.find_ko_retake().map(|position| CandidateMove { position, prior: 6.0 }));
        NodeEvaluation::from_moves(select_candidates(moves, resolution.get_max_move_count(), |position| {
            self.search_board.is_legal_ignoring_ko(mover, position)
        }))
    }
}
