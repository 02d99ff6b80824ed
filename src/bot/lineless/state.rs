//! A position of lineless Go as the tree search sees it.

use super::board::FastBoard;
use crate::bot::search::SearchState;
use crate::plane::Point;
use crate::rules::{Colour, Move};

#[derive(Clone)]
pub struct State {
    pub board: FastBoard,
    pub mover: Colour,
    /// The number of consecutive passes that led to this position.
    pub pass_count: usize,
}

impl SearchState for State {
    fn mover(&self) -> Colour {
        self.mover
    }

    fn play(&mut self, played_move: Move) {
        self.board.play_move(self.mover, played_move);
        self.mover = self.mover.opponent();
        self.pass_count = if played_move == Move::Pass { self.pass_count + 1 } else { 0 };
    }

    fn is_same_position(&self, other: &Self) -> bool {
        self.mover == other.mover
            && self.pass_count.min(1) == other.pass_count.min(1)
            && self.board.size() == other.board.size()
            && self.board.ko().is_some() == other.board.ko().is_some()
            && self.board.stones().count() == other.board.stones().count()
            && self.board.stones().all(|stone| other.has_stone(stone.colour, stone.at))
    }

    fn has_stone(&self, colour: Colour, position: Point) -> bool {
        self.board.has_stone(colour, position)
    }
}
