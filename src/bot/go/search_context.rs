//! Applies the searches to an actual game: the moves that its rules allow, its komi, and when to pass or resign.

use super::board::{Board, PASS, PointIndex};
use super::heuristic::{DistanceMap, score_casual_move, score_greedy_move};
use super::ownership::Ownership;
use super::playout::{MAX_PLAYOUT_COUNT, Prior, RootMove, Tree, estimate_ownership, generate_candidates};
use crate::bot::{AnalysisReport, BotDecision, BotLevel, BotRequest, Variation, orient_value, orient_win_rate};
use crate::rules::go::Go;
use crate::rules::lattice::to_centres;
use crate::rules::{GoQueries, Move, Position};

const REPORTED_MOVE_COUNT: usize = 12;
const LEVEL_3_PLAYOUT_COUNT: usize = 400;

/// Level 4 resigns below this win rate, if it has had time for `MIN_RESIGNATION_PLAYOUT_COUNT` playouts.
const RESIGNATION_WIN_RATE: f64 = 0.04;
const MIN_RESIGNATION_PLAYOUT_COUNT: u32 = 500;

/// A bot that leads passes if its win rate after the pass is at least this high.
const SAFE_WIN_RATE: f64 = 0.8;

/// On a finished board, a move must raise the win rate by this much to be preferred to a pass.
const MIN_GAIN_OVER_PASS: f64 = 0.15;

/// The win rate that is subtracted from a move in settled territory, since playouts see no harm in such a move.
const SETTLED_PENALTY: f32 = 0.04;

/// The fractions of the remaining time that the ownership estimate and the search of a pass may take.
const OWNERSHIP_TIME_FRACTION: f64 = 0.15;
const PASS_TIME_FRACTION: f64 = 0.4;

pub struct SearchContext<'a> {
    position: &'a Go,
    request: BotRequest,
    pub board: Board,
    board_after_pass: Board,
    candidates: Vec<Prior>,
    ownership: Ownership,
    /// The komi at which area scoring, which playouts use, has the same winner as the rules in force.
    area_komi: f64,
    /// The maximum number of playouts in one search.
    playout_limit: usize,
}

impl<'a> SearchContext<'a> {
    pub fn new(position: &'a Go, request: &BotRequest) -> Self {
        let is_strongest = request.level == BotLevel::Strongest;
        let playout_limit = if is_strongest { MAX_PLAYOUT_COUNT } else { LEVEL_3_PLAYOUT_COUNT };
        let request =
            if is_strongest { request.with_search_limit() } else { BotRequest { thread_count: 1, ..request.clone() } };
        let mut board = Board::new(position.get_grid(), request.colour);
        let last_point = request.last_move.map_or(PASS, |played_move| board.to_point(played_move));
        if board.state_at(last_point) == board.turn.opponent() {
            board.recent_moves[0] = last_point;
        }
        let mut board_after_pass = board.clone();
        board_after_pass.play(PASS);
        let mut candidates =
            generate_candidates(&board, |point| position.judge(request.colour, board.to_move(point)).is_ok());
        request.create_rng().shuffle(&mut candidates);

        let ownership_request = request.with_time_fraction(OWNERSHIP_TIME_FRACTION);
        let max_playout_count = (30_000 / board.area()).clamp(24, 128);
        let should_continue = |playout_count| playout_count < max_playout_count && !ownership_request.should_stop();
        let estimate =
            estimate_ownership(std::slice::from_ref(&board_after_pass), request.create_rng(), should_continue);
        let ownership = Ownership::new(position.get_grid(), &estimate);
        let area_komi = compute_area_komi(position, &request);
        Self { position, request, board, board_after_pass, candidates, ownership, area_komi, playout_limit }
    }

    #[cfg(test)]
    pub fn with_max_playout_count(self, max_playout_count: usize) -> Self {
        Self { playout_limit: self.playout_limit.min(max_playout_count), ..self }
    }

    /// Returns the moves that the request's level considers, best first. There is at least one.
    pub fn rank_moves(&self) -> Vec<RootMove> {
        let mut rng = self.request.create_rng();
        match self.request.level {
            BotLevel::Casual => self.rank_by_score(|point| score_casual_move(&self.board, point, &mut rng)),
            BotLevel::Greedy => {
                let distances = DistanceMap::new(&self.board);
                self.rank_by_score(|point| score_greedy_move(&self.board, &distances, point, &mut rng))
            }
            BotLevel::Positional | BotLevel::Strongest => self.rank_by_search(),
        }
    }

    pub fn choose_move(&self) -> BotDecision {
        let root_moves = self.rank_moves();
        let best = root_moves[0];
        let playout_count: u32 = root_moves.iter().map(|root_move| root_move.playout_count).sum();
        // In a handicap game, White's win rate is low from the first move.
        let is_past_opening = 3 * self.board.empty_points().len() < 2 * self.board.area();
        let is_lost = best.win_rate < RESIGNATION_WIN_RATE && playout_count >= MIN_RESIGNATION_PLAYOUT_COUNT;
        if self.request.level == BotLevel::Strongest && is_past_opening && is_lost && best.point != PASS {
            BotDecision::Resign
        } else {
            BotDecision::Play(self.board.to_move(best.point))
        }
    }

    pub fn analyse_position(&self) -> AnalysisReport {
        let tree = self.search_root(self.request.visit_limit.map_or(self.playout_limit, |visits| visits as usize));
        let create_variation = |root_move: &RootMove| {
            let (lead, points) = tree.find_principal_variation(root_move.point)?;
            Some(Variation {
                played: self.board.to_move(root_move.point),
                visits: root_move.playout_count,
                win_rate: orient_win_rate(self.request.colour, root_move.win_rate),
                lead: Some(lead),
                line: self.take_legal_prefix(&points),
            })
        };
        let root_moves = tree.list_root_moves();
        let mut moves: Vec<_> = root_moves.iter().take(REPORTED_MOVE_COUNT).filter_map(create_variation).collect();
        moves.sort_by_key(|variation| std::cmp::Reverse(variation.visits));
        AnalysisReport {
            win_rate: moves.first().map_or(0.5, |best| best.win_rate),
            lead: moves.first().and_then(|best| best.lead).or_else(|| Some(self.estimate_black_lead())),
            moves,
            ownership: Some(self.ownership.to_map()),
            policy: None,
        }
    }

    /// Returns the moves of `points` up to the first one that superko, which the search ignores, forbids.
    fn take_legal_prefix(&self, points: &[PointIndex]) -> Vec<Move> {
        let mut position = self.position.clone();
        let mut mover = self.request.colour;
        let legal_moves = points.iter().map(|&point| self.board.to_move(point)).map_while(|played_move| {
            position.apply(&position.judge(mover, played_move).ok()?);
            mover = mover.opponent();
            Some(played_move)
        });
        legal_moves.collect()
    }

    fn search_root(&self, playout_count: usize) -> Tree {
        let mut tree = Tree::new(self.board.clone(), self.area_komi, &self.candidates);
        tree.penalise_root_moves(SETTLED_PENALTY, |point| self.ownership.is_settled(&self.board, point));
        tree.run_playouts(&self.request, playout_count);
        tree
    }

    fn estimate_black_lead(&self) -> f64 {
        f64::from(self.ownership.compute_expected_lead()) - self.area_komi
    }

    fn rank_by_score(&self, mut score_move: impl FnMut(PointIndex) -> f64) -> Vec<RootMove> {
        let mut scored: Vec<_> = self.list_unsettled_moves().map(|point| (score_move(point), point)).collect();
        if scored.is_empty() || self.can_end_game() {
            scored = vec![(0.0, PASS)];
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let lead = orient_value(self.request.colour, self.estimate_black_lead());
        let get_win_rate = |score: f64| 1.0 / (1.0 + (-(lead + score - scored[0].0) / self.board.size() as f64).exp());
        scored
            .iter()
            .map(|&(score, point)| RootMove { point, playout_count: 0, win_rate: get_win_rate(score) })
            .collect()
    }

    fn rank_by_search(&self) -> Vec<RootMove> {
        let is_finished = self.list_unsettled_moves().next().is_none();
        let pass = (is_finished || self.can_end_game()).then(|| self.evaluate_pass());
        if let Some(pass) = pass.filter(|pass| pass.win_rate >= SAFE_WIN_RATE && self.count_lead() > 0.0) {
            return vec![pass];
        }
        let mut root_moves = self.search_root(self.playout_limit).list_root_moves();
        if let Some(pass) = pass.filter(|_| is_finished) {
            // If playouts find a win that the count does not, capturing the disputed stones is free under area scoring.
            let must_capture =
                self.position.is_area_scoring() && self.count_lead() < 0.0 && pass.win_rate >= SAFE_WIN_RATE;
            if root_moves[0].win_rate < pass.win_rate + MIN_GAIN_OVER_PASS && !must_capture {
                root_moves.retain(|root_move| root_move.point != PASS);
                root_moves.insert(0, pass);
            }
        }
        root_moves
    }

    /// Returns the pass, with the win rate that remains if the opponent continues to play.
    fn evaluate_pass(&self) -> RootMove {
        let candidates = generate_candidates(&self.board_after_pass, |_| true);
        let tree = Tree::new(self.board_after_pass.clone(), self.area_komi, &candidates);
        tree.run_playouts(&self.request.with_time_fraction(PASS_TIME_FRACTION), self.playout_limit);
        RootMove { point: PASS, playout_count: 0, win_rate: 1.0 - tree.list_root_moves()[0].win_rate }
    }

    /// Returns the candidates outside settled territory that are no self-atari.
    fn list_unsettled_moves(&self) -> impl Iterator<Item = PointIndex> {
        self.candidates.iter().map(|prior| prior.point).filter(|&point| {
            point != PASS && !self.ownership.is_settled(&self.board, point) && !self.board.is_self_atari(point)
        })
    }

    /// Returns whether a pass would end the game with a win, and leave only a few neutral points.
    fn can_end_game(&self) -> bool {
        self.request.last_move == Some(Move::Pass)
            && !self.ownership.has_unsettled_region
            && 6 * self.list_unsettled_moves().count() < self.board.area()
            && self.count_lead() > 0.0
    }

    /// Returns the mover's lead by the rules in force, once the dead stones are removed.
    fn count_lead(&self) -> f64 {
        let points = self.position.compute_score(&to_centres(self.ownership.dead_stones.iter().copied())).points;
        orient_value(self.request.colour, points.black - points.white - self.request.komi)
    }
}

/// Returns the komi at which area scoring has the same winner as the rules in force. Under territory scoring, each
/// stone that is played costs a point, and the side to move plays one more than its opponent in half of all games.
fn compute_area_komi(position: &Go, request: &BotRequest) -> f64 {
    if position.is_area_scoring() {
        return request.komi;
    }
    let prisoners = position.prisoners();
    let stone_difference: f64 = position.list_stones().iter().map(|stone| orient_value(stone.colour, 1.0)).sum();
    request.komi + stone_difference + f64::from(prisoners.white) - f64::from(prisoners.black)
        + orient_value(request.colour, 0.5)
}
