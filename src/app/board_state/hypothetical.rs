//! The hypothetical position: the board with the coloured ghosts, a dragged stone and the displayed line applied.

use super::PositionCache;
use crate::plane::Point;
use crate::rules::{Board, Colour, Effect, Move, Stone};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HypotheticalEdits {
    /// A stone on the board and its hypothetical position.
    pub moved_stone: Option<(Stone, Point)>,
    pub ghosts: Vec<Stone>,
    pub line: Vec<(Colour, Move)>,
}

#[derive(Default)]
pub struct HypotheticalPosition {
    pub edits: HypotheticalEdits,
    /// The edited board and its cache, or `None` if there are no edits.
    pub position: Option<(Board, PositionCache)>,
    /// The stones and ghosts that the ghosts capture.
    pub captured_stones: Vec<Stone>,
}

impl HypotheticalPosition {
    pub fn get_board<'a>(&'a self, real_board: &'a Board) -> &'a Board {
        self.position.as_ref().map_or(real_board, |(board, _)| board)
    }

    pub fn new(board: &Board, edits: HypotheticalEdits) -> Self {
        if edits == HypotheticalEdits::default() {
            return Self::default();
        }
        let mut board = board.clone();
        let mut captured_stones = Vec::new();
        if let Some((stone, destination)) = edits.moved_stone {
            board.apply(&Effect::Setup { removed: vec![stone], added: vec![Stone::new(stone.colour, destination)] });
        }
        for ghost in &edits.ghosts {
            // A ghost ignores the ko rule, and is captured like a stone if it has no liberty.
            if let Ok(effect) = board.force_move(ghost.colour, Move::Place(ghost.at)) {
                captured_stones.extend(effect.get_removed_stones());
                board.apply(&effect);
            }
        }
        for &(colour, played_move) in &edits.line {
            if let Ok(effect) = board.force_move(colour, played_move) {
                board.apply(&effect);
            }
        }
        captured_stones.retain(|stone: &Stone| board.get_stone_at(stone.at).is_none());
        Self { edits, position: Some((board, PositionCache::default())), captured_stones }
    }
}
