//! The move selection of levels 1 to 3.

use fastrand::Rng;

use super::board::{FastBoard, Probe};
use super::end_conditions::{count_lead, has_captured_all_stones, is_opening, is_result_settled};
use super::neural;
use super::ownership::Ownership;
use super::policy::candidates::{self, Candidate};
use super::policy::move_filter::{MAX_REPEAT_COUNT, MoveFilter, count_repeats, validate_move};
use super::policy::static_eval::StaticEval;
use crate::bot::{BotLevel, BotRequest, orient_value};
use crate::plane::Point;
use crate::rules::lineless::Lineless;
use crate::rules::{GoQueries, Move, Position};

/// The number of playouts that estimate ownership, on sizes up to 9.
const OWNERSHIP_PLAYOUTS: usize = 48;

/// The number of candidates that are compared.
const MAX_CANDIDATES: usize = 6;

/// The fraction of the opponent's best reply that is subtracted from a move's gain. The rest is independent of the
/// move.
const REPLY_WEIGHT: f32 = 0.5;

/// Reduces `base_count` on large boards, where each playout is longer.
fn scale_playout_count(size: usize, base_count: usize) -> usize {
    (base_count * 9 / size.max(9)).max(12)
}

pub struct HeuristicSearch<'a> {
    position: &'a Lineless,
    request: &'a BotRequest,
    board: FastBoard,
}

impl<'a> HeuristicSearch<'a> {
    pub fn new(position: &'a Lineless, request: &'a BotRequest) -> Self {
        Self { position, request, board: FastBoard::from_position(position, request.last_move) }
    }

    /// Returns the komi's contribution to the mover's lead.
    fn get_signed_komi(&self) -> f32 {
        orient_value(self.request.colour, -self.request.komi as f32)
    }

    /// Returns at least one legal move, best first, each with the mover's expected lead. `extra_playouts` refine the
    /// leads.
    pub fn rank_moves(&self, extra_playouts: usize) -> Vec<(Move, f32)> {
        if has_captured_all_stones(self.position, self.request) {
            return vec![(Move::Pass, self.count_lead(&[]))];
        }
        let request = self.request;
        let size = self.board.size();
        let mut rng = self.request.create_rng();
        let is_opening = is_opening(self.position);
        let playouts = match is_opening {
            true if extra_playouts == 0 => 0,
            true => scale_playout_count(size, extra_playouts),
            false => scale_playout_count(size, OWNERSHIP_PLAYOUTS + extra_playouts),
        };
        // Random playouts overrate invasions, so the network decides what is left to play after the opponent's pass.
        let ownership = if request.last_move == Some(Move::Pass) && !is_opening {
            Ownership::from_map(&self.board, &neural::estimate_ownership(self.position, request))
        } else {
            self.estimate_ownership(playouts, &mut rng)
        };
        let neutral_ownership = is_opening.then(|| self.estimate_ownership(0, &mut rng));
        let candidates = if is_result_settled(self.position, request, &ownership) {
            Vec::new()
        } else {
            self.select_candidates(neutral_ownership.as_ref().unwrap_or(&ownership), &mut rng)
        };
        let rated = self.estimate_leads(candidates, ownership.get_lead(request.colour), &mut rng);
        if rated.is_empty() {
            let dead = ownership.find_dead_stones();
            return vec![(self.find_cleanup_move(&dead, &mut rng).unwrap_or(Move::Pass), self.count_lead(&dead))];
        }
        rated.into_iter().map(|(position, lead)| (Move::Place(position), lead + self.get_signed_komi())).collect()
    }

    /// Runs at most `playouts` playouts, in at most a third of the remaining time.
    fn estimate_ownership(&self, playouts: usize, rng: &mut Rng) -> Ownership<'_> {
        let shortened_request = self.request.with_time_fraction(1.0 / 3.0);
        Ownership::from_playouts(&self.board, self.request.colour, rng, |completed| {
            completed < playouts && !shortened_request.should_stop()
        })
    }

    /// Returns the candidates, best first, each with the resulting lead before komi.
    fn estimate_leads(&self, candidates: Vec<Candidate>, expected: f32, rng: &mut Rng) -> Vec<(Point, f32)> {
        let candidates = if self.request.level >= BotLevel::Positional {
            self.subtract_best_replies(candidates, rng)
        } else {
            candidates
        };
        candidates.iter().map(|candidate| (candidate.at, expected + candidate.gain - candidates[0].gain)).collect()
    }

    /// Returns the useful candidates, in descending order of the level's static score.
    fn select_candidates(&self, ownership: &Ownership, rng: &mut Rng) -> Vec<Candidate> {
        let BotRequest { colour, level, .. } = *self.request;
        let eval = StaticEval::new(&self.board, colour);
        let mut positions = candidates::generate_positions(&self.board, rng);
        let ataris = self.position.find_ataris().into_iter().filter(|atari| atari.colour != colour);
        positions.extend(ataris.map(|atari| atari.captured_by));
        let scored = candidates::score_candidates(&eval, &positions, |probe| match level {
            BotLevel::Casual => score_randomly(&self.board, probe, rng),
            BotLevel::Greedy => score_greedily(&eval, probe),
            BotLevel::Positional | BotLevel::Strongest => eval.compute_gain(probe),
        });
        MoveFilter::new(self.position, &self.board, self.request, ownership).select_useful(scored, MAX_CANDIDATES)
    }

    /// Subtracts the cost of the opponent's best reply from each gain, and sorts the candidates again.
    fn subtract_best_replies(&self, candidates: Vec<Candidate>, rng: &mut Rng) -> Vec<Candidate> {
        let mut adjusted = Vec::new();
        for &candidate in &candidates {
            if self.request.should_stop() {
                break;
            }
            let mut board = self.board.clone();
            board.play(&board.probe_move(self.request.colour, candidate.at));
            // Every candidate gets the same random replies, so that the comparison is unbiased.
            let replies =
                candidates::select_best(&StaticEval::new(&board, self.request.colour.opponent()), 1, &mut rng.clone());
            let cost = REPLY_WEIGHT * replies.first().map_or(0.0, |reply| reply.gain);
            adjusted.push(Candidate { gain: candidate.gain - cost, ..candidate });
        }
        adjusted.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        if adjusted.is_empty() { candidates } else { adjusted }
    }

    fn count_lead(&self, dead: &[Point]) -> f32 {
        count_lead(self.position, self.request, dead)
    }

    /// Returns a move towards capturing dead stones, if a dispute about them would lose the game.
    fn find_cleanup_move(&self, dead: &[Point], rng: &mut Rng) -> Option<Move> {
        let board = &self.board;
        let colour = self.request.colour;
        let is_own =
            |&position: &Point| self.position.get_stone_at(position).is_some_and(|stone| stone.colour == colour);
        let (own, opposing): (Vec<_>, Vec<_>) = dead.iter().copied().partition(is_own);
        if opposing.is_empty() || self.count_lead(&own) > 0.0 || self.count_lead(dead) <= 0.0 {
            return None;
        }
        let attacks_dead_group = |candidate: &Candidate| {
            let probe = board.probe_move(colour, candidate.at);
            let blocks_liberty = probe
                .affected_groups
                .iter()
                .any(|affected| affected.blocked_count > 0 && opposing.contains(&board[affected.head].at));
            blocks_liberty
                && count_repeats(self.position, colour, candidate.at) < MAX_REPEAT_COUNT
                && (candidate.join_count == 0 || !board.is_self_atari(&probe))
        };
        let eval = StaticEval::new(board, colour);
        let scored = candidates::score_candidates(&eval, &candidates::generate_positions(board, rng), |probe| {
            eval.compute_gain(probe)
        });
        let mut attacks = scored.into_iter().filter(attacks_dead_group);
        attacks
            .find_map(|attack| validate_move(Move::Place(attack.at), self.position, colour))
            .map(|(played_move, _)| played_move)
    }
}

/// Level 1's score: it prefers captures, and is otherwise random, with a bias towards the last move and off the edge.
fn score_randomly(board: &FastBoard, probe: &Probe, rng: &mut Rng) -> f32 {
    let is_near = board.recent_moves()[0].is_some_and(|last| last.is_within(2.5, probe.at));
    let is_on_edge = board.compute_edge_gap(probe.at) < 0.6;
    10.0 * f32::from(probe.captured_count) + f32::from(is_near) - f32::from(is_on_edge)
        + 0.4 * f32::from(probe.joined_groups().count() > 0)
        + 4.0 * rng.f32()
}

/// Level 2's score: the immediate gain in area and captures, with a bonus for joining groups.
fn score_greedily(eval: &StaticEval, probe: &Probe) -> f32 {
    eval.compute_immediate_gain(probe)
        + 6.0 * probe.joined_groups().count() as f32
        + 4.0 * f32::from(probe.captured_count)
}
