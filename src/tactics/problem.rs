//! The interface between the search and a local tactical problem.

use super::Certainty;
use crate::grid::compute_zobrist_key;
use crate::plane::Point;
use crate::rules::{Board, Colour, Effect, IllegalMove, Move, Stone};

/// The parameters that determine how many moves a search tries, and how densely.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SearchResolution {
    /// The level, from 0. Each level tries more moves, spaced more closely.
    pub level: usize,
    /// Whether a group with no space for two eyes must still be captured to count as lost.
    pub is_played_out: bool,
    pub move_limit: MoveLimit,
}

/// A limit on the number of moves tried at each node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum MoveLimit {
    Narrow,
    /// Tries `max_count` moves at first. After a side plays a low-ranked move it gets fewer, down to `min_count`.
    LimitedDiscrepancy {
        max_count: u8,
        min_count: u8,
    },
    #[default]
    Full,
}

impl SearchResolution {
    /// Returns the resolution for a side whose moves so far have ranks with the product `discrepancy`.
    pub fn with_discrepancy(self, discrepancy: f32) -> Self {
        let MoveLimit::LimitedDiscrepancy { max_count, min_count } = self.move_limit else { return self };
        Self {
            move_limit: MoveLimit::LimitedDiscrepancy {
                max_count: min_count.max((f32::from(max_count) / discrepancy) as u8),
                min_count,
            },
            ..self
        }
    }

    /// Returns the maximum number of moves tried at a node.
    pub fn get_max_move_count(self) -> usize {
        match self.move_limit {
            MoveLimit::Narrow => 4,
            MoveLimit::LimitedDiscrepancy { max_count, .. } => max_count.into(),
            MoveLimit::Full => 6 << self.level,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CandidateMove {
    pub position: Point,
    /// The move's prior score, where higher is more likely to succeed. A difference of 1 corresponds to about a factor
    /// of two in search effort.
    pub prior: f32,
}

pub enum NodeEvaluation {
    Won(Colour),
    Open {
        /// The candidate moves, best first.
        moves: Vec<CandidateMove>,
        /// The log-odds that the mover wins.
        log_odds: f32,
    },
}

impl NodeEvaluation {
    /// Returns an undecided node with `moves` and even odds.
    pub fn from_moves(moves: Vec<CandidateMove>) -> Self {
        Self::Open { moves, log_odds: 0.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayOutcome {
    Applied,
    /// The move was applied although the ko rule forbids it.
    KoRetaken,
    BannedByKo,
    Illegal,
}

/// A local tactical problem that the search can solve.
pub trait SearchProblem {
    /// Returns the side that wins by default: the group's owner, or the side that keeps two groups apart.
    fn get_defender(&self) -> Colour;

    /// Returns the level of the last full search, unless the budget requests extra levels.
    fn get_max_level(&self) -> usize;

    /// Returns a hash of the stones and the ko ban.
    fn compute_key(&self) -> u64;

    /// Returns the resolution of the search that precedes the full ones, and the certainty of its result.
    fn get_preliminary_search(&self) -> (SearchResolution, Certainty) {
        (SearchResolution { move_limit: MoveLimit::Narrow, ..SearchResolution::default() }, Certainty::Read)
    }

    /// Returns the resolution of the full search at `level`, counted from 0.
    fn get_resolution(&self, level: usize) -> SearchResolution {
        SearchResolution { level, ..SearchResolution::default() }
    }

    fn evaluate_node(&mut self, mover: Colour, resolution: SearchResolution) -> NodeEvaluation;

    fn play_move(&mut self, mover: Colour, played_move: Move) -> PlayOutcome;

    /// Retakes a ko immediately, as if a ko threat and its reply had been played elsewhere.
    fn retake_ko(&mut self, stone: Stone) -> PlayOutcome;

    /// Reverts the most recently applied move.
    fn undo_move(&mut self);
}

/// A board under the full rules, with the moves that a search has played on it.
pub struct SearchBoard {
    pub board: Board,
    effects: Vec<Effect>,
    stones_key: u64,
}

impl SearchBoard {
    pub fn new(board: &Board) -> Self {
        Self { board: board.clone(), effects: Vec::new(), stones_key: 0 }
    }

    pub fn count_plies(&self) -> usize {
        self.effects.len()
    }

    pub fn iter_played_stones(&self) -> impl Iterator<Item = Stone> {
        self.effects.iter().filter_map(Effect::get_played_stone)
    }

    pub fn is_captured(&self, stone: Stone) -> bool {
        self.effects.iter().any(|effect| effect.get_removed_stones().contains(&stone))
    }

    /// Returns the largest number of stones that `colour` has lost to a single move.
    pub fn compute_largest_loss(&self, colour: Colour) -> usize {
        let count_lost =
            |effect: &Effect| effect.get_removed_stones().iter().filter(|stone| stone.colour == colour).count();
        self.effects.iter().map(count_lost).max().unwrap_or(0)
    }

    /// Returns whether `colour` may play at `position`, ignoring the simple ko rule.
    pub fn is_legal_ignoring_ko(&self, colour: Colour, position: Point) -> bool {
        matches!(self.board.judge(colour, Move::Place(position)), Ok(_) | Err(IllegalMove::Ko))
    }

    pub fn is_capture(&self, colour: Colour, position: Point) -> bool {
        self.board.judge(colour, Move::Place(position)).is_ok_and(|effect| !effect.get_removed_stones().is_empty())
    }

    /// Returns the move that would retake the ko that was just captured, if any.
    pub fn find_ko_retake(&self) -> Option<Point> {
        let &[captured] = self.effects.last()?.get_removed_stones() else { return None };
        (self.board.judge(captured.colour, Move::Place(captured.at)) == Err(IllegalMove::Ko)).then_some(captured.at)
    }

    pub fn compute_key(&self) -> u64 {
        let ko =
            self.effects.last().filter(|last| last.get_removed_stones().len() == 1).and_then(Effect::get_played_stone);
        self.stones_key ^ ko.map_or(0, |stone| compute_stone_key(&stone).rotate_left(17))
    }

    pub fn play_move(&mut self, mover: Colour, played_move: Move) -> PlayOutcome {
        match self.board.judge(mover, played_move) {
            Ok(effect) => self.apply_effect(effect, PlayOutcome::Applied),
            Err(IllegalMove::Ko) => PlayOutcome::BannedByKo,
            Err(_) => PlayOutcome::Illegal,
        }
    }

    pub fn retake_ko(&mut self, stone: Stone) -> PlayOutcome {
        let effect = self.board.force_move(stone.colour, Move::Place(stone.at));
        effect.map_or(PlayOutcome::Illegal, |effect| self.apply_effect(effect, PlayOutcome::KoRetaken))
    }

    pub fn undo_move(&mut self) {
        if let Some(effect) = self.effects.pop() {
            self.board.revert(&effect);
            self.toggle_keys(&effect);
        }
    }

    fn apply_effect(&mut self, effect: Effect, outcome: PlayOutcome) -> PlayOutcome {
        self.board.apply(&effect);
        self.toggle_keys(&effect);
        self.effects.push(effect);
        outcome
    }

    fn toggle_keys(&mut self, effect: &Effect) {
        for stone in effect.get_placed_stones().iter().chain(effect.get_removed_stones()) {
            self.stones_key ^= compute_stone_key(stone);
        }
    }
}

fn compute_stone_key(stone: &Stone) -> u64 {
    let position_hash = compute_zobrist_key(stone.at.x.to_bits() as usize) ^ stone.at.y.to_bits();
    compute_zobrist_key((position_hash ^ position_hash >> 32) as usize).rotate_left(stone.colour as u32)
}

/// Implements the methods of [`SearchProblem`] that only delegate to the `search_board` field.
macro_rules! delegate_to_search_board {
    () => {
        fn compute_key(&self) -> u64 {
            self.search_board.compute_key()
        }

        fn play_move(&mut self, mover: Colour, played: $crate::rules::Move) -> $crate::tactics::problem::PlayOutcome {
            self.search_board.play_move(mover, played)
        }

        fn retake_ko(&mut self, stone: Stone) -> $crate::tactics::problem::PlayOutcome {
            self.search_board.retake_ko(stone)
        }

        fn undo_move(&mut self) {
            self.search_board.undo_move();
        }
    };
}
pub(super) use delegate_to_search_board;

/// Returns up to `max_count` legal moves with the highest priors. Each selected move lowers the priors of nearby moves,
/// so that the selection is spread out.
pub fn select_candidates(
    mut moves: Vec<CandidateMove>,
    max_count: usize,
    is_legal: impl Fn(Point) -> bool,
) -> Vec<CandidateMove> {
    const PROXIMITY_PENALTY: f32 = 2.0;
    const PENALTY_RADIUS: f64 = 0.8;
    let mut selected = Vec::new();
    while selected.len() < max_count
        && let Some(index) = (0..moves.len()).max_by(|&a, &b| moves[a].prior.total_cmp(&moves[b].prior))
    {
        let best = moves.swap_remove(index);
        if is_legal(best.position) {
            moves.retain(|other| !other.position.is_within(1e-4, best.position));
            for other in moves.iter_mut().filter(|other| other.position.is_within(PENALTY_RADIUS, best.position)) {
                other.prior -= PROXIMITY_PENALTY
                    * (1.0 - other.position.distance_squared(best.position).sqrt() / PENALTY_RADIUS) as f32;
            }
            selected.push(best);
        }
    }
    selected
}
