//! The life-and-death problem on a grid.

mod bitboard;
mod shape;
mod window;
mod zone;

use bitboard::Bitboard;
use shape::ShapeAnalysis;
use window::{BoardWindow, WindowStones};
use zone::GridZone;

use super::Certainty;
use super::life::Enclosure;
use super::problem::{CandidateMove, MoveLimit, NodeEvaluation, PlayOutcome, SearchProblem, SearchResolution};
use crate::plane::Point;
use crate::rules::{Board, Colour, IllegalMove, Move, Stone};

/// The number of defending moves that the narrowest search tries.
const NARROW_DEFENCE_COUNT: usize = 7;

pub struct GridLifeProblem {
    defender: Colour,
    window: BoardWindow,
    zone: GridZone,
    target: Bitboard,
    /// For each colour, the points that the game's ko rule forbids on the first move.
    ko_banned: [Bitboard; 2],
    stones: WindowStones,
    history: Vec<WindowStones>,
}

impl GridLifeProblem {
    /// Builds the enclosure of the group of `stone`, or returns `None` if it is too large to search. `safe` lists the
    /// centres of the stones that are proven safe.
    pub fn build_enclosure(board: &Board, safe: &[Point], stone: Stone) -> Option<Enclosure> {
        let window = BoardWindow::from_group(board, &board.find_group(stone.at));
        let defender = stone.colour;
        let stones = window.read_stones(board, defender);
        let target = Bitboard::from_point(window.to_index(stone.at)?);
        let zone = GridZone::from_target(&window, &stones, target, window.to_bitboard(safe.iter().copied()))?;
        let points = || {
            (zone.inside.find_surrounding() & window.get_empty_points(&stones))
                .iter_points()
                .map(|point| window.to_centre(point))
        };
        let is_banned = |colour, position| {
            matches!(board.judge(colour, Move::Place(position)), Err(IllegalMove::Ko | IllegalMove::Superko))
        };
        let ko_banned =
            Colour::BOTH.map(|colour| window.to_bitboard(points().filter(|&position| is_banned(colour, position))));
        let list_surrounding_stones = |points: Bitboard| {
            let surrounding = points & zone.inside.find_surrounding();
            surrounding.iter_points().filter_map(|point| board.get_stone_at(window.to_centre(point))).collect()
        };
        let walls = list_surrounding_stones(zone.stable);
        let weak_walls = list_surrounding_stones(zone.walls);
        let capacity = (zone.inside & window.get_empty_points(&stones)).count() as usize;
        let problem = Box::new(Self { defender, window, zone, target, ko_banned, stones, history: Vec::new() });
        Some(Enclosure { problem, is_sealed: true, capacity, walls, weak_walls })
    }

    fn analyse_shape(&self, stones: &WindowStones) -> ShapeAnalysis<'_> {
        ShapeAnalysis::new(&self.window, &self.zone, *stones, self.target)
    }

    fn place_stone(&mut self, stone: Stone, outcome: PlayOutcome) -> PlayOutcome {
        let point = self
            .window
            .to_index(stone.at)
            .filter(|&point| self.window.get_empty_points(&self.stones).intersects(Bitboard::from_point(point)));
        let after = point.and_then(|point| self.window.play_move(&self.stones, stone.colour == self.defender, point));
        let Some(after) = after else { return PlayOutcome::Illegal };
        self.history.push(std::mem::replace(&mut self.stones, after));
        outcome
    }

    /// Returns the move at `point`, or `None` for a suicide. Its prior grows with the difference between the two sides
    /// playing there.
    fn evaluate_candidate(&self, shape: &ShapeAnalysis, is_defender: bool, point: usize) -> Option<CandidateMove> {
        let next_stones = self.window.play_move(&self.stones, is_defender, point)?;
        let sign = if is_defender { 1.0 } else { -1.0 };
        let compute_gain = |after: &WindowStones| sign * (shape.evaluate_position(after) - shape.score);
        let opponent_gain =
            self.window.play_move(&self.stones, !is_defender, point).map_or(0.0, |after| -compute_gain(&after));
        let chain = Bitboard::from_point(point).flood_fill(if is_defender {
            next_stones.defender
        } else {
            next_stones.attacker
        });
        let is_self_atari = (chain.find_adjacent() & self.window.get_empty_points(&next_stones)).count() == 1;
        let risk = if is_self_atari { 0.6 + 0.8 * f32::from(is_defender) } else { 0.0 };
        Some(CandidateMove {
            position: self.window.to_centre(point),
            prior: compute_gain(&next_stones) + 0.8 * opponent_gain.max(0.0) - risk,
        })
    }
}

impl SearchProblem for GridLifeProblem {
    fn get_defender(&self) -> Colour {
        self.defender
    }

    fn get_max_level(&self) -> usize {
        1
    }

    fn compute_key(&self) -> u64 {
        self.stones.defender.compute_hash()
            ^ self.stones.attacker.compute_hash().rotate_left(23)
            ^ self.stones.ko.map_or(0, crate::grid::compute_zobrist_key)
    }

    /// The narrow search allows no move outside the zone and so misses too many ways to live. Its result is only an
    /// estimate.
    fn get_preliminary_search(&self) -> (SearchResolution, Certainty) {
        (SearchResolution { move_limit: MoveLimit::Narrow, ..SearchResolution::default() }, Certainty::Estimated)
    }

    fn evaluate_node(&mut self, mover: Colour, resolution: SearchResolution) -> NodeEvaluation {
        if !self.stones.defender.intersects(self.target) {
            return NodeEvaluation::Won(self.defender.opponent());
        }
        let shape = self.analyse_shape(&self.stones);
        let is_defender = mover == self.defender;
        if let Some(point) = shape.find_last_liberty().filter(|_| !is_defender) {
            return NodeEvaluation::from_moves(vec![CandidateMove {
                position: self.window.to_centre(point),
                prior: 0.0,
            }]);
        }
        if shape.is_alive() {
            return NodeEvaluation::Won(self.defender);
        }
        if !resolution.is_played_out && shape.is_dead(resolution) {
            return NodeEvaluation::Won(self.defender.opponent());
        }
        let points = shape.generate_moves(is_defender, resolution).iter_points();
        let mut moves: Vec<_> =
            points.filter_map(|point| self.evaluate_candidate(&shape, is_defender, point)).collect();
        moves.sort_by(|a, b| b.prior.total_cmp(&a.prior));
        if resolution.move_limit != MoveLimit::Full && is_defender {
            moves.truncate(NARROW_DEFENCE_COUNT);
        }
        NodeEvaluation::from_moves(moves)
    }

    fn play_move(&mut self, mover: Colour, played_move: Move) -> PlayOutcome {
        let Move::Place(position) = played_move else {
            self.history.push(self.stones);
            self.stones.ko = None;
            return PlayOutcome::Applied;
        };
        let is_banned =
            self.history.is_empty() && self.ko_banned[mover as usize].intersects(self.window.to_bitboard([position]));
        if is_banned || self.stones.ko.is_some_and(|ko| Some(ko) == self.window.to_index(position)) {
            return PlayOutcome::BannedByKo;
        }
        self.place_stone(Stone::new(mover, position), PlayOutcome::Applied)
    }

    fn retake_ko(&mut self, stone: Stone) -> PlayOutcome {
        self.place_stone(stone, PlayOutcome::KoRetaken)
    }

    fn undo_move(&mut self) {
        self.stones = self.history.pop().unwrap_or(self.stones);
    }
}
