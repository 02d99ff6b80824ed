//! Simulates a player who aims with a Gaussian error, and counts how often the snapped stone does what was intended.

use std::f64::consts::TAU;

use fastrand::Rng;

use crate::bot::{BotDecision, BotLevel, BotPlayer, BotRequest};
use crate::plane::Point;
use crate::rules::lineless::{Lineless, SnapTargets};
use crate::rules::{Board, Colour, Move, Position, Rules, Stone, Surface, notation};

const BOARD_SIZE: usize = 9;
const MAX_MOVE_COUNT: usize = 2 * BOARD_SIZE * BOARD_SIZE;
const BOT_VISIT_COUNT: u32 = 16;

/// Named move sequences on the lattice. An upper-case vertex is a black stone, and a lower-case one a white stone.
pub const LATTICE_SHAPES: &[(&str, &str)] = &[
    ("row", "C5 D5 E5 F5 G5"),
    ("bend", "D4 D5 E5 E6"),
    ("square", "D4 E4 E5 D5"),
    ("descent", "C3 C2 C1"),
    ("first line", "C1 D1 E1"),
    ("corner", "B2 B1 A2 A1"),
    ("diagonal", "D4 E5 D5"),
    ("one-stone jump", "E5 E7 E6"),
    ("jump to the edge", "E3 E1 E2"),
    ("knight's move", "D4 E6 D5 D6"),
    ("bamboo joint", "D4 E4 D6 E6 D5"),
    ("tiger's mouth", "D5 E4 F5 E5"),
    ("attach and extend", "e5 E4 f5 F4 g5 G4"),
    ("hane and connect", "e5 E4 F5 e6 F4"),
    ("capture in the centre", "e5 D5 E4 F5 E6"),
    ("capture on the edge", "e1 D1 F1 E2"),
    ("capture in the corner", "a1 B1 A2"),
    ("capture of two", "e5 f5 D5 E4 F4 G5 F6 E6"),
];

/// Returns the position of a stone of the given colour that is aimed at the given point, if a stone fits there.
pub type SnapFunction = fn(&Lineless, Colour, Point) -> Option<Point>;

/// The snapping of the window and the terminal, with the default preferences.
pub fn snap_with_defaults(board: &Lineless, colour: Colour, target: Point) -> Option<Point> {
    board.snap_stone(colour, target, &SnapTargets::default()).ok()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct HandStatistics {
    pub move_count: usize,
    /// The moves that were meant to connect or to capture.
    pub intent_count: usize,
    /// The moves that were illegal, or that missed an intended connection or capture.
    pub failure_count: usize,
    /// The moves that did all that was intended, and also connected or captured something else.
    pub excess_count: usize,
}

impl HandStatistics {
    /// Returns the success rate, with every failure charged to the moves that were meant to connect or to capture.
    pub fn compute_success_rate(self) -> f64 {
        1.0 - self.failure_count as f64 / self.intent_count as f64
    }
}

/// The stones that a move connects to, and those that it removes.
#[derive(PartialEq)]
struct MoveOutcome {
    connected: Vec<Point>,
    removed: Vec<Point>,
}

impl MoveOutcome {
    /// Plays `stone` and returns its outcome, or `None` if it is illegal. `identify` maps a centre to the intended one.
    fn from_move(board: &mut Lineless, stone: Stone, identify: impl Fn(Point) -> Point) -> Option<Self> {
        let effect = board.judge(stone.colour, Move::Place(stone.at)).ok()?;
        board.apply(&effect);
        let to_sorted = |centres: Vec<Point>| {
            let mut centres: Vec<_> = centres.into_iter().filter(|&centre| centre != stone.at).map(&identify).collect();
            centres.sort_by(Point::total_cmp);
            centres
        };
        let removed = effect.get_removed_stones().iter().map(|removed| removed.at).collect();
        Some(Self { connected: to_sorted(board.find_group(stone.at)), removed: to_sorted(removed) })
    }

    fn includes(&self, other: &Self) -> bool {
        other.connected.iter().all(|centre| self.connected.contains(centre))
            && other.removed.iter().all(|centre| self.removed.contains(centre))
    }
}

pub struct Hand {
    pub statistics: HandStatistics,
    snap: SnapFunction,
    /// The standard deviation of the aiming error along each axis, in stone diameters.
    deviation: f64,
    rng: Rng,
}

impl Hand {
    pub fn new(snap: SnapFunction, deviation: f64, seed: u64) -> Self {
        Self { statistics: HandStatistics::default(), snap, deviation, rng: Rng::with_seed(seed) }
    }

    /// Aims at each of `moves` in the exact position in which it was played.
    pub fn aim_at_game(&mut self, moves: &[(Colour, Move)]) {
        let mut board = Lineless::new(BOARD_SIZE);
        for &(colour, played_move) in moves {
            if let Move::Place(centre) = played_move {
                let mut actual_board = board.clone();
                self.simulate_placement(&mut board, &mut actual_board, Stone::new(colour, centre), |centre| centre);
            } else if let Ok(effect) = board.judge(colour, played_move) {
                board.apply(&effect);
            }
        }
    }

    /// Plays one of [`LATTICE_SHAPES`] up to the first failure. Every stone stays where it lands, so errors add up.
    pub fn play_shape(&mut self, vertices: &str) {
        let mut intended_board = Lineless::new(BOARD_SIZE);
        let mut actual_board = Lineless::new(BOARD_SIZE);
        for vertex in vertices.split(' ') {
            let colour = if vertex.starts_with(char::is_uppercase) { Colour::Black } else { Colour::White };
            let centre = notation::parse_point(Surface::Plane, BOARD_SIZE, vertex).expect("a shape lists vertices");
            let identify = |centre: Point| centre.snap_to_lattice(BOARD_SIZE);
            if !self.simulate_placement(&mut intended_board, &mut actual_board, Stone::new(colour, centre), identify) {
                return;
            }
        }
    }

    /// Plays `stone` exactly on `intended_board` and by hand on `actual_board`, and returns whether the hand succeeded.
    fn simulate_placement(
        &mut self,
        intended_board: &mut Lineless,
        actual_board: &mut Lineless,
        stone: Stone,
        identify: impl Fn(Point) -> Point,
    ) -> bool {
        let intended = MoveOutcome::from_move(intended_board, stone, &identify).expect("the intended move is legal");
        // The Box-Muller transform gives two independent Gaussian errors.
        let distance = self.deviation * (-2.0 * (1.0 - self.rng.f64()).ln()).sqrt();
        let (sin, cos) = (TAU * self.rng.f64()).sin_cos();
        let actual = (self.snap)(actual_board, stone.colour, stone.at.translate(distance * cos, distance * sin))
            .and_then(|centre| MoveOutcome::from_move(actual_board, Stone::new(stone.colour, centre), &identify))
            .filter(|actual| actual.includes(&intended));
        self.statistics.move_count += 1;
        self.statistics.intent_count += usize::from(!intended.connected.is_empty() || !intended.removed.is_empty());
        self.statistics.failure_count += usize::from(actual.is_none());
        self.statistics.excess_count += usize::from(actual.as_ref().is_some_and(|actual| *actual != intended));
        actual.is_some()
    }
}

/// Returns the moves of a game of the bot at `level` against itself.
pub fn play_bot_game(level: BotLevel, seed: u64) -> Vec<(Colour, Move)> {
    let mut rng = Rng::with_seed(seed);
    let mut board = Board::new_empty(Rules::Lineless, BOARD_SIZE);
    let mut player = BotPlayer::default();
    let mut moves: Vec<(Colour, Move)> = Vec::new();
    for colour in Colour::BOTH.into_iter().cycle().take(MAX_MOVE_COUNT) {
        let request = BotRequest {
            seed: rng.u64(..),
            komi: Rules::Lineless.get_default_komi(),
            last_move: moves.last().map(|&(_, played_move)| played_move),
            move_count: moves.len(),
            visit_limit: Some(BOT_VISIT_COUNT),
            ..BotRequest::new(colour, level)
        };
        let BotDecision::Play(played_move) = player.choose_move(&board, &request) else { break };
        if played_move == Move::Pass && request.last_move == Some(Move::Pass) {
            break;
        }
        let effect = board.judge(colour, played_move).expect("a bot's move is legal");
        board.apply(&effect);
        moves.push((colour, played_move));
    }
    moves
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snapped_stone_follows_intent_in_bot_games() {
        let mut hand = Hand::new(snap_with_defaults, 0.05, 1);
        let moves = play_bot_game(BotLevel::Casual, 1);
        for _ in 0..20 {
            hand.aim_at_game(&moves);
        }
        let statistics = hand.statistics;
        assert!(statistics.intent_count > 100 && statistics.compute_success_rate() >= 0.99, "{statistics:?}");
    }

    /// Guards against a regression from the measured 97.8%. The goal is 99%, as in bot games.
    #[test]
    fn snapped_stone_follows_intent_in_lattice_shapes() {
        let mut hand = Hand::new(snap_with_defaults, 0.05, 1);
        for (_, vertices) in LATTICE_SHAPES.iter().cycle().take(50 * LATTICE_SHAPES.len()) {
            hand.play_shape(vertices);
        }
        assert!(hand.statistics.compute_success_rate() >= 0.978, "{:?}", hand.statistics);
    }
}
