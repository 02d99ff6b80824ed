//! Move ordering for the Othello searches.

use arrayvec::ArrayVec;

use crate::rules::othello::{Square, SquareSet};

/// A priority queue of moves. It selects on `pop` and never sorts, because most nodes cut off after one or two moves.
#[derive(Default)]
pub struct MoveQueue(ArrayVec<i32, 64>);

impl MoveQueue {
    #[inline(always)]
    pub fn push(&mut self, square: Square, priority: i32) {
        self.0.push(priority * 64 + square.to_index() as i32);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Square> {
        // Keeping the maximum in `best` and writing the minimum back needs no branch.
        let mut best = self.0.pop()?;
        for other in &mut self.0 {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        Some(Square::from_index(best as usize))
    }
}

/// The squares adjacent to a corner. A move there usually lets the opponent take the corner.
pub const CORNER_NEIGHBOURS: SquareSet = SquareSet(SquareSet::CORNERS.dilate().0 ^ SquareSet::CORNERS.0);

/// Returns the number of `moves`, with corners counted twice. Searching low opponent mobility first shrinks the tree.
#[inline(always)]
pub fn compute_mobility(moves: SquareSet) -> i32 {
    moves.count() + (moves & SquareSet::CORNERS).count()
}
