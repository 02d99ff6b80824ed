//! The interface that every game's board implements.

use super::{Colour, Effect, GoQueries, IllegalMove, Move, PerColour, Stone};
use crate::plane::Point;

/// A game ending that is determined by the board alone. Both kinds of Go end by passes instead.
#[derive(Clone, Debug, PartialEq)]
pub enum TerminalState {
    /// The colour has won with these stones, which are in row order.
    Row(Colour, Vec<Point>),
    /// The colour has captured five pairs.
    Pairs(Colour),
    /// The board is full and the game is drawn.
    BoardFull,
    /// Neither side can move. The value is Black's disc lead, with the empty squares counted for the winner.
    Discs(i32),
}

/// The board state and rules of one game. The caller tracks whose turn it is.
///
/// Checking a move does not modify the position. `apply` and `revert` do not validate their effect, which must come
/// from this position or from a structurally validated record. No method panics on a point that is off the board or not
/// finite.
pub trait Position {
    fn size(&self) -> usize;

    /// Returns every stone, in an order that depends only on their positions.
    fn list_stones(&self) -> Vec<Stone>;

    /// Returns the stone that covers `point`. On a grid, that is the stone in the square that contains `point`.
    fn get_stone_at(&self, point: Point) -> Option<Stone>;

    /// Returns the centres of the stones in the group that covers `point`.
    fn find_group(&self, point: Point) -> Vec<Point>;

    /// Fails if a stone cannot physically be placed at `point`. It ignores captures, ko and forbidden points.
    fn check_placement(&self, point: Point) -> Result<(), IllegalMove>;

    /// Returns the effect of `played_move` by `colour`, or the reason that it is illegal.
    fn judge(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove>;

    /// Returns the effect of a recorded move, allowing suicide, ko, forbidden points and illegal passes. Fails only if
    /// the stone cannot be placed.
    fn force_move(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove>;

    fn apply(&mut self, effect: &Effect);

    /// Reverts `effect`, which must be the most recently applied one.
    fn revert(&mut self, effect: &Effect);

    /// Returns the number of stones that each colour has captured.
    fn prisoners(&self) -> PerColour<u32>;

    /// Returns the terminal state that the last effect caused, if any.
    fn find_terminal_state(&self) -> Option<TerminalState> {
        None
    }

    /// Returns whether a pass is the only legal move of `colour`, in which case it is played automatically.
    fn must_pass(&self, _colour: Colour) -> bool {
        false
    }

    /// Returns the empty points that are forbidden to `colour`: Renju's fouls and Pente's opening zone.
    fn list_forbidden_points(&self, _colour: Colour) -> Vec<Point> {
        Vec::new()
    }

    /// Returns Black's current lead: discs in Othello, pairs in Pente. Go uses [`GoQueries::compute_score`] instead.
    fn compute_lead(&self) -> i32 {
        0
    }

    /// Returns the liberty, life and territory queries if the game is a kind of Go.
    fn as_go_queries(&self) -> Option<&dyn GoQueries> {
        None
    }

    /// Returns the lattice points at which `colour` may legally play.
    fn list_legal_points(&self, colour: Colour) -> Vec<Point> {
        Point::iter_lattice(self.size()).filter(|&point| self.judge(colour, Move::Place(point)).is_ok()).collect()
    }
}
